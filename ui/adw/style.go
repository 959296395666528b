package adw

// #include <adwaita.h>
import "C"

import (
	"unsafe"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
)

// ColorScheme is an AdwColorScheme.
type ColorScheme C.AdwColorScheme

// The color schemes.
const (
	ColorSchemeDefault    ColorScheme = C.ADW_COLOR_SCHEME_DEFAULT
	ColorSchemeForceLight ColorScheme = C.ADW_COLOR_SCHEME_FORCE_LIGHT
	ColorSchemeForceDark  ColorScheme = C.ADW_COLOR_SCHEME_FORCE_DARK
)

// StyleManager is an AdwStyleManager.
type StyleManager struct{ object *coreglib.Object }

// StyleManagerGetDefault returns the manager of the whole app.
func StyleManagerGetDefault() StyleManager {
	return StyleManager{coreglib.Take(unsafe.Pointer(C.adw_style_manager_get_default()))}
}

// SetColorScheme chooses light, dark, or whatever the system prefers.
func (m StyleManager) SetColorScheme(scheme ColorScheme) {
	C.adw_style_manager_set_color_scheme((*C.AdwStyleManager)(native(m.object)), C.AdwColorScheme(scheme))
}

// Dark reports whether the style is dark.
func (m StyleManager) Dark() bool { return m.object.ObjectProperty("dark").(bool) }

// ConnectDarkChanged calls f when the style has turned light or dark.
func (m StyleManager) ConnectDarkChanged(f func()) { m.object.NotifyProperty("dark", f) }
