package agenttest

import (
	"strings"
)

// anthropicRequest is one to Anthropic's messages API, which Claude Code uses.
type anthropicRequest struct {
	Model    string
	Config   struct{ Effort string } `json:"output_config"`
	System   parts[anthropicBlock]
	Tools    []struct{ Name string }
	Messages []struct {
		Role    string
		Content parts[anthropicBlock]
	}
}

type anthropicBlock struct {
	Type, Text string
	Source     struct{ Data []byte }
	Content    *parts[anthropicBlock] // of a tool's result
}

func (m *Message) addBlocks(content parts[anthropicBlock]) {
	m.Text += content.text
	for _, block := range content.list {
		if m.Text += block.Text; block.Type == "image" {
			m.Pictures = append(m.Pictures, block.Source.Data)
		}
	}
}

func (a anthropicRequest) neutral() Request {
	var system Message
	system.addBlocks(a.System)
	request := Request{Model: a.Model, Effort: a.Config.Effort}
	for _, tool := range a.Tools {
		request.Tools = append(request.Tools, tool.Name)
	}
	for _, sent := range a.Messages {
		if sent.Role == "system" {
			system.addBlocks(sent.Content)
			continue
		}
		message := Message{Role: Role(sent.Role), Text: sent.Content.text}
		for _, block := range sent.Content.list {
			switch {
			case block.Type == "tool_result" && block.Content != nil:
				result := Message{Role: Tool}
				result.addBlocks(*block.Content)
				request.Messages = append(request.Messages, result)
			case strings.HasPrefix(block.Text, "<system-reminder>"):
				system.Text += block.Text
			default:
				message.addBlocks(parts[anthropicBlock]{list: []anthropicBlock{block}})
			}
		}
		request.add(message)
	}
	request.System, request.aside = system.Text, len(a.Tools) == 0
	return request
}

type anthropicEncoder struct {
	*events
	blocks int
	// open is the type of the block that is streaming.
	open string
}

func (a *anthropicEncoder) begin(kind, fields string, args ...any) {
	if a.sent == 0 {
		a.named("message_start", `"message":{"id":"msg_%d","type":"message","role":"assistant","model":%q,"content":[],`+
			`"usage":{"input_tokens":%d,"output_tokens":0}}`, a.number, ModelID, a.inputTokens)
	}
	if a.open == "thinking" {
		a.delta("signature", "signature", "scripted")
	}
	if a.open != "" {
		a.named("content_block_stop", `"index":%d`, a.blocks-1)
	}
	if a.open = kind; kind != "" {
		a.named("content_block_start", `"index":%d,"content_block":{"type":%q,`+fields+`}`, append([]any{a.blocks, kind}, args...)...)
		a.blocks++
	}
}

func (a *anthropicEncoder) delta(kind, field, value string) {
	a.named("content_block_delta", `"index":%d,"delta":{"type":"%s_delta",%q:%s}`, a.blocks-1, kind, field, quoted(value))
}

func (a *anthropicEncoder) text(delta string, thinking bool) {
	kind := "text"
	if thinking {
		kind = "thinking"
	}
	if a.open != kind {
		a.begin(kind, `%q:""`, kind)
	}
	a.delta(kind, kind, delta)
}

func (a *anthropicEncoder) call(tool, arguments string) {
	a.begin("tool_use", `"id":"toolu_%d_%d","name":%s,"input":{}`, a.number, a.calls, quoted(tool))
	a.delta("input_json", "partial_json", arguments)
	a.calls++
}

func (a *anthropicEncoder) fail(status int, message string) {
	const fields = `"error":{"type":"invalid_request_error","message":%s}`
	if !a.refuse(status, `{"type":"error",`+fields+`}`, quoted(message)) {
		a.named("error", fields, quoted(message))
	}
}

func (a *anthropicEncoder) finish() {
	a.begin("", "")
	reason := "end_turn"
	if a.calls > 0 {
		reason = "tool_use"
	}
	a.named("message_delta", `"delta":{"stop_reason":%q},"usage":{"output_tokens":%d}`, reason, a.sent)
	a.named("message_stop", "")
}
