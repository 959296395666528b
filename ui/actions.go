package ui

import (
	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store/bus"
	"omacrew/ui/adw"
	"omacrew/ui/manage"
	"omacrew/ui/plugins"
	"omacrew/ui/preferences"
	"omacrew/ui/setup"
	"omacrew/ui/view"
)

// accelerators are listed for the person in shortcuts.ui.
var accelerators = map[string]string{
	"app.quit":                "<Control>q",
	"manage.archive":          "<Control><Shift>a",
	"manage.edit-bot":         "<Control>e",
	"manage.rename":           "F2",
	"thread.agent-menu":       "<Control>m",
	"thread.attach":           "<Control>o",
	"thread.cancel-dictation": "Escape",
	"thread.choose-folder":    "<Control><Shift>o",
	"thread.dictate":          "<Control>d",
	"thread.find":             "<Control>f",
	"thread.focus":            "<Control>l",
	"thread.full-screen":      "F11",
	"thread.review":           "<Control>g",
	"thread.toggle-control":   "<Control><Alt>Return",
	"win.screens":             "<Control><Shift>w",
	"thread.stop":             "<Control>period",
	"thread.toggle-screen":    "<Control><Shift>s",
	"win.attach-clipboard":    "<Control><Shift>v",
	"win.attach-region":       "<Control>r",
	"win.inbox":               "<Control>i",
	"win.team":                "<Control>t",
	"win.schedules":           "<Control><Shift>h",
	"win.desktop":             "<Control><Shift>d",
	"win.back":                "<Alt>Left",
	"win.focus-request":       "<Control><Shift>j",
	"win.move":                "<Control><Shift>Return",
	"win.next-needing":        "<Control>j",
	"win.next-thread":         "<Control>Page_Down",
	"win.previous-thread":     "<Control>Page_Up",
	"win.new-bot":             "<Control><Shift>n",
	"win.new-thread":          "<Control>n",
	"win.next-bot":            "<Alt>Down",
	"win.plugins":             "<Control>p",
	"win.preferences":         "<Control>comma",
	"win.previous-bot":        "<Alt>Up",
	"win.search":              "<Control>k",
	"win.shortcuts":           "<Control>question",
	"win.toggle-sidebar":      "F9",
	"window.close":            "<Control>w",
}

func (w *window) addActions(config Config) {
	w.addSharedActions(w.Window, w.Toasts)
	view.Action(w.Window, "new-bot", func() { manage.NewBot(w.views, w.services.Manage, w.Window, w.botCreated) })
	view.Action(w.Window, "new-group", func() { manage.NewGroup(w.views, w.services.Manage, w.Window, w.botCreated) })
	w.addWaysAround()
	for _, page := range pages {
		view.Action(w.Window, page, func() { w.togglePage(page) })
	}
	view.Action(w.Window, "toggle-sidebar", func() { w.SidebarButton.SetActive(!w.SidebarButton.Active()) })
	view.Action(w.Window, "about", func() {
		var widgets struct{ Dialog adw.AboutDialog }
		view.Build(uiFiles, "about.ui", &widgets)
		widgets.Dialog.SetVersion(config.Version)
		adw.Dialog(widgets.Dialog).Present(w.Window)
	})
}

// addAppActions adds those of all windows, and the keys.
func addAppActions(app adw.Application, views *view.Context, services Services, quit func()) {
	view.Action(app, "quit", quit)
	addPauseAction(app, views, services)
	addZoomActions(app, views, services)
	for action, key := range accelerators {
		app.SetAccelsForAction(action, []string{key})
	}
}

func addPauseAction(app adw.Application, views *view.Context, services Services) {
	var pause *gio.SimpleAction
	writing := 0
	show := func() {
		if writing == 0 {
			pause.SetState(glib.NewVariantBoolean(services.Crew.Paused()))
		}
	}
	pause = view.Switch(app, "pause", func(on bool) {
		window := app.ActiveWindow()
		writing++
		setPaused(views, services, on, func(err error) {
			writing--
			view.Failed(window, err)
			show()
		})
	})
	views.Watch(func(change bus.Event) {
		if change.Concerns(bus.PauseChanged) {
			show()
		}
	})
	show()
}

func setPaused(views *view.Context, services Services, on bool, done func(error)) {
	actor := views.Actor()
	write := func() (struct{}, error) { return struct{}{}, services.Crew.SetPaused(actor, on) }
	view.WriteIn(views, view.Pausing, write, func(_ struct{}, err error) { done(err) })
}

// addSharedActions adds those that a Thread's own window has too.
func (w *window) addSharedActions(to *gtk.ApplicationWindow, toasts adw.ToastOverlay) {
	view.TextAction(to, "toast", toasts.AddToast)
	view.Action(to, "search", w.showSearch)
	view.Action(to, "preferences", func() { preferences.Show(w.views, w.services.Preferences, to) })
	view.Action(to, "plugins", func() {
		if w.plugins == nil {
			w.plugins = plugins.New(w.views, w.services.Plugins)
		}
		w.plugins.Present(to)
	})
	view.Action(to, "set-up", func() { setup.ShowAgents(w.views, w.services.Setup, to, "") })
	view.Action(to, "shortcuts", func() {
		var widgets struct{ Dialog adw.Dialog }
		view.Build(uiFiles, "shortcuts.ui", &widgets)
		widgets.Dialog.Present(to)
	})
}
