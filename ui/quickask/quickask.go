// Package quickask is a small window for one Message, made to be opened by a key binding.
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
	Window      *gtk.ApplicationWindow
	Toasts      adw.ToastOverlay
	Avatar      adw.Avatar
	Bot         *gtk.DropDown
	ComposerBin adw.Bin
	Paused      adw.Banner

	views    *view.Context
	services Services
	composer *composer.Composer
	avatar   *view.Avatar
	bots     []store.Bot
	// listing means that the list is being filled, not chosen from.
	listing bool
	noBots  func()
}

// New returns a hidden Window. While there is nobody to ask, it calls noBots in place of showing itself.
func New(views *view.Context, services Services, app adw.Application, noBots func()) *Window {
	q := &Window{views: views, services: services, noBots: noBots}
	view.Build(uiFiles, "quick-ask.ui", q)
	app.AddWindow(&q.Window.Window)
	q.avatar = view.NewAvatar(views, q.Avatar)
	actions := gio.NewSimpleActionGroup()
	q.composer = composer.New(views, services.Composer, actions, composer.Events{
		Sent:          func(string) { q.Window.Close() },
		NewThread:     func(string) composer.NewThread { return composer.NewThread{} },
		FolderChanged: func() {},
		Page:          func(int) {},
	})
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
			q.noBots()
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
	q.composer.ShowQuick(bot.ID)
	q.composer.Update(bot, store.Thread{}, q.services.Workspace.DefaultFolder(bot), nil, false)
	q.views.Post(func() { q.composer.Text.GrabFocus() }) // after the list has closed
}
