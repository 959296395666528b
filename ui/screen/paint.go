package screen

// #cgo pkg-config: gtk4
// #include "paint.h"
import "C"

import (
	"runtime"
	"unsafe"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/vnc"
)

func paint(picture *gtk.Picture, frame vnc.Frame) {
	if len(frame.Pixels) == 0 {
		return
	}
	damage := frame.Damage
	C.omacrew_paint_frame(C.guintptr(coreglib.BaseObject(picture).Native()),
		unsafe.Pointer(&frame.Pixels[0]), C.int(frame.Width), C.int(frame.Height),
		C.int(damage.Min.X), C.int(damage.Min.Y), C.int(damage.Dx()), C.int(damage.Dy()))
	runtime.KeepAlive(picture)
}
