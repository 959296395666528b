package composer

import (
	"context"
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

// maxRelayedRows is how many Messages of others are listed. A lead may have a hundred results waiting.
const maxRelayedRows = 4

// queue lists the Messages that the Bot has not taken yet.
type queue struct {
	Root    *gtk.Box
	Heading *gtk.Label
	Release *gtk.Button
	Rows    *gtk.Box

	thread string
	rows   *view.List[int64, *queuedRow]
}

type queuedRow struct {
	Root         *gtk.Box
	Text         *gtk.Label
	Edit, Remove *gtk.Button

	message store.Message
}

func (r *queuedRow) Widget() gtk.Widgetter { return r.Root }

// newQueue returns an empty list. Rescue gets an edited text whose Message was taken in the meantime.
func newQueue(views *view.Context, services Services, rescue func(text string)) *queue {
	q := &queue{}
	view.Build(uiFiles, "queue.ui", q)
	q.rows = view.NewBoxList[int64](q.Rows, func() *queuedRow {
		r := &queuedRow{}
		view.Build(uiFiles, "queued-message.ui", r)
		r.Edit.ConnectClicked(func() { q.edit(views, services, r.message, rescue) })
		r.Remove.ConnectClicked(func() {
			id := r.message.ID
			views.Do(q.Root, func() error { return services.Messages.RemoveMessage(id) })
		})
		return r
	})
	q.Release.ConnectClicked(func() {
		thread := q.thread
		views.Do(q.Root, func() error { return services.Messages.ReleaseQueue(thread) })
	})
	return q
}

func (q *queue) edit(views *view.Context, services Services, message store.Message, rescue func(string)) {
	var editor struct {
		Root *gtk.Widget
		Text *gtk.TextView
	}
	view.Build(uiFiles, "message-editor.ui", &editor)
	editor.Text.Buffer().SetText(view.Plain(message.Text))
	view.Ask(
		q.Root,
		view.Question{
			Heading: i18n.T("Edit Queued Message"),
			Accept:  i18n.T("_Save"),
			Extra:   editor.Root,
			Field:   editor.Text,
		},
		func() {
			text := view.BufferText(editor.Text)
			view.Async(views, func(context.Context) (struct{}, error) {
				return struct{}{}, services.Messages.EditMessage(message.ID, text)
			},
				func(_ struct{}, err error) {
					if view.Failed(q.Root, err) {
						rescue(text)
					}
				})
		},
	)
}

func (q *queue) show(thread string, messages []store.Message) {
	q.thread = thread
	relayed := 0
	listed := slices.DeleteFunc(slices.Clone(messages), func(m store.Message) bool {
		if m.Sender != "" {
			relayed++
		}
		return m.Sender != "" && relayed > maxRelayedRows
	})
	for i, row := range q.rows.Set(view.Keys(listed, func(m store.Message) int64 { return m.ID })) {
		row.message = listed[i]
		words := strings.Fields(row.message.Text[:min(len(row.message.Text), 500)])
		words = slices.Insert(words, 0, strings.Fields(addressOf(row.message))...)
		row.Edit.SetVisible(row.message.Cue == 0)
		for _, attachment := range row.message.Attachments {
			words = append(words, "["+attachment.Name+"]")
		}
		line := strings.Join(words, " ")
		view.SetText(row.Text, line)
		view.SetName(row.Edit, i18n.Sprintf("Edit %s", line))
		view.SetName(row.Remove, i18n.Sprintf("Remove %s", line))
	}
	held := slices.ContainsFunc(messages, func(m store.Message) bool { return m.Held })
	view.SetText(q.Heading, headingOf(messages, held))
	q.Release.SetVisible(held)
	q.Root.SetVisible(len(messages) > 0)
}

// addressOf says who a Message is from, and which member of a Group it is for.
func addressOf(message store.Message) string {
	switch {
	case message.Member != "" && message.SenderName != "":
		return i18n.Sprintf("%[1]s, for %[2]s:", message.Member, message.SenderName)
	case message.Member != "":
		return i18n.Sprintf("%s, for you:", message.Member)
	case message.SenderName != "":
		return message.SenderName + ":"
	}
	return ""
}

func headingOf(messages []store.Message, held bool) string {
	isLine := !slices.ContainsFunc(messages, func(m store.Message) bool { return m.Member == "" })
	switch {
	case held && isLine:
		return i18n.T("Yet to speak, because you stopped the Group")
	case held:
		return i18n.T("Not sent, because you stopped the Bot")
	case slices.ContainsFunc(messages, func(m store.Message) bool { return m.Parked }):
		return i18n.T("Not sent until you have answered a Request")
	case isLine:
		return i18n.T("Next to speak")
	}
	return i18n.Plural("%d Message queued", "%d Messages queued", len(messages))
}
