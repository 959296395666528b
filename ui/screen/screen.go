// Package screen shows the Bots' Screens: one of them live, for the person to watch or take over; all of them on a
// wall; and the replay of a Turn. It reads frames only while they are visible.
package screen

import (
	"context"
	"embed"
	"image"
	"omacrew/store"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store/bus"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// Pane is the viewer.
type Pane struct {
	Root adw.Bin
	// Viewer is in Root, or else in the full-screen window.
	Viewer                    *gtk.Stack
	Live                      *gtk.Box
	Picture                   *gtk.Picture
	State, Caption            *gtk.Label
	ControlButton, FullButton *gtk.Button
	Status                    adw.StatusPage
	Offer                     *gtk.Button

	views     *view.Context
	services  Services
	actions   *gio.SimpleActionGroup
	bot, name string
	// size is that of the frame which is shown.
	size image.Point
	// stop ends the connection, and is nil without one.
	stop    context.CancelFunc
	unwatch func()
	hold    hold
	keys    *keys
	full    *fullWindow
	// recent is nil until the Pane is given a Thread.
	recent *recent
}

// New returns a Pane that shows no Bot yet.
func New(views *view.Context, services Services) *Pane {
	p := &Pane{views: views, services: services, actions: gio.NewSimpleActionGroup()}
	view.Build(uiFiles, "screen.ui", p)
	view.Action(p.actions, "retry", p.connect)
	view.Action(p.actions, "toggle-control", p.ToggleControl)
	view.Action(p.actions, "full-screen", p.ToggleFullScreen)
	view.Action(p.actions, "open-browser", p.openBrowser)
	view.Action(p.actions, "release", p.release)
	p.Root.InsertActionGroup("screen", p.actions)
	p.keys = newKeys(p)
	p.forwardPointer()

	p.Viewer.ConnectMap(func() {
		if p.stop == nil {
			p.connect()
		}
		p.focusIfHeld()
	})
	p.Root.ConnectUnmap(p.restIfHidden)
	p.unwatch = views.Watch(p.changed)
	return p
}

// blink is how long, in milliseconds, the Pane may be out of sight without ending anything. libadwaita hides it for
// a frame when a resize crosses a breakpoint, and a tiling compositor resizes windows at any time.
const blink = 400

func (p *Pane) restIfHidden() {
	glib.TimeoutAdd(blink, func() {
		if !p.Root.Mapped() {
			p.leaveFullScreen()
			p.dropControl()
			p.disconnect()
		}
	})
}

func (p *Pane) changed(change bus.Event) {
	if p.recent != nil {
		p.recent.changed(change)
	}
	mine := change.Bot == p.bot
	switch {
	case change.Kind == bus.ScreenChanged && mine, change.Kind == bus.Lagged && p.stop == nil:
		p.connect()
		p.showSeat()
	case change.Kind == bus.SeatChanged && mine, change.Kind == bus.Lagged:
		p.showSeat()
	}
}

// Close ends the Pane's life.
func (p *Pane) Close() {
	p.unwatch()
	p.dropControl()
	p.disconnect()
}

// Show turns to a Bot's Screen. Its name may follow in a later call.
func (p *Pane) Show(bot, name string) {
	renamed := name != p.name
	p.name = name
	view.SetName(p.Picture, p.title())
	if bot != p.bot {
		p.dropControl()
		p.leaveFullScreen()
		p.bot = bot
		p.connect()
	} else if renamed && p.stop == nil {
		p.connect() // for the name in the status
	}
	p.showSeat()
}

// ShowFramesOf fills the space below the picture with a Thread's recent frames, and calls chosen with one that the
// person picks. Only the Thread may differ between calls.
func (p *Pane) ShowFramesOf(thread string, services ReplayServices, chosen func(store.Frame)) {
	if p.recent == nil {
		p.recent = newRecent(p.views, services, chosen)
		p.Live.Append(p.recent.Root)
		p.arrange()
	}
	p.recent.follow(thread)
}

// arrange leaves the picture alone in the middle while the person works in it or it fills the monitor.
func (p *Pane) arrange() {
	if p.recent == nil {
		return
	}
	alone := p.hold.drop != nil || p.fullScreen()
	p.recent.Root.SetVisible(!alone)
	if alone {
		p.Live.SetVAlign(gtk.AlignCenter)
	} else {
		p.Live.SetVAlign(gtk.AlignFill)
	}
}

func (p *Pane) title() string { return i18n.Sprintf("%s’s Screen", p.name) }

// openBrowser is for signing in, so it also takes control.
func (p *Pane) openBrowser() {
	bot := p.bot
	p.TakeControl()
	view.Async(p.views, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, p.services.Computer.OpenBrowser(ctx, bot, "", "")
	}, func(_ struct{}, err error) { view.Failed(p.Viewer, err) })
}

func (p *Pane) release() {
	bot := p.bot
	view.Ask(p.Viewer, view.Question{
		Heading: i18n.Sprintf("Release %s’s Screen?", p.name),
		Body:    i18n.T("Its windows close, and what is unsaved in them is lost. Logins and files stay."),
		Accept:  i18n.T("_Release"), Destructive: true,
	}, func() { p.views.Go(func(context.Context) { p.services.Computer.Release(bot) }) })
}

// status is what stands in place of the picture.
type status struct {
	icon, title, description string
	offer, action            string
}

func (p *Pane) showStatus(s status) {
	p.disconnect()
	p.leaveFullScreen()
	p.Status.SetIconName(s.icon)
	p.Status.SetTitle(s.title)
	p.Status.SetDescription(view.Escape(s.description))
	p.Offer.SetLabel(s.offer)
	p.Offer.SetActionName(s.action)
	p.Viewer.SetVisibleChildName("status")
}

func (p *Pane) showIdle() {
	p.showStatus(status{
		icon:  "video-display-symbolic",
		title: i18n.T("Nothing on the Screen"),
		description: i18n.Sprintf(
			"Watch here when %s opens a page or an app. Where you sign in, all Bots are signed in.",
			p.name,
		),
		offer:  i18n.T("Open the Browser"),
		action: "screen.open-browser",
	})
}

func (p *Pane) showMissing(packages []string) {
	p.showStatus(status{
		icon:  "video-display-symbolic",
		title: i18n.T("Screens Are Not Set Up"),
		description: i18n.Sprintf(
			"Install “%s” with your package manager. Chat works without it.",
			strings.Join(packages, "”, “"),
		),
		offer:  i18n.T("Try Again"),
		action: "screen.retry",
	})
}

func (p *Pane) showFailure(err error) {
	p.dropControl() // nobody should hold a Screen that they cannot see
	if err == nil || !p.services.Computer.HasScreen(p.bot) {
		p.showIdle()
		return
	}
	summary, _ := view.Explain(err)
	p.showStatus(status{
		icon: "dialog-warning-symbolic", title: i18n.T("The Screen Cannot Be Shown"), description: summary,
		offer: i18n.T("Try Again"), action: "screen.retry",
	})
}
