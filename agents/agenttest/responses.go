package agenttest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// responsesRequest is one to OpenAI's responses API, which Codex uses. A tool in a namespace goes by
// "NAMESPACE__NAME" here.
type responsesRequest struct {
	Model, Instructions string
	Reasoning           struct{ Effort string }
	Text                struct{ Format json.RawMessage }
	Tools               []struct {
		Name  string
		Tools []struct{ Name string }
	}
	Input []struct {
		Type, Role      string
		Content, Output parts[struct {
			Text     string
			ImageURL string `json:"image_url"`
		}]
	}
}

func (r responsesRequest) neutral() Request {
	request := Request{Model: r.Model, Effort: r.Reasoning.Effort, System: r.Instructions, aside: r.Text.Format != nil || len(r.Tools) == 0}
	for _, tool := range r.Tools {
		request.Tools = append(request.Tools, tool.Name)
		for _, inner := range tool.Tools {
			request.Tools = append(request.Tools, tool.Name+"__"+inner.Name)
		}
	}
	for _, item := range r.Input {
		message := Message{Role: Role(item.Role), Text: item.Content.text + item.Output.text}
		for _, part := range append(item.Content.list, item.Output.list...) {
			message.Text += part.Text
			message.addDataURL(part.ImageURL)
		}
		switch {
		case item.Role == "developer" || item.Role == "system":
			request.System += message.Text
			continue
		case strings.HasSuffix(item.Type, "_output"):
			message.Role = Tool
		case item.Role == "":
			message.Role = Assistant
		}
		// One answer is several items.
		if last := len(request.Messages) - 1; message.Role == Assistant && last >= 0 && request.Messages[last].Role == Assistant {
			request.Messages[last].Text += message.Text
		} else {
			request.add(message)
		}
	}
	return request
}

type responsesEncoder struct {
	*events
	items int
	// open has the form of the item that is streaming, around its id and its text so far.
	open, streamed string
}

const (
	messageItem   = `{"type":"message","id":"msg_%s","role":"assistant","content":[{"type":"output_text","text":%s}]}`
	reasoningItem = `{"type":"reasoning","id":"rs_%s","summary":[{"type":"summary_text","text":%s}]}`
)

func (r *responsesEncoder) id() string { return fmt.Sprint(r.number, "_", r.items) }

func (r *responsesEncoder) begin(item string) {
	if r.sent == 0 {
		r.named("response.created", `"response":{"id":"resp_%d"}`, r.number)
	}
	if r.open != "" {
		r.named("response.output_item.done", `"item":`+r.open, r.id(), quoted(r.streamed))
	}
	if r.open, r.streamed, r.items = item, "", r.items+1; item != "" {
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
	r.named("response.output_item.done", `"item":{"type":"function_call","call_id":"call_%s","namespace":%s,"name":%s,"arguments":%s}`,
		r.id(), namespace, quoted(tool), quoted(arguments))
}

// fail gives HTTP 429 the form of a ChatGPT plan's limit, which is lifted in two hours.
func (r *responsesEncoder) fail(status int, message string) {
	more := ""
	if status == http.StatusTooManyRequests {
		more = fmt.Sprintf(`,"type":"usage_limit_reached","resets_at":%d`, time.Now().Add(2*time.Hour).Unix())
	}
	if !r.refuse(status, `{"error":{"message":%s%s}}`, quoted(message), more) {
		r.named("response.failed", `"response":{"error":{"code":"invalid_prompt","message":%s}}`, quoted(message))
	}
}

func (r *responsesEncoder) finish() {
	r.begin("")
	r.named("response.completed", `"response":{"id":"resp_%d","usage":{"input_tokens":%d,"output_tokens":%d,"total_tokens":%d}}`,
		r.number, r.inputTokens, r.sent, r.inputTokens+int64(r.sent))
}
