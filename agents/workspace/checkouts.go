package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"omacrew/agents"
	"omacrew/agents/workspace/checkout"
	"omacrew/computer/sandbox"
	"omacrew/resources/folder"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// Checkouts keeps the copies of repositories that Workers have, and Threads that work apart. Each is made when a Turn needs
// it, and a Worker's goes when that ends unless it holds work.
// It is safe for concurrent use, and its methods may wait for git.
type Checkouts struct {
	config Config
	life   context.Context //nolint:containedctx // it bounds work that a Runner cannot cancel
	end    context.CancelFunc
	// swept is closed once what the last run of the app left has been looked at.
	swept chan struct{}
	// locks has a mutex for each path.
	locks sync.Map
}

func newCheckouts(config Config) *Checkouts {
	c := &Checkouts{config: config, swept: make(chan struct{})}
	c.life, c.end = context.WithCancel(context.Background())
	return c
}

// Start looks at the folder in the background. It comes after the Crew has marked the Turns that were interrupted.
func (c *Checkouts) Start() {
	go func() {
		defer close(c.swept)
		c.sweep()
	}()
}

// Close ends the git commands in progress, and waits for what Start began.
func (c *Checkouts) Close() {
	c.end()
	<-c.swept
}

// git runs in those folders and a scratch one, in a sandbox if so asked.
func (c *Checkouts) git(sandboxed bool, scratch string, folders ...string) checkout.Git {
	git := checkout.Git{Env: c.config.Env}
	if !sandboxed {
		return git
	}
	// The Box is built again only once the scratch folder or the copy has come or gone.
	var box *sandbox.Box
	var builtFor []bool
	git.Sandbox = func() (_ *sandbox.Box, err error) {
		var present []bool
		for _, path := range append([]string{scratch}, folders...) {
			_, err := os.Lstat(path)
			present = append(present, err == nil)
		}
		if !slices.Equal(present, builtFor) {
			box, err = c.config.Boxes.ForGit(scratch, folders...)
			if err != nil {
				return nil, err
			}
			builtFor = present
		}
		return box, nil
	}
	return git
}

// gitFor runs in a sandbox unless the Checkout's Bot is known to have full access.
func (c *Checkouts) gitFor(found *store.Checkout) checkout.Git {
	bot, err := c.config.Store.Bot(found.Bot)
	return c.git(err != nil || !bot.FullAccess, checkout.Scratch(found), found.Repository, found.Source, found.Path)
}

var notInBranchName = regexp.MustCompile(`[^\pL\pN]+`)

// Plan names a copy from the last commit after its owner, and returns the folder's place in that. It makes nothing yet.
// A folder that is not part of a commit stays as it is, with the zero Checkout. So does one whose repository lies
// beyond the files of a Worker's parent, which are nil for full access or for the person. The id makes the name unique.
func (c *Checkouts) Plan(
	ctx context.Context, owner, id, folder string, parents *sandbox.Box,
) (store.Checkout, string, error) {
	top, isRepository := checkout.TopOf(folder)
	if !isRepository || !parents.Writes(top) {
		return store.Checkout{}, folder, nil
	}
	if record := sandbox.WorktreeRecord(top); record != "" && !parents.Reads(record) {
		return store.Checkout{}, folder, nil
	}
	above, err := c.config.Store.Checkout(c.pathOf(folder))
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return store.Checkout{}, folder, err
	}
	place, committed := c.git(parents != nil, "", cmp.Or(above.Repository, top), top).Locate(ctx, folder)
	// A repository of the Bot's own making can name any folder as its top.
	if !committed || !parents.Writes(place.Top) || !filepath.IsLocal(cmp.Or(place.Within, ".")) {
		return store.Checkout{}, folder, ctx.Err()
	}
	name := notInBranchName.ReplaceAllString(strings.ToLower(owner), "-")
	name = strings.Trim(fmt.Sprintf("%.40s-%s", name, id[len(id)-6:]), "-")
	planned := store.Checkout{
		Path: filepath.Join(c.config.Checkouts, strings.ReplaceAll(name, "--", "-")), State: store.CheckoutAbsent,
		WorkerName: owner, Repository: place.Top, Source: place.Top, Base: place.Head, Pin: place.Head,
	}
	planned.Branch = checkout.BranchPrefix + filepath.Base(planned.Path)
	// The copy borrows only from the person's repository, so that it outlives that of a parent Worker.
	if above.Path != "" && !above.Adopted && filepath.Base(place.Top) == filepath.Base(above.Path) {
		planned.Repository, planned.Pin = above.Repository, above.Pin
	}
	return planned, filepath.Join(planned.Path, place.Within), nil
}

// Holds reports whether a folder lies in a Checkout, made or not. It never waits.
func (c *Checkouts) Holds(folder string) bool { return c.pathOf(folder) != "" }

// Of finds the Checkout in which a folder lies, made or not.
func (c *Checkouts) Of(folder string) (store.Checkout, bool) {
	if !c.Holds(folder) {
		return store.Checkout{}, false
	}
	found, err := c.config.Store.Checkout(c.pathOf(folder))
	return found, err == nil
}

// Use runs git on the Checkout in which a folder lies, while nothing else does, and stores what became of it.
func (c *Checkouts) Use(folder string, work func(checkout.Git, *store.Checkout) error) error {
	_, err := c.change(folder, func(found *store.Checkout) error { return work(c.gitFor(found), found) })
	return err
}

// pathOf returns that of the Checkout in which a folder lies, or "".
func (c *Checkouts) pathOf(folder string) string {
	below, inside := strings.CutPrefix(folder, c.config.Checkouts+"/")
	if !inside {
		return ""
	}
	name, _, _ := strings.Cut(below, "/")
	return filepath.Join(c.config.Checkouts, name)
}

func (c *Checkouts) lock(path string) (unlock func()) {
	mu, _ := c.locks.LoadOrStore(path, &sync.Mutex{})
	mu.(*sync.Mutex).Lock()
	return mu.(*sync.Mutex).Unlock
}

// change works on the Checkout in which a folder lies, and stores what became of it, even after a failure. For a folder
// that lies in none it returns the zero value.
func (c *Checkouts) change(folder string, work func(*store.Checkout) error) (store.Checkout, error) {
	path := c.pathOf(folder)
	if path == "" {
		return store.Checkout{}, nil
	}
	defer c.lock(path)()
	found, err := c.config.Store.Checkout(path)
	if errors.Is(err, store.ErrNotFound) {
		return store.Checkout{}, nil
	}
	if err != nil {
		return found, err
	}
	before := found
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		found.State = store.CheckoutAbsent
	} else if found.State == store.CheckoutAbsent { // the app ended before it could store that
		found.State = store.CheckoutUsed
	}
	err = work(&found)
	if !reflect.DeepEqual(found, before) || found.Worker == "" {
		err = errors.Join(err, c.config.Store.PutCheckout(found))
		c.config.Bus.Announce(bus.Event{Kind: bus.TeamChanged})
	}
	return found, err
}

// ensure is called before each Turn in a folder.
func (c *Checkouts) ensure(folder string) error {
	_, err := c.change(folder, func(found *store.Checkout) error {
		if found.State == store.CheckoutAbsent {
			if err := c.gitFor(found).Make(c.life, found); err != nil {
				summary := i18n.Sprintf("The copy of %s could not be made.", found.Repository)
				return &agents.Failure{Summary: summary, Details: err.Error()}
			}
			found.Adopted = false
		}
		found.State = store.CheckoutUsed
		return nil
	})
	return err
}

// Settle is called when a Thread in a folder has come to rest and has no process. Its commits go to the person's
// repository, and the Checkout is removed or kept, unless another Thread still works there.
func (c *Checkouts) Settle(folder, thread string) (store.Checkout, error) {
	return c.change(folder, func(found *store.Checkout) error {
		if found.State != store.CheckoutUsed {
			return nil
		}
		return c.settle(found, thread)
	})
}

// Tidy is [Checkouts.Settle] that also looks again at one that is kept, since its work may have been merged.
func (c *Checkouts) Tidy(folder string) (store.Checkout, error) {
	return c.change(folder, func(found *store.Checkout) error {
		if found.State == store.CheckoutAbsent {
			return nil
		}
		return c.settle(found, "")
	})
}

func (c *Checkouts) settle(found *store.Checkout, exceptThread string) error {
	use, err := c.config.Store.UseOfCheckout(found.Path, exceptThread)
	if err != nil {
		return err
	}
	c.deliver(found)
	if use.Busy {
		return nil
	}
	if !use.ByPerson && c.gitFor(found).HoldsNothing(c.life, found) {
		merged := found.Delivered
		if c.remove(found) == nil {
			found.Base = cmp.Or(merged, found.Base) // so that a Worker with more to do goes on from its own work
			return nil
		}
	}
	if c.life.Err() == nil { // or the next start looks again
		found.State, found.Size = store.CheckoutKept, folder.Size(found.Path)
	}
	return nil
}

// deliver only logs a failure. The commits then keep the Checkout, and no branch is named as having them.
func (c *Checkouts) deliver(found *store.Checkout) (isDone bool) {
	if found.Adopted || found.State == store.CheckoutAbsent {
		return true
	}
	err := c.gitFor(found).Deliver(c.life, found)
	if err != nil {
		slog.Warn("could not deliver a Worker's branch", "checkout", found.Path, "error", err)
		found.DeliveredAs = ""
	}
	return err == nil
}

func (c *Checkouts) remove(found *store.Checkout) error {
	// Half a copy would look like work, so this is not cut short.
	if err := c.gitFor(found).Remove(context.WithoutCancel(c.life), found); err != nil {
		return err
	}
	found.State, found.Size = store.CheckoutAbsent, 0
	found.Delivered, found.DeliveredAs = "", ""
	return nil
}
