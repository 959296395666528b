package bots

import (
	"omacrew/agents/choices"
	"omacrew/agents/freedom"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// tidyStandIn checks one that is new or newly allowed. One that stays is left alone, so that the Bot can always be
// tightened: it then stands in only where it can be as strict.
func (c *Config) tidyStandIn(before store.Bot, bot *store.Bot, mayBeLooser bool) error {
	standIn := &bot.StandIn
	isNew := *standIn != before.StandIn
	isPromoted := !isNew && bot.Agent != before.Agent && standIn.IsSameAs(*bot, bot.Model)
	switch {
	case standIn.Agent == "" && (standIn.SignIn != "" || standIn.Selection != choices.Selection{}):
		return i18n.Errorf("Choose the Agent of the stand-in first.")
	case standIn.Agent == "", isPromoted:
		*standIn = store.StandIn{}
		return nil
	case bot.Worker:
		return i18n.Errorf("A Worker has the stand-in of its lead. Change that instead.")
	case !isNew && !mayBeLooser:
		return nil
	}
	agent, err := c.readyAgent(standIn.Agent)
	if err != nil {
		return err
	}
	standIn.Agent = agent.ID
	standIn.SignIn, err = c.tidySignIn(agent.ID, standIn.SignIn)
	if err != nil {
		return err
	}
	standIn.Selection, err = c.tidySelection(store.Bot{Agent: agent.ID}, "", standIn.Selection)
	if err != nil {
		return err
	}
	if standIn.IsSameAs(*bot, bot.Model) {
		return i18n.Errorf("A stand-in needs another Agent, another model, or in the sandbox another Sign-in.")
	}
	if standIn.Agent != before.StandIn.Agent || !standIn.SameApprovals(before.StandIn.Selection) {
		standIn.Waived = 0
	}
	own := c.probedAgent(bot.Agent)
	work := freedom.Work{Agent: bot.Agent, Selection: bot.Selection, Freedom: freedom.Of(own.Status, bot.Selection)}
	_, isAllowed := work.AsChosen(*standIn, agent.Status)
	if isAllowed {
		return nil
	}
	if !mayBeLooser {
		reason := i18n.Sprintf("While %s stands in, %s could do more without asking than on %s.",
			agent.Name, bot.Name, own.Name)
		return &LooserError{Needs: Consent{StandIn: true}, Reason: reason}
	}
	standIn.Waived = work.Freedom
	return nil
}
