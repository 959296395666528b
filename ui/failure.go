package ui

import (
	"context"
	"os"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/ui/view"
)

// Offer is a way out of a failure to start. Its zero value is none.
type Offer struct {
	Label string
	// Take runs off the main thread, and returns only if it has failed.
	Take func() error
}

// ShowFailure tells the person why the app cannot start, if there is a display, and returns once they have closed
// the window or ctx has ended. It must be called on the main goroutine.
func ShowFailure(ctx context.Context, failure error, offer Offer) {
	if !startGTK() {
		return
	}
	app := newApplication()
	app.ConnectActivate(func() {
		var widgets struct {
			Window  *gtk.ApplicationWindow
			Message *gtk.Label
			Offer   *gtk.Button
		}
		view.Build(uiFiles, "failure.ui", &widgets)
		view.SetText(widgets.Message, failure.Error())
		widgets.Offer.SetLabel(offer.Label)
		widgets.Offer.SetVisible(offer.Take != nil)
		widgets.Offer.ConnectClicked(func() {
			widgets.Offer.SetSensitive(false)
			go func() {
				err := offer.Take()
				coreglib.IdleAdd(func() { view.SetText(widgets.Message, err.Error()) })
			}()
		})
		app.AddWindow(&widgets.Window.Window)
		widgets.Window.Present()
	})
	defer context.AfterFunc(ctx, func() { coreglib.IdleAdd(app.Quit) })()
	app.Run(os.Args[:1])
}
