// Package adw is a thin typed layer over libadwaita, in place of the gotk4-adwaita module and under its names.
//
// Widgets are declared in .ui files, so most types here only wrap a widget to give its properties and signals Go
// signatures. Each has the widget as its one field, which is how view.Build fills it in.
package adw

// #cgo pkg-config: libadwaita-1
// #include <stdlib.h>
// #include <adwaita.h>
//
// // gotk4 gives out addresses as integers. They become pointers here, where vet has no cause to object.
// static gpointer address(guintptr native) { return (gpointer) native; }
import "C"

import (
	"runtime"
	"unsafe"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
	"github.com/diamondburned/gotk4/pkg/pango"
)

// native is the C object behind a wrapper, which the caller keeps alive for as long as it uses the result.
func native(object coreglib.Objector) unsafe.Pointer {
	return unsafe.Pointer(C.address(C.guintptr(coreglib.BaseObject(object).Native())))
}

func withString(text string, use func(*C.char)) {
	converted := C.CString(text)
	defer C.free(unsafe.Pointer(converted))
	use(converted)
}

// Init starts GTK and libadwaita in a program without an [Application].
func Init() { C.adw_init() }

// Application is an AdwApplication.
type Application struct{ *gtk.Application }

// NewApplication returns an application that starts libadwaita along with GTK.
func NewApplication(id string, flags gio.ApplicationFlags) (app Application) {
	withString(id, func(id *C.char) {
		created := C.adw_application_new(id, C.GApplicationFlags(flags))
		app.Application = coreglib.AssumeOwnership(unsafe.Pointer(created)).Cast().(*gtk.Application)
	})
	return app
}

// HasDialog reports whether an AdwApplicationWindow shows a dialog.
func HasDialog(window *gtk.ApplicationWindow) bool {
	defer runtime.KeepAlive(window)
	return C.adw_application_window_get_visible_dialog((*C.AdwApplicationWindow)(native(window))) != nil
}

// Dialog is an AdwDialog.
type Dialog struct{ *gtk.Widget }

// Present shows the dialog over the window of parent.
func (d Dialog) Present(parent gtk.Widgetter) {
	C.adw_dialog_present((*C.AdwDialog)(native(d)), (*C.GtkWidget)(native(parent)))
	runtime.KeepAlive(d)
	runtime.KeepAlive(parent)
}

// Close closes the dialog.
func (d Dialog) Close() {
	C.adw_dialog_close((*C.AdwDialog)(native(d)))
	runtime.KeepAlive(d)
}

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

// ConnectResponse calls f with the id of the response that closed the dialog.
func (d AlertDialog) ConnectResponse(f func(response string)) { d.Connect("response", f) }

// ToastOverlay is an AdwToastOverlay.
type ToastOverlay struct{ *gtk.Widget }

// AddToast shows a toast with that plain text.
func (o ToastOverlay) AddToast(text string) {
	// The stock title is one line, which would cut an error short.
	label := gtk.NewLabel(text)
	label.SetWrap(true)
	label.SetWrapMode(pango.WrapWordChar)
	label.SetMaxWidthChars(60)
	label.SetMarginTop(6)
	label.SetMarginBottom(6)
	toast := C.adw_toast_new((*C.char)(unsafe.Pointer(new(byte))))
	C.adw_toast_set_custom_title(toast, (*C.GtkWidget)(native(label)))
	C.adw_toast_set_timeout(toast, C.guint(min(5+len(text)/25, 20)))
	C.adw_toast_overlay_dismiss_all((*C.AdwToastOverlay)(native(o)))
	C.adw_toast_overlay_add_toast((*C.AdwToastOverlay)(native(o)), toast)
	runtime.KeepAlive(label)
	runtime.KeepAlive(o)
}

// ComboRow is an AdwComboRow.
type ComboRow struct{ *gtk.Widget }

// SetModel sets the choices.
func (r ComboRow) SetModel(choices *gtk.StringList) {
	C.adw_combo_row_set_model((*C.AdwComboRow)(native(r)), (*C.GListModel)(native(choices)))
	runtime.KeepAlive(r)
	runtime.KeepAlive(choices)
}

// Selected is the position of the choice.
func (r ComboRow) Selected() uint {
	defer runtime.KeepAlive(r)
	return uint(C.adw_combo_row_get_selected((*C.AdwComboRow)(native(r))))
}

// SetSelected makes a choice by its position.
func (r ComboRow) SetSelected(position uint) {
	C.adw_combo_row_set_selected((*C.AdwComboRow)(native(r)), C.guint(position))
	runtime.KeepAlive(r)
}

// SetSubtitle sets the subtitle. The row must have use-markup off.
func (r ComboRow) SetSubtitle(subtitle string) { r.SetObjectProperty("subtitle", subtitle) }
