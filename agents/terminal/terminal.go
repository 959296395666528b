// Package terminal lends a resting Thread to the person, who goes on with it in its Agent's own interface, and takes it
// back afterwards with what was said there.
//
// The Agent runs as it does for a Turn: in the same sandbox, and under our supervisor. It gets a terminal of its own,
// and never that of the person, whose keys and screen are relayed.
package terminal

import (
	"context"
	"io"
	"omacrew/agents/prompt"
	"sync"

	"omacrew/agents"
	"omacrew/agents/crew"
	"omacrew/agents/grant"
	"omacrew/agents/launch"
	"omacrew/computer/pty"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

const terminalInstructions = "\n\nThe person has opened this conversation in a terminal. " +
	"Omacrew's own tools, such as those for your Screen, mail and Memory, are not available here.\n\n"

// Store is the part of [store.Store] that a Service uses.
type Store interface {
	BeginLoan(store.Loan) error
	Bot(nameOrID string) (store.Bot, error)
	EndLoan(loan store.Loan, said []store.WholeEntry) ([]int64, error)
	FindThread(id string) (store.Thread, error)
	Loan(thread string) (store.Loan, error)
	Loans() ([]store.Loan, error)
	prompt.Store
}

// Config is what a Service is made from.
type Config struct {
	Store    Store
	Bus      *bus.Bus
	Crew     *crew.Crew
	Launcher *launch.Launcher
}

// Service is safe for concurrent use.
type Service struct {
	config Config
	// Returns must observe the Crew.
	Returns *Returns
	// visits has the *visit of each Thread that is open in a terminal.
	visits sync.Map
}

// New returns a Service, whose Returns the caller closes after the Crew.
func New(config Config) *Service { return &Service{config: config, Returns: newReturns(config)} }

// Display is the person's terminal.
type Display struct {
	Size pty.Size
	// Kind and Colours are its variables TERM and COLORTERM.
	Kind, Colours string
	Input         <-chan Input
	// Output is written from one goroutine at a time. A write must end when the person's terminal goes.
	Output io.Writer
}

// Input is some keys, or a new Size.
type Input struct {
	Keys []byte
	Size pty.Size
}

// Check returns nil if a Thread could be opened now, and otherwise says why not.
func (s *Service) Check(threadID string) error {
	thread, err := s.config.Store.FindThread(threadID)
	if err != nil {
		return err
	}
	return s.config.Crew.Do(thread, func(r *crew.Runner) error {
		_, err := s.prepare(r)
		return err
	})
}

func (s *Service) prepare(r *crew.Runner) (aside launch.Aside, err error) {
	bot, err := s.config.Store.Bot(r.Thread().Bot)
	if err != nil {
		return aside, err
	}
	if bot.Worker {
		return aside, i18n.Errorf(
			"A Worker’s Thread cannot be opened in a terminal, since its parent waits for its reply.",
		)
	}
	if bot.IsGroup() || store.IsMemberThread(r.Thread().ID) {
		return aside, i18n.Errorf("A Group’s Thread cannot be opened in a terminal, since several Agents share it.")
	}
	if err := r.MayLend(); err != nil {
		return aside, err
	}
	if _, err := s.config.Store.Loan(r.Thread().ID); err == nil {
		return aside, i18n.Errorf("Omacrew is still reading what was said in the last terminal. Try again in a moment.")
	}
	aside, err = s.config.Launcher.Aside(r.Thread().ID)
	if err != nil {
		return aside, err
	}
	agent, isInteractive := aside.Agent.Agent.(agents.Interactive)
	if !isInteractive || !agent.HasTerminal() {
		return aside, i18n.Errorf("%s has no interface for terminals that Omacrew can open.", aside.Agent.Name())
	}
	if aside.Launch.NativeSession == "" {
		return aside, i18n.Errorf("%s has no record of this Thread yet. Send a Message first.", aside.Agent.Name())
	}
	thread, err := s.config.Store.Thread(r.Thread().ID)
	if err != nil {
		return aside, err
	}
	if thread.Untold != 0 {
		return aside, i18n.Errorf(
			"%s has not been told all of this Thread yet. Send a Message first.",
			aside.Agent.Name(),
		)
	}
	notes, _, err := prompt.Notes(s.config.Store, thread.ID)
	aside.Launch.Instructions += terminalInstructions + notes
	return aside, err
}

// Open shows a Thread in a terminal, and returns once it has been taken back. It ends when the person leaves the Agent,
// when ctx ends, and on [Service.TakeBack] or a Stop. It is a grant, since whoever types there answers the Agent's
// approvals.
func (s *Service) Open(ctx context.Context, actor grant.Actor, threadID string, display Display) error {
	if err := actor.MayGrant(); err != nil {
		return err
	}
	thread, err := s.config.Store.FindThread(threadID)
	if err != nil {
		return err
	}
	var opened *visit
	err = s.config.Crew.Do(thread, func(r *crew.Runner) error {
		aside, err := s.prepare(r)
		if err != nil {
			return err
		}
		return r.Lend(func(turn int64) *launch.Process {
			r.Notice(
				store.Notice{
					Text: i18n.Sprintf("You have opened this Thread in %s, in a terminal.", aside.Agent.Name()),
				},
			)
			opened = startVisit(s.config, aside, turn, display)
			s.visits.Store(thread.ID, opened)
			return aside.Process(opened)
		})
	})
	if err != nil {
		return err
	}
	defer s.visits.CompareAndDelete(thread.ID, opened)
	defer context.AfterFunc(ctx, opened.Cancel)()
	<-opened.closed
	return opened.failure
}

// TakeBack ends the Agent in a Thread's terminal, and waits until the Thread has what was said there.
func (s *Service) TakeBack(threadID string) error {
	thread, err := s.config.Store.FindThread(threadID)
	if err != nil {
		return err
	}
	found, isOpen := s.visits.Load(thread.ID)
	if !isOpen {
		return i18n.Errorf("This Thread is not open in a terminal.")
	}
	opened := found.(*visit)
	opened.Cancel()
	<-opened.closed
	return nil
}
