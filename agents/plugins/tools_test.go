package plugins_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omacrew/agents/grant/granttest"
	"omacrew/agents/plugins"
	"omacrew/agents/plugins/mcpconfig"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func (a *agent) tools() map[string]*mcp.Tool {
	tools := map[string]*mcp.Tool{}
	for tool, err := range a.Tools(a.t.Context(), nil) {
		tools[must(tool, err).Name] = tool
	}
	return tools
}

// expectTools checks the tools other than the one for the rest of a result, which is always there.
func (a *agent) expectTools(want ...string) {
	want = append([]string{"get_plugin_rest"}, want...)
	a.t.Helper()
	var got []string
	for name := range a.tools() {
		got = append(got, name)
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		a.t.Errorf("the tools are %q, want %q", got, want)
	}
}

func listing(tools string) func(string) string {
	return func(string) string { return `{"tools": [` + tools + `]}` }
}

const graphSchema = `{"anyOf": [{"properties": {"$top": {"type": "integer"}, "ids": {"type": "array"}}}]}`

func TestASchemaIsMendedOrItsToolAloneIsWithheld(t *testing.T) {
	r := newRig(t)
	server := r.add("graph", r.start(&fake{tools: listing(
		`{"name": "list", "inputSchema": ` + graphSchema + `}, {"name": "odd", "inputSchema": {"type": "string"}}`)}))
	r.expect(fmt.Sprint(server.State, server.Withheld), "ready", "odd Its schema does not describe named arguments.")
	a := r.startAgent()
	a.expectTools("graph_list")
	shown := string(must(json.Marshal(a.tools()["graph_list"].InputSchema)))
	r.expect(shown, `"type":"object"`, `"items":{}`, `"top":`, "!anyOf", `!"$top":`)
	r.expect(a.call("graph_list", `{"top": 5}`), `{"$top":5}`)
}

// A Turn starts on what is stored, without asking the server.
func TestASchemaThatAnEarlierReleaseStoredIsMended(t *testing.T) {
	r := newRig(t)
	id := r.add("graph", r.start(&fake{})).ID
	r.stop()
	r.stop = func() {}
	database := must(store.Open(filepath.Join(r.home, "data")))
	unmended := store.MCPTool{Name: "list", Input: []byte(graphSchema)}
	r.check(database.PutMCPCatalog(id, store.MCPCatalog{Tools: []store.MCPTool{unmended}}))
	database.Close()
	r.restart()
	r.expect(fmt.Sprint(r.startAgent().tools()["graph_list"].InputSchema), "top:", "!anyOf")
}

func TestAListWhosePagesNeverEndGivesWhatItHad(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	for fault, c := range map[string]struct {
		page  func(cursor string) (names, next string)
		count int
	}{
		"ignores the cursor": {func(string) (string, string) { return "a b", "more" }, 2},
		"has empty pages": {func(at string) (string, string) {
			return map[string]string{"": "a b"}[at], at + "+"
		}, 2},
		"makes up more": {func(at string) (string, string) { return fmt.Sprint("t", len(at)), at + "+" }, 500},
		"fails on a later page": {func(at string) (string, string) {
			return map[string]string{"": "a", "x": "FAIL"}[at], "x"
		}, 1},
	} {
		list := func(key, form string) func(string) string {
			return func(cursor string) string {
				names, next := c.page(cursor)
				if names == "FAIL" {
					return fmt.Sprintf(`{%q: 5}`, key)
				}
				var items []string
				for name := range strings.FieldsSeq(names) {
					items = append(items, fmt.Sprintf(form, name))
				}
				return fmt.Sprintf(`{%q: [%s], "nextCursor": %q}`, key, strings.Join(items, ","), next)
			}
		}
		server := r.add("it", r.start(&fake{
			tools: list("tools", `{"name": %q}`), resources: list("resources", `{"uri": "doc://%s"}`),
		}))
		if server.State != plugins.Ready || len(server.Tools) != c.count || server.Warning == "" {
			t.Errorf("one that %s is %s with %d tools: %s", fault, server.State, len(server.Tools), server.Problem)
		}
		resources := r.startAgent().call("it_read_resource", "{}")
		if strings.Count(resources, "doc://") != c.count || !strings.Contains(resources, "There may be more.") {
			t.Errorf("one that %s has the resources %.200s", fault, resources)
		}
	}
}

func TestAnEmptyPageDoesNotEndAList(t *testing.T) {
	r := newRig(t)
	server := r.add("it", r.start(&fake{tools: func(cursor string) string {
		return map[string]string{
			"":  `{"tools": [{"name": "a"}], "nextCursor": "2"}`,
			"2": `{"tools": [], "nextCursor": "3"}`,
			"3": `{"tools": [{"name": "b"}]}`,
		}[cursor]
	}}))
	if len(server.Tools) != 2 || server.Warning != "" {
		t.Errorf("got %+v", server)
	}
}

func TestThePersonChoosesAmongTheTools(t *testing.T) {
	r := newRig(t)
	down := make(chan struct{})
	r.add("git", r.start(&fake{
		tools: listing(`{"name": "get"}, {"name": "get/all"}, {"name": "get_key"}, {"name": "list"}, {"name": "push"}`),
		intercept: func(w http.ResponseWriter, _ string, _ fakeRequest) bool {
			select {
			case <-down:
				w.WriteHeader(http.StatusForbidden)
				return true
			default:
				return false
			}
		},
	}))
	close(down) // a choice holds even while the server cannot be reached
	r.check(r.Edit(t.Context(), granttest.Person, "git", func(server *mcpconfig.Server) {
		server.IncludeTools, server.ExcludeTools = []string{"get*, list"}, []string{"*e*key"}
	}))
	r.restart()
	a := r.startAgent()
	a.expectTools("git_get", "git_get_all", "git_list")
	if _, err := a.CallTool(t.Context(), &mcp.CallToolParams{Name: "git_push"}); err == nil {
		t.Error("a withheld tool can be called")
	}
	r.expect(fmt.Sprint(r.Servers()[0].Withheld), "get_key Excluded in", "push Not among")
}

func TestNoServerLosesItsInstructions(t *testing.T) {
	r := newRig(t)
	said := map[string]string{}
	for name, size := range map[string]int{"a": 3000, "b": 5000, "c": 5000, "d": 5000, "e": 70_000} {
		said[name] = "```" + strings.Repeat(name, size) + "."
		r.add(name, r.start(&fake{instructions: said[name]}))
	}
	kit := r.hold()
	defer kit.Release()
	a := r.startAgent()
	prompt := kit.Instructions()
	for name, instructions := range said {
		if !strings.Contains(prompt, "``````\n"+instructions+"\n``````") {
			_, pointer, _ := strings.Cut(prompt, "Before you first use")
			r.expect(pointer, name+"_", "`read_instructions`")
			r.expect(a.callWhole("read_instructions", `{"tool": "mcp__plugins__`+name+`_act"}`), instructions)
		}
	}
	if len(prompt) < 13_000 || len(prompt) > 17_000 || a.InitializeResult().Instructions != "" {
		t.Errorf("the system prompt gets %d bytes, and MCP %q", len(prompt), a.InitializeResult().Instructions)
	}
}

func TestOurOwnToolsSayWhatTheyDo(t *testing.T) {
	r := newRig(t)
	r.connectGoogle(http.NotFound, "gmail")
	file := filepath.Join(r.home, "tides.md")
	r.check(os.WriteFile(file, []byte("---\ndescription: For the sea\n---\n"), 0o600))
	must(r.skills.Install(granttest.Person, must(r.skills.Inspect(t.Context(), file, ""))))
	r.add("it", r.start(&fake{
		instructions: strings.Repeat("x", 20_000), resources: listing(""),
		tools: listing(`{"name": "act", "annotations": {"destructiveHint": false, "openWorldHint": false}}`),
	}))
	got := map[string]string{}
	for name, tool := range r.startAgent().tools() {
		hints := tool.Annotations
		if hints == nil || hints.DestructiveHint == nil || hints.OpenWorldHint == nil {
			t.Fatalf("%s leaves a hint out: %+v", name, hints)
		}
		got[name] = fmt.Sprintf("read-only %t, destructive %t, open %t",
			hints.ReadOnlyHint, *hints.DestructiveHint, *hints.OpenWorldHint)
	}
	if diff := cmp.Diff(map[string]string{
		"read_skill":        "read-only true, destructive false, open false",
		"get_plugin_rest":   "read-only true, destructive false, open false",
		"read_instructions": "read-only true, destructive false, open false",
		"it_read_resource":  "read-only true, destructive false, open true",
		"gmail_1_request":   "read-only false, destructive true, open true",
		"it_act":            "read-only false, destructive false, open false",
	}, got); diff != "" {
		t.Error(diff)
	}
}
