// Package access decides what is in the sandbox of a Bot. Package sandbox makes it so.
package access

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"omacrew/agents"
	"omacrew/agents/signin"
	"omacrew/computer/sandbox"
	"omacrew/resources/folder"
	"omacrew/store"
)

// Store is the part of [store.Store] that Boxes reads.
type Store interface {
	AsWorker(bot string) (worker store.Worker, isWorker bool, err error)
	Bot(id string) (store.Bot, error)
	Checkout(path string) (store.Checkout, error)
	KeptBelow(thread string) ([]string, error)
	SandboxedFolders() ([]string, error)
	Thread(id string) (store.Thread, error)
}

// Config is what Boxes is made from.
type Config struct {
	Store Store
	// Data is our data folder, and Home the person's. Private lists the other folders that no Bot may be given.
	Data, Home string
	Private    []string
	// Env returns the person's environment. It may take seconds the first time.
	Env func() []string
	// Furnish, if set, adds the ways to our tools and to a Bot's Screen, and BotFiles lists further folders of ours
	// that a Bot reads. Those are created.
	Furnish  func(box *sandbox.Box, bot, thread string) error
	BotFiles func(bot string) []string
}

// Boxes builds sandboxes. It is safe for concurrent use, and its methods wait for the disk.
type Boxes struct {
	config  Config
	SignIns signin.Folders
}

// New returns Boxes, and tidies the homes of Bots. It comes before any program of a Bot starts.
func New(config Config) *Boxes {
	b := &Boxes{config: config, SignIns: signin.Folders{Dir: filepath.Join(config.Data, store.SignInsName)}}
	homes, _ := os.ReadDir(b.inData(store.HomesName)) // there is none before the first Turn
	for _, home := range homes {
		if err := b.tidyHome(home.Name()); err != nil {
			slog.Warn("could not tidy the home of a Bot", "bot", home.Name(), "error", err)
		}
	}
	return b
}

// tidyHome empties its /tmp. If a restore has taken its Bot away, it goes to the safety copies, which can be cleared.
func (b *Boxes) tidyHome(owner string) error {
	home := b.inData(store.HomesName, owner)
	if err := folder.Remove(filepath.Join(home, "tmp")); err != nil || owner == probeOwner {
		return err
	}
	if _, err := b.config.Store.Bot(owner); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if err := os.MkdirAll(b.inData(store.CopiesName), 0o700); err != nil {
		return err
	}
	aside, err := os.MkdirTemp(b.inData(store.CopiesName), "before-restore-home-")
	if err != nil {
		return err
	}
	return os.Rename(home, filepath.Join(aside, owner))
}

// inData returns a path without links, unless the data folder has some inside.
func (b *Boxes) inData(names ...string) string {
	return filepath.Join(append([]string{sandbox.Resolved(b.config.Data)}, names...)...)
}

// Subject is whose sandbox it is.
type Subject struct {
	Bot store.Bot
	// Thread need only have a Folder, for a program that belongs to none.
	Thread store.Thread
}

// leadOf returns the Bot whose home it is. Workers share that of their lead, and so its caches.
func (b *Boxes) leadOf(bot store.Bot) (string, error) {
	if !bot.Worker {
		return bot.ID, nil
	}
	worker, _, err := b.config.Store.AsWorker(bot.ID)
	return cmp.Or(worker.Lead, bot.ID), err
}

// ownFolder creates one of ours for a sandbox. No sandbox has the folder above it, so none can put a link in its place.
func ownFolder(path string) (string, error) {
	err := os.MkdirAll(path, 0o700)
	return sandbox.Resolved(path), err
}

// Files returns a Box with the files that a Bot works on, and no programs. It is nil for a Bot with full access.
func (b *Boxes) Files(s Subject) (*sandbox.Box, error) {
	if s.Bot.FullAccess {
		return nil, nil
	}
	lead, err := b.leadOf(s.Bot)
	if err != nil {
		return nil, err
	}
	box := sandbox.New(b.limits())
	if err := b.addHome(box, b.inData(store.HomesName, lead)); err != nil {
		return nil, err
	}
	if err := b.addFolders(box, s); err != nil {
		return nil, err
	}
	ours := []string{b.inData(store.AttachmentsName, s.Bot.ID)}
	if store.IsMemberThread(s.Thread.ID) {
		shared, err := b.config.Store.Thread(store.ShownThread(s.Thread.ID))
		if err != nil {
			return nil, err
		}
		ours = append(ours, b.inData(store.AttachmentsName, shared.Bot))
	}
	if b.config.BotFiles != nil {
		ours = append(ours, b.config.BotFiles(s.Bot.ID)...)
	}
	for _, path := range ours {
		if err := os.MkdirAll(path, 0o700); err != nil {
			return nil, err
		}
		box.Show(path)
	}
	_, err = box.Place(b.config.Data) // the Bot is told paths that go through the person's links
	return box, err
}

func (b *Boxes) addHome(box *sandbox.Box, own string) error {
	home, err := box.Place(b.config.Home)
	if err != nil {
		return err
	}
	for at, name := range map[string]string{home: "home", "/tmp": "tmp"} {
		from, err := ownFolder(filepath.Join(own, name))
		if err != nil {
			return err
		}
		box.Bind(from, at, true)
	}
	return nil
}

// PrivateFolders returns where a Bot's own home and /tmp are kept, by the paths at which it sees them. A Bot with full access
// has none.
func (b *Boxes) PrivateFolders(bot store.Bot) (map[string]string, error) {
	if bot.FullAccess {
		return nil, nil
	}
	lead, err := b.leadOf(bot)
	own := b.inData(store.HomesName, lead)
	return map[string]string{b.config.Home: filepath.Join(own, "home"), "/tmp": filepath.Join(own, "tmp")}, err
}

// ForBot returns the Box in which all of a Bot's programs run. It is nil for a Bot with full access.
func (b *Boxes) ForBot(s Subject, agent agents.Agent) (*sandbox.Box, error) {
	box, err := b.Files(s)
	if box == nil || err != nil {
		return nil, err
	}
	if err := sandbox.Check(); err != nil {
		return nil, err
	}
	lead, err := b.leadOf(s.Bot)
	if err != nil {
		return nil, err
	}
	env := b.config.Env()
	identityRead := make(chan *gitIdentity, 1)
	go func() { identityRead <- readGitIdentity(env, b.repositoryOf(s)) }() // git runs while the rest is found
	addTools(box, env)
	// Whatever a project's settings for mise run, they run in the sandbox.
	box.Env = append(box.Env, "MISE_TRUSTED_CONFIG_PATHS=/")
	addVariables(box, env, s.Bot.Variables)
	if err := b.addAgent(box, env, agent, lead, s.Bot.SignIn); err != nil {
		return nil, err
	}
	if s.Bot.SSHAgent {
		addSSHAgent(box, env)
	}
	identity := <-identityRead
	if s.Bot.GitHub {
		addGitHub(box, env, identity)
	}
	identity.addTo(box, s.Bot.SSHAgent)
	if b.config.Furnish != nil {
		err = b.config.Furnish(box, s.Bot.ID, s.Thread.ID)
	}
	return box, err
}

// probeOwner stands in for a Bot as the owner of the home in which Agents are probed.
const probeOwner = "probe"

// ForProbe returns a Box in which an Agent has a Sign-in, and nothing of any Bot's.
func (b *Boxes) ForProbe(agent agents.Agent, signIn string) (*sandbox.Box, error) {
	if err := sandbox.Check(); err != nil {
		return nil, err
	}
	box, env := sandbox.New(b.limits()), b.config.Env()
	if err := b.addHome(box, b.inData(store.HomesName, probeOwner)); err != nil {
		return nil, err
	}
	addTools(box, env)
	return box, b.addAgent(box, env, agent, probeOwner, signIn)
}

// BrowserProfile is the folder of a Bot's own, or empty if it uses the shared one.
func (b *Boxes) BrowserProfile(bot store.Bot) (string, error) {
	if !bot.OwnLogins {
		return "", nil
	}
	lead, err := b.leadOf(bot)
	return b.inData(store.HomesName, lead, "browser"), err
}

// Remove deletes the home and the Native Sessions of a Bot that is gone.
func (b *Boxes) Remove(bot string) error {
	return errors.Join(folder.Remove(b.inData(store.HomesName, bot)), folder.Remove(b.inData(store.SessionsName, bot)))
}

// Revision differs between two Subjects unless a running process of the one would do for the other.
func (b *Boxes) Revision(s Subject) (string, error) {
	if s.Bot.FullAccess {
		return store.FullAccess, nil
	}
	kept, err := b.config.Store.KeptBelow(s.Thread.ID)
	reach := s.Bot.Reach
	reach.Plugins, reach.OwnLogins = nil, false
	return fmt.Sprintf("%#v %q", reach, kept), err
}
