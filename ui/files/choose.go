package files

import (
	"context"

	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/ui/view"
)

// The choosers call back only if something was chosen.

func newChooser(title string) *gtk.FileDialog {
	chooser := gtk.NewFileDialog()
	chooser.SetTitle(title)
	return chooser
}

func withPath(finish func(gio.AsyncResulter) (*gio.File, error), chosen func(path string)) gio.AsyncReadyCallback {
	return func(result gio.AsyncResulter) {
		if file, err := finish(result); err == nil {
			chosen(file.Path())
		}
	}
}

// ChooseFiles asks for files.
func ChooseFiles(parent gtk.Widgetter, title string, chosen func(paths []string)) {
	chooser := newChooser(title)
	chooser.OpenMultiple(context.Background(), view.Window(parent), func(result gio.AsyncResulter) {
		if list, err := chooser.OpenMultipleFinish(result); err == nil {
			paths := make([]string, list.NItems())
			for i := range paths {
				paths[i] = (&gio.File{Object: list.Item(uint(i))}).Path()
			}
			chosen(paths)
		}
	})
}

// ChoosePicture asks for one picture.
func ChoosePicture(parent gtk.Widgetter, title string, chosen func(path string)) {
	chooser, pictures := newChooser(title), gtk.NewFileFilter()
	pictures.AddMIMEType("image/*")
	chooser.SetDefaultFilter(pictures)
	chooser.Open(context.Background(), view.Window(parent), withPath(chooser.OpenFinish, chosen))
}

// ChooseFile asks for one file of any kind.
func ChooseFile(parent gtk.Widgetter, title string, chosen func(path string)) {
	chooser := newChooser(title)
	chooser.Open(context.Background(), view.Window(parent), withPath(chooser.OpenFinish, chosen))
}

// ChooseFolder asks for a folder.
func ChooseFolder(parent gtk.Widgetter, title string, chosen func(path string)) {
	chooser := newChooser(title)
	chooser.SelectFolder(context.Background(), view.Window(parent), withPath(chooser.SelectFolderFinish, chosen))
}

// ChooseDestination asks where to save a file.
func ChooseDestination(parent gtk.Widgetter, title, name string, chosen func(path string)) {
	chooser := newChooser(title)
	chooser.SetInitialName(view.Plain(name))
	chooser.Save(context.Background(), view.Window(parent), withPath(chooser.SaveFinish, chosen))
}
