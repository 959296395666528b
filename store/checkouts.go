package store

import "database/sql"

// CheckoutState says what is at a Checkout's path.
type CheckoutState string

// The states of a Checkout.
const (
	// CheckoutAbsent has yet to be made, or was removed. It is made when a Turn needs it.
	CheckoutAbsent CheckoutState = "absent"
	// CheckoutUsed may have changed since it was last looked at.
	CheckoutUsed CheckoutState = "used"
	// CheckoutKept holds work, and waits for the person.
	CheckoutKept CheckoutState = "kept"
)

// Checkout is a copy of a git repository for one Worker, or for one Thread that works apart.
type Checkout struct {
	Path string
	// Worker is its id as a Bot, and empty once that is deleted. The names are as they were when it was spawned.
	Worker, WorkerName, LeadName string
	// Thread is the one that works apart in it, whose title is then the WorkerName. Bot is that Thread's, or the Worker.
	Thread, Bot string
	// Repository is the person's. Source is where the Worker's parent works: there too, or in another Checkout.
	Repository, Source, Branch string
	// Base is the commit that it starts from, Pin the last before that in the Repository, and Delivered the last that
	// has gone there. DeliveredAs is the branch that took it: Branch, unless the person was using that.
	Base, Pin, Delivered, DeliveredAs string
	// Unfilled has the paths of the submodules of which the person has no copy.
	Unfilled List[string]
	State    CheckoutState
	// Adopted means that we did not make it as a clone, as with a git worktree. Only the person removes it.
	Adopted bool
	// Size is in bytes, as of when it was last Updated.
	Size    int64
	Updated Time
}

const selectCheckouts = `SELECT path, coalesce((SELECT bot FROM workers WHERE worktree = path AND worktree != ''), ''),
	coalesce(thread, ''), coalesce((SELECT bot FROM threads WHERE id = checkouts.thread),
		(SELECT bot FROM workers WHERE worktree = path AND worktree != ''), ''),
	worker_name, lead_name, repository, source, branch, base, pin, delivered, delivered_as,
	unfilled, state, adopted, size, updated
	FROM checkouts `

func (c *Checkout) columns() []any {
	return []any{
		&c.Path, &c.Worker, &c.Thread, &c.Bot, &c.WorkerName, &c.LeadName, &c.Repository, &c.Source, &c.Branch,
		&c.Base, &c.Pin, &c.Delivered, &c.DeliveredAs, &c.Unfilled, &c.State, &c.Adopted, &c.Size, &c.Updated,
	}
}

// BranchWithWork is the one in the person's repository that has its commits, or empty if there is none.
func (c *Checkout) BranchWithWork() string {
	if c.Adopted {
		return c.Branch
	}
	return c.DeliveredAs
}

func putCheckout(tx *sql.Tx, c Checkout) error {
	return exec(tx, `REPLACE INTO checkouts (path, worker_name, lead_name, repository, source, branch,
		base, pin, delivered, delivered_as, unfilled, state, adopted, size, updated, thread)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT id FROM threads WHERE id = ?))`,
		c.Path, c.WorkerName, c.LeadName, c.Repository, c.Source, c.Branch,
		c.Base, c.Pin, c.Delivered, c.DeliveredAs, c.Unfilled, c.State, c.Adopted, c.Size, now(), c.Thread)
}

// PutCheckout stores one. It forgets one that is absent and has no Worker or Thread left to need it.
func (s *Store) PutCheckout(c Checkout) error {
	return s.write(func(tx *sql.Tx) error {
		if err := putCheckout(tx, c); err != nil {
			return err
		}
		_, err := tx.Exec(`DELETE FROM checkouts WHERE path = ?1 AND state = 'absent' AND thread IS NULL
			AND NOT EXISTS (SELECT 1 FROM workers WHERE worktree = ?1 AND worktree != '')`, c.Path)
		return err
	})
}

// Checkout finds one by its path.
func (r *Reader) Checkout(path string) (Checkout, error) {
	return first(all(r, (*Checkout).columns, selectCheckouts+`WHERE path = ?`, path))
}

// KeptCheckouts lists those that have been found to hold work, the latest first, even if they are in use again. That
// of a Thread which works apart is listed only once the Thread is gone.
func (r *Reader) KeptCheckouts() ([]Checkout, error) {
	return all(
		r,
		(*Checkout).columns,
		selectCheckouts+`WHERE (state = 'kept' OR state = 'used' AND size > 0) AND thread IS NULL
		ORDER BY updated DESC`,
	)
}

// KeptBelow lists the paths of those that hold the work of a Thread's Workers, at any depth.
func (r *Reader) KeptBelow(thread string) ([]string, error) {
	if thread == "" {
		return nil, nil
	}
	return all(r, single[string], subtree+`SELECT path FROM workers JOIN checkouts ON path = worktree
		WHERE workers.thread IN below AND workers.thread != ?1 AND checkouts.state = 'kept' ORDER BY path`, thread)
}

// CheckoutUse says who needs a Checkout.
type CheckoutUse struct {
	// Busy means that a Turn runs in it, or that a Worker there has yet to finish.
	Busy bool
	// ByPerson means that a Thread which is no Worker's has it among its folders.
	ByPerson bool
}

// UseOfCheckout leaves out one Thread, which may be empty.
func (r *Reader) UseOfCheckout(path, exceptThread string) (CheckoutUse, error) {
	return first(all(r, func(u *CheckoutUse) []any { return []any{&u.Busy, &u.ByPerson} },
		`WITH inside AS (SELECT id FROM threads WHERE id != ?2
			AND (instr(folder || '/', ?1 || '/') = 1 OR instr(more_folders, ?1)))
		SELECT EXISTS (SELECT 1 FROM turns WHERE state = 'running' AND thread IN inside)
			OR EXISTS (SELECT 1 FROM workers WHERE state = 'working' AND thread IN inside),
		EXISTS (SELECT 1 FROM inside WHERE id NOT IN (SELECT thread FROM workers))`, path, exceptThread))
}
