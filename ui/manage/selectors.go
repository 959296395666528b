package manage

import (
	"cmp"
	"omacrew/agents/freedom"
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

// selectionRows chooses a model, a mode, an effort and a trust among those that an Agent offers.
type selectionRows struct {
	selection *choices.Selection
	rows      []*choiceRow
	// shown is the Agent that the rows were filled for.
	shown roster.Info
}

// choiceRow chooses one of them. Its choices are nil while it is being filled.
type choiceRow struct {
	adw.ComboRow
	kind    choices.Kind
	choices []agents.Choice
}

// newSelectionRows takes the rows in the order of [choices.Kinds], and makes them write to the Selection.
func newSelectionRows(selection *choices.Selection, changed func(), rows ...adw.ComboRow) *selectionRows {
	s := &selectionRows{selection: selection}
	for i, row := range rows {
		r := &choiceRow{ComboRow: row, kind: choices.Kinds[i]}
		s.rows = append(s.rows, r)
		r.ConnectSelected(func() {
			if r.choices != nil {
				choice := r.choices[r.Selected()]
				*selection.Field(r.kind) = choice.Value
				r.SetSubtitle(view.Plain(choice.Description))
				changed()
			}
		})
	}
	return s
}

// show offers the selectors that an Agent has, and no others. NoApprovals is the name of an empty mode or trust.
func (s *selectionRows) show(agent roster.Info, noApprovals string) {
	unchanged := agent.ID == s.shown.ID &&
		slices.EqualFunc(agent.Selectors, s.shown.Selectors, func(a, b agents.Selector) bool {
			return slices.Equal(a.Choices, b.Choices)
		})
	s.shown = agent
	if unchanged { // filling the rows again would close a list that is open
		return
	}
	for _, r := range s.rows {
		at := slices.IndexFunc(agent.Selectors, func(selector agents.Selector) bool { return selector.Kind == r.kind })
		r.choices = nil
		r.SetVisible(at >= 0)
		if at < 0 {
			continue
		}
		empty := i18n.T("Agent’s Default")
		if r.kind == choices.Mode || r.kind == choices.Trust {
			empty = noApprovals
		}
		r.fill(agent.Selectors[at], *s.selection.Field(r.kind), empty)
	}
}

func (r *choiceRow) fill(selector agents.Selector, typed, empty string) {
	value := selector.Meant(typed)
	offered := slices.Insert(picker.ChoicesWith(selector, value), 0, agents.Choice{Name: empty})
	chosen := slices.IndexFunc(offered, func(choice agents.Choice) bool { return choice.Value == value })
	names := view.Each(offered, func(choice agents.Choice) string { return view.Plain(picker.Name(offered, choice)) })
	r.SetModel(gtk.NewStringList(names))
	r.SetSelected(uint(chosen))
	r.SetSubtitle(view.Plain(offered[chosen].Description))
	r.choices = offered
}

// showAgents follows what is known of the Agents, and which of them is chosen.
func (d *botDialog) showAgents(known []roster.Info) {
	d.known, d.agent = known, agentIn(known, d.bot.Agent)
	subtitle, noApprovals := setup.Missing(d.agent), i18n.T("Agent’s Default")
	if d.isMoving() {
		subtitle = cmp.Or(subtitle, i18n.T("Its Threads go on from a recap"))
		noApprovals = i18n.T("As Strict as Before")
	}
	d.Agent.SetSubtitle(view.Plain(subtitle))
	d.access.showSignIns(d.agent)
	d.Defaults.SetVisible(len(d.agent.Selectors) > 0)
	d.defaults.show(d.agent, noApprovals)
	d.warn()
}

// agentIn has only the id for an Agent that is not among them.
func agentIn(known []roster.Info, id string) roster.Info {
	i := slices.IndexFunc(known, func(agent roster.Info) bool { return agent.ID == id })
	if i < 0 {
		return roster.Info{ID: id, Name: id}
	}
	return known[i]
}

// isMoving reports whether a Bot that exists is about to get another Agent.
func (d *botDialog) isMoving() bool { return d.stored.ID != "" && d.bot.Agent != d.stored.Agent }

// selectionToBe is the one that the Bot will have once it is saved.
func (d *botDialog) selectionToBe() choices.Selection {
	if !d.isMoving() {
		return d.bot.Selection
	}
	had := freedom.Of(agentIn(d.known, d.stored.Agent).Status, d.stored.Selection)
	matched, _ := freedom.Match(d.agent.Status, d.bot.Selection, had) // saving asks about one that is looser
	return matched
}

// warn tells the person whether this Agent with these defaults, or the stand-in, will run commands without asking.
func (d *botDialog) warn() {
	warning := i18n.T("All Bots share the logins of the Bot Computer’s browser.")
	if d.bot.OwnLogins {
		warning = ""
	}
	selection := d.selectionToBe()
	if d.standIn != nil {
		rank := freedom.Of(d.agent.Status, selection)
		d.standIn.show(d.known, freedom.Work{Agent: d.bot.Agent, Selection: selection, Freedom: rank})
	}
	unasked := d.agent.Capabilities.Unasked
	for _, selector := range d.agent.Selectors {
		chosen, _ := selector.Choice(*selection.Field(selector.Kind))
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
