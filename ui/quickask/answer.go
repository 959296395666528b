package quickask

import (
	"errors"
	"omacrew/ui/prose/folders"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/adw"
	"omacrew/ui/inbox"
	"omacrew/ui/prose"
	"omacrew/ui/view"
)

// answer shows a Thread as it goes: the question, the replies with any further questions between them, and what the Bot asks.
type answer struct {
	Root                     *gtk.Box
	Question, Failure, State *gtk.Label
	Scroller                 *gtk.ScrolledWindow
	ReplyBin, RequestsBin    adw.Bin

	views    *view.Context
	services Services
	reply    *prose.View
	requests *inbox.Cards
	loader   *view.Loader[exchange]
	// changed is called whenever shown has been read anew.
	changed func()

	// thread is empty while there is nothing to show.
	thread string
	shown  exchange
}

const maxEntries = 300

type exchange struct {
	thread                   store.Thread
	queue                    []store.Message
	requests                 []store.Request
	question, reply, failure string
	// isWhole means that the Thread has not outgrown this small window.
	isWhole bool
}

func (e exchange) working() bool { return e.thread.State == store.TurnRunning }

func newAnswer(views *view.Context, services Services, open func(bot, thread string), changed func()) *answer {
	a := &answer{views: views, services: services, changed: changed}
	view.Build(uiFiles, "answer.ui", a)
	a.reply = prose.NewFactory(views).NewView()
	a.ReplyBin.SetChild(a.reply.Root)
	a.requests = inbox.NewCardsOfAll(views, services.Cards, open)
	a.RequestsBin.SetChild(a.requests.Root)
	followEnd(views, a.Scroller.VAdjustment())
	a.loader = view.NewLoader(views, func() func() (exchange, error) {
		thread := a.thread
		return func() (exchange, error) { return readExchange(services, thread) }
	}, a.update)
	views.Watch(func(change bus.Event) {
		if a.thread != "" && (change.Thread == a.thread || change.Kind == bus.Lagged) {
			a.loader.Load()
		}
	})
	return a
}

// followEnd keeps the end in view as the text grows, unless the person has scrolled away from it.
func followEnd(views *view.Context, scroll *gtk.Adjustment) {
	end := 0.0
	scroll.ConnectChanged(func() {
		wasAtEnd := scroll.Value() >= end-1
		end = scroll.Upper() - scroll.PageSize()
		if wasAtEnd {
			views.Post(func() { scroll.SetValue(end) }) // a value set during allocation would be lost
		}
	})
}

// show turns to a Thread, or hides the answer for "".
func (a *answer) show(thread string) {
	a.loader.Cancel()
	a.thread = thread
	a.reply.Folders = folders.Of(a.services.Workspace, thread)
	if thread != "" {
		a.loader.Load()
		return
	}
	a.shown = exchange{}
	a.reply.Clear()
	a.requests.Show(nil)
	a.Root.SetVisible(false)
}

// readExchange runs off the main thread.
func readExchange(services Services, thread string) (e exchange, _ error) {
	var errs [4]error
	var entries []store.Entry
	e.thread, errs[0] = services.Store.Thread(thread)
	e.queue, errs[1] = services.Store.Queue(thread)
	e.requests, errs[2] = services.Store.RequestsIn(thread)
	entries, errs[3] = services.Store.EntriesAfter(thread, 0, maxEntries)
	var said []string
	for _, entry := range entries {
		isQuestion := entry.Kind == store.UserEntry && entry.Sender == ""
		switch {
		case isQuestion && e.question == "" && len(said) == 0:
			e.question = entry.Text
		case isQuestion:
			said = append(said, "> "+strings.ReplaceAll(entry.Text, "\n", "\n> "))
		case entry.Kind == store.TextEntry:
			said = append(said, entry.Text)
		case entry.Kind == store.NoticeEntry && entry.State == store.EntryFailed && e.thread.State == store.TurnFailed:
			e.failure = entry.Text
		}
	}
	e.reply = view.Clip(strings.Join(said, "\n\n"))
	e.isWhole = len(entries) < maxEntries && len(e.reply) <= view.MaxPlainText
	return e, errors.Join(errs[:]...)
}

func (a *answer) update(e exchange, err error) {
	if errors.Is(err, store.ErrNotFound) {
		a.show("")
		a.changed()
		return
	}
	if view.Failed(a.Root, err) {
		return
	}
	added, goesOn := strings.CutPrefix(e.reply, a.shown.reply)
	if !goesOn {
		a.reply.Clear()
	}
	a.reply.Append(added)
	a.shown = e
	state := ""
	switch {
	case e.thread.Waiting:
		state = i18n.T("Waiting for you")
	case e.working():
		state = i18n.T("Working…")
	case !e.isWhole:
		state = i18n.T("There is more than fits here")
	case e.thread.State == store.TurnStopped:
		state = i18n.T("Stopped")
	}
	a.State.SetText(state)
	view.SetText(a.Question, view.Clip(e.question))
	view.SetText(a.Failure, e.failure)
	a.requests.Show(e.requests)
	a.Root.SetVisible(true)
	a.changed()
}
