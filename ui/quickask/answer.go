package quickask

import (
	"errors"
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

// answer shows the latest Turn of a Thread as it goes: the question, the reply, and what the Bot asks.
type answer struct {
	Root                     *gtk.Box
	Question, Failure, State *gtk.Label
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

type exchange struct {
	thread                   store.Thread
	queue                    []store.Message
	requests                 []store.Request
	question, reply, failure string
}

func (e exchange) working() bool { return e.thread.State == store.TurnRunning }

func newAnswer(views *view.Context, services Services, open func(bot, thread string), changed func()) *answer {
	a := &answer{views: views, services: services, changed: changed}
	view.Build(uiFiles, "answer.ui", a)
	a.reply = prose.NewFactory(views).NewView()
	a.ReplyBin.SetChild(a.reply.Root)
	a.requests = inbox.NewCardsOfAll(views, services.Cards, open)
	a.RequestsBin.SetChild(a.requests.Root)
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

// show turns to a Thread, or hides the answer for "".
func (a *answer) show(thread string) {
	a.loader.Cancel()
	a.thread = thread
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
func readExchange(services Services, thread string) (e exchange, err error) {
	var errs [3]error
	e.thread, errs[0] = services.Store.Thread(thread)
	e.queue, errs[1] = services.Store.Queue(thread)
	e.requests, errs[2] = services.Store.RequestsIn(thread)
	if err := errors.Join(errs[:]...); err != nil || e.thread.State == "" {
		return e, err
	}
	turn, err := services.Store.LastTurn(thread)
	if err != nil {
		return e, err
	}
	entries, err := services.Store.TurnEntries(turn.ID)
	var said []string
	for _, entry := range entries {
		switch {
		case entry.Kind == store.UserEntry && entry.Sender == "":
			e.question = entry.Text
		case entry.Kind == store.TextEntry:
			said = append(said, entry.Text)
		case entry.Kind == store.NoticeEntry && entry.State == store.EntryFailed && turn.State == store.TurnFailed:
			e.failure = entry.Text
		}
	}
	e.reply = view.Clip(strings.Join(said, "\n\n"))
	return e, err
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
