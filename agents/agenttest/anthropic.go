package agenttest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// anthropicRequest is one to Anthropic's messages API, which Claude Code uses.
type anthropicRequest struct {
	Model  string
	Config struct{ Effort string } `json:"output_config"`
	Stream bool
	Stops  []string `json:"stop_sequences"`
	System parts[anthropicBlock]
	Tools  []struct {
		Name, Description string
		Schema            json.RawMessage `json:"input_schema"`
		Deferred          bool            `json:"defer_loading"`
	}
	Messages []struct {
		Role    string
		Content parts[anthropicBlock]
	}
}

type anthropicBlock struct {
	Type, Text string
	Source     struct {
		MediaType string `json:"media_type"`
		Data      []byte
	}
	// ToolName is of one that a search has found.
	ToolName string `json:"tool_name"`
	// These are of a tool's result.
	Content *parts[anthropicBlock]
	IsError bool `json:"is_error"`
}

func (m *Message) addBlocks(content parts[anthropicBlock]) {
	m.Text += content.text
	for _, block := range content.list {
		m.Text += block.Text
		if block.Type == "image" {
			m.addPicture(block.Source.MediaType, block.Source.Data)
		}
	}
}

// hasFound reports whether a search has brought up a deferred tool, which can be called from then on.
func (a anthropicRequest) hasFound(tool string) bool {
	for _, message := range a.Messages {
		for _, block := range message.Content.list {
			if block.Content != nil &&
				slices.ContainsFunc(
					block.Content.list,
					func(found anthropicBlock) bool { return found.ToolName == tool },
				) {
				return true
			}
		}
	}
	return false
}

func (a anthropicRequest) neutral() Request {
	var system Message
	system.addBlocks(a.System)
	request := Request{Model: a.Model, Effort: a.Config.Effort, unstreamed: !a.Stream}
	for _, tool := range a.Tools {
		if !tool.Deferred || a.hasFound(tool.Name) {
			request.declare(tool.Name, tool.Description, tool.Schema)
		}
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
				request.failedWithPicture = request.failedWithPicture || block.IsError && len(result.Pictures) > 0
			case strings.HasPrefix(block.Text, "<system-reminder>"):
				system.Text += block.Text
			default:
				message.addBlocks(parts[anthropicBlock]{list: []anthropicBlock{block}})
			}
		}
		request.add(message)
	}
	request.System = system.Text
	switch {
	case slices.Contains(a.Stops, "</block>"): // Claude Code asks whether to block a call
		request.aside, request.review = Answer{Say("<block>no</block>")}, true
	case len(a.Tools) == 0:
		request.aside = Answer{Say(Aside)}
	}
	return request
}

type anthropicEncoder struct {
	*events
	blocks int
	// open is the type of the block that is streaming.
	open string
	// whole is the text so far of an answer that is not streamed.
	whole string
}

func (a *anthropicEncoder) begin(kind, fields string, args ...any) {
	if a.sent == 0 {
		a.named(
			"message_start",
			`"message":{"id":"msg_%d","type":"message","role":"assistant","model":%q,"content":[],`+
				`"usage":{"input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":0}}`,
			a.number,
			a.model,
			a.inputTokens,
			a.cachedTokens,
		)
	}
	if a.open == "thinking" {
		a.delta("signature", "signature", "scripted")
	}
	if a.open != "" {
		a.named("content_block_stop", `"index":%d`, a.blocks-1)
	}
	a.open = kind
	if kind != "" {
		a.named(
			"content_block_start",
			`"index":%d,"content_block":{"type":%q,`+fields+`}`,
			append([]any{a.blocks, kind}, args...)...)
		a.blocks++
	}
}

func (a *anthropicEncoder) delta(kind, field, value string) {
	a.named(
		"content_block_delta", `"index":%d,"delta":{"type":"%s_delta",%q:%s}`, a.blocks-1, kind, field, quoted(value),
	)
}

func (a *anthropicEncoder) text(delta string, thinking bool) {
	if a.unstreamed {
		a.whole += delta
		return
	}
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

func (a *anthropicEncoder) fail(r refusal) {
	fields := fmt.Sprintf(
		`"error":{"type":%q,"message":%s}`, cmp.Or(r.kind, "invalid_request_error"), quoted(r.message),
	)
	if !a.refuse(r, `{"type":"error",`+fields+`}`) {
		a.named("error", "%s", fields)
	}
}

func (a *anthropicEncoder) finish() {
	if a.unstreamed {
		a.w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(
			a.w,
			`{"id":"msg_%d","type":"message","role":"assistant","model":%q,"content":[{"type":"text","text":%s}],`+
				`"stop_reason":"end_turn","usage":{"input_tokens":%d,"output_tokens":0}}`,
			a.number,
			a.model,
			quoted(a.whole),
			a.inputTokens,
		)
		return
	}
	a.begin("", "")
	reason := "end_turn"
	if a.calls > 0 {
		reason = "tool_use"
	}
	a.named("message_delta", `"delta":{"stop_reason":%q},"usage":{"output_tokens":%d}`, reason, a.outputTokens())
	a.named("message_stop", "")
}
