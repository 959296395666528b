// Package preferences is the dialog for the app's own settings. Its groups and rows follow [setting.Values.Groups],
// and it stores each change as soon as it is made.
package preferences

import (
	"embed"
	"fmt"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/store/setting"
	"omacrew/ui/adw"
	"omacrew/ui/passwords"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

type dialog struct {
	Dialog adw.Dialog
	Toasts adw.ToastOverlay
	Parts  adw.PreferencesGroup

	General, Limits, Computer, Passwords, Storage adw.PreferencesPage

	views    *view.Context
	services Services
	// values is what the rows show, and the Value of each points into it. Stored is what the store last had.
	values, stored setting.Values
	rows           []row
	// showing means that the rows are being set, not worked, and pending counts the reads and writes on their way.
	showing bool
	pending int
}

// row is the view of one setting.
type row interface {
	// show brings the widgets in line with the setting's Value.
	show()
}

// Show opens the dialog, once the settings have been read.
func Show(views *view.Context, services Services, parent gtk.Widgetter) {
	view.Write(views, services.Store.Settings, func(settings store.Settings, err error) {
		if view.Failed(parent, err) {
			return
		}
		d := newDialog(views, services, settings.Values)
		d.bindIntegration()
		d.Passwords.Add(passwords.NewGroup(views, services.Passwords, d.Dialog))
		addBackups(views, services, d.Dialog, d.Storage)
		addStorage(views, services, d.Dialog, d.Storage)
		d.Dialog.Present(parent)
	})
}

func newDialog(views *view.Context, services Services, values setting.Values) *dialog {
	d := &dialog{views: views, services: services, values: values, stored: values}
	view.Build(uiFiles, "preferences.ui", d)
	view.ToastsIn(d.Dialog, d.Toasts.AddToast)
	for _, group := range d.values.Groups() {
		d.addGroup(group)
	}
	d.show()
	d.Dialog.ConnectClosed(views.Watch(func(change bus.Event) {
		if change.Concerns(bus.SettingsChanged) {
			d.call(services.Store.Settings)
		}
	}))
	return d
}

func (d *dialog) addGroup(group setting.Group) {
	var widgets struct{ Group adw.PreferencesGroup }
	view.Build(uiFiles, "group.ui", &widgets)
	widgets.Group.SetTitle(view.Escape(group.Title))
	widgets.Group.SetDescription(view.Escape(group.Description))
	for _, s := range group.Settings {
		d.rows = append(d.rows, d.addRow(widgets.Group, s))
	}
	pages := map[setting.Page]adw.PreferencesPage{
		setting.GeneralPage: d.General, setting.LimitsPage: d.Limits, setting.ComputerPage: d.Computer,
	}
	pages[group.Page].Add(widgets.Group)
}

func (d *dialog) addRow(group adw.PreferencesGroup, s setting.Setting) row {
	change := func(set func()) { d.change(s.Name, set) }
	switch value := s.Value.(type) {
	case setting.Switch:
		return addSwitchRow(group, s, value, change)
	case setting.Number:
		return addNumberRow(group, s, wholeNumber(value), change)
	case setting.Dollars:
		return addNumberRow(group, s, dollars(value), change)
	case setting.Tokens:
		return addNumberRow(group, s, millions(value), change)
	case setting.Size:
		return addSizeRow(group, s, value, change)
	case setting.Folders:
		return addFolders(group, s, value, change)
	default:
		panic(fmt.Sprintf("the setting %s has no kind of row", s.Name))
	}
}

// changeFunc is how a row reports what the person did. It calls set, which changes the row's Value, and stores that.
// It does neither while the rows are being shown.
type changeFunc func(set func())

func (d *dialog) change(name string, set func()) {
	if d.showing {
		return
	}
	set()
	d.show()
	actor, edit := d.views.Actor(), setting.Edit{Names: []string{name}, Values: d.values}
	d.call(func() (store.Settings, error) { return d.services.Prefs.Apply(actor, edit) })
}

// call reads or changes the settings. Once nothing more is on its way the rows show what is stored, which puts back
// one whose change has failed.
func (d *dialog) call(work func() (store.Settings, error)) {
	d.pending++
	view.Write(d.views, work, func(settings store.Settings, err error) {
		d.pending--
		if !view.Failed(d.Toasts, err) {
			d.stored = settings.Values
		}
		if d.pending == 0 {
			d.values = d.stored
			d.show()
		}
	})
}

func (d *dialog) show() {
	d.showing = true
	for _, r := range d.rows {
		r.show()
	}
	d.showing = false
}
