// Package ui is the window: it puts the panes together and runs GTK's main loop.
package ui

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/data"
	"omacrew/resources"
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
	// ScratchDir is an empty place for files that GTK can only load from disk.
	ScratchDir string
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
	bot, thread string
	result      chan<- error
}

// New returns an App that does nothing until it runs.
func New(config Config) *App {
	return &App{config: config, requests: make(chan openRequest), ended: make(chan struct{})}
}

// Open shows the window, at a Bot or one of its Threads if given. Any goroutine but the main one may call it.
func (a *App) Open(bot, thread string) error {
	result := make(chan error, 1)
	select {
	case a.requests <- openRequest{bot, thread, result}:
		return <-result
	case <-a.ended:
		return i18n.Errorf("Omacrew is closing.")
	}
}

// Run serves Open until ctx ends. It must be called on the main goroutine.
func (a *App) Run(ctx context.Context) {
	defer close(a.ended)
	var unavailable error // GTK gets only one try at a display
	for {
		select {
		case <-ctx.Done():
			return
		case first := <-a.requests:
			if unavailable == nil {
				unavailable = startGTK()
			}
			if first.result <- unavailable; unavailable == nil {
				a.runWindow(ctx, first)
				return
			}
		}
	}
}

func startGTK() error {
	glib.SetPrgname(data.AppID)
	glib.SetApplicationName("Omacrew")
	coreglib.InitI18n(i18n.Domain, i18n.LocaleDir())
	if !gtk.InitCheck() {
		return i18n.Errorf("Omacrew was started without a display. Run “omacrewctl quit” and start it from the desktop, or use --headless.")
	}
	return nil
}

// newApplication is not unique on the session bus: the lock on the data folder decides that, for each OMACREW_HOME.
func newApplication() adw.Application {
	return adw.NewApplication(data.AppID, gio.ApplicationNonUnique)
}

func (a *App) runWindow(ctx context.Context, first openRequest) {
	if err := unpackIcons(a.config.ScratchDir); err != nil {
		slog.Warn("could not unpack the icons", "error", err)
	}
	views := view.NewContext(a.config.Services)
	defer views.Close()

	app := newApplication()
	app.ConnectActivate(func() {
		app.Hold() // closing the window leaves the Bots working
		loadStyle(a.config.ScratchDir)
		w := newWindow(views, app, a.config)
		w.open(first.bot, first.thread)
		views.Go(func(closing context.Context) {
			for {
				select {
				case request := <-a.requests:
					views.Post(func() { w.open(request.bot, request.thread) })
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

func unpackIcons(dir string) error {
	icons, err := fs.Sub(data.Icons, "icons")
	return errors.Join(err, os.CopyFS(dir, icons))
}

func loadStyle(iconDir string) {
	display := gdk.DisplayGetDefault()
	gtk.IconThemeGetForDisplay(display).AddSearchPath(iconDir)
	gtk.WindowSetDefaultIconName(data.AppID)
	sheet, _ := resources.UI.ReadFile("ui/style.css") // it is compiled in
	style := gtk.NewCSSProvider()
	style.LoadFromString(string(sheet))
	gtk.StyleContextAddProviderForDisplay(display, style, gtk.STYLE_PROVIDER_PRIORITY_APPLICATION)
}

// ShowFailure tells the person why the app cannot start, if there is a display, and returns once they have closed
// the window or ctx has ended. It must be called on the main goroutine.
func ShowFailure(ctx context.Context, failure error) {
	if startGTK() != nil {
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
