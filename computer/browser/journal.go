package browser

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	// maxKept is how many messages, and how many requests, a tab remembers.
	maxKept = 200
	// maxKeptText is the most characters that it keeps of a message or an address. It is far more than is shown, so
	// that a secret which begins in that part is whole, and can be masked.
	maxKeptText = 6000
)

// journal is what a page has logged and requested since a Driver took it on. The Tab's lock guards it.
type journal struct {
	messages []message
	requests []*request
	// count is the number of the latest request. Those after beforeAction are the present action's.
	count, beforeAction int
	// driven means that a batch is running. At other times the person may be using the page.
	driven bool
}

type message struct {
	level, text string
	// reported means that an answer has mentioned it.
	reported bool
}

type request struct {
	number  int
	id      string
	session sessionID
	// page is the address of the document that has made it.
	method, url, kind, page string
	began                   time.Time
	// status is 0 until there is a response. Failure is Chromium's reason for giving up.
	status  int
	failure string
	ended   bool
	// sent and received are the headers.
	sent, received map[string]string
	hasBody        bool
	// byBot means that it began during a batch.
	byBot, reported bool
}

func (r *request) hasFailed() bool { return r.status >= 400 || r.failure != "" }

// awaitedKinds are the requests on which a page's content may wait.
var awaitedKinds = []string{"XHR", "Fetch", "Script", "Stylesheet"}

func (r *request) isPending() bool { return !r.ended && slices.Contains(awaitedKinds, r.kind) }

func (r *request) outcome() string {
	switch {
	case r.failure != "":
		return r.failure
	case r.status != 0:
		return fmt.Sprint(r.status)
	}
	return "pending"
}

func (j *journal) beginAction() { j.beforeAction, j.driven = j.count, true }

func (j *journal) endBatch() { j.beforeAction, j.driven = j.count, false }

func (j *journal) awaitsRequest() bool {
	return slices.ContainsFunc(j.requests, func(r *request) bool { return r.number > j.beforeAction && r.isPending() })
}

func (j *journal) request(session sessionID, id string) *request {
	for _, r := range slices.Backward(j.requests) {
		if r.id == id && r.session == session {
			return r
		}
	}
	return &request{} // it began before we looked, or has been forgotten
}

func keep[T any](list []T, next T) []T {
	return append(list[max(0, len(list)+1-maxKept):], next)
}

func clip(text string, most int) string {
	if characters := []rune(text); len(characters) > most {
		return string(characters[:most]) + "…"
	}
	return text
}

type response struct {
	Status  int
	Headers map[string]string
}

type networkEvent struct {
	RequestID, LoaderID, Type, ErrorText, DocumentURL string
	Canceled                                          bool
	Request                                           struct {
		Method, URL string
		Headers     map[string]string
		HasPostData bool
	}
	Response, RedirectResponse response
}

func (j *journal) noteNetwork(event incoming) {
	var e networkEvent
	if json.Unmarshal(event.Params, &e) != nil {
		return
	}
	r := j.request(event.Session, e.RequestID)
	switch event.Method {
	case "Network.requestWillBeSent":
		// A redirect ends the request before it, and goes on under the same id.
		r.status, r.received, r.ended, r.id = e.RedirectResponse.Status, e.RedirectResponse.Headers, true, ""
		if strings.HasPrefix(e.Request.URL, "data:") || strings.HasPrefix(e.Request.URL, "blob:") ||
			strings.HasSuffix(e.Request.URL, "/favicon.ico") {
			return
		}
		if e.LoaderID == "" && e.Type == "Script" { // only the worker that it starts is told of its end
			return
		}
		j.count++
		j.requests = keep(j.requests, &request{
			number:  j.count,
			id:      e.RequestID,
			session: event.Session,
			began:   time.Now(),
			byBot:   j.driven,
			method:  e.Request.Method,
			url:     clip(e.Request.URL, maxKeptText),
			kind:    e.Type,
			page:    clip(e.DocumentURL, maxKeptText),
			sent:    e.Request.Headers,
			hasBody: e.Request.HasPostData,
		})
	case "Network.responseReceived":
		r.status, r.received = e.Response.Status, e.Response.Headers
		// Chromium reports no end for a response that the page never reads, and a stream has none.
		r.ended = r.ended || r.status >= 300 || r.status == 204
	case "Network.loadingFinished":
		r.ended = true
	case "Network.loadingFailed":
		r.ended = true
		if !e.Canceled && r.status == 0 {
			r.failure = strings.TrimPrefix(e.ErrorText, "net::")
		}
	}
}

// leavePage ends the requests of a document that has gone, for which Chromium may report nothing more.
func (j *journal) leavePage() {
	for _, r := range j.requests {
		r.ended = r.ended || r.kind != "Document"
	}
}

type remoteObject struct {
	Type, Description string
	Value             json.RawMessage
	Preview           struct {
		Subtype    string
		Properties []struct{ Name, Value string }
	}
}

func (o remoteObject) String() string {
	var text string
	if json.Unmarshal(o.Value, &text) == nil && o.Type == "string" {
		return text
	}
	if o.Description != "Object" && o.Preview.Subtype != "array" {
		return cmp.Or(o.Description, string(o.Value), o.Type)
	}
	var properties []string
	for _, property := range o.Preview.Properties {
		properties = append(properties, property.Name+": "+property.Value)
	}
	return "{" + strings.Join(properties, ", ") + "}"
}

type exceptionDetails struct {
	Text      string
	Exception remoteObject
}

// String has the error and where it was thrown, without the rest of the stack.
func (e exceptionDetails) String() string {
	lines := strings.SplitN(cmp.Or(e.Exception.String(), e.Text), "\n", 3)
	return squeeze(strings.Join(lines[:min(len(lines), 2)], " "))
}

func (j *journal) noteConsole(event incoming) {
	var e struct {
		Type             string
		Args             []remoteObject
		ExceptionDetails exceptionDetails
		Entry            struct{ Source, Level, Text string }
	}
	if json.Unmarshal(event.Params, &e) != nil {
		return
	}
	var next message
	switch event.Method {
	case "Runtime.exceptionThrown":
		next = message{level: "error", text: "Uncaught " + e.ExceptionDetails.String()}
	case "Runtime.consoleAPICalled":
		next.level = e.Type
		for _, value := range e.Args {
			next.text = strings.TrimSpace(next.text + " " + value.String())
		}
	case "Log.entryAdded":
		// A failed request is told as one, and Chromium's advice to developers is not the page's.
		if e.Entry.Source != "network" && e.Entry.Level == "error" {
			next = message{level: "error", text: e.Entry.Text}
		}
	}
	if next.text != "" {
		next.text = clip(next.text, maxKeptText)
		j.messages = keep(j.messages, next)
	}
}
