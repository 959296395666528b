package pi

import (
	"encoding/json"
	"strings"

	"omacrew/agents"
	"omacrew/agents/driver/stdio"
	"omacrew/resources/i18n"
)

// reply is the assistant message that is streaming.
type reply struct {
	// block is the content index of the latest text, and streamed the bytes passed on for each index.
	block    int
	streamed map[int]int
	calls    []string
}

func (s *session) messageStarted(event messageEvent) {
	switch event.Message.Role {
	case "user":
		s.userSpoke()
	case "assistant":
		s.reply = reply{}
		s.modelSpoke()
		s.noteSessionFile()
	}
}

func (s *session) messageUpdated(update messageUpdate) {
	switch e := update.Event; e.Type {
	case "text_delta", "thinking_delta":
		s.streamText(e.ContentIndex, e.Delta, e.Type == "thinking_delta")
	case "text_end", "thinking_end":
		// Some providers deliver a block's end, or all of it, only here.
		if streamed := s.reply.streamed[e.ContentIndex]; len(e.Content) > streamed {
			s.streamText(e.ContentIndex, e.Content[streamed:], e.Type == "thinking_end")
		}
	case "toolcall_start":
		if e.ID != "" && e.ToolName != "" {
			s.reply.calls = append(s.reply.calls, e.ID)
			s.Emit(toolCalled(e.ID, e.ToolName, nil))
		}
	case "toolcall_end":
		s.Emit(toolCalled(e.ToolCall.ID, e.ToolCall.Name, e.ToolCall.Arguments))
	}
}

func (s *session) streamText(block int, delta string, thinking bool) {
	if s.reply.streamed == nil {
		s.reply.streamed = map[int]int{}
	}
	if block != s.reply.block {
		s.reply.block = block
		s.Emit(agents.Break{})
	}
	s.reply.streamed[block] += len(delta)
	s.Emit(agents.Text{Delta: delta, Thinking: thinking})
}

func (s *session) messageEnded(event messageEvent) {
	switch message := event.Message; {
	case message.Role == "custom" && message.Display:
		stdio.Decode(message.Content, func(c content) {
			text, _ := c.split()
			s.Emit(agents.Notice{Text: text})
		})
	case message.Role != "assistant" || s.turn == nil || message.StopReason == "aborted":
	case message.StopReason == "error":
		// Pi may yet retry, so the Turn goes on. The text stays open, to count as cut off if it does not.
		s.turn.failure = &agents.Failure{
			Summary:   i18n.T("The model returned an error."),
			Details:   message.ErrorMessage,
			FromModel: true,
		}
		for _, id := range s.reply.calls {
			s.Emit(agents.ToolOutput{ID: id, Done: true, Failed: true})
		}
	default:
		s.turn.failure = nil
		s.Emit(agents.Break{})
		if message.StopReason == "length" {
			s.Emit(agents.Notice{Text: i18n.T("The reply reached the model’s length limit."), Warning: true})
		}
	}
}

// toolCalled splits Pi's name for an MCP tool, mcp__SERVER__TOOL.
func toolCalled(id, name string, arguments json.RawMessage) agents.ToolCalled {
	call := agents.ToolCalled{ID: id, Name: name, Arguments: arguments}
	if parts := strings.SplitN(name, "__", 3); len(parts) == 3 && parts[0] == "mcp" {
		call.Server, call.Name = parts[1], parts[2]
	}
	return call
}

func (s *session) toolStarted(tool toolExecution) {
	s.noteSessionFile()
	s.arguments[tool.ToolCallID] = tool.Args
	s.Emit(toolCalled(tool.ToolCallID, tool.ToolName, tool.Args))
}

func (s *session) toolUpdated(tool toolExecution) {
	text, _ := tool.PartialResult.Content.split()
	s.Emit(agents.ToolOutput{ID: tool.ToolCallID, Text: text})
}

func (s *session) toolEnded(tool toolExecution) {
	text, pictures := tool.Result.Content.split()
	output := agents.ToolOutput{ID: tool.ToolCallID, Text: text, Pictures: pictures, Done: true, Failed: tool.IsError}
	if !tool.IsError {
		addEffect(&output, tool.ToolName, s.arguments[tool.ToolCallID], tool.Result.Details)
	}
	delete(s.arguments, tool.ToolCallID)
	s.Emit(output)
}

func (s *session) askUsage() {
	s.usagePending++
	s.Peer.Send(command{Type: "get_session_stats"})
}

func usage(stats response) agents.Usage {
	tokens, context := stats.Data.Tokens, stats.Data.ContextUsage
	return agents.Usage{
		InputTokens: tokens.Input + tokens.CacheRead + tokens.CacheWrite, OutputTokens: tokens.Output,
		CachedTokens:  tokens.CacheRead,
		ContextTokens: int64(context.Tokens), ContextWindow: int64(context.ContextWindow), Cost: stats.Data.Cost,
	}
}

func (s *session) retrying(retry retryStart) {
	s.Emit(agents.Retrying{Details: retry.ErrorMessage})
}

func (s *session) extensionFailed(failure extensionError) {
	s.Emit(
		agents.Notice{
			Text:    i18n.T("An extension of Pi failed."),
			Details: failure.ExtensionPath + "\n" + failure.Error,
			Warning: true,
		},
	)
}
