package ui

import (
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/search"
	"slices"
)

// commands are those that the search offers where the person is now. None answers a Request or deletes without asking.
func (w *window) commands() []search.Command {
	var commands []search.Command
	add := func(name, action string) {
		weighty := slices.Contains([]string{"app.pause", "app.quit", "thread.stop", "thread.take-control"}, action)
		commands = append(
			commands,
			search.Command{Name: name, Action: action, Key: accelerators[action], Weighty: weighty},
		)
	}
	add(i18n.T("New Thread"), "win.new-thread")
	add(i18n.T("New Bot"), "win.new-bot")
	add(i18n.T("New Group"), "win.new-group")
	add(i18n.T("Next That Needs You"), "win.next-needing")
	for page, name := range map[string]string{
		inboxPage: i18n.T("Inbox"), teamPage: i18n.T("Team"), schedulesPage: i18n.T("Schedules"),
		screensPage: i18n.T("Screens"), desktopPage: i18n.T("Desktop"),
	} {
		if page != w.Content.VisibleChildName() {
			add(name, "win."+page)
		}
	}
	if w.thread.Root.Mapped() {
		add(i18n.T("Change Folder"), "thread.choose-folder")
		add(i18n.T("Attach Files"), "thread.attach")
		add(i18n.T("Open in Terminal"), "thread.open-terminal")
		add(i18n.T("Open in Editor"), "thread.open-editor")
		add(i18n.T("Open in Files"), "thread.open-files")
		add(i18n.T("Show or Hide the Screen"), "thread.toggle-screen")
		add(i18n.T("Take Control"), "thread.take-control")
	}
	if w.thread.Root.Mapped() && store.IsGroup(w.thread.Bot()) {
		add(i18n.T("Edit Group"), "manage.edit-bot")
	} else if w.thread.Root.Mapped() {
		add(i18n.T("Model and Mode"), "thread.agent-menu")
		add(i18n.T("Edit Bot"), "manage.edit-bot")
		add(i18n.T("Memory"), "manage.memory")
	}
	if w.thread.Root.Mapped() && w.thread.Thread() != "" {
		add(i18n.T("Stop the Bot"), "thread.stop")
		add(i18n.T("Find in Thread"), "thread.find")
		add(i18n.T("Review Changes"), "thread.review")
		add(i18n.T("Rename Thread"), "manage.rename")
		add(i18n.T("Pin or Unpin Thread"), "manage.pin-thread")
		add(i18n.T("Archive or Unarchive Thread"), "manage.archive")
		add(i18n.T("Mark as Unread"), "manage.mark-unread")
		add(i18n.T("Export as Markdown"), "manage.export")
		add(i18n.T("Open in New Window"), "manage.detach")
		add(i18n.T("Delete Thread"), "manage.delete-thread")
	}
	if w.services.Crew.Paused() {
		add(i18n.T("Resume All Bots"), "app.pause")
	} else {
		add(i18n.T("Pause All Bots"), "app.pause")
	}
	add(i18n.T("Show or Hide the Sidebar"), "win.toggle-sidebar")
	add(i18n.T("Zoom In"), "app.zoom-in")
	add(i18n.T("Zoom Out"), "app.zoom-out")
	add(i18n.T("Agents"), "win.set-up")
	add(i18n.T("Plugins"), "win.plugins")
	add(i18n.T("Preferences"), "win.preferences")
	add(i18n.T("Keyboard Shortcuts"), "win.shortcuts")
	add(i18n.T("Quit"), "app.quit")
	return commands
}
