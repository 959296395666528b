package plugins_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omacrew/agents/grant/granttest"
	"omacrew/agents/plugins"
	"omacrew/agents/plugins/mcpconfig"
	"omacrew/build-aux/testbed"
)

// noisy runs the MCP project's test server after a banner, and notes its process id.
func noisy(t *testing.T, env string) string {
	return fmt.Sprintf(
		`{"command": "sh", "args": ["-c", "echo Welcome; echo $$ > ~/pid; exec \"$0\"", %q], "env": %s}`,
		testbed.Everything(t),
		env,
	)
}

func (r *rig) serverPid() (pid int) {
	must(fmt.Sscan(string(must(os.ReadFile(filepath.Join(r.home, "pid")))), &pid))
	return pid
}

func TestARunningAgentKeepsItsServerAndTheNextGetsTheChange(t *testing.T) {
	r := newRig(t)
	server := r.add(
		"My Kit",
		noisy(
			t,
			`{"PLACE": "first-place", "API_KEY": "sk-planted-1", "OTHER_KEY": "${env:MY_TOKEN}", "MODE": "${UNSET:-calm}"}`,
		),
	)
	if server.State != plugins.Ready || len(server.Tools) < 10 {
		t.Fatalf("got %+v", server)
	}
	r.restart()
	before := r.startAgent()
	r.check(r.Edit(t.Context(), granttest.Person, " my kit", func(server *mcpconfig.Server) {
		server.Env["PLACE"] = "second-place"
	}))
	after := r.startAgent()
	must(r.Remove(t.Context(), "My Kit"))

	r.expect(
		before.call("my_kit_get_env", "{}"),
		"first-place",
		`"API_KEY": "••••"`,
		`"OTHER_KEY": "••••"`,
		`"MODE": "calm"`,
		"!sk-planted",
		"!from-the-session",
	)
	r.expect(after.call("my_kit_get_env", "{}"), "second-place", `"API_KEY": "••••"`)
	r.expect(after.call("my_kit_read_resource", "{}"), "demo://")
	r.expect(after.call("my_kit_echo", `{"message": 1}`), "message")
	if before.revision == after.revision || r.startAgent().revision != "" {
		t.Error("the revisions do not tell the three apart")
	}
	r.expect(string(must(os.ReadFile(filepath.Join(r.home, "secrets.json")))), "!sk-planted")

	pid := r.serverPid()
	after.leave()
	testbed.AwaitExit(t, pid, "the server of an Agent that has gone")
}

func TestAServerThatDiesIsStartedAgainAtTheNextCall(t *testing.T) {
	r := newRig(t)
	r.add("kit", noisy(t, "{}"))
	a := r.startAgent()
	r.expect(a.call("kit_echo", `{"message": "one"}`), "Echo: one")
	pid := r.serverPid()
	r.check(must(os.FindProcess(pid)).Kill())
	testbed.AwaitExit(t, pid, "the server")
	outcome := a.call("kit_echo", `{"message": "two"}`)
	if !strings.Contains(outcome, "Echo: two") { // it may not have been missed yet
		r.expect(outcome, `The plugin "kit" failed`)
	}
	r.expect(a.call("kit_echo", `{"message": "three"}`), "Echo: three")
	if server := r.Servers()[0]; server.State != plugins.Ready {
		t.Errorf("it is %s: %s", server.State, server.Problem)
	}
}

func TestABrokenServerSaysWhyWithoutItsSecrets(t *testing.T) {
	r := newRig(t)
	for entry, parts := range map[string][]string{
		`{"command": "sh", "args": ["-c", "echo bad login $LOGIN >&2; exit 3"], "env": {"LOGIN": "planted"}}`: {"status 3", "bad login ••••"},
		`{"command": "sh", "env": {"KEY": "{file:~/key}"}}`:                                                   {"in place of {file:~/key}"},
		`{"command": "sh", "args": ["${config:a.b}"]}`:                                                        {"in place of ${config:a.b}"},
		`{"command": "absent-program"}`:                                                                       {"“absent-program” is not installed"},
		`{"command": "sh", "cwd": "~/gone"}`: {r.home +
			"/gone is not there"},
		`{"command": "sh", "env": {"KEY": "${input:key}"}}`:              {"in place of ${input:key}"},
		`{"url": "http://127.0.0.1:9/mcp", "headers": {"X": "${NONE}"}}`: {"variable NONE"},
		`{"url": "http://me:planted@127.0.0.1:9/mcp?key=planted-too"}`: {"127.0.0.1:9 cannot be reached.",
			"connection refused"},
	} {
		server := r.add("it", entry)
		r.expect(fmt.Sprint(server.State, server.URL, server.Problem), append(parts, "broken", "!planted")...)
	}
	for entry, why := range map[string]string{
		`{"url": "example.org/mcp"}`:                                         "begins with https://",
		`{"url": "http://x", "headers": {"A": "b\nc"}}`:                      "line break",
		`{"command": "x", "env": {"A=planted": ""}}`:                         "name of a variable",
		`{"command": "x", "args": ["` + strings.Repeat("x", 200<<10) + `"]}`: "100 KiB",
	} {
		r.expect(fmt.Sprint(must(r.Import(t.Context(), granttest.Person, `{"it": `+entry+`}`))[0].Err), why, "!planted")
	}
	r.expect(
		fmt.Sprint(
			r.Add(
				t.Context(),
				granttest.Person,
				mcpconfig.Server{Name: "IT", Transport: mcpconfig.Stdio, Command: []string{"x"}},
			),
		),
		"already",
	)
}

func TestAnEndlessMessageIsRefused(t *testing.T) {
	r := newRig(t)
	const refusal = "It sent more than 16 MiB in one piece."
	r.expect(r.add("local", `{"command": "sh", "args": ["-c", "cat /dev/zero; exit 1"]}`).Problem, refusal)
	for _, c := range []struct {
		transport, kind string
		status          int
		problem         string
	}{
		{"http", "application/json", http.StatusOK, refusal},
		{"http", "text/event-stream", http.StatusBadRequest, "It answered 400"},
		{"http", "text/event-stream", http.StatusOK, refusal},
		{"sse", "text/event-stream", http.StatusOK, refusal},
	} {
		web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.kind)
			w.WriteHeader(c.status)
			for piece := make([]byte, 1<<20); ; {
				if _, err := w.Write(piece); err != nil {
					return
				}
			}
		}))
		r.expect(r.add("remote", fmt.Sprintf(`{"type": %q, "url": %q}`, c.transport, web.URL)).Problem, c.problem)
		web.Close() // which waits until we have hung up
	}
}

func TestASlowServerHoldsNoAgentUp(t *testing.T) {
	r := newRig(t)
	var slow atomic.Bool
	r.add("fast", `{"url": "`+serve(t, func(*http.Request) int { return 0 })+`"}`)
	r.add("fickle", `{"url": "`+serve(t, func(*http.Request) int {
		if slow.Load() {
			<-t.Context().Done()
		}
		return 0
	})+`"}`)
	slow.Store(true)
	must(r.Import(t.Context(), granttest.Person, `{"mute": {"command": "sleep", "args": ["infinity"]}}`))

	a := r.startAgent()
	ctx, giveUp := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() {
		_, err := a.CallTool(ctx, &mcp.CallToolParams{Name: "fickle_greet"})
		ended <- err
	}()
	r.expect(a.call("fast_greet", "{}"), "Hello")
	giveUp()
	if testbed.Receive(t, ended, "the end of the call") == nil || r.Servers()[2].State != plugins.Checking {
		t.Errorf("the servers are %+v", r.Servers())
	}
	a.leave()

	r.timeout = 50 * time.Millisecond
	r.restart()
	r.expect(must(r.Await(t.Context(), "mute")).Problem, "did not answer within 50ms")
}

const longName = "a.tool/whose name is much longer than any model provider would take"

// serve runs a remote server. Refuse may return a status for a request, or 0.
func serve(t *testing.T, refuse func(*http.Request) int) string {
	server := mcp.NewServer(&mcp.Implementation{Name: "remote"}, nil)
	for _, name := range []string{"greet", longName, longName + "!"} {
		server.AddTool(
			&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type": "object"}`)},
			func(_ context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return &mcp.CallToolResult{
					Content: []mcp.Content{&mcp.TextContent{Text: "Hello " + call.Extra.Header.Get("Authorization")}},
				}, nil
			},
		)
	}
	handler := mcp.NewStreamableHTTPHandler(
		func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true},
	)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if status := refuse(request); status != 0 {
			w.Header().Set("Location", request.URL.Query().Get("to"))
			w.WriteHeader(status)
			return
		}
		handler.ServeHTTP(w, request)
	}))
	t.Cleanup(web.Close)
	return web.URL
}

func TestHeadersGoOnlyToTheirServer(t *testing.T) {
	r := newRig(t)
	guarded := serve(t, func(request *http.Request) int {
		switch {
		case request.URL.Query().Has("to"):
			return http.StatusTemporaryRedirect
		case request.Header.Get("Authorization") != "Bearer planted-token" ||
			request.URL.Query().Get("key") != "planted-key":
			return http.StatusUnauthorized
		}
		return 0
	})
	other := serve(t, func(*http.Request) int {
		t.Error("a request reached the other server")
		return 0
	})
	const headers = `"headers": {"Authorization": " Bearer planted-token\n"}`
	r.expect(r.add("moved", `{"url": "`+guarded+`?to=`+other+`", `+headers+`}`).Problem, "another server")
	if server := r.add("far", `{"url": "`+guarded+`?key=planted-key"}`); server.State != plugins.SignedOut ||
		server.URL != guarded+"?key=••••" {
		t.Errorf("got %+v", server)
	}
	r.check(r.Edit(t.Context(), granttest.Person, "far", func(server *mcpconfig.Server) {
		server.Headers["Authorization"] = "Bearer planted-token"
	}))
	must(r.Await(t.Context(), "far"))
	a := r.startAgent()
	r.expect(a.call("far_greet", "{}"), `"Hello ••••"`)

	names := map[string]bool{}
	for _, tool := range must(a.ListTools(t.Context(), nil)).Tools {
		names[tool.Name] = true
		if len(tool.Name) > 50 || strings.ContainsAny(tool.Name, "./ !") ||
			!strings.Contains(fmt.Sprint(tool.InputSchema), "properties") {
			t.Errorf("a provider would refuse %+v", tool)
		}
	}
	r.check(r.SetEnabled(granttest.Person, "far", false))
	if len(names) != 4 || r.startAgent().revision != "" {
		t.Errorf("the tools are %v, and the servers %+v", names, r.Servers())
	}
}
