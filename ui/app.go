// Package ui is the window: it puts the panes together and runs GTK's main loop.
package ui

import (
	"context"
	"embed"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/control/client"
	"omacrew/data"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/quickask"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// Config is what the window needs from the app.
type Config struct {
	Services Services
	Version  string
	// Banner, if set, is shown across the window for as long as it is open.
	Banner string
	// IconDir holds the app's icons, which GTK finds by name only in folders.
	IconDir string
	// HasTray reports whether a bar shows the tray icon. It must not wait.
	HasTray func() bool
	// Quit begins to end the app.
	Quit func()
}

// App shows the window on request. GTK starts with the first one, so an app in the background costs none of it.
type App struct {
	headless bool
	// config is set when it runs, and belongs to the main thread.
	config   Config
	requests chan openRequest
	ended    chan struct{}
	end      func()
	// views is nil until the main loop runs. The windows belong to the main thread, and each is made on first need.
	views    atomic.Pointer[view.Context]
	main     *window
	quickAsk *quickask.Window
}

type openRequest struct {
	to client.Destination
	// toQuit means that the window is wanted to ask about quitting.
	toQuit bool
	result chan<- error
}

// New returns an App that does nothing until it runs. A headless one refuses to show anything.
func New(headless bool) *App {
	ended := make(chan struct{})
	end := sync.OnceFunc(func() { close(ended) })
	return &App{headless: headless, requests: make(chan openRequest), ended: ended, end: end}
}

// Close makes Show fail from now on. Run does so itself when it returns.
func (a *App) Close() { a.end() }

// Show goes to a Destination whose Bot and Thread are ids. Any goroutine but the main one may call it.
func (a *App) Show(to client.Destination) error {
	if to.Page != "" && !slices.Contains(pages, to.Page) {
		return i18n.Errorf("The page must be one of: %s", strings.Join(pages, ", "))
	}
	return a.request(openRequest{to: to})
}

func (a *App) request(request openRequest) error {
	if a.headless {
		return i18n.Errorf("Omacrew is running with --headless. Run “omacrewctl quit” and start it again for a window.")
	}
	result := make(chan error, 1)
	request.result = result
	select {
	case a.requests <- request:
		return <-result
	case <-a.ended:
		return i18n.Errorf("Omacrew is closing.")
	}
}

// InView reports whether the person is looking at a Thread. Any goroutine but the main one may call it.
func (a *App) InView(thread string) bool {
	views := a.views.Load()
	if views == nil {
		return false
	}
	seen := make(chan bool, 1)
	views.Post(func() {
		seen <- a.main != nil && a.main.inView(thread) || a.quickAsk != nil && a.quickAsk.InView(thread)
	})
	select {
	case is := <-seen:
		return is
	case <-a.ended:
		return false
	}
}

// Run serves Show until ctx ends or the display is lost. It must be called on the main goroutine.
func (a *App) Run(ctx context.Context, config Config) {
	a.config = config
	defer a.Close()
	for {
		select {
		case <-ctx.Done():
			return
		case first := <-a.requests:
			if startGTK() {
				first.result <- nil
				a.runWindows(ctx, first)
				return
			}
			first.result <- i18n.Errorf("Omacrew was started without a display, so it has no window. Start it from the desktop, or use --headless.")
		}
	}
}

// newApplication is not unique on the session bus: the lock on the data folder decides that, for each OMACREW_HOME.
func newApplication() adw.Application {
	gtk.WindowSetDefaultIconName(data.AppID) // or GTK would read the whole icon theme to look for one
	return adw.NewApplication(data.AppID, gio.ApplicationNonUnique)
}

func (a *App) serve(app adw.Application, request openRequest) {
	a.show(app, request.to)
	if request.toQuit {
		a.askToQuit(app)
	}
}

func (a *App) show(app adw.Application, to client.Destination) {
	views := a.views.Load()
	if to.Ask == nil {
		if a.main == nil {
			a.main = newWindow(views, app, a.config)
			if to.Bot != "" && to.Thread != "" {
				a.main.thread.Show(to.Bot, to.Thread) // so that it is read while the window comes up
			}
		}
		a.main.goTo(to)
		return
	}
	if a.quickAsk == nil {
		a.quickAsk = quickask.New(
			views,
			a.config.Services.QuickAsk,
			app,
			func(to client.Destination) { a.show(app, to) },
		)
	}
	a.quickAsk.Present(to)
}

// orLatest gives the first window its Thread at once, which it would otherwise learn of only through the sidebar.
func (a *App) orLatest(to client.Destination) client.Destination {
	if to.Bot != "" || to.Page != "" || to.Folder != "" || to.Ask != nil {
		return to
	}
	bots, err := a.config.Services.Store.BotsAndGroups()
	bots = slices.DeleteFunc(bots, func(bot store.BotSummary) bool { return bot.Worker })
	if err != nil || len(bots) == 0 { // the sidebar reads them too, and reports a failure
		return to
	}
	to.Bot = latestOf(bots).ID
	thread, err := a.config.Services.Store.LatestThread(to.Bot, "", false)
	if err == nil { // or else the window looks again
		to.Thread = thread.ID
	}
	return to
}

func (a *App) runWindows(ctx context.Context, first openRequest) {
	look, found := readLook(a.config.IconDir), make(chan client.Destination, 1)
	go func() { found <- a.orLatest(first.to) }() // while libadwaita starts, which takes ten times as long
	views := view.NewContext(a.config.Services.View)
	defer views.Close()

	app := newApplication()
	app.ConnectActivate(func() {
		app.Hold() // closing the window leaves the Bots working
		session := app.DBusConnection()
		if session != nil {
			session.SetExitOnClose(false) // and so does losing the session bus
		}
		look.apply(views)
		addAppActions(app, views, a.config.Services, func() { a.askToQuit(app) })
		a.views.Store(views)
		first.to = <-found
		a.serve(app, first)
		views.Go(func(closing context.Context) {
			for {
				select {
				case request := <-a.requests:
					views.Post(func() { a.serve(app, request) })
					request.result <- nil
				case <-ctx.Done():
					views.Post(app.Quit)
					return
				case <-closing.Done():
					return
				}
			}
		})
	})
	untilDisplayIsLost(func() { app.Run(os.Args[:1]) })
}
