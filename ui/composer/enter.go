package composer

// #cgo pkg-config: gtk4
// #include <gtk/gtk.h>
//
// // gotk4 takes a GdkEvent for a GObject, so the event cannot pass through Go.
// static gboolean input_method_takes_key(guintptr text_view, guintptr controller) {
//   GdkEvent *key = gtk_event_controller_get_current_event(GTK_EVENT_CONTROLLER((gpointer) controller));
//   return gtk_text_view_im_context_filter_keypress(GTK_TEXT_VIEW((gpointer) text_view), key);
// }
import "C"

import (
	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
)

// onEnter calls enter for the Enter key without Shift, unless an input method wants it to finish a composition.
func onEnter(text *gtk.TextView, enter func()) {
	keys := gtk.NewEventControllerKey()
	keys.SetPropagationPhase(gtk.PhaseCapture)
	keys.ConnectKeyPressed(func(key, _ uint, modifiers gdk.ModifierType) bool {
		if key != gdk.KEY_Return && key != gdk.KEY_KP_Enter && key != gdk.KEY_ISO_Enter || modifiers.Has(gdk.ShiftMask) {
			return false
		}
		if C.input_method_takes_key(C.guintptr(coreglib.BaseObject(text).Native()), C.guintptr(keys.Native())) == C.FALSE {
			enter()
		}
		return true
	})
	text.AddController(keys)
}
