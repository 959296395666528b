package manage

import (
	"omacrew/ui/picker"
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/agents/roster"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/setup"
	"omacrew/ui/view"
)

// defaultRow chooses one of a Bot's defaults.
type defaultRow struct {
	adw.ComboRow
	kind    choices.Kind
	choices []agents.Choice
}

// bindDefaults makes the rows write to the Bot.
func (d *botDialog) bindDefaults() {
	for i, row := range []adw.ComboRow{d.Model, d.Mode, d.Effort, d.Trust} {
		r := &defaultRow{ComboRow: row, kind: choices.Kinds[i]}
		d.defaults = append(d.defaults, r)
		r.ConnectSelected(func() {
			if r.choices != nil {
				choice := r.choices[r.Selected()]
				*d.bot.Field(r.kind) = choice.Value
				r.SetSubtitle(view.Plain(choice.Description))
				d.warn()
			}
		})
	}
}

// showAgent offers the selectors that an Agent has, and no others.
func (d *botDialog) showAgent(agent roster.Info) {
	unchanged := agent.ID == d.agent.ID &&
		slices.EqualFunc(agent.Selectors, d.agent.Selectors, func(a, b agents.Selector) bool {
			return slices.Equal(a.Choices, b.Choices)
		})
	d.agent = agent
	d.Agent.SetSubtitle(view.Plain(setup.Missing(agent)))
	d.access.showSignIns(agent)
	d.warn()
	if unchanged { // filling the rows again would close a list that is open
		return
	}
	d.Defaults.SetVisible(len(agent.Selectors) > 0)
	for _, r := range d.defaults {
		at := slices.IndexFunc(agent.Selectors, func(selector agents.Selector) bool { return selector.Kind == r.kind })
		r.choices = nil
		r.SetVisible(at >= 0)
		if at < 0 {
			continue
		}
		value := agent.Selectors[at].Meant(*d.bot.Field(r.kind))
		choices := slices.Insert(
			picker.ChoicesWith(agent.Selectors[at], value), 0, agents.Choice{Name: i18n.T("Agent’s Default")},
		)
		chosen := slices.IndexFunc(choices, func(choice agents.Choice) bool { return choice.Value == value })
		names := view.Each(
			choices,
			func(choice agents.Choice) string { return view.Plain(picker.Name(choices, choice)) },
		)
		r.SetModel(gtk.NewStringList(names))
		r.SetSelected(uint(chosen))
		r.SetSubtitle(view.Plain(choices[chosen].Description))
		r.choices = choices
	}
}

// warn tells the person whether this Agent, with these defaults, will run commands without asking.
func (d *botDialog) warn() {
	warning := i18n.T("All Bots share the logins of the Bot Computer’s browser.")
	if d.bot.OwnLogins {
		warning = ""
	}
	unasked := d.agent.Capabilities.Unasked
	for _, selector := range d.agent.Selectors {
		chosen, _ := selector.Choice(*d.bot.Field(selector.Kind))
		usual, _ := selector.Choice(selector.Current)
		if chosen.Unasked {
			unasked = true
			break
		}
		unasked = unasked && (chosen.Value == "" || !usual.Unasked)
	}
	switch {
	case !d.bot.FullAccess && unasked:
		warning = i18n.Sprintf("%s will run commands in a sandbox, without asking.", d.agent.Name) + " " + warning
	case !d.bot.FullAccess:
	case unasked:
		warning = i18n.Sprintf("%s will run commands as you, without asking.", d.agent.Name) + " " + warning
	case d.agent.Tested == "" && d.agent.Readiness != "":
		warning = i18n.Sprintf(
			"%s is unverified, and may run commands as you without asking.",
			d.agent.Name,
		) + " " + warning
	}
	view.SetText(d.Warning, strings.TrimSpace(warning))
}
