package view

import (
	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/ui/adw"
)

// subPage shows content in place of that of an open dialog, until the person goes back. It is opened only once.
type subPage struct {
	Page   adw.NavigationPage
	Toasts adw.ToastOverlay

	pages  adw.NavigationView
	isOpen bool
	closed func()
}

// hostFor returns the dialog in which something that is opened over parent becomes a sub-page, if there is one.
func hostFor(parent gtk.Widgetter) (host adw.Dialog, found bool) {
	host, open := adw.OpenDialog(parent)
	return host, open && host.HasOwnContent()
}

// newSubPage takes the widget that the Enter key activates, which may be nil.
func newSubPage(content gtk.Widgetter, title string, enter *gtk.Widget, closed func()) *subPage {
	p := &subPage{closed: closed}
	Build(uiFiles, "sub-page.ui", p)
	p.Page.SetTitle(title)
	p.Toasts.SetChild(content)
	ToastsIn(p.Page, p.Toasts.AddToast)

	// These two would otherwise reach the dialog, and close or submit what lies beneath this page.
	sheet, defaults := gio.NewSimpleActionGroup(), gio.NewSimpleActionGroup()
	Action(sheet, "close", p.close)
	Action(defaults, "activate", func() {
		if enter != nil && enter.IsSensitive() && enter.Mapped() {
			enter.Activate()
		}
	})
	p.Page.InsertActionGroup("sheet", sheet)
	p.Page.InsertActionGroup("default", defaults)
	return p
}

// open gives the focus to a widget of the page, or to its first for nil.
func (p *subPage) open(host adw.Dialog, focus *gtk.Widget) {
	p.pages, p.isOpen = pagesOf(host), true
	var popped coreglib.SignalHandle
	popped = p.pages.ConnectPopped(func(page adw.NavigationPage) {
		if page.Eq(p.Page) {
			p.pages.HandlerDisconnect(popped)
			p.isOpen = false
			p.closed()
		}
	})
	p.pages.Push(p.Page)
	if focus != nil {
		focus.GrabFocus()
	}
}

// close also closes the pages that have been opened from this one.
func (p *subPage) close() {
	for p.isOpen {
		p.pages.Pop()
	}
}

// pagesOf returns the pages of a dialog. On first need it makes the dialog's content the first of them.
func pagesOf(host adw.Dialog) adw.NavigationView {
	content, focus := host.Child(), host.FocusWidget()
	if pages, has := adw.AsNavigationView(content); has {
		return pages
	}
	var widgets struct {
		Pages adw.NavigationView
		First adw.NavigationPage
	}
	Build(uiFiles, "sub-pages.ui", &widgets)
	widgets.First.SetTitle(host.Title())
	host.NotifyProperty("title", func() { widgets.First.SetTitle(host.Title()) })
	Window(host).SetFocus(nil) // or GTK would move it to a neighbour later
	host.SetChild(widgets.Pages)
	widgets.First.SetChild(content)
	if focus != nil {
		focus.GrabFocus() // which is where going back returns it
	}
	host.ConnectClosed(func() {
		for more := true; more; {
			more = widgets.Pages.Pop()
		}
	})
	return widgets.Pages
}
