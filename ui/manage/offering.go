package manage

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
	"github.com/diamondburned/gotk4/pkg/pango"

	"omacrew/agents/plugins"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// maxToolTip is in characters. The description of a tool may run to pages.
const maxToolTip = 300

// titledRow is an [adw.ActionRow] or an [adw.ExpanderRow].
type titledRow interface {
	gtk.Widgetter
	SetTitle(title string)
	SetSubtitle(subtitle string)
}

// offeringRow is a server, a service or a Skill in a [pluginsDialog].
type offeringRow struct {
	offering plugins.Offering
	root     titledRow
	tick     *gtk.CheckButton
	// tools are made when the row is first unfolded, since a server may have hundreds.
	tools []*gtk.CheckButton
}

func (d *pluginsDialog) newRow(offering plugins.Offering) *offeringRow {
	row := &offeringRow{offering: offering}
	if len(offering.Tools) == 0 {
		var widgets struct {
			Root adw.ActionRow
			Tick *gtk.CheckButton
		}
		view.Build(uiFiles, "offering-row.ui", &widgets)
		row.root, row.tick = widgets.Root, widgets.Tick
	} else {
		var widgets struct {
			Root  adw.ExpanderRow
			Tick  *gtk.CheckButton
			Tools *gtk.Box
		}
		view.Build(uiFiles, "offering-with-tools.ui", &widgets)
		row.root, row.tick = widgets.Root, widgets.Tick
		widgets.Root.NotifyProperty("expanded", func() { d.addTools(row, widgets.Tools) })
	}
	row.root.SetTitle(view.Plain(offering.Name))
	view.SetName(row.tick, offering.Name)
	row.tick.ConnectToggled(d.changing(func() store.PluginChoice {
		return d.all.Set(d.choice, offering.Key, row.tick.Active())
	}))
	return row
}

func (d *pluginsDialog) addTools(row *offeringRow, box *gtk.Box) {
	if row.tools != nil {
		return
	}
	for _, tool := range row.offering.Tools {
		label := gtk.NewLabel(view.Plain(tool.Name))
		label.SetXAlign(0)
		label.SetEllipsize(pango.EllipsizeMiddle)
		tick := gtk.NewCheckButton()
		tick.SetChild(label)
		tick.SetTooltipText(view.Plain(plain.Excerpt(tool.Description, maxToolTip)))
		view.SetName(tick, tool.Name)
		tick.ConnectToggled(d.changing(func() store.PluginChoice {
			return d.all.SetTool(d.choice, row.offering, tool.Name, tick.Active())
		}))
		box.Append(tick)
		row.tools = append(row.tools, tick)
	}
	d.show()
}

func (r *offeringRow) show(choice store.PluginChoice) {
	key := r.offering.Key
	inPart := choice.HasAny(key) && !choice.Has(key)
	r.tick.SetActive(choice.Has(key))
	r.tick.SetInconsistent(inPart)
	for i, tick := range r.tools {
		tick.SetActive(choice.HasTool(key, r.offering.Tools[i].Name))
	}
	var state, tools string
	if r.offering.Off {
		state = i18n.T("Off")
	}
	switch {
	case inPart:
		tools = i18n.Plural("Only %d tool", "Only %d tools", len(choice.Tools(key)))
	case len(r.offering.Tools) > 0:
		tools = i18n.Plural("%d tool", "%d tools", len(r.offering.Tools))
	}
	r.root.SetSubtitle(view.Plain(view.Dotted(state, tools, r.offering.About)))
}
