package manage

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/workspace"
	"omacrew/resources/i18n"
	"omacrew/resources/userpath"
	"omacrew/ui/files"
	"omacrew/ui/view"
)

const maxFolderRows = 60

// FolderName is what a folder is called in the window. Shared is the path of the Shared Workspace.
func FolderName(folder, shared string) string {
	if folder == shared {
		return i18n.T("Shared Workspace")
	}
	return filepath.Base(folder)
}

type folderDialog struct {
	Dialog view.Sheet
	Query  *gtk.SearchEntry
	List   *gtk.ListBox
	Browse *gtk.Button

	views    *view.Context
	services Services
	rows     *view.List[int, *folderRow]
	known    []folderChoice
}

type folderChoice struct{ path, kind, icon string }

type folderRow struct {
	Root             *gtk.ListBoxRow
	Icon             *gtk.Image
	Name, Path, Kind *gtk.Label

	path string
}

func (r *folderRow) Widget() gtk.Widgetter { return r.Root }

// ChooseFolder offers the Shared Workspace, recent folders and git repositories, and takes any other path too.
func ChooseFolder(views *view.Context, services Services, parent gtk.Widgetter, chosen func(folder string)) {
	d := &folderDialog{
		views:    views,
		services: services,
		known:    []folderChoice{{services.Workspace.Shared(), "", "user-home-symbolic"}},
	}
	view.Build(uiFiles, "folder-dialog.ui", d)
	d.rows = view.NewRowList[int](d.List, func() *folderRow {
		r := &folderRow{}
		view.Build(uiFiles, "folder-row.ui", r)
		return r
	})
	choose := func(folder string) {
		d.Dialog.Close()
		chosen(folder)
	}
	loader := view.NewLoader(views, d.prepare, d.show)
	d.Query.ConnectChanged(loader.Load)
	d.Query.ConnectStopSearch(d.Dialog.Close)
	d.Query.ConnectActivate(func() {
		matches := d.prepare() // the rows may still be those of the keystroke before
		search := func(context.Context) ([]folderChoice, error) { return matches() }
		view.Async(views, search, func(found []folderChoice, _ error) {
			if len(found) > 0 {
				choose(found[0].path)
			}
		})
	})
	d.List.ConnectRowActivated(func(row *gtk.ListBoxRow) { choose(d.rows.Rows()[row.Index()].path) })
	d.Browse.ConnectClicked(func() { files.ChooseFolder(d.Browse, i18n.T("Choose a Folder"), choose) })

	d.Dialog.ConnectClosed(view.Async(views, services.Workspace.Folders, func(found workspace.Folders, err error) {
		view.Failed(d.Dialog, err)
		for _, path := range found.Recent {
			d.known = append(d.known, folderChoice{path, i18n.T("Recent"), "document-open-recent-symbolic"})
		}
		for _, path := range found.WithHistory {
			d.known = append(d.known, folderChoice{path, i18n.T("Agent’s History"), "document-open-recent-symbolic"})
		}
		for _, path := range found.Repositories {
			d.known = append(d.known, folderChoice{path, i18n.T("Repository"), "folder-symbolic"})
		}
		loader.Load()
	}))
	d.show(d.known, nil)
	d.Dialog.Present(parent)
}

// prepare reads the query and returns a search for it, which may run off the main thread. The query may be a path,
// or part of the name or path of a known folder.
func (d *folderDialog) prepare() func() ([]folderChoice, error) {
	typed, known := d.Query.Text(), slices.Clone(d.known)
	return func() ([]folderChoice, error) {
		path, err := userpath.Folder(typed)
		wanted := strings.ToLower(strings.TrimSpace(typed))
		found := slices.DeleteFunc(known, func(choice folderChoice) bool {
			shown := FolderName(choice.path, d.services.Workspace.Shared()) + " " + view.ShortPath(choice.path)
			return choice.path == path || !strings.Contains(strings.ToLower(shown), wanted)
		})
		if err == nil { // what was typed is itself a folder
			found = slices.Insert(found, 0, folderChoice{path, "", "folder-open-symbolic"})
		}
		return found[:min(len(found), maxFolderRows)], nil
	}
}

func (d *folderDialog) show(choices []folderChoice, _ error) {
	for i, r := range d.rows.Set(view.Positions(len(choices))) {
		r.path = choices[i].path
		r.Icon.SetFromIconName(choices[i].icon)
		view.SetText(r.Name, FolderName(r.path, d.services.Workspace.Shared()))
		view.SetText(r.Path, view.ShortPath(r.path))
		view.SetText(r.Kind, choices[i].kind)
		view.SetName(r.Root, r.Name.Text())
	}
}
