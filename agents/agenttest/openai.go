package agenttest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// toolPicturesIntro begins the user message in which Pi passes on a tool's pictures, since the chat API has no
// place for them in a tool message.
const toolPicturesIntro = "Attached image(s) from tool result"

type chatRequest struct {
	Model    string
	Tools    []struct{ Function struct{ Name string } }
	Messages []struct {
		Role    string
		Content json.RawMessage
	}
}

type chatPart struct {
	Text     string
	ImageURL struct{ URL string } `json:"image_url"`
}

func (c chatRequest) neutral() (request Request) {
	request.Model = c.Model
	for _, tool := range c.Tools {
		request.Tools = append(request.Tools, tool.Function.Name)
	}
	for _, sent := range c.Messages {
		message := Message{Role: Role(sent.Role)}
		var parts []chatPart
		if json.Unmarshal(sent.Content, &message.Text) != nil && json.Unmarshal(sent.Content, &parts) == nil {
			for _, part := range parts {
				message.Text += part.Text
				if _, encoded, ok := strings.Cut(part.ImageURL.URL, ";base64,"); ok {
					picture, _ := base64.StdEncoding.DecodeString(encoded)
					message.Pictures = append(message.Pictures, picture)
				}
			}
		}
		switch {
		case sent.Role == "system" || sent.Role == "developer":
			request.System += message.Text
		case strings.HasPrefix(message.Text, toolPicturesIntro):
			request.Messages[len(request.Messages)-1].Pictures = message.Pictures
		default:
			request.Messages = append(request.Messages, message)
		}
	}
	return request
}

func (*Model) listModels(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprintf(w, `{"object":"list","data":[{"id":%q,"object":"model"}]}`, ModelID)
}

func (m *Model) completeChat(w http.ResponseWriter, r *http.Request) {
	var sent chatRequest
	if err := json.NewDecoder(r.Body).Decode(&sent); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	request := sent.neutral()
	request.Key = strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	answer, number := m.answer(request)
	chat := &chatEncoder{w: w, number: number}
	if !m.play(r.Context(), request, answer, chat) {
		return
	}
	reason := "stop"
	if chat.calls > 0 {
		reason = "tool_calls"
	}
	// A token is counted for every four bytes of the request, and for every chunk of the answer.
	chat.event(`{"choices":[{"index":0,"delta":{},"finish_reason":%q}],"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`,
		reason, min(r.ContentLength/4, 20000), chat.events)
	chat.event("[DONE]")
}

type chatEncoder struct {
	w                     http.ResponseWriter
	number, events, calls int
}

func quoted(text string) []byte {
	encoded, _ := json.Marshal(text)
	return encoded
}

func (c *chatEncoder) event(format string, args ...any) {
	c.w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(c.w, "data: "+format+"\n\n", args...)
	_ = http.NewResponseController(c.w).Flush() // a caller that hung up shows in the request's context
	c.events++
}

func (c *chatEncoder) text(delta string, thinking bool) {
	field := "content"
	if thinking {
		field = "reasoning_content"
	}
	c.event(`{"choices":[{"index":0,"delta":{%q:%s}}]}`, field, quoted(delta))
}

func (c *chatEncoder) call(tool, arguments string) {
	c.event(`{"choices":[{"index":0,"delta":{"tool_calls":[{"index":%d,"id":"call_%d_%[1]d","type":"function","function":{"name":%[3]s,"arguments":%[4]s}}]}}]}`,
		c.calls, c.number, quoted(tool), quoted(arguments))
	c.calls++
}

func (c *chatEncoder) fail(status int, message string) {
	if c.events > 0 {
		c.event(`{"error":{"message":%s}}`, quoted(message))
		return
	}
	c.w.Header().Set("Content-Type", "application/json")
	c.w.WriteHeader(status)
	fmt.Fprintf(c.w, `{"error":{"message":%s}}`, quoted(message))
}
