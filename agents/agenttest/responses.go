package agenttest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// responsesRequest is one to OpenAI's responses API, which Codex uses. A tool in a namespace goes by
// "NAMESPACE__NAME" here.
type responsesRequest struct {
	Model, Instructions string
	Reasoning           struct{ Effort string }
	Text                struct{ Format json.RawMessage }
	Tools               []responsesTool
	Input               []struct {
		Type, Role string
		Reasoning  struct{ Effort string }
		// Tools is where newer models get theirs.
		Tools           []responsesTool
		Content, Output parts[struct {
			Text     string
			ImageURL string `json:"image_url"`
		}]
	}
}

// responsesTool is a tool, or a namespace of them.
type responsesTool struct {
	Name, Description string
	Parameters        json.RawMessage
	Deferred          bool `json:"defer_loading"`
	Tools             []responsesTool
}

func (r *Request) declareAll(namespace string, tools []responsesTool) {
	for _, tool := range tools {
		switch {
		case tool.Tools != nil:
			r.declareAll(tool.Name+"__", tool.Tools)
		case tool.Name != "" && !tool.Deferred: // a tool of the provider's own has no name
			r.declare(namespace+tool.Name, tool.Description, tool.Parameters)
		}
	}
}

func (r responsesRequest) neutral() Request {
	request := Request{Model: r.Model, Effort: r.Reasoning.Effort, System: r.Instructions}
	request.declareAll("", r.Tools)
	compacts := false
	for _, item := range r.Input {
		request.declareAll("", item.Tools)
		message := Message{Role: Role(item.Role), Text: item.Content.text + item.Output.text}
		for _, part := range append(item.Content.list, item.Output.list...) {
			message.Text += part.Text
			message.addDataURL(part.ImageURL)
		}
		switch {
		case item.Role == "developer" || item.Role == "system":
			request.System += message.Text
			continue
		case item.Type == "compaction_trigger": // the provider is to summarise
			compacts = true
			continue
		case item.Type == "configuration_update":
			request.Effort = cmp.Or(item.Reasoning.Effort, request.Effort)
			continue
		case strings.HasSuffix(item.Type, "_output"):
			message.Role = Tool
		case item.Role == "":
			message.Role = Assistant
		}
		// One answer is several items.
		last := len(request.Messages) - 1
		if message.Role == Assistant && last >= 0 && request.Messages[last].Role == Assistant {
			request.Messages[last].Text += message.Text
		} else {
			request.add(message)
		}
	}
	switch {
	case compacts:
		request.aside = Answer{func(s *stream) { s.encoder.(*responsesEncoder).compact() }}
	case bytes.Contains(r.Text.Format, []byte(`"risk_level"`)):
		request.aside, request.review = Answer{Say(`{"outcome": "allow"}`)}, true
	case r.Text.Format != nil || len(request.Tools) == 0:
		request.aside = Answer{Say(Aside)}
	}
	return request
}

type responsesEncoder struct {
	*events
	items int
	// output has the finished items, which the last event repeats.
	output []string
	// open has the form of the item that is streaming, around its id and its text so far.
	open, streamed string
}

const (
	messageItem   = `{"type":"message","id":"msg_%s","role":"assistant","content":[{"type":"output_text","text":%s}]}`
	reasoningItem = `{"type":"reasoning","id":"rs_%s","summary":[{"type":"summary_text","text":%s}]}`
)

func (r *responsesEncoder) id() string { return fmt.Sprint(r.number, "_", r.items) }

// done sends a finished item.
func (r *responsesEncoder) done(item string, args ...any) {
	item = fmt.Sprintf(item, args...)
	r.output = append(r.output, item)
	r.named("response.output_item.done", `"item":%s`, item)
}

func (r *responsesEncoder) begin(item string) {
	if r.sent == 0 {
		r.named("response.created", `"response":{"id":"resp_%d"}`, r.number)
	}
	if r.open != "" {
		r.done(r.open, r.id(), quoted(r.streamed))
	}
	r.open, r.streamed, r.items = item, "", r.items+1
	if item != "" {
		r.named("response.output_item.added", `"item":`+item, r.id(), quoted(""))
	}
}

func (r *responsesEncoder) text(delta string, thinking bool) {
	item, event := messageItem, "response.output_text.delta"
	if thinking {
		item, event = reasoningItem, "response.reasoning_summary_text.delta"
	}
	if r.open != item {
		r.begin(item)
	}
	r.streamed += delta
	r.named(event, `"summary_index":0,"delta":%s`, quoted(delta))
}

func (r *responsesEncoder) call(tool, arguments string) {
	r.begin("")
	namespace := []byte("null")
	if last := strings.LastIndex(tool, "__"); last > 0 {
		namespace, tool = quoted(tool[:last]), tool[last+2:]
	}
	if !json.Valid([]byte(arguments)) { // it is a script
		r.done(`{"type":"custom_tool_call","call_id":"call_%s","namespace":%s,"name":%s,"input":%s}`,
			r.id(), namespace, quoted(tool), quoted(arguments))
		return
	}
	r.done(`{"type":"function_call","call_id":"call_%s","namespace":%s,"name":%s,"arguments":%s}`,
		r.id(), namespace, quoted(tool), quoted(arguments))
}

// compact answers with a summary, which only the provider can read.
func (r *responsesEncoder) compact() {
	r.begin("")
	r.done(`{"type":"compaction","id":"cmp_%s","encrypted_content":"scripted"}`, r.id())
}

func (r *responsesEncoder) fail(refused refusal) {
	if !r.refuse(refused, openAIError(refused)) {
		r.named(
			"response.failed", `"response":{"error":{"code":"invalid_prompt","message":%s}}`, quoted(refused.message),
		)
	}
}

func (r *responsesEncoder) finish() {
	r.begin("")
	input := r.inputTokens + r.cachedTokens
	r.named("response.completed", `"response":{"id":"resp_%d","status":"completed","output":[%s],`+
		`"usage":{"input_tokens":%d,"input_tokens_details":{"cached_tokens":%d},"output_tokens":%d,"total_tokens":%d}}`,
		r.number, strings.Join(r.output, ","), input, r.cachedTokens, r.outputTokens(), input+r.outputTokens())
}
