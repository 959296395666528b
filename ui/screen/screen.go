// Package screen shows a Bot's live Screen. It reads frames only while it is visible, and never affects what runs
// on the Screen.
package screen

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/crew"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/view"
	"omacrew/vnc"
)

const handshakeTimeout = 15 * time.Second

// Pane is the viewer.
type Pane struct {
	Root    *gtk.Stack
	Picture *gtk.Picture
	Caption *gtk.Label
	Status  adw.StatusPage
	Retry   *gtk.Button

	views     *view.Context
	bot, name string
	// stop ends the connection, and is nil without one.
	stop    context.CancelFunc
	unwatch func()
}

// New returns a Pane that shows no Bot yet.
func New(views *view.Context) *Pane {
	p := &Pane{views: views}
	view.Build("screen.ui", p)
	p.Root.ConnectMap(p.connect)
	p.Root.ConnectUnmap(p.disconnect)
	p.Retry.ConnectClicked(p.connect)
	p.unwatch = views.Watch(func(change crew.Change) {
		if change.Kind == crew.ScreenChanged && change.Bot == p.bot || change.Kind == crew.Lagged && p.stop == nil {
			p.connect()
		}
	})
	return p
}

// Close ends the Pane's life.
func (p *Pane) Close() {
	p.unwatch()
	p.disconnect()
}

// Show turns to a Bot's Screen.
func (p *Pane) Show(bot, name string) {
	p.name = name
	title := i18n.Sprintf("%s’s Screen", name)
	view.SetText(p.Caption, title)
	view.SetName(p.Picture, title)
	if bot != p.bot {
		p.bot = bot
		p.connect()
	}
}

func (p *Pane) disconnect() {
	if p.stop != nil {
		p.stop()
		p.stop = nil
	}
	p.Picture.SetPaintable(nil)
}

func (p *Pane) connect() {
	p.disconnect()
	if !p.Root.Mapped() || p.bot == "" {
		return
	}
	p.Root.SetVisibleChildName("connecting")
	bot, current := p.bot, true
	ifCurrent := func(f func()) func() {
		return func() {
			if current {
				f()
			}
		}
	}
	cancel := p.views.Go(func(ctx context.Context) {
		onMain := func(f func()) { p.views.Post(ifCurrent(f)) }
		missing := slices.DeleteFunc(p.views.Computer.Missing(), func(name string) bool { return name == "chromium" })
		switch {
		case len(missing) > 0:
			onMain(func() { p.showMissing(missing) })
		case !p.views.Computer.HasScreen(bot):
			onMain(p.showIdle)
		default:
			err := p.watch(ctx, bot, func(f func()) { onMain(func() { p.beforeNextFrame(ifCurrent(f)) }) })
			onMain(func() { p.showFailure(err) })
		}
	})
	p.stop = func() {
		current = false
		cancel()
	}
}

// watch paints frames until ctx ends or the connection fails. It runs off the main thread.
func (p *Pane) watch(ctx context.Context, bot string, beforeNextFrame func(func())) error {
	conn, err := p.views.Computer.View(ctx, bot)
	if err != nil {
		return err
	}
	handshake, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	client, err := vnc.Connect(handshake, conn)
	if err != nil {
		return err
	}
	defer client.Close()
	defer context.AfterFunc(ctx, func() { client.Close() })()

	// Frames are taken at the pace of our own window. Those that come in between are never copied.
	var waiting atomic.Bool
	take := func() {
		waiting.Store(false)
		client.Take(func(frame vnc.Frame) { paint(p.Picture, frame) })
		p.Root.SetVisibleChildName("live")
	}
	return client.Run(func() {
		if !waiting.Swap(true) {
			beforeNextFrame(take)
		}
	})
}

// beforeNextFrame calls f when the compositor next wants a frame, which it does not while the window is hidden.
func (p *Pane) beforeNextFrame(f func()) {
	p.Root.AddTickCallback(func(gtk.Widgetter, gdk.FrameClocker) bool {
		f()
		return false
	})
}

func (p *Pane) showStatus(icon, title, description string, retry bool) {
	p.disconnect()
	p.Status.SetIconName(icon)
	p.Status.SetTitle(title)
	p.Status.SetDescription(view.Escape(description))
	p.Retry.SetVisible(retry)
	p.Root.SetVisibleChildName("status")
}

func (p *Pane) showIdle() {
	p.showStatus("video-display-symbolic", i18n.T("Nothing on the Screen"),
		i18n.Sprintf("When %s opens a page or an app, you can watch it here.", p.name), false)
}

func (p *Pane) showMissing(packages []string) {
	p.showStatus("video-display-symbolic", i18n.T("Screens Are Not Set Up"),
		i18n.Sprintf("Install “%s” with your package manager. Chat works without it.", strings.Join(packages, "”, “")), true)
}

func (p *Pane) showFailure(err error) {
	if err == nil || !p.views.Computer.HasScreen(p.bot) {
		p.showIdle()
		return
	}
	summary, _ := view.Explain(err)
	p.showStatus("dialog-warning-symbolic", i18n.T("The Screen Cannot Be Shown"), summary, true)
}
