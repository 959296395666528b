// Package agenttest stands in for the language model, so that real Agent programs can run without an account.
// The product never links it.
package agenttest

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// ModelID is the one model that the server offers.
const ModelID = "scripted"

// Aside answers the calls that an Agent makes for itself, such as for a title. No rule or test sees those.
const Aside = `{"title": "Scripted aside"}`

// Model is a model server on loopback, which speaks the APIs of OpenAI, Anthropic and Google.
// It picks each answer by what the request contains, since Agents make
// side calls that would upset a plain queue of answers.
type Model struct {
	server  *httptest.Server
	closing chan struct{}

	mu       sync.Mutex
	rules    []Rule
	requests []Request
}

// Rule returns the answer to a request, or nil to leave it to the rules added earlier.
type Rule func(Request) Answer

// NewModel starts a server that echoes the last Message until it is given rules.
func NewModel() *Model {
	m := &Model{closing: make(chan struct{})}
	m.Add(func(r Request) Answer { return Answer{Say("You said: " + r.Prompt().Text)} })
	routes := http.NewServeMux()
	routes.HandleFunc("GET /v1/models", m.listModels)
	routes.HandleFunc("POST /v1/chat/completions", serve[chatRequest](m, func(e *events) encoder { return chatEncoder{e} }))
	routes.HandleFunc("POST /v1/messages", serve[anthropicRequest](m, func(e *events) encoder { return &anthropicEncoder{events: e} }))
	routes.HandleFunc("POST /v1/responses", serve[responsesRequest](m, func(e *events) encoder { return &responsesEncoder{events: e} }))
	routes.HandleFunc("POST /v1beta/models/{call}", m.serveGemini)
	m.server = httptest.NewServer(routes)
	return m
}

// URL is the base address of the OpenAI-compatible API.
func (m *Model) URL() string { return m.server.URL + "/v1" }

// Origin is the base address of Anthropic's and Google's APIs.
func (m *Model) Origin() string { return m.server.URL }

// Close ends held streams and stops the server.
func (m *Model) Close() {
	close(m.closing)
	m.server.Close()
}

// Add puts a rule ahead of the others.
func (m *Model) Add(rule Rule) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.rules = slices.Insert(m.rules, 0, rule)
}

// When scripts the Turn of a Message that contains the phrase: the first answer, then one after each round of
// tool results. The last answer repeats.
func (m *Model) When(phrase string, answers ...Answer) {
	m.Add(func(r Request) Answer {
		if !strings.Contains(r.Prompt().Text, phrase) {
			return nil
		}
		return answers[min(r.Round(), len(answers)-1)]
	})
}

// Requests returns what the model has been asked so far.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Last returns the latest request.
func (m *Model) Last() Request {
	if requests := m.Requests(); len(requests) > 0 {
		return requests[len(requests)-1]
	}
	return Request{}
}

// answer records a request, and returns its answer and its number.
func (m *Model) answer(request Request) (Answer, int) {
	if request.aside {
		return Answer{Say(Aside)}, 0
	}
	m.mu.Lock()
	m.requests = append(m.requests, request)
	number, rules := len(m.requests), slices.Clone(m.rules)
	m.mu.Unlock()
	for _, rule := range rules {
		if answer := rule(request); answer != nil {
			return answer, number
		}
	}
	return nil, number
}
