package agenttest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// geminiRequest is one to Google's Gemini API.
type geminiRequest struct {
	SystemInstruction struct{ Parts []geminiPart }
	Tools             []struct {
		FunctionDeclarations []struct {
			Name, Description    string
			ParametersJSONSchema json.RawMessage
		}
	}
	Contents []struct {
		Role  string
		Parts []geminiPart
	}
}

type geminiPart struct {
	Text       string
	InlineData *struct {
		MimeType string
		Data     []byte
	}
	FunctionResponse *struct {
		Response struct{ Output, Error string }
		Parts    []geminiPart
	}
}

func (m *Message) addParts(list []geminiPart) {
	for _, part := range list {
		m.Text += part.Text
		if part.InlineData != nil {
			m.addPicture(part.InlineData.MimeType, part.InlineData.Data)
		}
		if result := part.FunctionResponse; result != nil {
			m.Role, m.Text = Tool, m.Text+result.Response.Output+result.Response.Error
			m.addParts(result.Parts)
		}
	}
}

func (g geminiRequest) neutral() (request Request) {
	var system Message
	system.addParts(g.SystemInstruction.Parts)
	for _, group := range g.Tools {
		for _, tool := range group.FunctionDeclarations {
			request.declare(tool.Name, tool.Description, tool.ParametersJSONSchema)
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
	request.System = system.Text
	if len(request.Tools) == 0 {
		request.aside = Answer{Say(Aside)}
	}
	return request
}

// geminiAside answers each question that Gemini puts to a small model, such as which model is to take a Message.
const geminiAside = `{"complexity_reasoning": "Scripted", "complexity_score": 80, "next_speaker": "user", "unproductive_state_confidence": 0}`

// serveGemini tells the calls apart, which a route cannot: their names follow the model's in one part of the path.
func (m *Model) serveGemini(w http.ResponseWriter, r *http.Request) {
	switch _, call, _ := strings.Cut(r.PathValue("call"), ":"); call {
	case "streamGenerateContent":
		serve[geminiRequest](m, geminiRules, func(e *events) encoder { return &geminiEncoder{events: e} })(w, r)
	case "countTokens":
		var sent geminiRequest
		_ = json.NewDecoder(r.Body).Decode(&sent) // what does not decode counts as text
		request := sent.neutral()
		request.Bytes = int(r.ContentLength)
		fmt.Fprintf(w, `{"totalTokens":%d}`, countTokens(request))
	default:
		fmt.Fprintf(
			w,
			`{"candidates":[{"content":{"role":"model","parts":[{"text":%s}]},"finishReason":"STOP"}]}`,
			quoted(geminiAside),
		)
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

func (g *geminiEncoder) fail(r refusal) {
	details := ""
	switch {
	case r.code != "":
		details = fmt.Sprintf(
			`{"@type":"type.googleapis.com/google.rpc.ErrorInfo","reason":%q,"domain":"googleapis.com"}`,
			r.code,
		)
	case r.retryAfter > 0:
		details = fmt.Sprintf(
			`{"@type":"type.googleapis.com/google.rpc.RetryInfo","retryDelay":"%.0fs"}`,
			r.retryAfter.Seconds(),
		)
	}
	body := fmt.Sprintf(`{"error":{"code":%d,"message":%s,"status":%q,"details":[%s]}}`,
		r.status, quoted(r.message), cmp.Or(r.kind, "INVALID_ARGUMENT"), details)
	if !g.refuse(r, body) {
		g.event("%s", body)
	}
}

func (g *geminiEncoder) finish() {
	g.event(`{"candidates":[{"content":{"role":"model","parts":[]},"finishReason":"STOP"}],`+
		`"usageMetadata":{"promptTokenCount":%d,"cachedContentTokenCount":%d,"candidatesTokenCount":%d}}`,
		g.inputTokens+g.cachedTokens, g.cachedTokens, g.outputTokens())
}
