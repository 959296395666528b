package view

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/ui/adw"
)

// Sheet is a dialog that may be opened from another. It then becomes a sub-page of that one, since no dialog lies on
// a dialog.
//
// Its .ui file declares an AdwDialog, from which [Build] takes the content, the title, the focus and the default
// widget. As a widget, a Sheet is that content, so it is in the window in either form.
type Sheet struct {
	*gtk.Widget

	dialog adw.Dialog
	// focus may be nil, and so may enter, which is what the Enter key activates.
	focus, enter *gtk.Widget
	// page has the content if the Sheet was last shown as a sub-page, and is otherwise nil.
	page   *subPage
	closed []func()
}

func (s *Sheet) adopt(dialog adw.Dialog) {
	*s = Sheet{Widget: dialog.Child(), dialog: dialog, focus: dialog.FocusWidget(), enter: dialog.DefaultWidget()}
	dialog.ConnectClosed(s.reportClosed)
}

// Present shows the Sheet in the window of parent.
func (s *Sheet) Present(parent gtk.Widgetter) {
	if s.page != nil && s.page.isOpen {
		return
	}
	host, hosted := hostFor(parent)
	if hosted && host.Eq(s.dialog) {
		return
	}
	if s.page != nil {
		s.page.Toasts.Clear()
		s.page = nil
	}
	if !hosted {
		s.dialog.SetChild(s.Widget)
		s.dialog.Present(parent)
		return
	}
	s.dialog.Clear()
	s.page = newSubPage(s.Widget, s.dialog.Title(), s.enter, s.reportClosed)
	s.page.open(host, s.focus)
}

// Close closes the dialog, or goes back to the page before.
func (s *Sheet) Close() {
	if s.page != nil {
		s.page.close()
	} else {
		s.dialog.Close()
	}
}

// SetTitle sets the title, as plain text.
func (s *Sheet) SetTitle(title string) {
	s.dialog.SetTitle(title)
	if s.page != nil {
		s.page.Page.SetTitle(title)
	}
}

// SetFocus chooses the widget that has the focus when the Sheet opens.
func (s *Sheet) SetFocus(widget gtk.Widgetter) {
	s.focus = gtk.BaseWidget(widget)
	s.dialog.SetObjectProperty("focus-widget", widget)
}

// RestoreDefault makes Enter activate the default widget again, which ceases to be that when it is hidden.
func (s *Sheet) RestoreDefault() {
	if s.page == nil {
		s.dialog.SetObjectProperty("default-widget", s.enter)
	}
}

// ConnectClosed calls f when the Sheet has closed, also along with the dialog that it was a page of.
func (s *Sheet) ConnectClosed(f func()) { s.closed = append(s.closed, f) }

func (s *Sheet) reportClosed() {
	for _, f := range s.closed {
		f()
	}
}
