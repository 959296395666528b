package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"omacrew/agents"
	"omacrew/store"
)

func (s *Server) projectTools() []tool {
	const group = store.DelegationTools
	return []tool{
		plainTool(
			group,
			"projects",
			changes,
			"Projects group your Workers for the person. Completing one removes merged clones.",
			object(
				fields{"action": {Type: "string", Enum: []string{"add", "list", "complete"}}, "name": text("")},
				"action",
			),
			s.projects,
		),
		plainTool(
			group,
			"set_status",
			adds,
			"Show in one line what you are doing.",
			object(fields{"status": text("")}, "status"),
			func(_ context.Context, caller agents.Caller, input struct{ Status string }) (string, error) {
				return "", s.Projects.SetStatus(caller, input.Status)
			},
		),
		plainTool(group, "log_action", adds, "Log a decision for the person.",
			object(fields{"action": text("what you did"), "reason": text("why")}, "action", "reason"),
			func(_ context.Context, caller agents.Caller, input struct{ Action, Reason string }) (string, error) {
				return "", s.Projects.LogAction(caller, input.Action, input.Reason)
			}),
	}
}

func (s *Server) projects(
	_ context.Context,
	caller agents.Caller,
	input struct{ Action, Name string },
) (list string, _ error) {
	switch input.Action {
	case "add":
		_, err := s.Projects.AddProject(caller, input.Name)
		return "", err
	case "complete":
		unmerged, err := s.Projects.CompleteProject(caller, input.Name)
		for _, worker := range unmerged {
			list += fmt.Sprintf(
				"Kept, since it has commits that are not merged or files that are not committed: the branch %s in %s\n",
				worker.Branch,
				worker.Worktree,
			)
		}
		return list, err
	case "list":
		projects, err := s.Projects.OwnProjects(caller)
		for _, project := range projects {
			list += "- " + project.Name + "\n"
		}
		return cmp.Or(list, "There are no open Projects."), err
	}
	return "", errors.New("Nothing was done: the action is add, list or complete.")
}
