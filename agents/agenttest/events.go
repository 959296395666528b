package agenttest

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// events writes the server-sent events in which all four APIs stream.
type events struct {
	w http.ResponseWriter
	// number is that of the request, for ids. sent counts events, which serve as output tokens, and calls tool calls.
	number, sent, calls int
	// cachedTokens were read from a cache, besides the inputTokens.
	inputTokens, cachedTokens int
	// flat means that no output is charged for.
	flat       bool
	model      string
	unstreamed bool
}

func (e *events) event(format string, args ...any) {
	e.w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(e.w, "data: "+format+"\n\n", args...)
	_ = http.NewResponseController(e.w).Flush() // a caller that hung up shows in the request's context
	e.sent++
}

// named sends an event whose name is also its "type", with those further fields.
func (e *events) named(name, fields string, args ...any) {
	e.w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(e.w, "event: %s\n", name)
	e.event(`{"type":"`+name+`"`+strings.TrimSuffix(","+fields, ",")+`}`, args...)
}

// refuse answers with an HTTP error, and reports false if it is too late for that.
func (e *events) refuse(r refusal, body string) bool {
	if e.sent > 0 {
		return false
	}
	e.w.Header().Set("Content-Type", "application/json")
	if r.retryAfter > 0 {
		e.w.Header().Set("Retry-After", fmt.Sprint(r.retryAfter.Seconds()))
	}
	e.w.WriteHeader(r.status)
	fmt.Fprint(e.w, body)
	return true
}

// outputTokens is the count of events so far, unless the price of a call is fixed.
func (e *events) outputTokens() int {
	if e.flat {
		return 0
	}
	return e.sent
}

// serve handles an API whose requests decode into R.
func serve[R interface{ neutral() Request }](
	m *Model,
	provider *rules,
	newEncoder func(*events) encoder,
) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var sent R
		body, err := io.ReadAll(r.Body)
		if err == nil {
			err = json.Unmarshal(body, &sent)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		request := sent.neutral()
		for i, message := range request.Messages {
			request.Messages[i].Text, request.Messages[i].Time = CutTime(message.Text)
		}
		request.Bytes = len(body)
		request.Tokens = countTokens(request)
		request.Key = cmp.Or(
			r.Header.Get("X-Api-Key"),
			r.Header.Get("X-Goog-Api-Key"),
			strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "),
		)
		if model, _, inPath := strings.Cut(r.PathValue("call"), ":"); inPath {
			request.Model = model
		}
		out := &events{w: w, model: request.Model, unstreamed: request.unstreamed}
		answer := m.answer(request, provider, out)
		to := newEncoder(out)
		if m.play(r.Context(), request, provider, answer, to) {
			to.finish()
		}
	}
}

func quoted(text string) []byte {
	encoded, _ := json.Marshal(text)
	return encoded
}

// parts is content that an API abbreviates to a string when it is only text.
type parts[P any] struct {
	text string
	list []P
}

func (p *parts[P]) UnmarshalJSON(encoded []byte) error {
	if encoded[0] == '"' {
		return json.Unmarshal(encoded, &p.text)
	}
	return json.Unmarshal(encoded, &p.list)
}

// addDataURL adds the picture of a data: URL, and ignores any other.
func (m *Message) addDataURL(url string) {
	if mediaType, encoded, ok := strings.Cut(strings.TrimPrefix(url, "data:"), ";base64,"); ok {
		picture, _ := base64.StdEncoding.DecodeString(encoded) // one that is damaged is refused
		m.addPicture(mediaType, picture)
	}
}
