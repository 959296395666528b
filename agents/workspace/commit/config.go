// Package commit brings a Bot's work into the person's repository, with their own git, hooks and signing.
//
// That runs outside any sandbox. So each step is a grant, and first stops at whatever a Bot may have changed of what git
// would run. The types are safe for concurrent use, and their methods wait for git.
package commit

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"omacrew/agents"
	"omacrew/agents/crew"
	"omacrew/agents/workspace"
	"omacrew/agents/workspace/changes"
	"omacrew/computer/process"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// Store is the part of [store.Store] that this package uses.
type Store interface {
	AddNote(thread, text string) error
	Bot(nameOrID string) (store.Bot, error)
	EnqueueFrom(sender store.Sender, thread, text string) error
	FindThread(id string) (store.Thread, error)
	FirstTrust(folder string, digests map[string]string) error
	LastTurn(thread string) (store.Turn, error)
	Thread(id string) (store.Thread, error)
	Threads(bot string) ([]store.Thread, error)
	Trust(folder string, digests map[string]string) error
	Trusted(folder string) (map[string]string, error)
}

// Config is what the types of this package are made from.
type Config struct {
	Store     Store
	Bus       *bus.Bus
	Crew      *crew.Crew
	Workspace *workspace.Service
	Reviews   *changes.Reviews
	Occupancy *changes.Occupancy
	// Env returns the person's environment, with their own desktop, where a program may ask for a passphrase.
	Env func() []string
}

// timeout bounds one command with its hooks, which may run a project's tests.
const timeout = 30 * time.Minute

// run runs a program as the person, and returns the end of what it has printed. A failure has that summary, and the
// output as its details.
func (c *Config) run(ctx context.Context, folder, input, summary string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	reader, writer, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer writer.Close()
	env := slices.Concat(c.Env(), []string{"GIT_TERMINAL_PROMPT=0", "GH_PROMPT_DISABLED=1"})
	child, err := process.Start(process.Spec{Args: args, Env: env, Dir: folder, Stdin: reader})
	reader.Close()
	if err != nil {
		return "", &agents.Failure{Summary: summary, Details: err.Error()}
	}
	defer child.Stop()
	defer context.AfterFunc(ctx, child.Stop)()
	_, _ = writer.WriteString(input) // a program that has ended says why
	writer.Close()
	err = child.Wait()
	printed := strings.TrimSpace(child.Output())
	if err != nil {
		return "", &agents.Failure{
			Summary: summary,
			Details: cmp.Or(printed, errors.Join(err, context.Cause(ctx)).Error()),
		}
	}
	return printed, nil
}

// ask puts a question to the person's git. The answer is empty if there is none.
func (c *Config) ask(ctx context.Context, top string, args ...string) string {
	printed, err := process.Run(ctx, process.Spec{Args: append([]string{"git"}, args...), Env: c.Env(), Dir: top})
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(printed))
}

// tell leaves a notice in a Thread, and a note for its Bot.
func (c *Config) tell(thread store.Thread, notice, note string) error {
	defer c.Bus.Announce(bus.Event{Kind: bus.FilesChanged})
	return c.Crew.Do(thread, func(r *crew.Runner) error {
		r.Notice(store.Notice{Text: notice})
		return c.Store.AddNote(thread.ID, note)
	})
}

// repositoryOf finds a Thread and the top of the person's repository that it works in.
func (c *Config) repositoryOf(threadID string) (thread store.Thread, top string, err error) {
	thread, err = c.Store.FindThread(threadID)
	if err != nil {
		return thread, "", err
	}
	if c.Workspace.Checkouts.Holds(thread.Folder) {
		return thread, "", i18n.Errorf("This Thread works apart. Merge its work instead.")
	}
	repository, found := c.Workspace.RepositoryOf(thread.Folder)
	if !found {
		return thread, "", i18n.Errorf("%s is not in a git repository.", thread.Folder)
	}
	return thread, repository.Top, nil
}
