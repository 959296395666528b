package ui

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/desktop"
	"omacrew/ui/morning"
	"omacrew/ui/schedules"
	"omacrew/ui/screen"
	"omacrew/ui/team"
	"omacrew/ui/thread"
)

// The pages beside the sidebar. Those other than the Thread are named as their rows in sidebar.ui.
const (
	threadPage    = "thread"
	inboxPage     = client.InboxPage
	teamPage      = "team"
	schedulesPage = "schedules"
	screensPage   = "screens"
	desktopPage   = client.DesktopPage
)

var pages = []string{inboxPage, teamPage, schedulesPage, screensPage, desktopPage}

// showPage shows a page in place of the Thread. Each is made on first need.
func (w *window) showPage(name string) {
	if stillDictating(w.thread) {
		return
	}
	if w.Content.ChildByName(name) == nil {
		root, start := w.newPage(name)
		start.Prepend(w.newSidebarButton())
		w.Content.AddNamed(root, name)
	}
	w.stopFinding()
	w.putSidebarAway()
	w.Pages.SetVisibleChildName("crew")
	w.Content.SetVisibleChildName(name)
	w.sidebar.SelectPage(name)
	w.trail.visit(stop{page: name})
}

// newPage also returns the box at the start of the page's header bar.
func (w *window) newPage(name string) (root gtk.Widgetter, start *gtk.Box) {
	switch name {
	case inboxPage:
		openOffer := func(news store.News) {
			w.goTo(client.Destination{Bot: news.Bot, Thread: news.Thread, Offer: string(news.Offer)})
		}
		w.inbox = morning.NewPage(w.views, w.services.Morning, morning.Events{
			Open: w.open, OpenOffer: openOffer, Schedules: func() { w.showPage(schedulesPage) },
		})
		return w.inbox.Root, w.inbox.Start
	case teamPage:
		page := team.NewPage(w.views, w.services.Team, w.open)
		return page.Root, page.Start
	case schedulesPage:
		page := schedules.NewPage(w.views, w.services.Schedules, w.open)
		return page.Root, page.Start
	case desktopPage:
		page := desktop.NewPage(w.views, w.services.Desktop, w.open)
		return page.Root, page.Start
	default:
		wall := screen.NewWall(w.views, w.services.Wall, func(bot string) {
			w.show(bot, "", (*thread.Pane).ShowScreen)
		})
		return wall.Root, wall.Start
	}
}

// togglePage shows a page, or the Thread again.
func (w *window) togglePage(name string) {
	switch {
	case w.Content.VisibleChildName() != name:
		w.showPage(name)
	case w.thread.Bot() != "":
		w.showExactly(w.thread.Bot(), w.thread.Thread())
	default:
		w.Content.SetVisibleChildName(threadPage)
		w.sidebar.SelectPage("") // which leads to botsLoaded
	}
}

func (w *window) newSidebarButton() *gtk.ToggleButton {
	button := gtk.NewToggleButton()
	button.SetIconName("sidebar-show-symbolic")
	button.SetTooltipText(i18n.T("Sidebar"))
	button.SetActive(w.SidebarButton.Active())
	button.ConnectToggled(func() { w.SidebarButton.SetActive(button.Active()) })
	w.SidebarButton.ConnectToggled(func() { button.SetActive(w.SidebarButton.Active()) })
	return button
}
