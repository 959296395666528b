package thread

import (
	"context"
	"errors"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/course"
	"omacrew/ui/view"
)

// addMenu gives a row the menu that edits, retries or forks from its Entry.
func (f *rowFactory) addMenu(button *gtk.MenuButton, r row) {
	shown := func() store.Entry { return *r.entry() }
	course.AddMenu(button, shown, func() course.Dialogs {
		return course.Dialogs{
			Views:    f.views,
			Services: f.services.Course,
			Parent:   f.reviewing.parent,
			Open:     f.reviewing.open,
		}
	})
}

// openThread follows the link between an earlier course and a new one.
func (f *rowFactory) openThread(from gtk.Widgetter, id string) {
	read := func(context.Context) (store.Thread, error) { return f.services.Store.Thread(id) }
	view.Async(f.views, read, func(thread store.Thread, err error) {
		if errors.Is(err, store.ErrNotFound) {
			err = i18n.Errorf("That Thread has been deleted.")
		}
		if !view.Failed(from, err) {
			f.reviewing.open(thread.Bot, thread.ID)
		}
	})
}
