package terminal

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/agents/launch"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// visit is one stay of a Thread in a terminal. It is the [agents.Session] of the Turn that stands for that.
type visit struct {
	config Config
	agent  agents.Interactive
	aside  launch.Aside
	// events has room for all that a visit reports.
	events chan agents.Event
	// leave ends the Agent's interface, and abandon also the reading of what was said there.
	leave, abandon context.CancelFunc
	// done closes when nothing of the visit runs, and closed when its Turn has ended too. Failure is set before either.
	done, closed chan struct{}
	failure      error
}

func startVisit(config Config, aside launch.Aside, turn int64, display Display) *visit {
	v := &visit{
		config: config, agent: aside.Agent.Agent.(agents.Interactive), aside: aside,
		events: make(chan agents.Event, 3), done: make(chan struct{}), closed: make(chan struct{}),
	}
	life, abandon := context.WithCancel(context.Background())
	stay, leave := context.WithCancel(life)
	v.leave, v.abandon = leave, abandon
	go func() {
		defer close(v.done)
		defer close(v.events)
		v.failure = v.run(life, stay, turn, display)
		if v.failure != nil { // a failed Turn would offer to retry, which sets the Bot to work
			v.events <- warningOf(v.failure)
		}
		v.events <- agents.TurnEnded{}
	}()
	return v
}

func (v *visit) run(life, stay context.Context, turn int64, display Display) error {
	launch := v.aside.Launch
	before, err := v.agent.Retell(stay, launch)
	if stay.Err() != nil {
		return nil
	}
	if err != nil {
		return err
	}
	// Left to itself, the interface might begin in a looser mode than a Turn does.
	launch.Selection.Mode = cmp.Or(launch.Selection.Mode, currentMode(before))
	launch.Env = append(
		slices.Clip(launch.Env),
		"TERM="+cmp.Or(display.Kind, "xterm-256color"),
		"COLORTERM="+display.Colours,
	)
	spec, cleanUp, err := v.agent.InTerminal(launch)
	if err != nil {
		return err
	}
	defer cleanUp()
	loan := store.Loan{
		Thread: launch.Thread, Turn: turn, Agent: v.aside.Agent.ID(), NativeSession: launch.NativeSession,
		Known: digestsOf(before),
	}
	if err := v.config.Store.BeginLoan(loan); err != nil {
		return err
	}
	showErr := show(stay, spec, display)

	point, err := v.config.readBack(life, v.aside, loan)
	if point != nil {
		v.events <- *point
	}
	if life.Err() != nil { // the Loan is still stored, so it is read later
		return showErr
	}
	return errors.Join(showErr, err)
}

func currentMode(retold []agents.Event) (mode string) {
	for _, event := range retold {
		offered, _ := event.(agents.Offered)
		for _, selector := range offered.Selectors {
			if selector.Kind == choices.Mode {
				mode = selector.Current
			}
		}
	}
	return mode
}

func warningOf(err error) agents.Notice {
	if failure, isFailure := errors.AsType[*agents.Failure](err); isFailure {
		return agents.Notice{Text: failure.Summary, Details: failure.Details, Warning: true}
	}
	return agents.Notice{Text: i18n.T("The Agent did not work in the terminal."), Details: err.Error(), Warning: true}
}

func (v *visit) Events() <-chan agents.Event { return v.events }
func (v *visit) Cancel()                     { v.leave() }

func (v *visit) Close() {
	v.abandon()
	<-v.done
	close(v.closed)
}

// A visit ends with its Turn, and takes nothing from the Thread.

func (*visit) Err() error                 { return io.EOF }
func (*visit) Stale() bool                { return true }
func (*visit) Prompt(agents.Prompt)       {}
func (*visit) Steer(agents.Prompt)        {}
func (*visit) Retract()                   {}
func (*visit) Select(choices.Selection)   {}
func (*visit) Reply(string, agents.Reply) {}
