package composer

import (
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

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
	Root *gtk.Box
	Text *gtk.Label
}

func (r *queuedRow) Widget() gtk.Widgetter { return r.Root }

func newQueue(views *view.Context) *queue {
	q := &queue{}
	view.Build("queue.ui", q)
	q.rows = view.NewBoxList[int64](q.Rows, func() *queuedRow {
		r := &queuedRow{}
		view.Build("queued-message.ui", r)
		return r
	})
	q.Release.ConnectClicked(func() {
		thread := q.thread
		views.Do(q.Root, func() error { return views.Crew.ReleaseQueue(thread) })
	})
	return q
}

func (q *queue) show(thread string, messages []store.Message) {
	q.thread = thread
	for i, row := range q.rows.Set(view.Keys(messages, func(m store.Message) int64 { return m.ID })) {
		text := messages[i].Text
		view.SetText(row.Text, strings.Join(strings.Fields(text[:min(len(text), 500)]), " "))
	}
	held := slices.ContainsFunc(messages, func(m store.Message) bool { return m.Held })
	heading := i18n.Plural("%d Message queued", "%d Messages queued", len(messages))
	if held {
		heading = i18n.T("Not sent, because you stopped the Bot")
	}
	view.SetText(q.Heading, heading)
	q.Release.SetVisible(held)
	q.Root.SetVisible(len(messages) > 0)
}
