// Package desktop is the page for the Host tools: what clients do with them, what they may, and how to connect one.
package desktop

import (
	"embed"
	"omacrew/resources/i18n"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store/bus"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// Page has a tab for each.
type Page struct{ *view.Tabs }

// NewPage returns a Page, which reads nothing while it is out of sight. Open shows a Thread.
func NewPage(views *view.Context, services Services, open func(bot, thread string)) *Page {
	p := &Page{view.NewTabs(views, i18n.T("Desktop"))}
	activity := p.Add(i18n.T("Activity"), "document-open-recent-symbolic")
	permissions := p.Add(i18n.T("Permissions"), "security-high-symbolic")
	connect := p.Add(i18n.T("Connect"), "utilities-terminal-symbolic")
	onFirstSight(activity.Column, func() gtk.Widgetter { return newActivity(views, services, open).Root })
	onFirstSight(permissions.Column, func() gtk.Widgetter { return newPermissions(views, services).Root })
	onFirstSight(connect.Column, func() gtk.Widgetter { return newConnect(views, services).Root })
	return p
}

func onFirstSight(tab *gtk.Box, build func() gtk.Widgetter) {
	tab.ConnectMap(func() {
		if tab.FirstChild() == nil {
			tab.Append(build())
		}
	})
}

// whileShown calls refresh when a widget comes into sight, and after each change to the gate for as long as it is.
func whileShown(views *view.Context, widget *gtk.Box, refresh func()) {
	widget.ConnectMap(refresh)
	views.Watch(func(change bus.Event) {
		if change.Concerns(bus.HostChanged, bus.PauseChanged, bus.RequestsChanged) && widget.Mapped() {
			refresh()
		}
	})
}
