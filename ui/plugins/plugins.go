// Package plugins is the dialog for what Bots can be given: MCP servers, Skills, connected accounts and Slack.
package plugins

import (
	"embed"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/ui/adw"
	servicetab "omacrew/ui/plugins/services"
	"omacrew/ui/plugins/skills"
	"omacrew/ui/plugins/slack"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// Dialog is kept between showings, with whatever was typed into it.
type Dialog struct {
	Dialog                           adw.Dialog
	Toasts                           adw.ToastOverlay
	Servers, Skills, Services, Slack adw.Bin
}

// New makes each tab when it is first looked at.
func New(views *view.Context, services Services) *Dialog {
	d := &Dialog{}
	view.Build(uiFiles, "plugins.ui", d)
	for tab, build := range map[adw.Bin]func() gtk.Widgetter{
		d.Servers:  func() gtk.Widgetter { return newServers(views, services) },
		d.Skills:   func() gtk.Widgetter { return skills.NewTab(views, services.Skills) },
		d.Services: func() gtk.Widgetter { return servicetab.NewTab(views, services.Accounts) },
		d.Slack:    func() gtk.Widgetter { return slack.NewTab(views, services.Slack) },
	} {
		tab.ConnectMap(func() {
			if tab.FirstChild() == nil {
				tab.SetChild(build())
			}
		})
	}
	view.ToastsIn(d.Dialog, d.Toasts.AddToast)
	return d
}

// Present shows it over a window, unless it is showing.
func (d *Dialog) Present(parent gtk.Widgetter) {
	if view.Window(d.Dialog) == nil {
		d.Dialog.Present(parent)
	}
}
