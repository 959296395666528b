package screen

// #cgo pkg-config: gtk4
// #include "paint.h"
import "C"

import (
	"image"
	"runtime"
	"unsafe"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/vnc"
)

func paintFrame(picture *gtk.Picture, frame vnc.Frame) {
	paint(picture, frame.Pixels, C.GDK_MEMORY_B8G8R8A8_PREMULTIPLIED, image.Pt(frame.Width, frame.Height), frame.Damage)
}

// paintImage takes a whole, opaque image.
func paintImage(picture *gtk.Picture, from *image.RGBA) {
	paint(picture, from.Pix, C.GDK_MEMORY_R8G8B8A8_PREMULTIPLIED, from.Rect.Size(), from.Rect)
}

func paint(picture *gtk.Picture, pixels []byte, format C.GdkMemoryFormat, size image.Point, damage image.Rectangle) {
	if len(pixels) == 0 {
		return
	}
	C.omacrew_paint_frame(C.guintptr(coreglib.BaseObject(picture).Native()),
		unsafe.Pointer(&pixels[0]), format, C.int(size.X), C.int(size.Y),
		C.int(damage.Min.X), C.int(damage.Min.Y), C.int(damage.Dx()), C.int(damage.Dy()))
	runtime.KeepAlive(picture)
}
