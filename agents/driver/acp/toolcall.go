package acp

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"omacrew/agents"
)

// toolCall is all that the Agent has told of one, since each update is a patch.
type toolCall struct {
	id            sdk.ToolCallId
	name, title   string
	kind          sdk.ToolKind
	input, output json.RawMessage
	content       []sdk.ToolCallContent
	// printed is what a command has printed, where that comes in pieces beside the content.
	printed []byte
	// diffs are kept apart, since the result may replace the content that had them.
	diffs              []sdk.ToolCallContentDiff
	finished, rejected bool
	// review means that it is a model's review of another call, which is shown only if it denies that.
	review bool
}

func asUpdate(call *sdk.SessionUpdateToolCall) sdk.ToolCallUpdate {
	return sdk.ToolCallUpdate{
		ToolCallId: call.ToolCallId,
		Content:    sdk.PatchSet(call.Content),
		Kind:       sdk.PatchSet(call.Kind),
		Name:       sdk.PatchFromPtr(call.Name),
		RawInput:   sdk.PatchSet(call.RawInput),
		RawOutput:  sdk.PatchSet(call.RawOutput),
		Status:     sdk.PatchSet(call.Status),
		Title:      sdk.PatchSet(call.Title),
		Meta:       sdk.PatchSet(call.Meta),
	}
}

func patch[T any](field *T, with sdk.Patch[T]) {
	if value, ok := with.Value(); ok {
		*field = value
	}
}

func (s *session) callUpdated(update sdk.ToolCallUpdate) *toolCall {
	call := s.calls[update.ToolCallId]
	if call == nil {
		call = &toolCall{id: update.ToolCallId}
		s.calls[call.id] = call
		if s.driver.nameInID != nil {
			if found := s.driver.nameInID.FindStringSubmatch(string(call.id)); found != nil {
				call.name = found[1]
			}
		}
	} else if call.finished {
		return call
	}
	call.apply(update)
	status, _ := update.Status.Value()
	prefix := s.driver.reviewPrefix
	if prefix != "" && strings.HasPrefix(string(call.id), prefix) && status != sdk.ToolCallStatusFailed {
		call.review = true
		return call
	}
	s.Emit(call.called(s.launch.Servers))
	switch {
	case status == sdk.ToolCallStatusCompleted || status == sdk.ToolCallStatusFailed:
		s.finish(call, status == sdk.ToolCallStatusFailed)
		s.dropInquiries(func(asked *inquiry) bool { return asked.call == call.id })
	case len(call.content) > 0 || len(call.printed) > 0:
		words, _ := call.result()
		s.Emit(agents.ToolOutput{ID: string(call.id), Text: words})
	}
	return call
}

func (c *toolCall) apply(update sdk.ToolCallUpdate) {
	patch(&c.name, update.Name)
	patch(&c.title, update.Title)
	patch(&c.kind, update.Kind)
	patch(&c.input, update.RawInput)
	patch(&c.output, update.RawOutput)
	patch(&c.content, update.Content)
	meta, _ := update.Meta.Value()
	for _, key := range []string{"terminal_output", "terminal_output_delta"} {
		var piece struct{ Data string }
		_ = meta.Get(key, &piece) // most updates have none
		c.printed = append(c.printed, piece.Data...)
	}
	var diffs []sdk.ToolCallContentDiff
	for _, content := range c.content {
		if content.Diff != nil {
			diffs = append(diffs, *content.Diff)
		}
	}
	if diffs != nil {
		c.diffs = diffs
	}
}

func (s *session) finish(call *toolCall, failed bool) {
	output := agents.ToolOutput{ID: string(call.id), Done: true, Failed: failed || call.rejected}
	output.Text, output.Pictures = call.result()
	if !output.Failed && call.diffs != nil {
		output.File, output.Diff = call.diffs[0].Path, call.diff(s.launch.Sandbox, true)
	}
	s.Emit(output)
	*call = toolCall{id: call.id, finished: true} // which frees its pictures
}

func (s *session) callIsOpen() bool {
	for _, call := range s.calls {
		if !call.finished && !call.review {
			return true
		}
	}
	return false
}

// closeCalls marks the rejected calls that the Agent has left open, unless the end of the Turn will.
func (s *session) closeCalls(cutOff bool) {
	for _, call := range s.calls {
		if !call.finished && !call.review && !cutOff {
			s.finish(call, false)
		}
	}
	clear(s.calls)
}

// mcpName matches the names that Agents give an MCP tool, when the server's is known or marked off.
var mcpName = regexp.MustCompile(`^mcp(?:__(.+?)__|\.(.+?)\.)(\w+)$|^(\S+) \((.+) MCP Server\)$`)

func (c *toolCall) called(servers []agents.MCPServer) agents.ToolCalled {
	call := agents.ToolCalled{ID: string(c.id), Name: c.name, Subject: c.title, Arguments: c.input}
	if slices.Contains([]string{"{}", "null"}, string(c.input)) {
		call.Arguments = nil
	}
	if c.kind == sdk.ToolKindExecute && (call.Arguments == nil || c.commandArgument() != "") {
		// The model writes a command's title and arguments, so they must not make it pass for an MCP tool.
		return c.builtIn(call)
	}
	var wrapped struct {
		Server, Tool string
		Arguments    json.RawMessage
	}
	if json.Unmarshal(c.input, &wrapped) == nil && wrapped.Server != "" && wrapped.Tool != "" {
		return agents.ToolCalled{ID: call.ID, Server: wrapped.Server, Name: wrapped.Tool, Arguments: wrapped.Arguments}
	}
	for _, name := range []string{c.name, c.title} {
		if found := mcpName.FindStringSubmatch(name); found != nil {
			return agents.ToolCalled{
				ID:        call.ID,
				Server:    found[1] + found[2] + found[5],
				Name:      found[3] + found[4],
				Arguments: call.Arguments,
			}
		}
		for _, server := range servers {
			if tool, ok := cutServer(name, server.Name); ok && !strings.Contains(tool, " ") {
				call.Server, call.Name = server.Name, tool
				// Which leaves any arguments.
				call.Subject = strings.TrimPrefix(strings.TrimPrefix(call.Subject, name), tool)
				return call
			}
		}
	}
	return c.builtIn(call)
}

// cutServer returns the tool in a name such as mcp_SERVER_TOOL, SERVER_TOOL or SERVER-TOOL.
func cutServer(name, server string) (tool string, found bool) {
	rest, found := strings.CutPrefix(strings.TrimPrefix(name, "mcp_"), server)
	if !found || !strings.HasPrefix(rest, "_") && !strings.HasPrefix(rest, "-") {
		return "", false
	}
	return rest[1:], true
}

// builtIn names a call to one of the Agent's own tools.
func (c *toolCall) builtIn(call agents.ToolCalled) agents.ToolCalled {
	if call.Name == "" && c.kind != sdk.ToolKindOther {
		call.Name = string(c.kind)
	}
	call.Name = cmp.Or(call.Name, c.title, "tool")
	if call.Name == call.Subject {
		call.Subject = ""
	}
	return call
}

// command is the shell command of a call that runs one.
func (c *toolCall) command() string {
	if command := c.commandArgument(); command != "" || c.kind != sdk.ToolKindExecute {
		return command
	}
	return c.title
}

func (c *toolCall) commandArgument() string {
	var line struct{ Command, Cmd string }
	var words struct{ Command []string }
	_, _ = json.Unmarshal(c.input, &line), json.Unmarshal(c.input, &words) // it has one shape at most
	return cmp.Or(line.Command, line.Cmd, strings.Join(words.Command, " "))
}

// fenced matches output that an Agent has wrapped for Markdown, which a card shows as it is.
var fenced = regexp.MustCompile("(?s)^```+\\w*\n(.*?)\n?```+\\s*$")

// result falls back on the raw output, where Codex alone has it.
func (c *toolCall) result() (string, []agents.Picture) {
	var blocks []sdk.ContentBlock
	for _, content := range c.content {
		if content.Content != nil {
			blocks = append(blocks, content.Content.Content)
		}
	}
	var raw struct {
		Result struct{ Content []sdk.ContentBlock }
		Error  struct{ Message string }
		Output string
		Shown  string `json:"formatted_output"`
	}
	if blocks == nil && json.Unmarshal(c.output, &raw.Output) != nil {
		_ = json.Unmarshal(c.output, &raw) // it may have any shape
		blocks = raw.Result.Content
	}
	words, pictures := split(blocks...)
	output := fenced.ReplaceAllString(cmp.Or(words, string(c.printed), raw.Shown, raw.Output, raw.Error.Message), "$1")
	return output, pictures
}

func split(blocks ...sdk.ContentBlock) (words string, pictures []agents.Picture) {
	var texts []string
	for _, block := range blocks {
		switch {
		case block.Text != nil:
			texts = append(texts, block.Text.Text)
		case block.ResourceLink != nil:
			texts = append(texts, block.ResourceLink.Uri)
		case block.Resource != nil && block.Resource.Resource.TextResourceContents != nil:
			texts = append(texts, block.Resource.Resource.TextResourceContents.Text)
		case block.Image != nil:
			if data, err := base64.StdEncoding.DecodeString(block.Image.Data); err == nil && len(data) > 0 {
				pictures = append(pictures, agents.Picture{MediaType: block.Image.MimeType, Data: data})
			}
		}
	}
	return strings.Join(texts, "\n"), pictures
}
