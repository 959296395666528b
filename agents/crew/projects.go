package crew

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"

	"omacrew/resources/i18n"
	"omacrew/store"
)

const maxReasonInLog = 500

// leadOf is the Bot at the top of the Caller's tree, which all its Projects belong to.
func (c *Crew) leadOf(caller Caller) string {
	worker, _ := c.Worker(caller.Bot) // the zero value for a lead
	return cmp.Or(worker.Lead, caller.Bot)
}

// OwnProjects lists the open Projects of the Caller's tree.
func (c *Crew) OwnProjects(caller Caller) ([]store.Project, error) {
	if _, err := c.allowed(caller, store.DelegationTools); err != nil {
		return nil, err
	}
	projects, err := c.Projects(c.leadOf(caller))
	return slices.DeleteFunc(projects, func(project store.Project) bool { return project.Completed }), err
}

func (c *Crew) ownProject(caller Caller, nameOrID string) (store.Project, error) {
	projects, err := c.OwnProjects(caller)
	for _, project := range projects {
		if strings.EqualFold(project.Name, excerpt(nameOrID, maxNameLength)) || strconv.FormatInt(project.ID, 10) == strings.TrimSpace(nameOrID) {
			return project, nil
		}
	}
	return store.Project{}, cmp.Or(err, store.ErrNotFound)
}

// AddProject returns the open Project with that name or id, and adds one if there is none.
func (c *Crew) AddProject(caller Caller, name string) (project store.Project, err error) {
	if project, err = c.ownProject(caller, name); !errors.Is(err, store.ErrNotFound) {
		return project, err
	}
	if project = (store.Project{Lead: c.leadOf(caller), Name: excerpt(name, maxNameLength)}); project.Name == "" {
		return project, errors.New("Nothing was done: a Project needs a name.")
	}
	defer c.Announce(Change{Kind: TeamChanged})
	project.ID, err = c.config.Store.AddProject(project.Lead, project.Name)
	return project, err
}

// CompleteProject closes a Project whose Workers are all below the Caller and have finished. It removes their
// worktrees as far as those are merged, and returns the Workers whose work is not.
func (c *Crew) CompleteProject(caller Caller, nameOrID string) (unmerged []store.Worker, err error) {
	project, err := c.ownProject(caller, nameOrID)
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("Nothing was done: there is no open Project “%s”.", nameOrID)
	}
	if err != nil {
		return nil, err
	}
	workers, err := c.Descendants(project.Lead)
	if err != nil {
		return nil, err
	}
	workers = slices.DeleteFunc(workers, func(worker store.Worker) bool { return worker.Project != project.ID || worker.Bot == caller.Bot })
	own, err := c.Descendants(caller.Bot)
	if err != nil {
		return nil, err
	}
	for _, worker := range workers {
		if !slices.ContainsFunc(own, func(mine store.Worker) bool { return mine.Bot == worker.Bot }) {
			return nil, fmt.Errorf("Nothing was done: %s is in that Project, and is not your Worker.", worker.Name)
		}
	}
	if busy := slices.IndexFunc(workers, func(worker store.Worker) bool {
		return worker.State == store.WorkerWorking || worker.Activity.State == store.TurnRunning
	}); busy >= 0 {
		return nil, fmt.Errorf("Nothing was done: %s is still working on it.", workers[busy].Name)
	}
	for _, worker := range slices.Backward(workers) { // a child's repository is its parent's worktree
		if c.removeWorktree(worker) {
			err = errors.Join(err, c.config.Store.DropWorktree(worker))
		} else if worker.Worktree != "" {
			unmerged = append(unmerged, worker)
		}
	}
	defer c.logAction(caller, i18n.Sprintf("Completed the Project %s", project.Name), "")
	return unmerged, errors.Join(err, c.config.Store.CompleteProject(project.ID))
}

// SetStatus sets the line that the Team view shows for the Caller.
func (c *Crew) SetStatus(caller Caller, status string) error {
	if _, err := c.allowed(caller, store.DelegationTools); err != nil {
		return err
	}
	defer c.Announce(Change{Kind: TeamChanged})
	return c.config.Store.SetStatus(caller.Thread, excerpt(status, subjectLength))
}

// LogAction records what the Caller did, and why.
func (c *Crew) LogAction(caller Caller, action, reason string) error {
	bot, err := c.allowed(caller, store.DelegationTools)
	if err != nil {
		return err
	}
	if oneLine(action) == "" {
		return errors.New("Nothing was done: it needs an action.")
	}
	defer c.Announce(Change{Kind: TeamChanged})
	return c.config.Store.LogAction(store.Action{Lead: c.leadOf(caller), BotName: bot.Name, Action: excerpt(action, subjectLength), Reason: excerpt(reason, maxReasonInLog)})
}

// logAction is for what has been done already, and is worth no failure.
func (c *Crew) logAction(caller Caller, action, reason string) {
	if err := c.LogAction(caller, action, reason); err != nil {
		slog.Warn("could not log an action", "bot", caller.Bot, "error", err)
	}
}
