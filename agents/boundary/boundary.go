// Package boundary deals with the person wherever a Bot meets the edge of its sandbox: when it cannot work inside, when
// it wants something from outside, and when it has left something that would run there.
package boundary

import (
	"cmp"

	"omacrew/agents/access"
	"omacrew/agents/bots"
	"omacrew/agents/crew"
	"omacrew/agents/inbox"
	"omacrew/agents/launch"
	"omacrew/agents/roster"
	"omacrew/agents/workspace"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// Store is the part of [store.Store] that this package uses.
type Store interface {
	AsWorker(bot string) (worker store.Worker, isWorker bool, err error)
	Descendants(threadOrBot string) ([]store.Worker, error)
	DueThreads() ([]string, error)
	EnqueueFrom(sender store.Sender, thread, text string) error
	Queue(thread string) ([]store.Message, error)
	RequestsIn(thread string) ([]store.Request, error)
	TellOfUpgrade(name string, request store.Request) error
	Thread(id string) (store.Thread, error)
}

// Config is what the types of this package are made from. Each registers its Handlers, and is a [crew.Observer] that is
// safe for concurrent use.
type Config struct {
	Store     Store
	Crew      *crew.Crew
	Inbox     *inbox.Inbox
	Roster    *roster.Roster
	Launcher  *launch.Launcher
	Boxes     *access.Boxes
	Workspace *workspace.Service
	Bots      *bots.Bots
	Threads   *bots.Threads
}

func (c *Config) subjectOf(thread store.Thread) (access.Subject, error) {
	return c.Launcher.Subject(thread.Bot, thread.ID)
}

// leadOf returns the Bot whose sandbox a Worker shares, or any other Bot itself.
func (c *Config) leadOf(bot string) (string, error) {
	worker, _, err := c.Store.AsWorker(bot)
	return cmp.Or(worker.Lead, bot), err
}

// restart gives a Thread a new process, with the sandbox that it now has, and tells the Bot why. A Thread that rests,
// or is in a terminal, is told only if it is to go on.
func (c *Config) restart(r *crew.Runner, why string, goOn bool) error {
	if r.CloseIfResting() && !goOn {
		return nil
	}
	if r.IsLent() && !goOn {
		r.Interrupt(i18n.T("The terminal was closed, since what the Bot can reach has changed."))
		return nil
	}
	stopped, err := r.WasStopped()
	if err != nil || stopped && !goOn {
		return err
	}
	r.Interrupt(i18n.T("The Bot starts again, with what it can reach now."))
	return c.Store.EnqueueFrom(store.Omacrew, r.Thread().ID, why)
}

// TellOfUpgrade explains the sandbox once, to a person who had Bots before there was one.
func TellOfUpgrade(config Config) error {
	config.Inbox.Handle(store.Upgraded, func(request store.Request, _ inbox.Response) error {
		return config.Inbox.Withdraw(request)
	})
	return config.Store.TellOfUpgrade("sandbox", store.Request{
		Kind:    store.Upgraded,
		BotName: "Omacrew",
		Summary: i18n.T("Your Bots now work in a sandbox."),
		Details: i18n.T(
			"Each can write to its Threads’ folders and the Shared Workspace, and can use your tools and the "+
				"network. It cannot reach your other files, keys and logins, and asks when it needs more.",
		) + "\n\n" +
			i18n.T(
				"An Agent that uses a subscription will ask you to sign in once more. To give a Bot all that it had "+
					"before, choose Full Access in “Edit Bot…”.",
			),
	})
}
