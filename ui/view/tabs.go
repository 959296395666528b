package view

import (
	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/ui/adw"
)

// Tabs is a page with several views. Its switcher is in the header bar, or at the bottom where that is too narrow.
type Tabs struct {
	Root *gtk.Widget
	// Start is the box at the start of the header bar.
	Start         *gtk.Box
	Title         adw.WindowTitle
	Stack         adw.ViewStack
	Switcher, Bar *gtk.Widget
}

// Tab is one view of [Tabs]: a column that scrolls, and is as wide as that of every page.
type Tab struct {
	Root   *gtk.Widget
	Column *gtk.Box
	// Empty lies over the Column, and is hidden at first.
	Empty adw.StatusPage
}

// NewTabs returns a page without a view. The title stands in for the switcher while that is at the bottom.
func NewTabs(c *Context, title string) *Tabs {
	t := &Tabs{}
	Build(uiFiles, "tabs.ui", t)
	t.Title.SetTitle(title)
	t.Root.ConnectMap(func() {
		t.Root.AddTickCallback(func(gtk.Widgetter, gdk.FrameClocker) bool {
			c.Post(t.focusSwitcher) // after the frame that decides where the switcher is
			return false
		})
	})
	return t
}

// focusSwitcher keeps a page from opening with the focus on its first control, which the next key would work.
func (t *Tabs) focusSwitcher() {
	if !t.Root.Mapped() {
		return
	}
	focus := Window(t.Root).Focus()
	if focus != nil && !gtk.BaseWidget(focus).IsAncestor(t.Stack) {
		return
	}
	if t.Switcher.Mapped() {
		t.Switcher.ChildFocus(gtk.DirTabForward)
	} else {
		t.Bar.ChildFocus(gtk.DirTabForward)
	}
}

// Add appends a view.
func (t *Tabs) Add(title, icon string) *Tab {
	tab := &Tab{}
	Build(uiFiles, "tab.ui", tab)
	tab.Empty.SetIconName(icon)
	t.Stack.Add(tab.Root, title, icon)
	return tab
}

// SetEmptyText says what Empty shows, as plain text.
func (t *Tab) SetEmptyText(title, description string) {
	t.Empty.SetTitle(title)
	t.Empty.SetDescription(Escape(description))
}
