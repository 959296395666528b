package tools

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omacrew/computer"
)

//go:embed computer.md
var computerDescription string

func computerTool() *mcp.Tool {
	action := schema{Type: "object", Required: []string{"action"}, Properties: map[string]schema{
		"action":    {Type: "string", Enum: computer.ActionNames()},
		"x":         {Type: "integer", Description: fmt.Sprintf("click, scroll: 0 to %d", computer.Width-1)},
		"y":         {Type: "integer", Description: fmt.Sprintf("click, scroll: 0 to %d", computer.Height-1)},
		"button":    {Type: "string", Description: "click: left unless given", Enum: []string{"left", "right", "middle"}},
		"count":     {Type: "integer", Description: "click: 2 for a double click, 3 for a triple click"},
		"text":      {Type: "string", Description: fmt.Sprintf("type: any text, up to %d characters", computer.MaxText)},
		"key":       {Type: "string", Description: "key: such as Return, Escape, Page_Down, ctrl+l or ctrl+shift+Tab"},
		"direction": {Type: "string", Description: "scroll", Enum: []string{"up", "down", "left", "right"}},
		"amount":    {Type: "integer", Description: fmt.Sprintf("scroll: notches of the wheel, 1 to %d; 3 unless given", computer.MaxNotches)},
		"url":       {Type: "string", Description: "open_url"},
		"app":       {Type: "string", Description: "open_app: a desktop id, or the name or path of a program"},
		"args":      {Type: "array", Description: "open_app: its arguments", Items: &schema{Type: "string"}},
	}}
	return &mcp.Tool{
		Name:        "computer",
		Description: computerDescription,
		InputSchema: schema{Type: "object", Required: []string{"actions"}, Properties: map[string]schema{
			"actions": {Type: "array", Description: fmt.Sprintf("1 to %d actions", computer.MaxActions), Items: &action},
		}},
	}
}

// useComputer reports failures in the result, where the model can read them and try again.
func (s *Server) useComputer(ctx context.Context, caller Caller, arguments json.RawMessage) *mcp.CallToolResult {
	var input struct {
		Actions []computer.Action `json:"actions"`
	}
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.DisallowUnknownFields() // a field that we ignored would make the action do something else than was meant
	if err := decoder.Decode(&input); err != nil {
		return answer(computer.Result{}, fmt.Errorf("Nothing was done. The arguments do not fit the tool's schema: %w", err))
	}
	result, err := s.Computer.Act(ctx, caller.Bot, input.Actions)
	if failed, ok := errors.AsType[*computer.StartError](err); ok && s.Notice != nil {
		s.Notice(caller.Thread, failed.Summary, failed.Details)
	}
	return answer(result, err)
}

// answer has no structured content, since several Agents drop the picture when there is some.
func answer(result computer.Result, err error) *mcp.CallToolResult {
	outcome := "Done."
	if err != nil {
		outcome = err.Error()
	}
	content := []mcp.Content{&mcp.TextContent{Text: strings.TrimSpace(outcome + "\n" + result.Text)}}
	if result.PNG != nil {
		content = append(content, &mcp.ImageContent{MIMEType: "image/png", Data: result.PNG})
	}
	return &mcp.CallToolResult{Content: content, IsError: err != nil}
}
