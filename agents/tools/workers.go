package tools

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/agents/team"
	"omacrew/store"
)

//go:embed spawn.md
var spawnDescription string

const (
	maxSpawned = 100
	// recentEntries is how much of a Worker's Thread an inspection shows.
	recentEntries = 12
)

type spawning struct {
	Name, Task, Project, Agent, Model, Effort, Folder string
	Worktree                                          *bool
}

func (s *Server) workerTools() []tool {
	const group = store.DelegationTools
	which := text("name or id")
	wanted := object(fields{
		"name":     text("short, unique"),
		"task":     text("all it needs, and what to report"),
		"project":  text("added if new"),
		"agent":    text("from list_agents"),
		"model":    text(""),
		"effort":   text(""),
		"folder":   text("absolute, or within yours"),
		"worktree": {Type: "boolean", Description: "false: in the repository itself"},
	}, "name", "task")
	return []tool{
		plainTool(
			group,
			"spawn_workers",
			publishes,
			spawnDescription,
			object(fields{"workers": {Type: "array", Items: &wanted}}, "workers"),
			s.spawn,
		),
		plainTool(group, "list_workers", reads, "List all Workers below you.", object(nil), s.listWorkers),
		plainTool(group, "inspect_worker", reads, "Show a Worker's state and recent output.",
			object(fields{"worker": which}, "worker"), s.inspectWorker),
		plainTool(group, "message_worker", adds, "Steer a Worker, or give a finished one more to do.",
			object(fields{"worker": which, "text": text("")}, "worker", "text"),
			func(_ context.Context, caller agents.Caller, input struct{ Worker, Text string }) (string, error) {
				return posted(s.Workers.MessageWorker(caller, input.Worker, input.Text))
			}),
		plainTool(group, "stop_worker", changes, "Stop an unfinished Worker and all below it.",
			object(fields{"worker": which, "reason": text("")}, "worker"),
			func(_ context.Context, caller agents.Caller, input struct{ Worker, Reason string }) (string, error) {
				return "", s.Workers.StopWorker(caller, input.Worker, input.Reason)
			}),
		plainTool(
			group, "list_agents", reads, "List the Agents, models and efforts for Workers.", object(nil), s.listAgents,
		),
	}
}

func (s *Server) spawn(ctx context.Context, caller agents.Caller, input struct{ Workers []spawning }) (string, error) {
	if len(input.Workers) == 0 || len(input.Workers) > maxSpawned {
		return "", fmt.Errorf("Nothing was done: it takes 1 to %d Workers.", maxSpawned)
	}
	var done strings.Builder
	for i, w := range input.Workers {
		worker, err := s.Workers.Spawn(ctx, caller, team.Spawning{
			Name:         w.Name,
			Task:         w.Task,
			Project:      w.Project,
			Agent:        w.Agent,
			Model:        w.Model,
			Effort:       w.Effort,
			Folder:       w.Folder,
			SharesFolder: w.Worktree != nil && !*w.Worktree,
		})
		if err != nil {
			return done.String(), errors.Join(
				fmt.Errorf("Worker %d of %d, and those after it, were not spawned.", i+1, len(input.Workers)),
				err,
			)
		}
		line := strings.TrimSpace(fmt.Sprintf("Spawned %s (%s) %s", worker.Name, worker.Bot, worker.Branch))
		if worker.Parked {
			line += ". It starts once the person allows more Workers. They have been asked."
		}
		fmt.Fprintln(&done, line)
	}
	return done.String() + "Results come by themselves. End your turn now, unless you have other work.", nil
}

func (s *Server) describe(worker store.Worker) string {
	line := fmt.Sprintf("%s (%s): %s. Task: %s", worker.Name, worker.Bot, s.Workers.HealthOf(worker), worker.Task)
	if worker.Status != "" {
		line += ". Status: " + worker.Status
	}
	if worker.Branch != "" {
		line += ". Branch: " + worker.Branch
	}
	return line
}

// outline lists the Workers below a Bot, each under its parent.
func (s *Server) outline(workers []store.Worker, parent, indent string) (list string) {
	for _, worker := range workers {
		if worker.Parent == parent {
			list += indent + "- " + s.describe(worker) + "\n" + s.outline(workers, worker.Bot, indent+"  ")
		}
	}
	return list
}

func (s *Server) listWorkers(_ context.Context, caller agents.Caller, _ struct{}) (string, error) {
	const shown = 300
	workers, err := s.Workers.OwnWorkers(caller)
	if err != nil {
		return "", err
	}
	var recent []store.Worker
	for i, worker := range workers {
		if worker.State == store.WorkerWorking || i >= len(workers)-shown {
			recent = append(recent, worker)
		}
	}
	return cmp.Or(s.outline(recent, caller.Bot, ""), "You have no Workers."), nil
}

func (s *Server) inspectWorker(_ context.Context, caller agents.Caller, input struct{ Worker string }) (string, error) {
	worker, err := s.Workers.OwnWorker(caller, input.Worker)
	if err != nil {
		return "", err
	}
	children, err := s.Store.Descendants(worker.Thread)
	entries, entriesBeforeErr := s.Store.EntriesBefore(worker.Thread, store.Latest, recentEntries)
	description := fmt.Sprintf(
		"%s\n%s\nRecent output:\n%s",
		s.describe(worker),
		s.outline(children, worker.Bot, "  "),
		retell(entries),
	)
	return description, errors.Join(err, entriesBeforeErr)
}

func (s *Server) listAgents(ctx context.Context, _ agents.Caller, _ struct{}) (string, error) {
	const shown = 40
	var unknown []string
	for _, agent := range s.Roster.Agents() {
		if agent.Readiness == "" {
			unknown = append(unknown, agent.ID)
		}
	}
	if len(unknown) > 0 {
		s.Roster.ProbeAgents(ctx, unknown...)
	}
	var list strings.Builder
	for _, agent := range s.Roster.Agents() {
		if agent.Readiness != agents.Ready {
			continue
		}
		fmt.Fprintf(&list, "- %s (%s)\n", agent.ID, agent.Name)
		for _, selector := range agent.Selectors {
			var values []string
			for _, choice := range selector.Choices[:min(len(selector.Choices), shown)] {
				values = append(values, choice.Value)
			}
			if selector.Kind == choices.Model || selector.Kind == choices.Effort {
				fmt.Fprintf(&list, "  %s: %s\n", selector.Kind, strings.Join(values, ", "))
			}
		}
	}
	return list.String(), nil
}

// retell gives each Entry but thinking, cut to a length that keeps a dozen within what Agents pass on whole.
func retell(entries []store.Entry) string {
	var told strings.Builder
	for _, entry := range entries {
		if entry.Kind != store.ThinkingEntry && entry.Kind != store.ChangesEntry {
			fmt.Fprintf(&told, "[%s] %.1200s %s\n", labelOf(entry), entry.Text, entry.Subject)
		}
	}
	return told.String()
}
