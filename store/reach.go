package store

import (
	"database/sql"
	"slices"
	"strings"

	"omacrew/resources/i18n"
)

// The names of a Bot's Access, and of the logins that its browser has.
const (
	SandboxAccess = "sandbox"
	FullAccess    = "full"
	SharedLogins  = "shared"
	OwnLogins     = "own"
)

// Reach is what a Bot's programs can get at. The zero value is the sandbox with nothing added. A Worker has that of its
// lead.
type Reach struct {
	// FullAccess means that there is no sandbox. Of the fields below, only OwnLogins and Plugins then count.
	FullAccess bool
	// Shared are folders that all its Threads may write to.
	Shared List[string]
	// SSHAgent and GitHub lend it the person's SSH agent and their login to GitHub.
	SSHAgent, GitHub bool
	// Variables are the names of further ones that it gets from the person's environment.
	Variables List[string]
	// SignIn is the name of its Agent's Sign-in, and empty for the default one.
	SignIn string
	// OwnLogins gives it a browser profile of its own.
	OwnLogins bool
	// Plugins is which Plugins, Services and Skills it has.
	Plugins PluginChoice
}

const reachColumns = `full_access, shared, ssh_agent, github, variables, sign_in, own_logins, plugins`

func (r *Reach) columns() []any {
	return []any{&r.FullAccess, &r.Shared, &r.SSHAgent, &r.GitHub, &r.Variables, &r.SignIn, &r.OwnLogins, &r.Plugins}
}

// Access is [SandboxAccess] or [FullAccess].
func (r Reach) Access() string {
	if r.FullAccess {
		return FullAccess
	}
	return SandboxAccess
}

// Logins is [SharedLogins] or [OwnLogins].
func (r Reach) Logins() string {
	if r.OwnLogins {
		return OwnLogins
	}
	return SharedLogins
}

// SetAccess takes the name of one as it was typed. An empty name is the sandbox.
func (r *Reach) SetAccess(typed string) error {
	name := strings.ToLower(strings.TrimSpace(typed))
	if name != "" && name != SandboxAccess && name != FullAccess {
		return i18n.Errorf("Access is “sandbox” or “full”, not “%s”.", typed)
	}
	r.FullAccess = name == FullAccess
	return nil
}

// SetLogins takes their name as it was typed. An empty name is the shared ones.
func (r *Reach) SetLogins(typed string) error {
	name := strings.ToLower(strings.TrimSpace(typed))
	if name != "" && name != SharedLogins && name != OwnLogins {
		return i18n.Errorf("Logins are “shared” or “own”, not “%s”.", typed)
	}
	r.OwnLogins = name == OwnLogins
	return nil
}

// Exceeds reports whether r has anything that the other lacks.
func (r Reach) Exceeds(other Reach) bool {
	hasMore := func(these, those []string) bool {
		return slices.ContainsFunc(these, func(name string) bool { return !slices.Contains(those, name) })
	}
	return r.FullAccess && !other.FullAccess ||
		r.SSHAgent && !other.SSHAgent ||
		r.GitHub && !other.GitHub ||
		!r.OwnLogins && other.OwnLogins ||
		r.SignIn != other.SignIn ||
		hasMore(r.Shared, other.Shared) ||
		hasMore(r.Variables, other.Variables) ||
		r.Plugins.Exceeds(other.Plugins)
}

// putReach stores that of a Bot, and of its Workers. A Sign-in goes only to those on the same Agent.
func putReach(tx *sql.Tx, bot Bot) error {
	r := bot.Reach
	return exec(tx, `UPDATE bots SET full_access = ?3, shared = ?4, ssh_agent = ?5, github = ?6, variables = ?7,
		sign_in = iif(agent = ?2, ?8, sign_in), own_logins = ?9, plugins = ?10
		WHERE id = ?1 OR id IN (SELECT bot FROM workers WHERE lead = ?1)`,
		bot.ID, bot.Agent, r.FullAccess, r.Shared, r.SSHAgent, r.GitHub, r.Variables, r.SignIn, r.OwnLogins, r.Plugins)
}

// inheritReach gives a new Worker that of its lead.
func inheritReach(tx *sql.Tx, worker Worker) error {
	return exec(tx, `UPDATE bots SET (`+reachColumns+`) = (SELECT full_access, shared, ssh_agent, github, variables,
		iif(lead.agent = bots.agent, sign_in, ''), own_logins, plugins FROM bots AS lead WHERE lead.id = ?2)
		WHERE id = ?1`, worker.Bot, worker.Lead)
}

// SandboxedFolders lists all the folders that sandboxed Bots have been given.
func (r *Reader) SandboxedFolders() ([]string, error) {
	return all(r, single[string], `WITH theirs AS (SELECT threads.folder, more_folders
			FROM threads JOIN bots ON bots.id = bot WHERE NOT full_access)
		SELECT folder FROM (SELECT folder FROM theirs
			UNION SELECT value FROM theirs, json_each(more_folders)
			UNION SELECT folder FROM bots WHERE NOT full_access
			UNION SELECT value FROM bots, json_each(shared) WHERE NOT full_access) WHERE folder != ''`)
}

// NativeInSandbox reports whether a Thread's Native Session is among its Bot's own.
func (r *Reader) NativeInSandbox(thread string) (bool, error) {
	return first(all(r, single[bool], `SELECT native_in_sandbox FROM threads WHERE id = ?`, thread))
}

// SetNativeInSandbox records where a Thread's Native Session is, or is about to begin.
func (s *Store) SetNativeInSandbox(thread string, inside bool) error {
	return s.write(func(tx *sql.Tx) error {
		return exec(tx, `UPDATE threads SET native_in_sandbox = ? WHERE id = ?`, inside, thread)
	})
}

// TellOfUpgrade raises a Request if the person has yet to be told of the upgrade with that name.
func (s *Store) TellOfUpgrade(name string, request Request) error {
	return s.write(func(tx *sql.Tx) error {
		untold, err := query(tx, single[string], `DELETE FROM untold_upgrades WHERE name = ? RETURNING name`, name)
		if err == nil && len(untold) > 0 {
			_, err = openRequest(tx, request)
		}
		return err
	})
}
