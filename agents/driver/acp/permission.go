package acp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"omacrew/agents"
	"omacrew/agents/driver/jsonrpc"
	"omacrew/computer/sandbox"
	"omacrew/resources/i18n"
)

// permissionRequested goes by the kinds of the options, since their ids differ between Agents. Approving takes the
// first that allows once, and never one that is remembered.
func (s *session) permissionRequested(id jsonrpc.ID, request sdk.RequestPermissionRequest) {
	ofKind := func(kind sdk.PermissionOptionKind) (id sdk.PermissionOptionId) {
		i := slices.IndexFunc(request.Options, func(option sdk.PermissionOption) bool { return option.Kind == kind })
		if i >= 0 {
			id = request.Options[i].OptionId
		}
		return id
	}
	yes, no := ofKind(sdk.PermissionOptionKindAllowOnce), ofKind(sdk.PermissionOptionKindRejectOnce)
	var further options
	for _, option := range request.Options {
		if option.OptionId != yes &&
			(option.Kind == sdk.PermissionOptionKindAllowOnce || option.Kind == sdk.PermissionOptionKindAllowAlways) {
			further.add(option.Name, string(option.OptionId))
		}
	}

	request.ToolCall.Status = sdk.Patch[sdk.ToolCallStatus]{}
	call := s.callUpdated(request.ToolCall)
	if call.finished { // nothing is kept of it, so a second attempt has only what comes with the request
		call = &toolCall{id: call.id}
		call.apply(request.ToolCall)
	}
	asked := call.approval(s.launch.Servers, s.launch.Sandbox)
	// Without a plain yes, the person has to say which.
	asked.Approval, asked.Options = yes != "" || len(further.names) == 0, further.names
	s.ask(id, call.id, []question{{Asked: asked, take: func(reply agents.Reply) error {
		if chosen := further.values(reply.Chosen); len(chosen) > 0 {
			yes = sdk.PermissionOptionId(chosen[0])
		}
		return nil
	}}}, func(end ending) {
		outcome := sdk.NewRequestPermissionOutcomeCancelled()
		if option := [...]sdk.PermissionOptionId{agreed: yes, declined: no, dropped: ""}[end]; option != "" {
			outcome = sdk.NewRequestPermissionOutcomeSelected(option)
		}
		call.rejected = end != agreed
		s.rpc.Respond(id, sdk.RequestPermissionResponse{Outcome: outcome})
	})
}

// approval shows what a call would do: its command, its diff, or failing those its arguments.
func (c *toolCall) approval(servers []agents.MCPServer, box *sandbox.Box) agents.Asked {
	called := c.called(servers)
	asked := agents.Asked{Summary: cmp.Or(c.title, i18n.Sprintf("Use %s", called.Name)), Diff: c.diff(box, false)}
	asked.Details, _ = c.result()
	if called.Server != "" {
		asked.Summary, asked.Command = i18n.Sprintf("Use %s", called.Name), called.Subject
	} else {
		asked.Command = c.command()
		if asked.Details == asked.Summary {
			asked.Details = ""
		}
	}
	var arguments bytes.Buffer
	if asked.Command == "" && asked.Diff == "" && asked.Details == "" &&
		json.Indent(&arguments, called.Arguments, "", "  ") == nil {
		asked.Command = arguments.String()
	}
	return asked
}
