package ui

import (
	"context"
	"log/slog"
	"os"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/data"
	"omacrew/ui/adw"
	"omacrew/ui/theme"
	"omacrew/ui/view"
)

// look is what is read from disk before the main loop runs, so that the first frame already has it.
type look struct {
	home, iconDir string
	theme         *theme.Theme
}

func readLook(iconDir string) look {
	l := look{iconDir: iconDir}
	var err error
	l.home, err = os.UserHomeDir()
	if err == nil {
		l.theme, err = theme.Load(l.home)
	}
	if err != nil {
		slog.Warn("could not read the Omarchy theme", "error", err)
	}
	return l
}

// apply styles the app, and follows the Omarchy theme from then on.
func (l look) apply(views *view.Context) {
	display := gdk.DisplayGetDefault()
	icons := gtk.IconThemeGetForDisplay(display)
	icons.AddSearchPath(l.iconDir)
	// A lookup is safe on any thread, and this one reads the theme while the window is being built.
	views.Go(func(context.Context) { icons.HasIcon(data.AppID) })
	// Tabbing through a transcript is not selecting it.
	gtk.SettingsGetDefault().SetObjectProperty("gtk-label-select-on-focus", false)
	own, palette := gtk.NewCSSProvider(), gtk.NewCSSProvider()
	own.LoadFromString(view.StyleSheet())
	gtk.StyleContextAddProviderForDisplay(display, own, gtk.STYLE_PROVIDER_PRIORITY_APPLICATION)
	gtk.StyleContextAddProviderForDisplay(display, palette, gtk.STYLE_PROVIDER_PRIORITY_APPLICATION)

	follow := func(current *theme.Theme, err error) {
		if err != nil { // the colours stay as they are
			slog.Warn("could not read the Omarchy theme", "error", err)
			return
		}
		scheme, css := adw.ColorSchemeDefault, ""
		if current != nil {
			scheme, css = adw.ColorSchemeForceLight, current.CSS
			if current.Dark {
				scheme = adw.ColorSchemeForceDark
			}
		}
		palette.LoadFromString(css)
		adw.StyleManagerGetDefault().SetColorScheme(scheme)
	}
	follow(l.theme, nil)
	views.Go(func(ctx context.Context) {
		err := theme.Watch(ctx, l.home, func() {
			current, err := theme.Load(l.home)
			views.Post(func() { follow(current, err) })
		})
		if err != nil && ctx.Err() == nil {
			slog.Warn("could not watch the Omarchy theme", "error", err)
		}
	})
}
