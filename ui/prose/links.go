package prose

import (
	"context"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/ui/launcher"
	"omacrew/ui/markdown"
	"omacrew/ui/prose/folders"
	"omacrew/ui/view"
)

// openLink asks before any link that could start a program, since a Bot may have copied it from anywhere.
func (f *Factory) openLink(from *View, uri string) {
	place, isLocal := markdown.PlaceOf(uri)
	if isLocal {
		f.openPlace(from, place)
		return
	}
	if strings.HasPrefix(uri, "#") { // a heading of the same reply
		return
	}
	if strings.HasPrefix(uri, "www.") {
		uri = "https://" + uri
	}
	window := view.Window(from.Root) // the View may be recycled before the answer
	open := func() { f.views.Do(window, func() error { return launcher.Open(uri) }) }
	if markdown.OpensWithoutAsking(uri) {
		open()
		return
	}
	view.Ask(window, view.Question{
		Heading: i18n.T("Open This Link?"),
		Body:    i18n.Sprintf("It is not a web or mail address, and may start a program:\n\n%.300s", uri),
		Accept:  i18n.T("_Open"),
	}, open)
}

func (f *Factory) openPlace(from *View, place markdown.Place) {
	window, readFolders := view.Window(from.Root), from.folders()
	find := func(ctx context.Context) (folders.Target, error) {
		own, err := readFolders()
		if err != nil {
			return folders.Target{}, err
		}
		return own.Find(ctx, place.Path)
	}
	view.Async(f.views, find, func(target folders.Target, err error) {
		if !view.Failed(window, err) {
			f.openTarget(window, target, place.Line)
		}
	})
}

func (f *Factory) openTarget(window *gtk.Window, target folders.Target, line int) {
	launch := func() error {
		switch {
		case target.Viewed:
			return launcher.Open(target.Path)
		case !target.Mode.IsRegular():
			return i18n.Errorf("“%s” is not a link that can be opened.", target.Path)
		}
		return launcher.EditorAt(target.Path, max(line, 1))
	}
	open := func() { f.views.Do(window, launch) }
	if !target.Disguised && (!target.Outside || !target.Viewed) {
		open()
		return
	}
	view.Ask(window, view.Question{
		Heading: i18n.T("Open This Link?"),
		Body:    i18n.Sprintf("It leads out of the Bot’s folders, to:\n\n%.300s", view.FileName(target.Path)),
		Accept:  i18n.T("_Open"),
	}, open)
}
