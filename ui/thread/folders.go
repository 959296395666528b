package thread

import (
	"slices"

	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/ui/manage"
	"omacrew/ui/view"
)

// moreFolder is a row in the folder's popover for one that the Thread works in as well.
type moreFolder struct {
	Root   *gtk.Box
	Path   *gtk.Label
	Remove *gtk.Button

	folder string
}

func (f *moreFolder) Widget() gtk.Widgetter { return f.Root }

func (p *Pane) offerMoreFolders(group *gio.SimpleActionGroup) {
	p.moreFolders = view.NewBoxList[string](p.status.MoreFolders, func() *moreFolder {
		row := &moreFolder{}
		view.Build(uiFiles, "more-folder.ui", row)
		row.Remove.ConnectClicked(func() {
			p.setMoreFolders(slices.DeleteFunc(slices.Clone(p.state.thread.MoreFolders), func(folder string) bool {
				return folder == row.folder
			}))
		})
		return row
	})
	p.status.Apart.ConnectToggled(func() {
		unborn := p.unborn[p.bot]
		unborn.Apart = p.status.Apart.Active()
		p.unborn[p.bot] = unborn
		p.showMoreFolders()
	})
	view.Action(group, "add-folder", func() {
		p.status.Popover.Popdown()
		manage.ChooseFolder(p.views, p.services.Manage, p.Root, func(folder string) {
			folders := p.state.thread.MoreFolders
			if folder != p.status.shown.folder && !slices.Contains(folders, folder) {
				p.setMoreFolders(append(slices.Clip(folders), folder))
			}
		})
	})
}

func (p *Pane) setMoreFolders(folders []string) {
	thread, actor := p.thread, p.views.Actor()
	if thread != "" {
		p.state.thread.MoreFolders = folders // so that a second change builds on this one
		p.write(func() error { return p.services.Threads.SetMoreFolders(actor, thread, folders) })
		return
	}
	unborn := p.unborn[p.bot]
	unborn.MoreFolders = folders
	p.unborn[p.bot] = unborn
	p.loader.Load()
}

func (p *Pane) showMoreFolders() {
	folders := p.state.thread.MoreFolders
	for i, row := range p.moreFolders.Set(folders) {
		row.folder = folders[i]
		view.SetText(row.Path, view.ShortPath(row.folder))
		view.SetName(row.Remove, i18n.Sprintf("Remove %s", row.Path.Text()))
	}
	p.status.AddFolder.SetVisible(p.state.agent.Capabilities.MoreFolders && !p.state.bot.IsGroup())
	var marks []string
	if len(folders) > 0 {
		marks = append(marks, i18n.Sprintf("+%d", len(folders)))
	}
	isApart := p.unborn[p.bot].Apart
	if isApart && p.thread == "" {
		marks = append(marks, i18n.T("apart"))
	}
	p.status.Apart.SetActive(isApart)
	view.SetText(p.status.FolderCount, view.Dotted(marks...))
}

// Move gives the Thread another folder, whether or not it has begun.
func (p *Pane) Move(folder string) {
	thread, actor := p.thread, p.views.Actor()
	if thread == "" {
		p.status.Apart.SetActive(false) // the new one may be no repository
		p.composer.SetFolder(folder)
	} else {
		p.views.Do(p.Root, func() error { return p.services.Threads.MoveThread(actor, thread, folder) })
	}
	p.Focus()
}
