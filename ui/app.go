// Package ui is the window: it puts the panes together and runs GTK's main loop.
package ui

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/data"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// Config is what the window needs from the app.
type Config struct {
	view.Services
	Version string
	// Banner, if set, is shown across the window for as long as it is open.
	Banner string
	// Quit begins to end the app.
	Quit func()
}

// App shows the window on request. GTK starts with the first one, so an app in the background costs none of it.
type App struct {
	config   Config
	requests chan openRequest
	ended    chan struct{}
}

type openRequest struct {
	bot, thread, page string
	result            chan<- error
}

// New returns an App that does nothing until it runs.
func New(config Config) *App {
	return &App{config: config, requests: make(chan openRequest), ended: make(chan struct{})}
}

// Open shows the window, at a Bot or one of its Threads if given. Any goroutine but the main one may call it.
func (a *App) Open(bot, thread string) error { return a.open(openRequest{bot: bot, thread: thread}) }

// OpenPage is Open for a page, such as [InboxPage].
func (a *App) OpenPage(page string) error {
	if !slices.Contains(pages, page) {
		return i18n.Errorf("The page must be one of: %s", strings.Join(pages, ", "))
	}
	return a.open(openRequest{page: page})
}

func (a *App) open(request openRequest) error {
	result := make(chan error, 1)
	request.result = result
	select {
	case a.requests <- request:
		return <-result
	case <-a.ended:
		return i18n.Errorf("Omacrew is closing.")
	}
}

// Run serves Open until ctx ends. It must be called on the main goroutine.
func (a *App) Run(ctx context.Context) {
	defer close(a.ended)
	for {
		select {
		case <-ctx.Done():
			return
		case first := <-a.requests:
			if startGTK() {
				first.result <- nil
				a.runWindow(ctx, first)
				return
			}
			first.result <- i18n.Errorf("Omacrew was started without a display, so it has no window. Start it from the desktop, or use --headless.")
		}
	}
}

// startGTK reports whether there is a display. GTK gets one try: asked again, it would claim success.
var startGTK = sync.OnceValue(func() bool {
	glib.SetPrgname(data.AppID)
	glib.SetApplicationName("Omacrew")
	coreglib.InitI18n(i18n.Domain, i18n.LocaleDir())
	return gtk.InitCheck()
})

// newApplication is not unique on the session bus: the lock on the data folder decides that, for each OMACREW_HOME.
func newApplication() adw.Application {
	return adw.NewApplication(data.AppID, gio.ApplicationNonUnique)
}

func (a *App) runWindow(ctx context.Context, first openRequest) {
	look := readLook(a.config.ScratchDir)
	views := view.NewContext(a.config.Services)
	defer views.Close()

	app := newApplication()
	app.ConnectActivate(func() {
		app.Hold() // closing the window leaves the Bots working
		look.apply(views)
		w := newWindow(views, app, a.config)
		serve := func(request openRequest) {
			if w.open(request.bot, request.thread); request.page != "" {
				w.showPage(request.page)
			}
		}
		serve(first)
		views.Go(func(closing context.Context) {
			for {
				select {
				case request := <-a.requests:
					views.Post(func() { serve(request) })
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
	app.Run(os.Args[:1])
}

// ShowFailure tells the person why the app cannot start, if there is a display, and returns once they have closed
// the window or ctx has ended. It must be called on the main goroutine.
func ShowFailure(ctx context.Context, failure error) {
	if !startGTK() {
		return
	}
	app := newApplication()
	app.ConnectActivate(func() {
		var widgets struct {
			Window  *gtk.ApplicationWindow
			Message *gtk.Label
		}
		view.Build("failure.ui", &widgets)
		view.SetText(widgets.Message, failure.Error())
		app.AddWindow(&widgets.Window.Window)
		widgets.Window.Present()
	})
	defer context.AfterFunc(ctx, func() { coreglib.IdleAdd(app.Quit) })()
	app.Run(os.Args[:1])
}
