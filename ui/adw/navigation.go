package adw

// #include <adwaita.h>
import "C"

import (
	"runtime"
	"unsafe"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
)

// NavigationView is an AdwNavigationView.
type NavigationView struct{ *gtk.Widget }

// AsNavigationView reports whether a widget is one.
func AsNavigationView(widget *gtk.Widget) (NavigationView, bool) {
	return NavigationView{widget}, widget.Type() == coreglib.Type(C.adw_navigation_view_get_type())
}

// Push shows a page above the others.
func (v NavigationView) Push(page NavigationPage) {
	C.adw_navigation_view_push((*C.AdwNavigationView)(native(v)), (*C.AdwNavigationPage)(native(page)))
	runtime.KeepAlive(v)
	runtime.KeepAlive(page)
}

// Pop goes back by one page, and reports whether there was one to go back to.
func (v NavigationView) Pop() bool {
	defer runtime.KeepAlive(v)
	return C.adw_navigation_view_pop((*C.AdwNavigationView)(native(v))) != 0
}

// VisiblePage is the topmost page.
func (v NavigationView) VisiblePage() NavigationPage {
	defer runtime.KeepAlive(v)
	page := C.adw_navigation_view_get_visible_page((*C.AdwNavigationView)(native(v)))
	return NavigationPage{asWidget(unsafe.Pointer(page))}
}

// ConnectPopped calls f with each page that has been left for the one below it.
func (v NavigationView) ConnectPopped(f func(NavigationPage)) coreglib.SignalHandle {
	return v.Connect("popped", func(_, page gtk.Widgetter) { f(NavigationPage{gtk.BaseWidget(page)}) })
}

// NavigationPage is an AdwNavigationPage.
type NavigationPage struct{ *gtk.Widget }

// SetTitle sets the title, as plain text.
func (p NavigationPage) SetTitle(title string) { p.SetObjectProperty("title", title) }

// SetChild sets the content.
func (p NavigationPage) SetChild(child gtk.Widgetter) { p.SetObjectProperty("child", child) }

// ViewStack is an AdwViewStack.
type ViewStack struct{ *gtk.Widget }

// Add appends a view, with the title and the icon that a switcher shows for it.
func (s ViewStack) Add(child gtk.Widgetter, title, icon string) {
	withString(title, func(title *C.char) {
		withString(icon, func(icon *C.char) {
			C.adw_view_stack_add_titled_with_icon(
				(*C.AdwViewStack)(native(s)), (*C.GtkWidget)(native(child)), nil, title, icon,
			)
		})
	})
	runtime.KeepAlive(s)
	runtime.KeepAlive(child)
}
