package team

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"

	"omacrew/agents"
	"omacrew/agents/bots"
	"omacrew/agents/transcript"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
)

const maxReasonInLog = 500

// Projects keeps what the Team view shows of a Bot's work: its Projects, status lines and log of actions.
type Projects struct{ config Config }

// NewProjects returns a Projects.
func NewProjects(config Config) *Projects { return &Projects{config: config} }

// leadOf is the Bot at the top of the Caller's tree, which all its Projects belong to.
func (p *Projects) leadOf(caller agents.Caller) (string, error) {
	worker, _, err := p.config.Store.AsWorker(caller.Bot)
	return cmp.Or(worker.Lead, caller.Bot), err
}

// OwnProjects lists the open Projects of the Caller's tree.
func (p *Projects) OwnProjects(caller agents.Caller) ([]store.Project, error) {
	if _, err := p.config.allowed(caller, store.DelegationTools); err != nil {
		return nil, err
	}
	lead, err := p.leadOf(caller)
	if err != nil {
		return nil, err
	}
	projects, err := p.config.Store.Projects(lead)
	return slices.DeleteFunc(projects, func(project store.Project) bool { return project.Completed }), err
}

func (p *Projects) find(caller agents.Caller, nameOrID string) (project store.Project, found bool, err error) {
	projects, err := p.OwnProjects(caller)
	name, id := plain.Excerpt(nameOrID, bots.MaxNameLength), strings.TrimSpace(nameOrID)
	for _, project := range projects {
		if strings.EqualFold(project.Name, name) || strconv.FormatInt(project.ID, 10) == id {
			return project, true, nil
		}
	}
	return store.Project{}, false, err
}

// AddProject returns the open Project with that name or id, and adds one if there is none.
func (p *Projects) AddProject(caller agents.Caller, name string) (store.Project, error) {
	project, found, err := p.find(caller, name)
	if err != nil || found {
		return project, err
	}
	project.Name = plain.Excerpt(name, bots.MaxNameLength)
	if project.Name == "" {
		return project, errors.New("Nothing was done: a Project needs a name.")
	}
	project.Lead, err = p.leadOf(caller)
	if err != nil {
		return project, err
	}
	defer p.config.announceTeam()
	project.ID, err = p.config.Store.AddProject(project.Lead, project.Name)
	return project, err
}

// CompleteProject closes a Project whose Workers are all below the Caller and have finished. It removes their
// Checkouts as far as those hold nothing but merged work, and returns the Workers whose Checkouts stay.
func (p *Projects) CompleteProject(caller agents.Caller, nameOrID string) (unmerged []store.Worker, err error) {
	project, found, err := p.find(caller, nameOrID)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, fmt.Errorf("Nothing was done: there is no open Project “%s”.", nameOrID)
	}
	workers, err := p.finishedWorkers(caller, project)
	if err != nil {
		return nil, err
	}
	for _, worker := range slices.Backward(workers) { // a child's work may be merged only in its parent's Checkout
		checkout, tidyErr := p.config.Workspace.Checkouts.Tidy(worker.Worktree)
		err = errors.Join(err, tidyErr)
		if checkout.Path != "" && checkout.State != store.CheckoutAbsent {
			unmerged = append(unmerged, worker)
		}
	}
	err = errors.Join(err, p.config.Store.CompleteProject(project.ID))
	p.logDone(caller, i18n.Sprintf("Completed the Project %s", project.Name), "")
	return unmerged, err
}

// finishedWorkers lists those of a Project, apart from the Caller. It fails if one is not the Caller's, or is at work.
func (p *Projects) finishedWorkers(caller agents.Caller, project store.Project) ([]store.Worker, error) {
	workers, err := p.config.Store.Descendants(project.Lead)
	if err != nil {
		return nil, err
	}
	workers = slices.DeleteFunc(workers, func(worker store.Worker) bool {
		return worker.Project != project.ID || worker.Bot == caller.Bot
	})
	own, err := p.config.Store.Descendants(caller.Bot)
	if err != nil {
		return nil, err
	}
	for _, worker := range workers {
		if !slices.ContainsFunc(own, func(mine store.Worker) bool { return mine.Bot == worker.Bot }) {
			return nil, fmt.Errorf("Nothing was done: %s is in that Project, and is not your Worker.", worker.Name)
		}
	}
	for _, worker := range workers {
		if worker.State == store.WorkerWorking || worker.Activity.State == store.TurnRunning {
			return nil, fmt.Errorf("Nothing was done: %s is still working on it.", worker.Name)
		}
	}
	return workers, nil
}

// SetStatus sets the line that the Team view shows for the Caller.
func (p *Projects) SetStatus(caller agents.Caller, status string) error {
	if _, err := p.config.allowed(caller, store.DelegationTools); err != nil {
		return err
	}
	defer p.config.announceTeam()
	return p.config.Store.SetStatus(caller.Thread, plain.Excerpt(status, transcript.SubjectLength))
}

// LogAction records what the Caller did, and why.
func (p *Projects) LogAction(caller agents.Caller, action, reason string) error {
	bot, err := p.config.allowed(caller, store.DelegationTools)
	if err != nil {
		return err
	}
	if plain.OneLine(action) == "" {
		return errors.New("Nothing was done: it needs an action.")
	}
	lead, err := p.leadOf(caller)
	if err != nil {
		return err
	}
	defer p.config.announceTeam()
	return p.config.Store.LogAction(store.Action{
		Lead:    lead,
		Thread:  caller.Thread,
		BotName: bot.Name,
		Action:  plain.Excerpt(action, transcript.SubjectLength),
		Reason:  plain.Excerpt(reason, maxReasonInLog),
	})
}

// logDone logs something that has been done already, and so must not be reported as failed.
func (p *Projects) logDone(caller agents.Caller, action, reason string) {
	if err := p.LogAction(caller, action, reason); err != nil {
		slog.Warn("could not log an action", "bot", caller.Bot, "error", err)
	}
}
