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
	"unsafe"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
)

// native is the C object behind a wrapper, which the caller keeps alive for as long as it uses the result.
func native(object coreglib.Objector) unsafe.Pointer {
	return unsafe.Pointer(C.address(C.guintptr(coreglib.BaseObject(object).Native())))
}

// asWidget wraps a widget that libadwaita has lent us, or returns nil for NULL.
func asWidget(widget unsafe.Pointer) *gtk.Widget {
	if widget == nil {
		return nil
	}
	return gtk.BaseWidget(coreglib.Take(widget).Cast().(gtk.Widgetter))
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
