package agents_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"omacrew/agents"
	"omacrew/build-aux/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// newServer returns the host and port of a server that lists models as Ollama does.
func newServer(t *testing.T) string {
	routes := http.NewServeMux()
	list := func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"data":[{"id":"llama3:latest"},{"id":"Qwen3:8b"}]}`)
	}
	routes.HandleFunc("/v1/models", list)
	routes.HandleFunc("/locked/v1/models", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer secret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		list(w, r)
	})
	routes.HandleFunc("/empty/models", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"data":null}`) })
	routes.HandleFunc("/page/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>") })
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestResolveTakesAddressesAsPeopleTypeThem(t *testing.T) {
	host := newServer(t)
	want := agents.Endpoint{URL: "http://" + host + "/v1", Model: "llama3:latest"}
	for _, form := range []string{
		"%s", "%s/", "%s/v1", " http://%s/v1/\r\n", "HTTP://%s", "http://%s/v1/chat/completions", "http://%s/v1/models",
		"http://%s/#/chat", "http://%s/api/chat", "http://%s/api/generate", `"http://%s/v1"`,
	} {
		typed := fmt.Sprintf(form, host)
		if got, err := (agents.Endpoint{URL: typed}).Resolve(t.Context()); err != nil || got != want {
			t.Errorf("%q became %+v (%v)", typed, got, err)
		}
	}
}

func TestResolveFindsTheModelAndTrimsTheKey(t *testing.T) {
	address := "http://" + newServer(t) + "/locked/v1"
	for model, typed := range map[string]string{"llama3:latest": "llama3", "Qwen3:8b": " qwen3:8B\n"} {
		got, err := agents.Endpoint{URL: address, Model: typed, Key: "secret\r\n"}.Resolve(t.Context())
		if err != nil || got != (agents.Endpoint{URL: address, Model: model, Key: "secret"}) {
			t.Errorf("%q became %+v (%v)", typed, got, err)
		}
	}
}

func TestResolveSaysWhatIsWrong(t *testing.T) {
	host := newServer(t)
	closed := httptest.NewServer(nil)
	closed.Close()
	for endpoint, want := range map[agents.Endpoint]string{
		{URL: " "}:                 "is not a web address",
		{URL: "ftp://" + host}:     "is not a web address",
		{URL: "my server"}:         "is not a web address",
		{URL: closed.URL}:          "Nothing answers",
		{URL: host + "/locked/v1"}: "wants a valid API key",
		{URL: host + "/empty"}:     "has no models yet",
		{URL: host + "/page"}:      "does not list its models",
		{URL: host, Model: "gpt"}:  "It has: llama3:latest, Qwen3:8b",
	} {
		if _, err := endpoint.Resolve(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", endpoint, err, want)
		}
	}
}
