package access

import (
	"cmp"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"omacrew/agents/tripwire"
	"omacrew/computer/sandbox"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// limits reads the folders of all Bots at most once, and only if it meets a link outside the system.
func (b *Boxes) limits() sandbox.Limits {
	limits := sandbox.Limits{Private: b.private()}
	writable := sync.OnceValue(b.writableByBots)
	limits.Planted = func(link string) bool {
		dir := filepath.Dir(link)
		if dir == "/" || withinAny(dir, "/usr", "/etc") {
			return false
		}
		return withinAny(dir, writable()...)
	}
	return limits
}

func (b *Boxes) private() (folders []string) {
	for _, path := range append([]string{b.config.Home, b.config.Data}, b.config.Private...) {
		folders = append(folders, sandbox.Resolved(path))
	}
	return folders
}

func withinAny(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return sandbox.Within(path, folder) })
}

// writableByBots lists the folders that a sandboxed Bot can write to. If they cannot be read, any may be.
func (b *Boxes) writableByBots() []string {
	given, err := b.config.Store.SandboxedFolders()
	if err != nil {
		slog.Error("could not read the folders of Bots", "error", err)
		return []string{"/"}
	}
	checkouts := b.inData(store.CheckoutsName)
	folders := []string{b.workspace(), checkouts, b.inData(store.HomesName), b.inData(store.SessionsName)}
	for _, path := range given {
		if sandbox.Within(path, checkouts) {
			continue
		}
		if target := sandbox.Resolved(path); b.checkResolved(path, target) == nil {
			folders = append(folders, target)
		}
	}
	return folders
}

func (b *Boxes) workspace() string { return sandbox.Resolved(b.inData(store.WorkspaceName)) }

// FolderError refuses a folder to a sandbox, and says what to do instead.
type FolderError struct {
	Folder string
	Reason string
}

func (e *FolderError) Error() string {
	return e.Reason + " " + i18n.T("Choose another folder, or give the Bot full access.")
}

// CheckFolder returns a [*FolderError] for a folder that a Bot cannot be given.
func (b *Boxes) CheckFolder(bot store.Bot, folder string) error {
	if bot.FullAccess {
		return nil
	}
	target, err := b.limits().Resolve(folder)
	if err != nil {
		return &FolderError{Folder: folder, Reason: err.Error()}
	}
	return b.checkResolved(folder, target)
}

func (b *Boxes) checkResolved(folder, target string) error {
	refuse := func(reason string) error { return &FolderError{Folder: folder, Reason: reason} }
	private, checkouts := b.private(), b.inData(store.CheckoutsName)
	home, ours := private[0], private[1:]
	holds := func(path string) bool { return sandbox.Within(path, target) }
	switch {
	case holds(home):
		return refuse(
			i18n.Sprintf("A sandboxed Bot cannot have %s, which holds your whole home with its keys.", folder),
		)
	case sandbox.Within(target, b.workspace()), sandbox.Within(filepath.Dir(target), checkouts):
		return nil
	case slices.ContainsFunc(ours, holds), withinAny(target, ours...):
		return refuse(i18n.Sprintf("A sandboxed Bot cannot have %s, where Omacrew’s own data or sockets are.", folder))
	case withinAny(target, "/run/media", "/run/mount"):
		return nil
	case withinAny(target, "/proc", "/sys", "/dev", "/run", "/tmp/.X11-unix"), target == "/tmp":
		return refuse(i18n.Sprintf("A sandboxed Bot cannot have %s, which leads to other programs.", folder))
	}
	return nil
}

// Folders lists those that a Subject may write to, apart from its home and the Shared Workspace.
func (s Subject) Folders() (folders []string) {
	for _, folder := range slices.Concat([]string{s.Thread.Folder}, s.Thread.MoreFolders, s.Bot.Shared) {
		if folder != "" && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// addFolders leaves out a folder that is away, as on a disk that is not plugged in. It also leaves out one that is
// refused, and then returns a [*FolderError] once it has added the rest.
func (b *Boxes) addFolders(box *sandbox.Box, s Subject) error {
	if err := os.MkdirAll(b.workspace(), 0o700); err != nil {
		return err
	}
	parents, err := b.parentsFiles(s.Bot)
	if err != nil {
		return err
	}
	folders := []string{filepath.Join(b.config.Data, store.WorkspaceName)}
	var refusal error
	for _, folder := range s.Folders() {
		if err := b.checkFolderOf(s.Bot, folder, parents); err != nil {
			refusal = cmp.Or(refusal, err)
			continue
		}
		folders = append(folders, folder)
	}
	checkout, err := b.checkoutOf(s.Thread.Folder)
	if err != nil {
		return err
	}
	if checkout.Path != "" && slices.Contains(folders, s.Thread.Folder) {
		folders = append(folders, checkout.Path)
		box.Show(checkout.Repository) // whose objects it borrows
		if record := sandbox.WorktreeRecord(checkout.Repository); record != "" && parents.Reads(record) {
			box.Show(filepath.Dir(filepath.Dir(record)))
		}
	}
	mayLend := func(gitDir string) bool { return checkout.Adopted || parents.Writes(gitDir) }
	if err := b.give(box, mayLend, folders...); err != nil {
		return err
	}
	box.ProtectAs(parents)
	kept, err := b.config.Store.KeptBelow(s.Thread.ID)
	for _, path := range kept {
		box.Show(path)
	}
	return cmp.Or(err, refusal)
}

// give adds the folders that are there, with their repositories and Agents' settings protected. MayLend says whether
// a linked worktree brings its repository's .git with it.
func (b *Boxes) give(box *sandbox.Box, mayLend func(gitDir string) bool, folders ...string) error {
	var given []string
	for _, folder := range folders {
		if _, err := os.Stat(folder); err != nil {
			continue
		}
		target, err := box.Give(folder)
		if err != nil {
			return err
		}
		given = append(given, target)
	}
	for _, folder := range given {
		if err := b.protectRepository(box, folder, mayLend); err != nil {
			return err
		}
		for _, settings := range tripwire.AgentSettings {
			box.Protect(filepath.Join(folder, settings))
		}
	}
	return nil
}

// checkoutOf returns the zero value for a folder that lies in no Worker's Checkout.
func (b *Boxes) checkoutOf(folder string) (store.Checkout, error) {
	all := filepath.Join(b.config.Data, store.CheckoutsName)
	if !sandbox.Within(filepath.Dir(folder), all) {
		return store.Checkout{}, nil
	}
	for filepath.Dir(folder) != all {
		folder = filepath.Dir(folder)
	}
	checkout, err := b.config.Store.Checkout(folder)
	if errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return checkout, err
}

// IsPlanted reports whether a path goes through a link that a Bot may have made.
func (b *Boxes) IsPlanted(path string) bool {
	_, err := b.limits().Resolve(path)
	return err != nil
}
