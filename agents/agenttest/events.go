package agenttest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// events writes the server-sent events in which all four APIs stream.
type events struct {
	w http.ResponseWriter
	// number is that of the request, for ids. sent counts events, which serve as output tokens, and calls tool calls.
	number, sent, calls int
	inputTokens         int64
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
func (e *events) refuse(status int, body string, args ...any) bool {
	if e.sent == 0 {
		e.w.Header().Set("Content-Type", "application/json")
		e.w.WriteHeader(status)
		fmt.Fprintf(e.w, body, args...)
	}
	return e.sent == 0
}

// serve handles an API whose requests decode into R.
func serve[R interface{ neutral() Request }](m *Model, newEncoder func(*events) encoder) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var sent R
		if err := json.NewDecoder(r.Body).Decode(&sent); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		request := sent.neutral()
		request.Key = strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		if model, _, inPath := strings.Cut(r.PathValue("call"), ":"); inPath {
			request.Model = model
		}
		answer, number := m.answer(request)
		// A token is counted for every four bytes of the request.
		to := newEncoder(&events{w: w, number: number, inputTokens: min(r.ContentLength/4, 20000)})
		if m.play(r.Context(), request, answer, to) {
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
	if _, encoded, ok := strings.Cut(url, ";base64,"); ok {
		picture, _ := base64.StdEncoding.DecodeString(encoded)
		m.Pictures = append(m.Pictures, picture)
	}
}
