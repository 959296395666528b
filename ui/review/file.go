package review

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/workspace/changes"
	"omacrew/agents/workspace/diff"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/picture"
	"omacrew/ui/adw"
	"omacrew/ui/decide"
	"omacrew/ui/diffview"
	"omacrew/ui/view"
)

// pictureSize is the most pixels of a picture's side that are kept.
const pictureSize = 1600

// fileView shows how one file has changed.
type fileView struct {
	Root                *gtk.Widget
	Path, Status, Flags *gtk.Label
	Edit, Undo, Redo    *gtk.Button
	Pages               *gtk.Stack
	LinesBin            adw.Bin
	BeforeBox, AfterBox *gtk.Box
	Before, After       *gtk.Picture
	Other               adw.StatusPage
	CommentBar          *gtk.Widget
	Remark              *gtk.Entry
	Add                 *gtk.Button

	views    *view.Context
	services Services
	lines    *diffview.View
	cancel   context.CancelFunc
	// file is the one that is shown, with its diff. While another is being read, isRead is false.
	isRead bool
	file   store.ChangedFile
	diff   diff.Diff
}

// sides is what has been read of a file.
type sides struct {
	diff          diff.Diff
	before, after *gdk.MemoryTexture
	// other says why there are neither lines nor pictures.
	other string
}

func newFileView(views *view.Context, services Services, events diffview.Events) *fileView {
	f := &fileView{views: views, services: services, lines: diffview.NewView(events), cancel: func() {}}
	view.Build(uiFiles, "file.ui", f)
	f.LinesBin.SetChild(f.lines.Root)
	return f
}

func statusOf(file store.ChangedFile) string {
	status := decide.StatusName(file.Status)
	if file.OldPath != "" {
		status = i18n.Sprintf("Renamed from %s", view.FileName(file.OldPath))
	}
	if file.Undone {
		return i18n.Sprintf("%s (undone)", status)
	}
	return status
}

// detailsOf adds what a diff does not show.
func detailsOf(file store.ChangedFile) string {
	var ignored, unnamed string
	if file.Ignored {
		ignored = i18n.T("ignored by git")
	}
	if file.Author == store.DuringCall {
		unnamed = i18n.T("changed while a command ran that did not name it")
	}
	return view.Dotted(statusOf(file), ignored, unnamed)
}

func flagsOf(file store.ChangedFile) string {
	flags := decide.Doubt(file)
	if changes.RunsLater(file) {
		flags = i18n.T("This file runs later, outside the sandbox, when you or your tools use it.") + " " + flags
	}
	return strings.TrimSpace(flags)
}

// show reads a file, and calls shown once it is there. The Document has all but its Diff and File.
func (f *fileView) show(base string, file store.ChangedFile, document diffview.Document, shown func()) {
	f.cancel()
	f.isRead = false
	var modes string
	read := func(ctx context.Context) (sides, error) {
		before, after, err := f.services.Reviews.Versions(ctx, base, file)
		if before.Path != "" && after.Path != "" && before.Mode != after.Mode &&
			(base == "" || (before.Mode^after.Mode)&0o100 != 0) {
			modes = fmt.Sprintf("%v → %v", before.Mode, after.Mode)
		}
		return compare(file, before, after), err
	}
	f.cancel = view.Async(f.views, read, func(s sides, err error) {
		if err != nil {
			s = sides{other: err.Error()}
		}
		view.SetText(f.Path, view.FileName(file.Path))
		view.SetText(f.Status, view.Dotted(detailsOf(file), modes))
		view.SetText(f.Flags, flagsOf(file))
		f.file, f.isRead = file, true
		f.diff, document.Diff, document.File = s.diff, s.diff, file.Path
		f.lines.Show(document)
		f.showSides(s)
		shown()
	})
}

// compare runs off the main thread.
func compare(file store.ChangedFile, before, after diff.Version) (s sides) {
	switch {
	case file.Form == store.UnkeptFile:
		s.other = i18n.T("No copy was kept, since it is too large or git ignores it.")
	case diff.IsText(before.Content) && diff.IsText(after.Content):
		s.diff = diff.Compare(string(before.Content), string(after.Content))
		if len(s.diff.Hunks) == 0 {
			s = sides{other: i18n.T("No line has changed.")}
		}
	default:
		s.before, s.after = textureOf(before.Content), textureOf(after.Content)
		if s.before == nil && s.after == nil {
			s.other = i18n.Sprintf(
				"It is not text. It had %d bytes, and has %d.",
				len(before.Content),
				len(after.Content),
			)
		}
	}
	return s
}

// textureOf is nil for what is no picture.
func textureOf(content []byte) *gdk.MemoryTexture {
	fitted, err := picture.FitContent(content, pictureSize, pictureSize)
	if err != nil {
		return nil
	}
	return view.Texture(fitted)
}

func (f *fileView) showSides(s sides) {
	showPicture(f.BeforeBox, f.Before, s.before)
	showPicture(f.AfterBox, f.After, s.after)
	f.Other.SetDescription(view.Escape(s.other))
	switch {
	case s.other != "":
		f.Pages.SetVisibleChildName("other")
	case s.before != nil || s.after != nil:
		f.Pages.SetVisibleChildName("pictures")
	default:
		f.Pages.SetVisibleChildName("lines")
	}
}

func showPicture(box *gtk.Box, shown *gtk.Picture, texture *gdk.MemoryTexture) {
	box.SetVisible(texture != nil)
	if texture == nil {
		shown.SetPaintable(nil)
		return
	}
	shown.SetPaintable(texture)
}

// clear lets go of the file.
func (f *fileView) clear() {
	f.cancel()
	f.file, f.diff, f.isRead = store.ChangedFile{}, diff.Diff{}, false
	f.lines.Show(diffview.Document{})
	f.showSides(sides{})
}

// line is the number, in the file as it is now, of the first line that is selected or else changed.
func (f *fileView) line() int {
	from := 0
	if places := f.lines.Selected(); len(places) > 0 {
		from = places[0]
	} else if len(f.diff.Hunks) > 0 {
		from = f.diff.Hunks[0].From
		for f.diff.Lines[from].Kind == diff.Same {
			from++
		}
	}
	number := 1
	for i, line := range f.diff.Lines {
		number = max(number, line.New)
		if i >= from && line.New != 0 {
			break
		}
	}
	return number
}

// copy puts the selected lines on the clipboard. Removed ones are left out, unless there are no others.
func (f *fileView) copy() {
	var kept, removed strings.Builder
	for _, place := range f.lines.Selected() {
		if line := f.diff.Lines[place]; line.Kind == diff.Removed {
			removed.WriteString(line.Text)
		} else {
			kept.WriteString(line.Text)
		}
	}
	if text := cmp.Or(kept.String(), removed.String()); text != "" {
		f.Root.Clipboard().SetText(view.Plain(text))
	}
}
