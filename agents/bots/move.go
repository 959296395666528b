package bots

import (
	"context"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/agents/freedom"
	"omacrew/agents/roster"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// Consent is the person's yes to what a [LooserError] has asked. Only an Actor that may grant can give it.
type Consent struct {
	// Agent lets the Bot's new one ask less than the Bot did, and StandIn its stand-in less than the Bot does.
	Agent, StandIn bool
}

// LooserError refuses a change after which a Bot could do more without asking. Nothing has changed.
type LooserError struct {
	// Needs is what would let the change through.
	Needs  Consent
	Reason string
}

func (e *LooserError) Error() string { return e.Reason }

// move is a Bot's change to another Agent.
type move struct {
	config        *Config
	before, after store.Bot
	from, to      roster.Info
	mayLoosen     bool
}

// readyAgent finds an Agent that is to take over work. Until it is ready, its modes are not known.
func (c *Config) readyAgent(id string) (roster.Info, error) {
	member, err := c.Roster.Member(id)
	if err != nil {
		return roster.Info{}, err
	}
	if member.Info().Readiness != agents.Ready {
		c.Roster.ProbeAgents(context.Background(), member.ID())
	}
	agent := member.Info()
	if agent.Readiness != agents.Ready {
		return agent, i18n.Errorf("%s is not ready, so nothing has changed. Set it up first.", agent.Name)
	}
	return agent, nil
}

// probedAgent has only an id and a name for an Agent that is gone.
func (c *Config) probedAgent(id string) roster.Info {
	member, err := c.Roster.Member(id)
	if err != nil {
		return roster.Info{ID: id, Name: id}
	}
	return member.Probed()
}

// planMove returns nil if the Bot keeps its Agent. Otherwise it gives the Bot a mode and a trust as strict as those that
// it had, where none is chosen.
func (c *Config) planMove(before store.Bot, bot *store.Bot, mayLoosen bool) (*move, error) {
	if bot.Agent == before.Agent {
		return nil, nil
	}
	if before.Worker {
		return nil, i18n.Errorf("A Worker keeps its Agent.")
	}
	to, err := c.readyAgent(bot.Agent)
	if err != nil {
		return nil, err
	}
	bot.Agent = to.ID
	bot.Selection, err = c.tidySelection(*bot, "", bot.Selection)
	if err != nil {
		return nil, err
	}
	from := c.probedAgent(before.Agent)
	matched, isStrict := freedom.Match(to.Status, bot.Selection, freedom.Of(from.Status, before.Selection))
	if !isStrict && !mayLoosen {
		reason := i18n.Sprintf("On %s, %s could do more without asking than on %s.", to.Name, before.Name, from.Name)
		return nil, &LooserError{Needs: Consent{Agent: true}, Reason: reason}
	}
	bot.Selection = matched
	return &move{config: c, before: before, after: *bot, from: from, to: to, mayLoosen: mayLoosen}, nil
}

func (m *move) change() store.AgentChange {
	return store.AgentChange{
		FormerName: m.from.Name,
		Busy:       m.config.Crew.Busy(m.before.ID),
		Carry:      m.carry,
		GoOn:       i18n.T("You have another Agent, so the usage limit no longer holds. Continue where you left off."),
	}
}

// carry drops a Thread's own model and effort. One with a mode or a trust of its own stays at least as strict.
func (m *move) carry(thread store.Thread) (choices.Selection, error) {
	var own choices.Selection
	if !thread.Selection.SameApprovals(own) {
		had := freedom.Of(m.from.Status, thread.Selection.Or(m.before.Selection))
		matched, isStrict := freedom.Match(m.to.Status, own, had)
		if !isStrict && !m.mayLoosen {
			reason := i18n.Sprintf("On %s, the Thread “%s” could do more without asking than on %s.",
				m.to.Name, thread.Title, m.from.Name)
			return own, &LooserError{Needs: Consent{Agent: true}, Reason: reason}
		}
		own = matched
	}
	return own, nil
}
