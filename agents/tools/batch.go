package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omacrew/agents"
	"omacrew/agents/crew"
	"omacrew/agents/transcript"
	"omacrew/computer"
	"omacrew/store"
)

// batchTool is a tool that runs a list of actions on the caller's Screen, and records them for the replay.
func batchTool[Action any](s *Server, group store.ToolGroups, name, description string, fields map[string]schema,
	run func(context.Context, computer.Caller, []Action) (computer.Result, error),
) tool {
	action := schema{Type: "object", Required: []string{"action"}, Properties: fields}
	return tool{
		group: group, name: name, effect: reachesOut, description: description,
		input: schema{Type: "object", Required: []string{"actions"}, Properties: map[string]schema{
			"actions": {Type: "array", Items: &action},
		}},
		call: func(ctx context.Context, caller agents.Caller, arguments json.RawMessage) *mcp.CallToolResult {
			var input struct {
				Actions []Action `json:"actions"`
			}
			if err := decode(arguments, &input); err != nil {
				return answer(computer.Result{}, err)
			}
			turnOver, err := s.Crew.TurnOver(caller)
			if err != nil {
				return answer(computer.Result{}, err)
			}
			result, err := run(
				ctx, computer.Caller{Bot: caller.Bot, Thread: caller.Thread, TurnOver: turnOver}, input.Actions,
			)
			if failed, ok := errors.AsType[*computer.StartError](err); ok {
				s.Crew.Post(caller.Thread, func(r *crew.Runner) error {
					r.Notice(store.Notice{Text: failed.Summary, Details: failed.Details, Fault: true})
					return nil
				})
			}
			s.Crew.Record(caller, name, arguments, shots(result.Frames))
			if err := s.Receipts.NoteVisits(caller.Thread, result.Visited); err != nil {
				slog.Warn("a site is missing from its receipt", "thread", caller.Thread, "error", err)
			}
			result.Text = strings.TrimSpace(outcome(err) + "\n" + result.Text)
			return answer(result, err)
		},
	}
}

func outcome(err error) string {
	if err != nil {
		return err.Error()
	}
	return "Done."
}

func shots(frames []computer.Frame) []transcript.Shot {
	shots := make([]transcript.Shot, len(frames))
	for i, frame := range frames {
		shots[i].PNG, shots[i].Taken = frame.PNG, store.Time(frame.Taken.UnixMilli())
		for _, mark := range frame.Marks {
			shots[i].Marks = append(shots[i].Marks, store.Point(mark))
		}
	}
	return shots
}

// answer reports a failure in the result, where the model can read it and try again. It has no structured content,
// since several Agents drop the pictures when there is some.
func answer(result computer.Result, err error) *mcp.CallToolResult {
	content := []mcp.Content{&mcp.TextContent{Text: cmp.Or(result.Text, outcome(err))}}
	for _, png := range append(result.Zooms, result.PNG) {
		if png != nil {
			content = append(content, &mcp.ImageContent{MIMEType: "image/png", Data: png})
		}
	}
	return &mcp.CallToolResult{Content: content, IsError: err != nil}
}
