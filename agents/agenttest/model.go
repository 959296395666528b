// Package agenttest stands in for the language model, so that real Agent programs can run without an account.
// The product never links it.
package agenttest

import (
	"cmp"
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
// side calls that would upset a plain queue of answers. It refuses what the real APIs refuse.
type Model struct {
	server  *httptest.Server
	closing chan struct{}
	close   sync.Once

	mu       sync.Mutex
	script   []Rule
	requests []Request
	refusals []string
	// served counts the answers, which take their ids from it.
	served, reviews          int
	limits                   Limits
	flatTokens, cachedTokens int
}

// Rule returns the answer to a request, or nil to leave it to the rules added earlier.
type Rule func(Request) Answer

// NewModel starts a server that echoes the last Message until it is given rules.
func NewModel() *Model {
	m := &Model{closing: make(chan struct{})}
	m.Add(func(r Request) Answer { return Answer{Say("You said: " + r.Prompt().Text)} })
	routes := http.NewServeMux()
	routes.HandleFunc("GET /v1/models", m.listModels)
	routes.HandleFunc("POST /v1/chat/completions", serve[chatRequest](m, openAIRules, func(e *events) encoder {
		return chatEncoder{e}
	}))
	routes.HandleFunc("POST /v1/messages", serve[anthropicRequest](m, anthropicRules, func(e *events) encoder {
		return &anthropicEncoder{events: e}
	}))
	routes.HandleFunc("POST /v1/responses", serve[responsesRequest](m, openAIRules, func(e *events) encoder {
		return &responsesEncoder{events: e}
	}))
	// Codex tries a WebSocket first. This status sends it to plain HTTP without five more tries.
	routes.HandleFunc("GET /v1/responses", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusUpgradeRequired)
	})
	routes.HandleFunc("POST /v1beta/models/{call}", m.serveGemini)
	m.server = httptest.NewServer(routes)
	return m
}

// URL is the base address of the OpenAI-compatible API.
func (m *Model) URL() string { return m.server.URL + "/v1" }

// Origin is the base address of Anthropic's and Google's APIs.
func (m *Model) Origin() string { return m.server.URL }

// Close ends held streams and stops the server. It may be called again.
func (m *Model) Close() {
	m.close.Do(func() {
		close(m.closing)
		m.server.Close()
	})
}

// Add puts a rule ahead of the others.
func (m *Model) Add(rule Rule) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = slices.Insert(m.script, 0, rule)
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

// Limit replaces the providers' own limits, as for a smaller model or a gateway.
func (m *Model) Limit(limits Limits) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.limits = limits
}

// Refusals lists the words with which requests were refused for breaking a provider's rules.
func (m *Model) Refusals() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.refusals)
}

// Reviews counts how often an Agent has had the model judge a tool call, as Claude Code and Codex do. It allows each.
func (m *Model) Reviews() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.reviews
}

// ChargeFlat makes each of the [Model.Requests] report that many tokens of input and none of output, so that all cost
// the same. The calls that an Agent makes for itself are then free.
func (m *Model) ChargeFlat(tokens int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.flatTokens = tokens
}

// ChargeCached makes each of the [Model.Requests] report that many further tokens as read from a cache.
func (m *Model) ChargeCached(tokens int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cachedTokens = tokens
}

// admit holds a request to the provider's rules and records it. It returns an answer unless that is left to the
// script, and tells out what to report.
func (m *Model) admit(request Request, provider *rules, out *events) Answer {
	m.mu.Lock()
	defer m.mu.Unlock()
	if refused := provider.check(request, m.limits); refused != nil {
		m.refusals = append(m.refusals, refused.message)
		return Answer{failWith(*refused)}
	}
	m.served++
	out.number, out.inputTokens, out.flat = m.served, request.Tokens, m.flatTokens > 0
	if out.flat {
		out.inputTokens = 0
	}
	if request.review {
		m.reviews++
	}
	if request.aside != nil {
		return request.aside
	}
	out.inputTokens = cmp.Or(m.flatTokens, request.Tokens)
	out.cachedTokens = m.cachedTokens
	m.requests = append(m.requests, request)
	return nil
}

func (m *Model) answer(request Request, provider *rules, out *events) Answer {
	if answer := m.admit(request, provider, out); answer != nil {
		return answer
	}
	m.mu.Lock()
	script := slices.Clone(m.script)
	m.mu.Unlock()
	for _, rule := range script {
		if answer := rule(request); answer != nil {
			return answer
		}
	}
	return nil
}
