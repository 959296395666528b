package adw

// #include "bins.h"
import "C"

import (
	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"log/slog"
	"runtime"
	"unsafe"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
)

// HasDialog reports whether an AdwApplicationWindow shows a dialog.
func HasDialog(window *gtk.ApplicationWindow) bool {
	_, open := OpenDialog(window)
	return open
}

// OpenDialog returns the dialog that the AdwApplicationWindow of a widget shows. One that is closing does not count.
func OpenDialog(widget gtk.Widgetter) (dialog Dialog, open bool) {
	window := gtk.BaseWidget(widget).Ancestor(coreglib.Type(C.adw_application_window_get_type()))
	if window == nil {
		return Dialog{}, false
	}
	defer runtime.KeepAlive(window)
	visible := asWidget(unsafe.Pointer(
		C.adw_application_window_get_visible_dialog((*C.AdwApplicationWindow)(native(window))),
	))
	return Dialog{visible}, visible != nil
}

// Dialog is an AdwDialog.
type Dialog struct{ *gtk.Widget }

// Present shows the dialog over the window of parent. No dialog lies on another, so one that is open there is closed
// first. If that refuses, as it does to keep unsaved text, this one stays closed.
//
// A dialog that is opened from within another would close that, and is a bug. It has to be a view.Sheet.
func (d Dialog) Present(parent gtk.Widgetter) {
	over := gtk.BaseWidget(parent)
	other, open := OpenDialog(parent)
	if open && !other.Eq(d) {
		if over.Eq(other) || over.IsAncestor(other) {
			slog.Error("a dialog was opened from a dialog", "dialog", d.Title(), "from", other.Title())
		}
		over = &over.Root().CastType(gtk.GTypeWindow).(*gtk.Window).Widget
		other.Close()
		if _, refused := OpenDialog(over); refused {
			return
		}
	}
	C.adw_dialog_present((*C.AdwDialog)(native(d)), (*C.GtkWidget)(native(over)))
	C.keep_breakpoint_bins((*C.AdwDialog)(native(d)))
	runtime.KeepAlive(d)
	runtime.KeepAlive(over)
	d.AddTickCallback(func(gtk.Widgetter, gdk.FrameClocker) bool { return !d.takeFocus() })
}

// takeFocus returns false until the content shows. libadwaita gives a dialog the focus only when it opens for the
// first time, so one that is kept between showings would not even close on Escape.
func (d Dialog) takeFocus() bool {
	if open, _ := OpenDialog(d); open.Widget == nil || !open.Eq(d) { // it is closing, or is a window of its own
		return true
	}
	if !d.Child().Mapped() {
		return false
	}
	if focus := d.Root().Focus(); focus == nil || !gtk.BaseWidget(focus).IsAncestor(d) {
		d.Child().ChildFocus(gtk.DirTabForward)
	}
	return true
}

// HasOwnContent reports whether the content is ours, and not that of an alert or another of libadwaita's dialogs.
func (d Dialog) HasOwnContent() bool { return d.Type() == coreglib.Type(C.adw_dialog_get_type()) }

// Child is the content.
func (d Dialog) Child() *gtk.Widget {
	defer runtime.KeepAlive(d)
	return asWidget(unsafe.Pointer(C.adw_dialog_get_child((*C.AdwDialog)(native(d)))))
}

// SetChild sets the content.
func (d Dialog) SetChild(child gtk.Widgetter) { d.SetObjectProperty("child", child) }

// Clear removes the content.
func (d Dialog) Clear() {
	C.adw_dialog_set_child((*C.AdwDialog)(native(d)), nil)
	runtime.KeepAlive(d)
}

// FocusWidget is the widget that has the focus, or gets it when the dialog opens. It may be nil.
func (d Dialog) FocusWidget() *gtk.Widget {
	defer runtime.KeepAlive(d)
	return asWidget(unsafe.Pointer(C.adw_dialog_get_focus((*C.AdwDialog)(native(d)))))
}

// DefaultWidget is the widget that Enter activates, or nil.
func (d Dialog) DefaultWidget() *gtk.Widget {
	defer runtime.KeepAlive(d)
	return asWidget(unsafe.Pointer(C.adw_dialog_get_default_widget((*C.AdwDialog)(native(d)))))
}

// Title is plain text.
func (d Dialog) Title() string {
	title, _ := d.ObjectProperty("title").(string) // it may have none
	return title
}

// Close closes the dialog.
func (d Dialog) Close() {
	C.adw_dialog_close((*C.AdwDialog)(native(d)))
	runtime.KeepAlive(d)
}

// ForceClose closes the dialog even if it has been told not to.
func (d Dialog) ForceClose() {
	C.adw_dialog_force_close((*C.AdwDialog)(native(d)))
	runtime.KeepAlive(d)
}

// SetCanClose says whether the dialog closes when asked to, or only reports the attempt.
func (d Dialog) SetCanClose(can bool) { d.SetObjectProperty("can-close", can) }

// ConnectCloseAttempt calls f when the dialog has been asked to close and may not.
func (d Dialog) ConnectCloseAttempt(f func()) { d.Connect("close-attempt", f) }

// SetTitle sets the title, as plain text.
func (d Dialog) SetTitle(title string) { d.SetObjectProperty("title", title) }

// ConnectClosed calls f when the dialog has closed.
func (d Dialog) ConnectClosed(f func()) { d.Connect("closed", f) }

// AlertDialog is an AdwAlertDialog.
type AlertDialog struct{ *gtk.Widget }

// Present shows the dialog over the window of parent.
func (d AlertDialog) Present(parent gtk.Widgetter) { Dialog(d).Present(parent) }

// SetHeading sets the heading, as plain text.
func (d AlertDialog) SetHeading(heading string) { d.SetObjectProperty("heading", heading) }

// SetBody sets the body, as plain text.
func (d AlertDialog) SetBody(body string) { d.SetObjectProperty("body", body) }

// SetExtraChild puts a widget below the body.
func (d AlertDialog) SetExtraChild(child gtk.Widgetter) { d.SetObjectProperty("extra-child", child) }

// SetFocus chooses the widget that has the focus when the dialog opens.
func (d AlertDialog) SetFocus(widget gtk.Widgetter) { d.SetObjectProperty("focus-widget", widget) }

// SetDefaultResponse chooses the response that Enter gives.
func (d AlertDialog) SetDefaultResponse(response string) {
	d.SetObjectProperty("default-response", response)
}

// SetResponseLabel sets the text of a response's button.
func (d AlertDialog) SetResponseLabel(response, label string) {
	withString(response, func(response *C.char) {
		withString(label, func(label *C.char) {
			C.adw_alert_dialog_set_response_label((*C.AdwAlertDialog)(native(d)), response, label)
		})
	})
	runtime.KeepAlive(d)
}

// RemoveResponse takes a response's button away.
func (d AlertDialog) RemoveResponse(response string) {
	withString(response, func(response *C.char) {
		C.adw_alert_dialog_remove_response((*C.AdwAlertDialog)(native(d)), response)
	})
	runtime.KeepAlive(d)
}

// ResponseAppearance is an AdwResponseAppearance.
type ResponseAppearance C.AdwResponseAppearance

// ResponseDestructive marks a response that cannot be undone.
const ResponseDestructive ResponseAppearance = C.ADW_RESPONSE_DESTRUCTIVE

// SetResponseAppearance sets the style of a response's button.
func (d AlertDialog) SetResponseAppearance(response string, appearance ResponseAppearance) {
	withString(response, func(response *C.char) {
		C.adw_alert_dialog_set_response_appearance(
			(*C.AdwAlertDialog)(native(d)), response, C.AdwResponseAppearance(appearance),
		)
	})
	runtime.KeepAlive(d)
}

// ConnectResponse calls f with the id of the response that closed the dialog.
func (d AlertDialog) ConnectResponse(f func(response string)) { d.Connect("response", f) }

// AboutDialog is an AdwAboutDialog.
type AboutDialog struct{ *gtk.Widget }

// SetVersion sets the version that is shown.
func (d AboutDialog) SetVersion(version string) { d.SetObjectProperty("version", version) }
