package manage

import (
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/plugins"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// offerPlugins runs the row that sums up the Bot's choice and leads to a [pluginsDialog]. A Worker has its lead's.
func (d *botDialog) offerPlugins() {
	set := func(choice store.PluginChoice) {
		d.bot.Plugins = choice
		d.ChosenPlugins.SetSubtitle(view.Plain(sumUp(d.services.Plugins.Offerings(), choice)))
	}
	set(d.bot.Plugins)
	d.ChosenPlugins.SetVisible(!d.bot.Worker)
	d.ChosenPlugins.SetSensitive(d.Plugins.Active())
	d.Plugins.ConnectToggled(func() { d.ChosenPlugins.SetSensitive(d.Plugins.Active()) })
	d.ChoosePlugins.ConnectClicked(func() {
		choosePlugins(d.Dialog, d.services.Plugins.Offerings(), d.bot.Plugins, set)
	})
}

func sumUp(all plugins.Offerings, choice store.PluginChoice) string {
	if choice == nil {
		return i18n.T("All Plugins")
	}
	var names []string
	for _, offering := range all {
		if choice.HasAny(offering.Key) {
			names = append(names, offering.Name)
		}
	}
	if len(names) == 0 {
		return i18n.T("No Plugins")
	}
	return strings.Join(names, ", ")
}

// pluginsDialog changes a choice of servers, services and Skills, and stores nothing.
type pluginsDialog struct {
	Dialog                    view.Sheet
	Done                      *gtk.Button
	All                       adw.SwitchRow
	Empty                     *gtk.Label
	Servers, Services, Skills adw.PreferencesGroup

	all    plugins.Offerings
	choice store.PluginChoice
	rows   []*offeringRow
	// showing means that the controls are being set, not worked.
	showing bool
}

func choosePlugins(
	parent gtk.Widgetter,
	all plugins.Offerings,
	choice store.PluginChoice,
	chosen func(store.PluginChoice),
) {
	d := &pluginsDialog{all: all, choice: choice}
	view.Build(uiFiles, "plugins-dialog.ui", d)
	groups := map[plugins.Kind]adw.PreferencesGroup{
		plugins.ServerKind: d.Servers, plugins.ServiceKind: d.Services, plugins.SkillKind: d.Skills,
	}
	for _, offering := range all {
		row := d.newRow(offering)
		d.rows = append(d.rows, row)
		groups[offering.Kind].Add(row.root)
		groups[offering.Kind].SetVisible(true)
	}
	d.Empty.SetVisible(len(all) == 0)
	d.show()
	d.All.ConnectToggled(d.changing(func() store.PluginChoice {
		if d.All.Active() {
			return nil
		}
		return all.SpellOut(d.choice)
	}))
	d.Done.ConnectClicked(func() {
		d.Dialog.Close()
		chosen(d.choice)
	})
	d.Dialog.Present(parent)
}

// changing returns the handler of a control, given what the choice becomes when the person works that.
func (d *pluginsDialog) changing(next func() store.PluginChoice) func() {
	return func() {
		if !d.showing {
			d.choice = next()
			d.show()
		}
	}
}

func (d *pluginsDialog) show() {
	d.showing = true
	d.All.SetActive(d.choice == nil)
	for _, row := range d.rows {
		row.show(d.choice)
	}
	d.showing = false
}
