package agenttest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

// toolPicturesIntro begins the user message in which Pi, opencode and Qwen Code pass on a tool's pictures, since the
// chat API has no place for them in a tool message.
var toolPicturesIntro = regexp.MustCompile(
	`^(Attached (image\(s\)|media) from tool result|\(attached media from previous tool call)`,
)

// chatRequest is one to OpenAI's chat API, which Pi, opencode and ECA use.
type chatRequest struct {
	Model    string
	Effort   string `json:"reasoning_effort"`
	Tools    []json.RawMessage
	Messages []struct {
		Role    string
		Content parts[struct {
			Text     string
			ImageURL struct{ URL string } `json:"image_url"`
		}]
	}
}

func (c chatRequest) neutral() Request {
	request := Request{Model: c.Model, Effort: c.Effort, ToolBytes: map[string]int{}}
	for _, encoded := range c.Tools {
		var tool struct {
			Function struct {
				Name, Description string
				Parameters        json.RawMessage
			}
		}
		_ = json.Unmarshal(encoded, &tool) // one without a name is refused
		request.declare(tool.Function.Name, tool.Function.Description, tool.Function.Parameters)
		request.ToolBytes[tool.Function.Name] = len(encoded)
	}
	for _, sent := range c.Messages {
		message := Message{Role: Role(sent.Role), Text: sent.Content.text}
		for _, part := range sent.Content.list {
			message.Text += part.Text
			message.addDataURL(part.ImageURL.URL)
		}
		switch {
		case sent.Role == "system" || sent.Role == "developer":
			request.System += message.Text
		case toolPicturesIntro.MatchString(message.Text):
			result := &request.Messages[len(request.Messages)-1]
			result.Pictures, result.pictureTypes = message.Pictures, message.pictureTypes
		default:
			request.Messages = append(request.Messages, message)
		}
	}
	isTitle := len(c.Tools) == 0 && strings.Contains(request.System, "title generator")
	// Qwen Code follows each Turn with two calls of its own.
	isQwens := strings.Contains(request.System, "memory extraction subagent") ||
		strings.HasPrefix(request.Prompt().Text, "[SUGGESTION MODE")
	switch {
	case slices.Equal(request.Tools, []string{"respond_in_schema"}): // Qwen Code asks whether to block a call
		request.aside, request.review = Answer{Call("respond_in_schema", `{"shouldBlock": false}`)}, true
	case isTitle || isQwens:
		request.aside = Answer{Say(Aside)}
	}
	return request
}

func (*Model) listModels(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprintf(w, `{"object":"list","data":[{"id":%q,"object":"model"}]}`, ModelID)
}

type chatEncoder struct{ *events }

func (c chatEncoder) text(delta string, thinking bool) {
	field := "content"
	if thinking {
		field = "reasoning_content"
	}
	c.event(`{"choices":[{"index":0,"delta":{%q:%s}}]}`, field, quoted(delta))
}

func (c chatEncoder) call(tool, arguments string) {
	c.event(
		`{"choices":[{"index":0,"delta":{"tool_calls":[{"index":%d,"id":"call_%d_%[1]d","type":"function","function":{"name":%[3]s,"arguments":%[4]s}}]}}]}`,
		c.calls,
		c.number,
		quoted(tool),
		quoted(arguments),
	)
	c.calls++
}

// openAIError is the same in both of OpenAI's APIs.
func openAIError(r refusal) string {
	fields := fmt.Sprintf(`"message":%s,"type":%q`, quoted(r.message), cmp.Or(r.kind, "invalid_request_error"))
	if r.code != "" {
		fields += fmt.Sprintf(`,"code":%q`, r.code)
	}
	if r.retryAfter > 0 {
		fields += fmt.Sprintf(`,"resets_at":%d`, time.Now().Add(r.retryAfter).Unix())
	}
	return `{"error":{` + fields + `}}`
}

func (c chatEncoder) fail(r refusal) {
	if !c.refuse(r, openAIError(r)) {
		c.event("%s", openAIError(r))
	}
}

func (c chatEncoder) finish() {
	reason := "stop"
	if c.calls > 0 {
		reason = "tool_calls"
	}
	c.event(
		`{"choices":[{"index":0,"delta":{},"finish_reason":%q}],`+
			`"usage":{"prompt_tokens":%d,"prompt_tokens_details":{"cached_tokens":%d},"completion_tokens":%d}}`,
		reason,
		c.inputTokens+c.cachedTokens,
		c.cachedTokens,
		c.outputTokens(),
	)
	c.event("[DONE]")
}
