// Package quickask is a small window for a question and its answer, made to be opened by a key binding.
package quickask

import (
	"embed"
	"slices"

	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/control/client"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/adw"
	"omacrew/ui/composer"
	"omacrew/ui/files"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// Window has a draft of its own, which stays until it is sent and follows the Bot that is chosen.
type Window struct {
	Window                 *gtk.ApplicationWindow
	Toasts                 adw.ToastOverlay
	Avatar                 adw.Avatar
	Bot                    *gtk.DropDown
	AnswerBin, ComposerBin adw.Bin
	Paused                 adw.Banner

	views    *view.Context
	services Services
	composer *composer.Composer
	answer   *answer
	avatar   *view.Avatar
	bots     []store.Bot
	// listing means that the list is being filled, not chosen from.
	listing bool
	// toWindow shows the main window.
	toWindow func(client.Destination)
}

// New returns a hidden Window. While there is nobody to ask, it calls toWindow in place of showing itself.
func New(views *view.Context, services Services, app adw.Application, toWindow func(client.Destination)) *Window {
	q := &Window{views: views, services: services, toWindow: toWindow}
	view.Build(uiFiles, "quick-ask.ui", q)
	app.AddWindow(&q.Window.Window)
	q.avatar = view.NewAvatar(views, q.Avatar)
	actions := gio.NewSimpleActionGroup()
	q.composer = composer.New(views, services.Composer, actions, composer.Events{
		Sent:          func(thread string) { q.answer.show(thread) },
		NewThread:     func(string) composer.NewThread { return composer.NewThread{} },
		FolderChanged: func() {},
		Page:          func(int) {},
	})
	q.answer = newAnswer(views, services, q.move, q.answerChanged)
	q.AnswerBin.SetChild(q.answer.Root)
	view.Action(actions, "stop", func() {
		thread := q.answer.thread
		views.Do(q.Window, func() error { return services.Crew.StopThread(thread) })
	})
	view.Action(actions, "focus", func() { q.composer.Text.GrabFocus() })
	view.Action(q.Window, "move", func() { q.move(q.answer.shown.thread.Bot, q.answer.thread) })
	view.Action(q.Window, "focus-request", func() { q.answer.requests.Focus() })
	q.Window.ConnectHide(func() { q.answer.show("") }) // the Bot works on, and its reply is then news
	q.Window.NotifyProperty("is-active", q.markRead)
	q.ComposerBin.SetChild(q.composer.Root)
	q.Window.InsertActionGroup("thread", actions)
	view.TextAction(q.Window, "toast", q.Toasts.AddToast)
	view.Action(q.Window, "attach-clipboard", q.attachClipboard)
	view.Action(q.Window, "attach-region", q.attachRegion)
	view.Action(q.Window, "previous-bot", func() { q.step(-1) })
	view.Action(q.Window, "next-bot", func() { q.step(1) })
	files.AcceptDrops(q.Window, q.composer.Attach)
	q.Bot.NotifyProperty("selected", func() {
		if !q.listing {
			q.address()
		}
	})
	q.Window.ConnectCloseRequest(q.composer.Dictating) // the microphone is never on with nothing to show for it
	views.Watch(func(change bus.Event) {
		if change.Concerns(bus.PauseChanged) {
			q.Paused.SetRevealed(services.Crew.Paused())
		}
	})
	return q
}

// Present shows the Window for a Destination's Bot, or else for the one of its draft, or the most recently active.
func (q *Window) Present(to client.Destination) {
	type listing struct {
		bots  []store.BotSummary
		draft store.Draft
	}
	view.Write(q.views, func() (l listing, err error) {
		l.bots, err = q.services.Store.BotSummaries()
		if err == nil {
			l.draft, err = q.services.Store.Draft(store.Place{Quick: true})
		}
		l.bots = slices.DeleteFunc(l.bots, func(bot store.BotSummary) bool { return bot.Worker })
		return l, err
	}, func(l listing, err error) {
		if len(l.bots) == 0 {
			q.toWindow(client.Destination{})
			return
		}
		view.Failed(q.Window, err)
		latest := slices.MaxFunc(l.bots, func(a, b store.BotSummary) int { return int(a.Updated - b.Updated) })
		q.list(l.bots, to.Bot, l.draft.Bot, latest.ID)
		q.Paused.SetRevealed(q.services.Crew.Paused())
		if len(to.Files) > 0 {
			q.composer.Attach(files.Incoming{Paths: to.Files})
		}
		if to.Ask.Clipboard {
			q.onceActive(q.attachClipboard) // Wayland offers the clipboard only to the window with the focus
		}
		if to.Ask.Region {
			q.attachRegion()
		} else {
			view.Present(&q.Window.Window, to.Token)
		}
	})
}

// list chooses the first of the preferred Bots that exists.
func (q *Window) list(bots []store.BotSummary, preferred ...string) {
	q.bots = view.Each(bots, func(bot store.BotSummary) store.Bot { return bot.Bot })
	q.listing = true
	q.Bot.SetModel(
		gtk.NewStringList(view.Each(q.bots, func(bot store.Bot) string { return view.Plain(view.MarkedName(bot)) })),
	)
	for _, id := range preferred {
		if i := slices.IndexFunc(q.bots, func(bot store.Bot) bool { return bot.ID == id }); i >= 0 {
			q.Bot.SetSelected(uint(i))
			break
		}
	}
	q.listing = false
	q.address()
}

func (q *Window) step(by int) {
	q.Bot.SetSelected(uint((int(q.Bot.Selected()) + len(q.bots) + by) % len(q.bots)))
}

func (q *Window) address() {
	if int(q.Bot.Selected()) >= len(q.bots) { // a search in the list has found nothing
		return
	}
	bot := q.bots[q.Bot.Selected()]
	q.avatar.Show(bot)
	q.answer.show("")
	q.answerChanged()
	q.views.Post(func() { q.composer.Text.GrabFocus() }) // after the list has closed
}

// answerChanged points the composer at the Thread of the answer, or at a new one if there is none.
func (q *Window) answerChanged() {
	if int(q.Bot.Selected()) >= len(q.bots) {
		return
	}
	bot, shown := q.bots[q.Bot.Selected()], q.answer.shown
	q.composer.ShowQuick(bot.ID, q.answer.thread)
	q.composer.Update(bot, shown.thread, q.services.Workspace.DefaultFolder(bot), shown.queue, shown.working())
	q.markRead()
}

func (q *Window) markRead() {
	thread := q.answer.shown.thread
	if thread.Unread && q.answer.shown.isWhole && q.Window.IsActive() {
		q.views.Do(q.Window, func() error { return q.services.Threads.MarkRead(thread.ID) })
	}
}

// InView reports whether the person is looking at the answer in that Thread.
func (q *Window) InView(thread string) bool {
	return thread != "" && q.answer.thread == thread && q.Window.IsActive()
}

// move goes on in the main window.
func (q *Window) move(bot, thread string) {
	if thread != "" {
		q.toWindow(client.Destination{Bot: bot, Thread: thread})
		q.Window.Close()
	}
}
