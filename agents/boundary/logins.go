package boundary

import (
	"errors"
	"slices"
	"sync"

	"omacrew/agents"
	"omacrew/agents/access"
	"omacrew/agents/crew"
	"omacrew/agents/roster"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// Logins is for Agents that can have no Sign-in of ours. Nobody knows where such a one keeps its login, so only a Turn
// shows that the sandbox lacks it. The Request that is raised then is the record of that, and the [Gate] keeps the Bot's
// work waiting while it is open.
type Logins struct {
	crew.Indifferent
	config Config
	// asking makes looking for a Request and raising it one step.
	asking sync.Mutex
	// trying has the Threads that were let through for a command.
	trying sync.Map
}

// goOnWithLogin takes the place of the Message that the Agent has refused, which comes with it in a recap.
const goOnWithLogin = "You were signed out, and may not have got to the last Message. Deal with it now."

// NewLogins returns Logins.
func NewLogins(config Config) *Logins {
	l := &Logins{config: config}
	// A variable or a folder that the Bot has been given may be its login.
	config.Bots.OnReach(func(_, after store.Bot) error { return l.tryAgain(after.ID) })
	return l
}

// requestsOf lists the open Requests about the logins of a lead. Its Workers raise none.
func (l *Logins) requestsOf(lead string) ([]store.Request, error) {
	requests, err := l.config.Inbox.Requests()
	return slices.DeleteFunc(requests, func(request store.Request) bool {
		kind, _ := request.Obstacle()
		return request.Kind != store.Blocked || kind != store.NoLogin || request.Bot != lead
	}), err
}

// obstacleOf is the zero value unless the Bot's sandbox is known to lack the Agent's login.
func (l *Logins) obstacleOf(bot store.Bot, agent *roster.Member) (access.Obstacle, error) {
	if bot.FullAccess || agent.TakesSignIns() {
		return access.Obstacle{}, nil
	}
	lead, err := l.config.leadOf(bot.ID)
	if err != nil {
		return access.Obstacle{}, err
	}
	requests, err := l.requestsOf(lead)
	isAboutAgent := func(request store.Request) bool { return request.Subject == subjectFor(store.NoLogin, agent.ID()) }
	if !slices.ContainsFunc(requests, isAboutAgent) {
		return access.Obstacle{}, err
	}
	return noLogin(agent), nil
}

func noLogin(agent *roster.Member) access.Obstacle {
	obstacle := access.Obstacle{
		Kind:    store.NoLogin,
		About:   agent.ID(),
		Summary: i18n.Sprintf("Your login for %s lies outside the sandbox.", agent.Name()),
		Details: i18n.T("In “Edit Bot…”, pass on its key in a variable, or share the folder that has it."),
	}
	if command := agent.Footprint(nil).LoginCommand; command != "" {
		obstacle.Details = i18n.Sprintf("Send %s to this Bot, to give it one of its own.", command)
	}
	return obstacle
}

// SignedOut has the work wait, if the Agent is signed in outside. A Worker fails instead, and its parent is told.
func (l *Logins) SignedOut(r *crew.Runner, notice *store.Notice) error {
	thread := r.Thread()
	l.trying.Delete(thread.ID)
	s, err := l.config.subjectOf(thread)
	if err != nil {
		return err
	}
	agent, err := l.config.Roster.Member(s.Bot.Agent)
	if err != nil || s.Bot.FullAccess || agent.TakesSignIns() || agent.Probed().Readiness != agents.Ready {
		return nil //nolint:nilerr // the notice is right as it is
	}
	*notice = store.Notice{Text: noLogin(agent).Summary, Details: notice.Details, Fault: true}
	if s.Bot.Worker {
		return nil
	}
	return errors.Join(l.ask(thread, s.Bot, agent), l.keepWork(thread.ID))
}

func (l *Logins) ask(thread store.Thread, bot store.Bot, agent *roster.Member) error {
	l.asking.Lock()
	defer l.asking.Unlock()
	known, err := l.obstacleOf(bot, agent)
	if err == nil && known == (access.Obstacle{}) {
		_, err = l.config.Inbox.Raise(requestFor(thread, noLogin(agent)))
	}
	return err
}

// keepWork leaves a Thread with one Message that makes it go on.
func (l *Logins) keepWork(thread string) error {
	queue, err := l.config.Store.Queue(thread)
	isOurs := func(message store.Message) bool { return message.Text == goOnWithLogin && !message.Held }
	if err != nil || slices.ContainsFunc(queue, isOurs) {
		return err
	}
	return l.config.Store.EnqueueFrom(store.Omacrew, thread, goOnWithLogin)
}

// mayTry lets a Thread through that has a command of the person's, since that may be what signs the Agent in.
func (l *Logins) mayTry(thread string) (bool, error) {
	queue, err := l.config.Store.Queue(thread)
	hasCommand := slices.ContainsFunc(queue, func(message store.Message) bool {
		return message.Sender == "" && !message.Held && !message.Parked && agents.IsCommand(message.Text)
	})
	if hasCommand {
		l.trying.Store(thread, true)
	}
	return hasCommand, err
}

// TurnEnded implements [crew.Observer].
func (l *Logins) TurnEnded(r *crew.Runner) error {
	if _, hasTried := l.trying.LoadAndDelete(r.Thread().ID); !hasTried {
		return nil
	}
	return l.tryAgain(r.Thread().Bot)
}

// tryAgain lets the work of a lead go on. If the login is still missing, its next Turn asks anew.
func (l *Logins) tryAgain(lead string) error {
	requests, err := l.requestsOf(lead)
	if err != nil || len(requests) == 0 {
		return err
	}
	for _, request := range requests {
		err = errors.Join(err, l.config.Inbox.Withdraw(request))
	}
	return errors.Join(err, l.config.Crew.ResumeQueue())
}
