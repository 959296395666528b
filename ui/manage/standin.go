package manage

import (
	"cmp"
	"slices"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/freedom"
	"omacrew/agents/roster"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/setup"
	"omacrew/ui/view"
)

// standInRows edits a Bot's stand-in.
type standInRows struct {
	Agent, SignIn              adw.ComboRow
	Model, Mode, Effort, Trust adw.ComboRow
	Barred                     adw.ActionRow
	Allow                      *gtk.Button

	bot *store.Bot
	// stored is the stand-in as it was.
	stored    store.StandIn
	selection *selectionRows
	signIns   *signInRow
	// ids are those of the Agents on offer, after an empty one for none. It is nil until the row is filled.
	ids   []string
	known []roster.Info
	work  freedom.Work
	// isAllowedAnew means that the person has just allowed the stored one to ask less than the Bot.
	isAllowedAnew bool
}

// addStandInRows makes them write to the Bot. Chosen is called with each Agent that the person chooses.
func addStandInRows(group adw.PreferencesGroup, bot *store.Bot, chosen func(roster.Info)) *standInRows {
	s := &standInRows{bot: bot, stored: bot.StandIn}
	view.Build(uiFiles, "stand-in.ui", s)
	for _, row := range []gtk.Widgetter{s.Agent, s.Barred, s.SignIn, s.Model, s.Mode, s.Effort, s.Trust} {
		group.Add(row)
	}
	group.SetVisible(true)
	s.signIns = newSignInRow(s.SignIn, &bot.StandIn.SignIn)
	s.selection = newSelectionRows(&bot.StandIn.Selection, s.changed, s.Model, s.Mode, s.Effort, s.Trust)
	s.Agent.ConnectSelected(func() {
		if s.ids == nil {
			return
		}
		id := s.ids[s.Agent.Selected()]
		bot.StandIn.SetAgent(id)
		if id == s.stored.Agent {
			bot.StandIn = s.stored
		}
		s.changed()
		if id != "" {
			chosen(agentIn(s.known, id))
		}
	})
	s.Allow.ConnectClicked(func() {
		askToLoosen(s.Allow, s.looserReason(), func() {
			s.isAllowedAnew = true
			s.Agent.GrabFocus() // the button is about to go
			s.show(s.known, s.work)
		})
	})
	return s
}

// changed takes back a yes that was given to other choices.
func (s *standInRows) changed() {
	s.isAllowedAnew = false
	s.show(s.known, s.work)
}

// show follows the Agents, and the Work that the stand-in would take over.
func (s *standInRows) show(known []roster.Info, work freedom.Work) {
	s.known, s.work = known, work
	standIn := s.bot.StandIn
	if s.ids == nil {
		s.fillAgents()
	}
	agent := agentIn(known, standIn.Agent)
	s.selection.show(agent, i18n.T("As Strict as the Thread"))
	s.signIns.offer(agent)
	s.SignIn.SetVisible(!s.bot.FullAccess && s.signIns.hasChoice())

	isKept := standIn.Agent != "" && standIn == s.stored
	_, canStandIn := work.Tightened(standIn, agent.Status)
	s.Barred.SetVisible(isKept && !canStandIn && !s.isAllowedAnew)
	s.Barred.SetSubtitle(view.Plain(s.looserReason()))

	subtitle := ""
	standIn.Waived = 0
	_, isStrict := work.AsChosen(standIn, agent.Status)
	if standIn.Agent != "" && !isStrict && !s.Barred.Visible() {
		subtitle = i18n.T("Can do more without asking than the Bot")
	}
	s.Agent.SetSubtitle(view.Plain(cmp.Or(setup.Missing(agent), subtitle)))
}

func (s *standInRows) fillAgents() {
	ids, names := []string{""}, []string{i18n.T("None")}
	for _, agent := range s.known {
		ids, names = append(ids, agent.ID), append(names, view.Plain(agent.Name))
	}
	s.Agent.SetModel(gtk.NewStringList(names))
	s.Agent.SetSelected(uint(max(0, slices.Index(ids, s.bot.StandIn.Agent))))
	s.ids = ids
}

func (s *standInRows) looserReason() string {
	return i18n.Sprintf("%s could do more without asking than the Bot may.", agentIn(s.known, s.bot.StandIn.Agent).Name)
}
