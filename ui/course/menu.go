package course

import (
	"sync"

	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/fork"
	"omacrew/store"
	"omacrew/ui/view"
)

// menuModel serves all rows.
var menuModel = sync.OnceValue(func() *gio.Menu {
	var built struct{ Menu *gio.Menu }
	view.Build(uiFiles, "menu.ui", &built)
	return built.Menu
})

// AddMenu gives a row's button the menu for the Entry that shown returns. A transcript has many rows, so the menu is made
// when it is first opened.
func AddMenu(button *gtk.MenuButton, shown func() store.Entry, dialogs func() Dialogs) {
	var edit *gio.SimpleAction
	button.SetCreatePopupFunc(func(button *gtk.MenuButton) {
		if edit == nil {
			actions := gio.NewSimpleActionGroup()
			add := func(kind fork.Kind) *gio.SimpleAction {
				return view.Action(actions, string(kind), func() {
					entry := shown()
					dialogs().Begin(fork.Request{Kind: kind, Thread: store.ShownThread(entry.Thread), Entry: entry.ID})
				})
			}
			add(fork.Plain)
			add(fork.Retry)
			edit = add(fork.Edit)
			button.InsertActionGroup("message", actions)
			button.SetMenuModel(menuModel())
		}
		entry := shown()
		edit.SetEnabled(entry.Kind == store.UserEntry && entry.Sender == "")
	})
}
