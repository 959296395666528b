package desktop

import (
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/computer/host"
	"omacrew/computer/host/verb"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

type permissions struct {
	Root                  *gtk.Box
	Profile               adw.ComboRow
	Announce              adw.SwitchRow
	Reads, Writes, Inputs *gtk.ListBox

	views    *view.Context
	services Services
	rows     []*toolRow
	groups   []*groupRow
	// profiles has Custom at its end only while that applies, since it cannot be chosen.
	profiles *gtk.StringList
	// showing is set while the widgets are being changed by us, and writing counts edits that are on their way.
	showing bool
	writing int
}

type toolRow struct {
	Root   adw.ActionRow
	Choice adw.ToggleGroup

	group *groupRow
}

type groupRow struct {
	Root adw.ExpanderRow
	Icon *gtk.Image
}

func newPermissions(views *view.Context, services Services) *permissions {
	p := &permissions{
		views:    views,
		services: services,
		profiles: gtk.NewStringList([]string{i18n.T("Observe"), i18n.T("Present"), i18n.T("Operate")}),
	}
	view.Build(uiFiles, "desktop-permissions.ui", p)
	p.Profile.SetModel(p.profiles)
	lists := map[verb.Kind]*gtk.ListBox{verb.Read: p.Reads, verb.Write: p.Writes, verb.Input: p.Inputs}
	all := groups()
	for _, g := range all {
		row := &groupRow{}
		view.Build(uiFiles, "desktop-group.ui", row)
		row.Root.SetTitle(g.title)
		row.Icon.SetFromIconName(g.icon)
		lists[g.kind].Append(row.Root)
		p.groups = append(p.groups, row)
	}
	for _, tool := range services.Host.Settings().Tools {
		p.addTool(p.groups[groupOf(all, tool.Tool)], tool.Tool)
	}
	p.Profile.ConnectSelected(func() {
		chosen := int(p.Profile.Selected())
		if chosen < len(host.Profiles) {
			p.apply(host.Edit{Profile: host.Profiles[chosen]})
		}
	})
	p.Announce.ConnectToggled(func() { p.apply(host.Edit{Announce: new(p.Announce.Active())}) })
	whileShown(views, p.Root, p.show)
	return p
}

func (p *permissions) addTool(to *groupRow, tool verb.Tool) {
	row := &toolRow{group: to}
	view.Build(uiFiles, "desktop-tool.ui", row)
	row.Root.SetTitle(tool.Title)
	row.Root.SetSubtitle(strings.ReplaceAll(tool.Name, "_", "_\u200b")) // so that it wraps between its words
	view.SetName(row.Choice, tool.Title)
	row.Choice.ConnectActive(func() {
		chosen := int(row.Choice.Active())
		if chosen < len(host.Permissions) {
			p.apply(host.Edit{Tool: tool.Name, Permission: string(host.Permissions[chosen])})
		}
	})
	to.Root.AddRow(row.Root)
	p.rows = append(p.rows, row)
}

func (p *permissions) apply(edit host.Edit) {
	if p.showing {
		return
	}
	actor := p.views.Actor()
	p.writing++
	view.Write(
		p.views,
		func() (struct{}, error) { return struct{}{}, p.services.Host.Apply(actor, edit) },
		func(_ struct{}, err error) {
			view.Failed(p.Root, err)
			p.writing--
			p.show()
		},
	)
}

func (p *permissions) show() {
	if p.writing > 0 {
		return
	}
	p.showing = true
	defer func() { p.showing = false }()
	settings := p.services.Host.Settings()
	members := map[*groupRow][]host.ToolSetting{}
	for i, tool := range settings.Tools {
		row := p.rows[i]
		row.Choice.SetActive(uint(slices.Index(host.Permissions, tool.Permission)))
		members[row.group] = append(members[row.group], tool)
	}
	for _, row := range p.groups {
		row.Root.SetSubtitle(sumUp(members[row]))
	}
	p.Announce.SetActive(settings.Announce)

	named := uint(len(host.Profiles))
	custom := settings.Profile == host.Custom
	switch {
	case custom && p.profiles.NItems() == named:
		p.profiles.Append(i18n.T("Custom"))
	case !custom && p.profiles.NItems() > named:
		p.profiles.Remove(named)
	}
	p.Profile.SetSelected(uint(slices.Index(append(slices.Clone(host.Profiles), host.Custom), settings.Profile)))
	p.Profile.SetSubtitle(map[string]string{
		host.Observe: i18n.T("Looks and changes nothing"),
		host.Present: i18n.T("Also arranges windows, themes and sound"),
		host.Operate: i18n.T("Also opens pages, and asks to launch or close"),
		host.Custom:  i18n.T("As you set below"),
	}[settings.Profile])
}
