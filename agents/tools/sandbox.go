package tools

import (
	"context"
	"fmt"

	"omacrew/agents"
)

// sandboxTools are those of a Bot that has no full access.
func (s *Server) sandboxTools() []tool {
	return []tool{
		plainTool(0, "share_folder", adds, "Ask the person for a folder outside your sandbox.",
			object(fields{"path": text(""), "reason": text("")}, "path", "reason"),
			func(_ context.Context, caller agents.Caller, input struct{ Path, Reason string }) (string, error) {
				return asked(s.Errands.AskToShare(caller, input.Path, input.Reason))
			}),
		plainTool(
			0,
			"run_outside",
			adds,
			"Ask the person to run one shell command outside your sandbox, such as a push.",
			object(fields{"command": text(""), "reason": text("")}, "command", "reason"),
			func(_ context.Context, caller agents.Caller, input struct{ Command, Reason string }) (string, error) {
				return asked(s.Errands.AskToRun(caller, input.Command, input.Reason))
			},
		),
	}
}

func asked(err error) (string, error) {
	if err != nil {
		return "", fmt.Errorf("Nothing was done. %w", err)
	}
	return "The person has been asked. End your turn: a message will bring the outcome.", nil
}
