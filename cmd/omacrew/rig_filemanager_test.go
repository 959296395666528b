package main

import (
	"os"
	"syscall"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/ui/view"
)

const fileManagerMode = "be-a-file-manager"

// beAFileManager makes the test program a second app on the desktop: a window with a label for each file to drag
// from, and one that takes a drop and then shows its path.
func beAFileManager(paths []string) {
	gtk.Init()
	column := gtk.NewBox(gtk.OrientationVertical, 0)
	column.SetHomogeneous(true)
	for _, path := range paths {
		file := gio.NewFileForPath(path)
		label, source := gtk.NewLabel("File "+view.Plain(file.Basename())), gtk.NewDragSource()
		source.SetContent(gdk.NewContentProviderUnion([]*gdk.ContentProvider{ // as Files offers them
			gdk.NewContentProviderForBytes("text/uri-list", glib.NewBytes([]byte(file.URI()+"\r\n"))),
			gdk.NewContentProviderForBytes("text/plain;charset=utf-8", glib.NewBytes([]byte(path))),
		}))
		label.AddController(source)
		column.Append(label)
	}
	tray, target := gtk.NewLabel("Drop here"), gtk.NewDropTarget(gdk.GTypeFileList, gdk.ActionCopy)
	tray.SetWrap(true)
	target.ConnectDrop(func(value *coreglib.Value, _, _ float64) bool {
		tray.SetText("Got " + value.GoValue().(*gdk.FileList).Files()[0].Path())
		return true
	})
	tray.AddController(target)
	column.Append(tray)

	window := gtk.NewWindow()
	window.SetTitle("File Manager")
	window.SetChild(column)
	window.Present()
	glib.NewMainLoop(nil, false).Run()
}

// openFileManager puts that window beside ours.
func (r *rig) openFileManager(paths ...string) {
	r.t.Helper()
	manager := r.command(os.Args[0], append([]string{fileManagerMode}, paths...)...)
	if err := manager.Start(); err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() {
		_ = manager.Process.Signal(syscall.SIGKILL)
		_ = manager.Wait()
	})
	r.Find("window", "File Manager")
	r.Await("our window to make room", func() bool { return r.Find("window", "Omacrew").Bounds().Dx() < r.width })
}
