package morning

import (
	"context"
	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"omacrew/agents/news"
	"omacrew/ui/prose/folders"
	"slices"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/bots"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/prose"
	"omacrew/ui/view"
)

// maxEarlier is how many earlier Turns are listed, the alarming ones first.
const maxEarlier = 12

// body is the whole reply of an unfolded row, with a field to answer it.
type body struct {
	Root                 *gtk.Box
	ReplyBin             adw.Bin
	EarlierArea, Earlier *gtk.Box
	More                 *gtk.Label
	Answer               *gtk.Entry
	Read, Open           *gtk.Button

	page    *Page
	reply   *prose.View
	earlier *view.List[int, *earlierRun]
	line    line
	cancel  context.CancelFunc
	// finish is [row.finish].
	finish func() []string
}

type earlierRun struct {
	Root       *gtk.Button
	Time, Gist *gtk.Label

	thread string
}

func (e *earlierRun) Widget() gtk.Widgetter { return e.Root }

func newBody(p *Page, finish func() []string) *body {
	b := &body{page: p, finish: finish, reply: p.prose.NewView(), cancel: func() {}}
	view.Build(uiFiles, "body.ui", b)
	b.ReplyBin.SetChild(b.reply.Root)
	b.earlier = view.NewBoxList[int](b.Earlier, func() *earlierRun {
		e := &earlierRun{}
		view.Build(uiFiles, "earlier.ui", e)
		e.Root.ConnectClicked(func() { p.events.Open(b.line.item.Bot, e.thread) })
		return e
	})
	b.Answer.ConnectChanged(func() { p.answers[b.line.key] = b.Answer.Text() })
	b.Answer.ConnectActivate(b.send)
	b.Answer.ConnectIconPress(func(gtk.EntryIconPosition) { b.send() })
	b.Open.ConnectClicked(func() { p.events.Open(b.line.item.Bot, b.line.item.Thread) })
	b.Read.ConnectClicked(func() {
		threads := finish()
		p.views.Do(p.Root, func() error { return p.services.Threads.SetMark(store.MarkUnread, false, threads...) })
	})
	// A click in the reply selects text, and must not reach the row, which would fold.
	claim := gtk.NewGestureClick()
	claim.ConnectReleased(func(int, float64, float64) { claim.SetState(gtk.EventSequenceClaimed) })
	b.Root.AddController(claim)
	return b
}

func (b *body) show(l line) {
	before := b.line
	b.line = l
	if l.key != before.key {
		b.Answer.SetText(b.page.answers[l.key])
	}
	b.Answer.SetPlaceholderText(view.Plain(i18n.Sprintf("Answer %s", l.item.BotName)))
	isCalm := func(outcome store.Outcome) bool { return !news.Alarming(outcome) }
	listed := slices.Concat(
		slices.DeleteFunc(
			slices.Clone(l.item.Earlier),
			isCalm,
		),
		slices.DeleteFunc(slices.Clone(l.item.Earlier), news.Alarming),
	)
	more := ""
	if len(listed) > maxEarlier {
		more = i18n.Plural("and %d more", "and %d more", len(listed)-maxEarlier)
		listed = listed[:maxEarlier]
	}
	view.SetText(b.More, more)
	for i, e := range b.earlier.Set(view.Positions(len(listed))) {
		e.thread = listed[i].Thread
		view.SetText(e.Time, view.When(listed[i].Time))
		view.SetText(e.Gist, listed[i].Line)
		view.SetClass(e.Gist, "error", news.Alarming(listed[i]))
		view.SetName(e.Root, view.Dotted(e.Time.Text(), listed[i].Line))
	}
	b.EarlierArea.SetVisible(len(listed) > 0)
	if l.item.Turn != before.item.Turn {
		b.readReply(before.item.Turn == 0)
	}
}

func (b *body) readReply(justOpened bool) {
	b.cancel()
	turn := b.line.item.Turn
	read := func(context.Context) (string, error) { return b.page.services.Store.Reply(turn) }
	b.cancel = view.Async(b.page.views, read, func(reply string, err error) {
		view.Failed(b.Root, err)
		b.reply.Clear()
		b.reply.Folders = folders.Of(b.page.services.Workspace, b.line.item.Thread)
		b.reply.Append(view.Clip(reply))
		b.ReplyBin.SetVisible(reply != "")
		if justOpened {
			b.scrollIntoView()
		}
	})
}

// scrollIntoView waits for the frame in which the reply gets its size. One that is taller than the page is left at its top.
func (b *body) scrollIntoView() {
	b.Root.AddTickCallback(func(gtk.Widgetter, gdk.FrameClocker) bool {
		b.page.views.Post(func() {
			if b.Root.Mapped() && b.Root.Height() < b.page.Viewport.Height()*3/4 {
				b.page.Viewport.ScrollTo(b.Root, nil)
			}
		})
		return false
	})
}

// clear gives the reply's widgets back.
func (b *body) clear() {
	b.cancel()
	b.reply.Clear()
	b.line = line{}
}

// send takes the answer for a sign that the reply has been read. If the Message is refused, its text is there again.
func (b *body) send() {
	page, l, actor := b.page, b.line, b.page.views.Actor()
	outgoing := bots.Outgoing{Bot: l.item.Bot, Thread: l.item.Thread, Text: b.Answer.Text()}
	if plain.IsBlank(outgoing.Text) {
		return
	}
	b.Answer.SetText("")
	read := slices.DeleteFunc(b.finish(), func(thread string) bool { return thread != outgoing.Thread })
	view.Write(page.views, func() (store.Message, error) {
		message, err := page.services.Messages.Send(actor, outgoing)
		if err != nil {
			return message, err
		}
		return message, page.services.Threads.SetMark(store.MarkUnread, false, read...)
	}, func(message store.Message, err error) {
		if !view.Failed(page.Root, err) || message.ID != 0 {
			view.Toast(page.Root, i18n.Sprintf("Sent to %s", l.item.BotName))
			return
		}
		page.answers[l.key] = outgoing.Text + page.answers[l.key]
		if b.line.key == l.key {
			b.Answer.SetText(page.answers[l.key])
		}
	})
}
