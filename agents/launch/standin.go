package launch

import (
	"cmp"
	"errors"
	"fmt"
	"omacrew/agents/signin"
	"strings"

	"omacrew/agents"
	"omacrew/agents/access"
	"omacrew/agents/choices"
	"omacrew/agents/freedom"
	"omacrew/agents/roster"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// ErrNoStandIn says that none is chosen for a Thread, or that it is what the Thread runs on already.
var ErrNoStandIn = errors.New("there is no stand-in")

// StandIn returns the Substitute that could go on in a Thread now, without its time. Any other error than
// [ErrNoStandIn] tells the person why it cannot. Offered are the Selectors of the process that has failed, or nil:
// settings in the Thread's folder may have made that stricter than its Agent is elsewhere.
func (l *Launcher) StandIn(threadID string, offered []agents.Selector) (store.Substitute, error) {
	thread, bot, err := l.config.Store.ThreadAndBot(threadID)
	if err != nil {
		return store.Substitute{}, err
	}
	chosen, err := l.standInOf(bot)
	if err != nil {
		return store.Substitute{}, err
	}
	if chosen.Agent == "" || chosen.IsSameAs(bot, thread.Selection.Or(bot.Selection).Model) {
		return store.Substitute{}, ErrNoStandIn
	}
	member, err := l.config.Roster.Member(chosen.Agent)
	if err != nil {
		return store.Substitute{}, err
	}
	agent := member.Probed()
	if agent.Readiness != agents.Ready {
		member.Reconsider(true) // for the next time
		return store.Substitute{}, i18n.Errorf("%s is not ready.", agent.Name)
	}
	work := l.workOf(bot, thread)
	substitute := store.Substitute{StandIn: chosen, Name: nameOf(chosen, agent, bot), Freedom: work.Freedom}
	if offered != nil {
		own := l.statusOf(bot.Agent)
		own.Selectors = offered
		work.Freedom = min(work.Freedom, freedom.Of(own, work.Selection))
	}
	selection, isAllowed := work.Tightened(chosen, agent.Status)
	if !isAllowed {
		return store.Substitute{}, i18n.Errorf("%s could do more without asking than this Thread may.", agent.Name)
	}
	substitute.Selection = selection
	if chosen.Agent == bot.Agent && selection.SameApprovals(work.Selection) {
		substitute.Follows, substitute.Followed = true, work.Selection.Approvals()
	}
	thread.Substitute = substitute
	return substitute, l.obstacleTo(bot, thread, member)
}

// standInOf returns that of a Bot, or of a Worker's lead.
func (l *Launcher) standInOf(bot store.Bot) (store.StandIn, error) {
	if !bot.Worker {
		return bot.StandIn, nil
	}
	worker, err := l.config.Store.Worker(bot.ID)
	if err != nil {
		return store.StandIn{}, err
	}
	lead, err := l.config.Store.Bot(worker.Lead)
	return lead.StandIn, err
}

// obstacleTo says what would keep the Thread's Substitute from working in the sandbox, if anything would.
func (l *Launcher) obstacleTo(bot store.Bot, thread store.Thread, agent *roster.Member) error {
	bot, thread = store.AsRun(bot, thread)
	obstacle := l.config.Boxes.ObstacleOf(access.Subject{Bot: bot, Thread: thread}, agent.Agent)
	if obstacle == (access.Obstacle{}) {
		return nil
	}
	return errors.New(obstacle.Summary)
}

// statusOf is the zero value for an Agent that is gone.
func (l *Launcher) statusOf(agent string) agents.Status {
	member, err := l.config.Roster.Member(agent)
	if err != nil {
		return agents.Status{}
	}
	return member.Probed().Status
}

func (l *Launcher) workOf(bot store.Bot, thread store.Thread) freedom.Work {
	selection := thread.Selection.Or(bot.Selection)
	return freedom.Work{Agent: bot.Agent, Selection: selection, Freedom: freedom.Of(l.statusOf(bot.Agent), selection)}
}

// Tighten returns a Thread's Substitute as it has to be now, in case the Thread has become stricter since it came. It
// reports false if the Substitute cannot follow.
func (l *Launcher) Tighten(bot store.Bot, thread store.Thread) (store.Substitute, bool) {
	substitute, work := thread.Substitute, l.workOf(bot, thread)
	// Two modes of one rank can differ, which on the same Agent can be followed exactly.
	if substitute.Follows && substitute.Agent == bot.Agent && !substitute.Followed.SameApprovals(work.Selection) {
		substitute.Followed, substitute.Freedom = work.Selection.Approvals(), work.Freedom
		substitute.Selection = substitute.WithApprovals(work.Selection.Or(defaultsOf(l.statusOf(bot.Agent))))
		return substitute, true
	}
	if work.Freedom >= substitute.Freedom {
		return substitute, true
	}
	agent := l.statusOf(substitute.Agent)
	substitute.Freedom = work.Freedom
	if work.Allows(substitute.Selection, agent) {
		return substitute, true
	}
	selection, isAllowed := work.Tightened(substitute.StandIn, agent)
	substitute.Selection = selection
	return substitute, isAllowed
}

// defaultsOf names an Agent's own choices, since a running process cannot be told to go back to those.
func defaultsOf(agent agents.Status) (defaults choices.Selection) {
	for _, selector := range agent.Selectors {
		*defaults.Field(selector.Kind) = selector.Current
	}
	return defaults
}

// nameOf is what a stand-in is called. One on the Bot's own Agent is told apart by its Sign-in or its model.
func nameOf(standIn store.StandIn, agent roster.Info, bot store.Bot) string {
	if standIn.Agent != bot.Agent {
		return agent.Name
	}
	var differences []string
	if standIn.SignIn != bot.SignIn && !bot.FullAccess {
		differences = append(differences, cmp.Or(standIn.SignIn, signin.Default))
	}
	if standIn.Model != "" {
		differences = append(differences, modelName(agent, standIn.Model))
	}
	return fmt.Sprintf("%s (%s)", agent.Name, strings.Join(differences, ", "))
}

func modelName(agent roster.Info, model string) string {
	for _, selector := range agent.Selectors {
		if selector.Kind == choices.Model {
			choice, _ := selector.Choice(model)
			return cmp.Or(choice.Name, model)
		}
	}
	return model
}
