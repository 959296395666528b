package ui

import (
	"fmt"
	"log/slog"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// zoomPercents are the sizes that text can have. That at usualZoom is step 0.
var zoomPercents = []int{70, 80, 90, 100, 110, 125, 150, 175, 200, 250}

const usualZoom = 3

// zoom sets the size of what is read and written in Threads, in all windows, and remembers it.
type zoom struct {
	views    *view.Context
	services Services
	step     int
	// style is made on first need, since adding one restyles every widget.
	style *gtk.CSSProvider
}

func addZoomActions(app adw.Application, views *view.Context, services Services) {
	z := &zoom{views: views, services: services}
	view.Action(app, "zoom-in", func() { z.change(z.step + 1) })
	view.Action(app, "zoom-out", func() { z.change(z.step - 1) })
	view.Action(app, "zoom-reset", func() { z.change(0) })
	app.SetAccelsForAction("app.zoom-in", []string{"<Control>plus", "<Control>equal", "<Control>KP_Add"})
	app.SetAccelsForAction("app.zoom-out", []string{"<Control>minus", "<Control>KP_Subtract"})
	app.SetAccelsForAction("app.zoom-reset", []string{"<Control>0", "<Control>KP_0"})
	view.Write(views, services.Store.Settings, func(settings store.Settings, err error) {
		if err == nil { // the window tells of settings that cannot be read
			z.show(settings.TextZoom)
		}
	})
}

func (z *zoom) change(step int) {
	z.show(step)
	step, actor := z.step, z.views.Actor()
	view.Write(z.views, func() (store.Settings, error) {
		return z.services.Prefs.EditSettings(actor, func(settings *store.Settings) { settings.TextZoom = step })
	}, func(_ store.Settings, err error) {
		if err != nil {
			slog.Warn("could not remember the size of text", "error", err)
		}
	})
}

func (z *zoom) show(step int) {
	step = min(max(step, -usualZoom), len(zoomPercents)-1-usualZoom)
	if step == z.step {
		return
	}
	z.step = step
	if z.style == nil {
		z.style = gtk.NewCSSProvider()
		gtk.StyleContextAddProviderForDisplay(gdk.DisplayGetDefault(), z.style, gtk.STYLE_PROVIDER_PRIORITY_APPLICATION)
	}
	z.style.LoadFromString(
		fmt.Sprintf(".zoomed, .composer > overlay { font-size: %d%%; }", zoomPercents[usualZoom+step]),
	)
}
