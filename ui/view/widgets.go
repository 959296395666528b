package view

import (
	"fmt"
	"strings"
	"unicode"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
)

// Plain makes outside text fit for GTK, which takes valid UTF-8 without NUL.
func Plain(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// Escape makes outside text fit for Pango markup.
func Escape(text string) string { return glib.MarkupEscapeText(Plain(text)) }

// SetText shows text in a label, and hides the label when there is none.
func SetText(label *gtk.Label, text string) {
	text = Plain(text)
	if label.Text() != text { // setting it again would drop a selection
		label.SetText(text)
	}
	label.SetVisible(text != "")
}

// BufferText is all the text of a text view.
func BufferText(textView *gtk.TextView) string {
	start, end := textView.Buffer().Bounds()
	return textView.Buffer().Text(start, end, true)
}

// SetClass adds or removes a style class.
func SetClass(widget gtk.Widgetter, class string, on bool) {
	if on {
		gtk.BaseWidget(widget).AddCSSClass(class)
	} else {
		gtk.BaseWidget(widget).RemoveCSSClass(class)
	}
}

// SetName sets what a screen reader calls a widget.
func SetName(widget gtk.Widgetter, name string) {
	gtk.BaseWidget(widget).UpdateProperty(
		[]gtk.AccessibleProperty{gtk.AccessiblePropertyLabel},
		[]coreglib.Value{*coreglib.NewValue(Plain(name))},
	)
}

// SetDescription sets what a screen reader says of a widget after its name.
func SetDescription(widget gtk.Widgetter, description string) {
	gtk.BaseWidget(widget).UpdateProperty(
		[]gtk.AccessibleProperty{gtk.AccessiblePropertyDescription},
		[]coreglib.Value{*coreglib.NewValue(Plain(description))},
	)
}

// Action adds an action without a parameter.
func Action(to gio.ActionMapper, name string, activate func()) *gio.SimpleAction {
	action := gio.NewSimpleAction(name, nil)
	action.ConnectActivate(func(*glib.Variant) { activate() })
	to.AddAction(action)
	return action
}

// Switch adds an action that is on or off. It takes its new state at once, so that a second toggle undoes the first,
// and then calls turn. If that change fails, the caller sets the state back.
func Switch(to gio.ActionMapper, name string, turn func(on bool)) *gio.SimpleAction {
	action := gio.NewSimpleActionStateful(name, nil, glib.NewVariantBoolean(false))
	action.ConnectChangeState(func(state *glib.Variant) {
		action.SetState(state)
		turn(state.Boolean())
	})
	to.AddAction(action)
	return action
}

// Window is the window that holds a widget, or nil.
func Window(widget gtk.Widgetter) *gtk.Window {
	root := gtk.BaseWidget(widget).Root()
	if root == nil {
		return nil
	}
	return root.CastType(gtk.GTypeWindow).(*gtk.Window)
}

// Present shows a window. A token, if there is one, is the compositor's leave for it to take the focus.
func Present(window *gtk.Window, token string) {
	if token != "" {
		window.SetStartupID(Plain(token))
	}
	window.Present()
}

// TextAction adds an action with a string parameter.
func TextAction(to gio.ActionMapper, name string, activate func(string)) {
	action := gio.NewSimpleAction(name, glib.NewVariantType("s"))
	action.ConnectActivate(func(parameter *glib.Variant) { activate(parameter.String()) })
	to.AddAction(action)
}

// MayAnimate reports whether the person has left motion on.
func MayAnimate() bool {
	settings := gtk.SettingsGetDefault()
	return settings.ObjectProperty("gtk-enable-animations") == true &&
		settings.ObjectProperty("gtk-interface-reduced-motion") == gtk.ReducedMotionNoPreference
}

// Revealed spells out the characters that could make a command or a line of code look like another.
func Revealed(text string) string {
	var plain strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&plain, "⟨%U⟩", r)
		} else {
			plain.WriteRune(r)
		}
	}
	return plain.String()
}
