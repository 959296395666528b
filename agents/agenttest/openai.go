package agenttest

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// toolPicturesIntro begins the user message in which Pi and opencode pass on a tool's pictures, since the chat API
// has no place for them in a tool message.
var toolPicturesIntro = regexp.MustCompile(`^Attached (image\(s\)|media) from tool result`)

// chatRequest is one to OpenAI's chat API, which Pi, opencode and ECA use.
type chatRequest struct {
	Model    string
	Effort   string `json:"reasoning_effort"`
	Tools    []struct{ Function struct{ Name string } }
	Messages []struct {
		Role    string
		Content parts[struct {
			Text     string
			ImageURL struct{ URL string } `json:"image_url"`
		}]
	}
}

func (c chatRequest) neutral() Request {
	request := Request{Model: c.Model, Effort: c.Effort}
	for _, tool := range c.Tools {
		request.Tools = append(request.Tools, tool.Function.Name)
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
			request.Messages[len(request.Messages)-1].Pictures = message.Pictures
		default:
			request.Messages = append(request.Messages, message)
		}
	}
	request.aside = len(c.Tools) == 0 && strings.Contains(request.System, "title generator")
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
	c.event(`{"choices":[{"index":0,"delta":{"tool_calls":[{"index":%d,"id":"call_%d_%[1]d","type":"function","function":{"name":%[3]s,"arguments":%[4]s}}]}}]}`,
		c.calls, c.number, quoted(tool), quoted(arguments))
	c.calls++
}

func (c chatEncoder) fail(status int, message string) {
	if !c.refuse(status, `{"error":{"message":%s}}`, quoted(message)) {
		c.event(`{"error":{"message":%s}}`, quoted(message))
	}
}

func (c chatEncoder) finish() {
	reason := "stop"
	if c.calls > 0 {
		reason = "tool_calls"
	}
	c.event(`{"choices":[{"index":0,"delta":{},"finish_reason":%q}],"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`, reason, c.inputTokens, c.sent)
	c.event("[DONE]")
}
