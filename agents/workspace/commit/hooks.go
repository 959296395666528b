package commit

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"omacrew/agents/access"
	"omacrew/agents/crew"
	"omacrew/agents/tripwire"
	"omacrew/resources/i18n"
)

// Baseline is the [crew.Observer] that notes what git would run in a folder before any Bot has worked there.
type Baseline struct {
	crew.Indifferent
	config Config
	// noted has the folders that this run of the app has dealt with.
	noted sync.Map
}

// NewBaseline returns a Baseline.
func NewBaseline(config Config) *Baseline { return &Baseline{config: config} }

// TurnOpened implements [crew.Observer].
func (b *Baseline) TurnOpened(r *crew.Runner, _ int64) error {
	thread, err := b.config.Store.FindThread(r.Thread().ID)
	if err != nil {
		return err
	}
	bot, err := b.config.Store.Bot(thread.Bot)
	if err != nil {
		return err
	}
	folders := append([]string{b.config.Workspace.Shared()}, access.Subject{Bot: bot, Thread: thread}.Folders()...)
	for _, folder := range folders {
		if copied, isCopy := b.config.Workspace.Checkouts.Of(folder); isCopy {
			folder = copied.Repository
		}
		if err := b.note(folder); err != nil {
			return err
		}
	}
	return nil
}

func (b *Baseline) note(folder string) error {
	if _, isNoted := b.noted.Load(folder); isNoted {
		return nil
	}
	top := folder
	if repository, found := b.config.Workspace.RepositoryOf(folder); found {
		top = repository.Top
	}
	if err := b.config.Store.FirstTrust(top, tripwire.Hooks(top)); err != nil {
		return err
	}
	b.noted.Store(folder, true)
	return nil
}

// Suspect is a file that git would run or obey, and that a Bot may have changed.
type Suspect struct {
	Path string
	// Text is what matters of it, and empty if it is gone.
	Text string
}

// String has the path, and the text below it.
func (s Suspect) String() string {
	text := cmp.Or(strings.TrimSpace(s.Text), i18n.T("It is gone."))
	return s.Path + "\n    " + strings.ReplaceAll(text, "\n", "\n    ")
}

// HooksError stops a step before anything has run. To go ahead, the person repeats it with the Token.
type HooksError struct {
	Suspects []Suspect
	// Token holds only for as long as the files stay as they are.
	Token string
}

func (*HooksError) Error() string {
	return i18n.T(
		"These files have changed since a Bot began to work here, and git would use them outside the sandbox.",
	)
}

// Listing has each path with its text.
func (e *HooksError) Listing() string {
	var parts []string
	for _, suspect := range e.Suspects {
		parts = append(parts, suspect.String())
	}
	return strings.Join(parts, "\n\n")
}

// hookFolders has the one that git's settings name, if that lies in the repository. The setting may be the person's own.
func (c *Config) hookFolders(ctx context.Context, top string) []string {
	folder := c.ask(ctx, top, "config", "--type=path", "core.hooksPath")
	if filepath.IsLocal(folder) || strings.HasPrefix(folder, top+"/") {
		return []string{folder}
	}
	return nil
}

// checkHooks returns a [*HooksError] unless all that git would run in a repository is as the person has known it, or
// accepted is the Token for how it is now. Incoming are those that a merge would bring.
func (c *Config) checkHooks(ctx context.Context, top, accepted string, incoming ...Suspect) error {
	trusted, err := c.Store.Trusted(top)
	if err != nil {
		return err
	}
	present := tripwire.AllHooks(top, c.hookFolders(ctx, top)...)
	paths := slices.Concat(slices.Collect(maps.Keys(trusted)), slices.Collect(maps.Keys(present)))
	slices.Sort(paths)
	var suspects []Suspect
	for _, path := range slices.Compact(paths) {
		switch text := tripwire.Substance(path); {
		case filepath.Base(path) == tripwire.Unchecked && present[path] != "":
			suspects = append(suspects, Suspect{path, i18n.T("Not all of the files here could be checked.")})
		case present[path] == "" && tripwire.Digest(text) == trusted[path]: // it is as it was, and only no longer counts
		case present[path] != trusted[path]:
			suspects = append(suspects, Suspect{path, text})
		}
	}
	suspects = append(suspects, incoming...)
	if len(suspects) == 0 {
		return nil
	}
	token := fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q", suspects)))
	if !strings.EqualFold(strings.TrimSpace(accepted), token) {
		return &HooksError{Suspects: suspects, Token: token}
	}
	return c.Store.Trust(top, present)
}
