package boundary

import (
	"log/slog"
	"slices"
	"strings"
	"sync"

	"omacrew/agents/access"
	"omacrew/agents/crew"
	"omacrew/agents/inbox"
	"omacrew/agents/tripwire"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// maxListed is how many changed files a Request names.
const maxListed = 50

// Watch tells the person when a sandboxed Bot's folders have come to hold something that their own git or Agent would
// run. It also says what to do where the Bot could not commit.
type Watch struct {
	crew.Indifferent
	config  Config
	looking sync.WaitGroup
	// folders has a *watched for each folder in which a Turn has begun.
	folders sync.Map
	// advised has the Threads that have been told that.
	advised sync.Map
}

// watched is what a folder held at the last look.
type watched struct {
	mu       sync.Mutex
	findings tripwire.Findings
	// user is the first that has begun a Turn there, and does not change.
	user access.Subject
}

// NewWatch returns a Watch, which the caller closes after the Crew.
func NewWatch(config Config) *Watch {
	config.Inbox.Handle(store.Tripped, func(request store.Request, _ inbox.Response) error {
		return config.Inbox.Withdraw(request)
	})
	return &Watch{config: config}
}

// Close looks a last time, since the next run of the app takes what it finds for the person's own.
func (w *Watch) Close() {
	w.looking.Wait()
	for folder, entry := range w.folders.Range {
		w.tellOrLog(entry.(*watched).user, w.lookAgain(folder.(string)))
	}
}

func (w *Watch) foldersOf(s access.Subject) []string {
	return slices.Compact(append([]string{w.config.Workspace.Shared()}, s.Folders()...))
}

// TurnBegan takes a first look at the folders that have had none. Later looks follow the Turns, so that none waits for
// one, and so that they also find what a program has done between two Turns.
func (w *Watch) TurnBegan(r *crew.Runner) error {
	s, err := w.config.subjectOf(r.Thread())
	if err != nil || s.Bot.FullAccess {
		return err
	}
	for _, folder := range w.foldersOf(s) {
		if _, isWatched := w.folders.Load(folder); !isWatched {
			_ = w.config.Workspace.EnsureFolder(folder) // a failure ends the Turn in a moment
			w.folders.LoadOrStore(folder, &watched{findings: tripwire.Look(folder), user: s})
		}
	}
	if _, isAdvised := w.advised.LoadOrStore(s.Thread.ID, true); !isAdvised && s.Thread.NativeSession == "" {
		if advice := w.config.Boxes.GitAdvice(s); advice != "" {
			r.Notice(store.Notice{Text: advice})
		}
	}
	return nil
}

// TurnEnded looks again, in the background.
func (w *Watch) TurnEnded(r *crew.Runner) error {
	s, err := w.config.subjectOf(r.Thread())
	if err != nil || s.Bot.FullAccess {
		return err
	}
	w.looking.Go(func() {
		var changed []string
		for _, folder := range w.foldersOf(s) {
			changed = append(changed, w.lookAgain(folder)...)
		}
		w.tellOrLog(s, changed)
	})
	return nil
}

func (w *Watch) lookAgain(folder string) (changed []string) {
	entry, isWatched := w.folders.Load(folder)
	if !isWatched {
		return nil
	}
	last := entry.(*watched)
	last.mu.Lock()
	defer last.mu.Unlock()
	now := tripwire.Look(folder)
	changed, last.findings = now.Since(last.findings), now
	if w.config.Workspace.Checkouts.Holds(folder) { // which may be made afresh for the next Turn
		w.folders.Delete(folder)
	}
	return changed
}

func (w *Watch) tellOrLog(s access.Subject, changed []string) {
	if err := w.tell(s, changed); err != nil {
		slog.Error("could not tell of changed settings", "thread", s.Thread.ID, "files", changed, "error", err)
	}
}

// tell raises a Request that has no Thread, since deleting that would not remove the files.
func (w *Watch) tell(s access.Subject, changed []string) error {
	if len(changed) == 0 {
		return nil
	}
	slices.Sort(changed)
	changed = slices.Compact(changed)
	listed := strings.Join(changed[:min(len(changed), maxListed)], "\n")
	summary := i18n.T("These files have changed, and can make git or an Agent run something outside the sandbox.")
	w.config.Crew.Post(s.Thread.ID, func(r *crew.Runner) error {
		r.Notice(store.Notice{Text: summary, Details: listed, Fault: true})
		return nil
	})
	open, err := w.config.Inbox.Requests()
	if err != nil || slices.ContainsFunc(open, func(other store.Request) bool {
		return other.Kind == store.Tripped && other.Command == listed
	}) {
		return err
	}
	_, err = w.config.Inbox.Raise(store.Request{
		Kind: store.Tripped, BotName: s.Bot.Name, Summary: summary, Command: listed,
		Details: i18n.T("Unless you changed them yourself, read them before you work in that folder."),
	})
	return err
}
