package agenttest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// geminiRequest is one to Google's Gemini API.
type geminiRequest struct {
	SystemInstruction struct{ Parts []geminiPart }
	Tools             []struct{ FunctionDeclarations []struct{ Name string } }
	Contents          []struct {
		Role  string
		Parts []geminiPart
	}
}

type geminiPart struct {
	Text             string
	InlineData       *struct{ Data []byte }
	FunctionResponse *struct {
		Response json.RawMessage
		Parts    []geminiPart
	}
}

func (m *Message) addParts(list []geminiPart) {
	for _, part := range list {
		if m.Text += part.Text; part.InlineData != nil {
			m.Pictures = append(m.Pictures, part.InlineData.Data)
		}
		if result := part.FunctionResponse; result != nil {
			m.Role, m.Text = Tool, m.Text+string(result.Response)
			m.addParts(result.Parts)
		}
	}
}

func (g geminiRequest) neutral() (request Request) {
	var system Message
	system.addParts(g.SystemInstruction.Parts)
	for _, group := range g.Tools {
		for _, tool := range group.FunctionDeclarations {
			request.Tools = append(request.Tools, tool.Name)
		}
	}
	for _, content := range g.Contents {
		message := Message{Role: User}
		if content.Role == "model" {
			message.Role = Assistant
		}
		for _, part := range content.Parts {
			if strings.HasPrefix(part.Text, "<session_context>") { // which holds the context files
				system.Text += part.Text
			} else {
				message.addParts([]geminiPart{part})
			}
		}
		request.add(message)
	}
	request.System, request.aside = system.Text, len(request.Tools) == 0
	return request
}

// serveGemini tells the calls apart, which a route cannot: their names follow the model's in one part of the path.
func (m *Model) serveGemini(w http.ResponseWriter, r *http.Request) {
	switch _, call, _ := strings.Cut(r.PathValue("call"), ":"); call {
	case "streamGenerateContent":
		serve[geminiRequest](m, func(e *events) encoder { return &geminiEncoder{events: e} })(w, r)
	case "countTokens":
		fmt.Fprintf(w, `{"totalTokens":%d}`, min(r.ContentLength/4, 20000))
	default:
		fmt.Fprintf(w, `{"candidates":[{"content":{"role":"model","parts":[{"text":%s}]},"finishReason":"STOP"}]}`, quoted(Aside))
	}
}

type geminiEncoder struct {
	*events
	// thought waits for its end, since the API sends each one whole.
	thought string
}

func (g *geminiEncoder) part(part string, args ...any) {
	if thought := g.thought; thought != "" {
		g.thought = ""
		g.part(`{"text":%s,"thought":true}`, quoted(thought))
	}
	g.event(`{"candidates":[{"content":{"role":"model","parts":[`+part+`]}}]}`, args...)
}

func (g *geminiEncoder) text(delta string, thinking bool) {
	if thinking {
		g.thought += delta
	} else {
		g.part(`{"text":%s}`, quoted(delta))
	}
}

func (g *geminiEncoder) call(tool, arguments string) {
	g.part(`{"functionCall":{"name":%s,"args":%s}}`, quoted(tool), strings.ReplaceAll(arguments, "\n", " "))
}

func (g *geminiEncoder) fail(status int, message string) {
	const body = `{"error":{"code":%d,"message":%s,"status":"INVALID_ARGUMENT"}}`
	if !g.refuse(status, body, status, quoted(message)) {
		g.event(body, status, quoted(message))
	}
}

func (g *geminiEncoder) finish() {
	g.event(`{"candidates":[{"content":{"role":"model","parts":[]},"finishReason":"STOP"}],`+
		`"usageMetadata":{"promptTokenCount":%d,"candidatesTokenCount":%d}}`, g.inputTokens, g.sent)
}
