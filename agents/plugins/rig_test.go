package plugins_test

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omacrew/agents/grant/granttest"
	"omacrew/agents/launch"
	"omacrew/agents/mcpfit"
	"omacrew/agents/plugins"
	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/accounts/providers"
	"omacrew/agents/plugins/secrets"
	"omacrew/agents/plugins/skills"
	"omacrew/build-aux/testbed"
	"omacrew/store"
	"omacrew/store/bus"
)

func TestMain(m *testing.M) { testbed.Main(m) }

type rig struct {
	*plugins.Service
	t     *testing.T
	home  string
	store *store.Store
	// ada is the id of the Bot that Agents are started for.
	ada     string
	keeper  accounts.Manager
	skills  *skills.Library
	timeout time.Duration
	// providers, if set, take the place of the real ones at the next restart.
	providers []providers.Provider
	stop      func()
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	return newLoneRig(t)
}

// newLoneRig is for a test that must not run beside others.
func newLoneRig(t *testing.T) *rig {
	r := &rig{t: t, home: testbed.Dir(t), timeout: time.Hour, stop: func() {}}
	t.Cleanup(func() { r.stop() })
	r.restart()
	r.ada = r.addBot("Ada", nil)
	return r
}

func (r *rig) restart() {
	r.stop()
	env := func() []string {
		return []string{"HOME=" + r.home, "PATH=" + os.Getenv("PATH"), "MY_TOKEN=from-the-session"}
	}
	database, vault := must(store.Open(filepath.Join(r.home, "data"))), secrets.New(
		filepath.Join(r.home, "secrets.json"),
	)
	library := must(
		skills.Open(skills.Config{Dir: filepath.Join(r.home, "skills"), Home: r.home, Env: env, Changed: func() {}}),
	)
	keeper := must(accounts.Open(accounts.Config{
		Store: database, Vault: vault, Providers: r.providers,
		Bus: &bus.Bus{},
	}))
	service := must(plugins.Start(plugins.Config{
		Store: database, Vault: vault, Skills: library, Accounts: keeper, Env: env, Workspace: r.home,
		Files: filepath.Join(r.home, "files"), Changed: func() {}, StartTimeout: r.timeout,
	}))
	r.store = database
	r.keeper, r.skills = accounts.Manager{Keeper: keeper, Servers: service}, library
	r.Service, r.stop = service, func() {
		service.Close()
		keeper.Close()
		library.Close()
		database.Close()
	}
}

func (r *rig) addBot(name string, choice store.PluginChoice) (id string) {
	return must(r.store.CreateBot(store.Bot{Name: name, Agent: "pi", Reach: store.Reach{Plugins: choice}})).ID
}

// hold returns Ada's Kit.
func (r *rig) hold() launch.Kit { return r.Hold(must(r.store.Bot(r.ada))) }

// add imports one entry, and waits for its check.
func (r *rig) add(name, entry string) plugins.Server {
	r.t.Helper()
	r.check(must(r.Import(r.t.Context(), granttest.Person, `{"`+name+`": `+entry+`}`))[0].Err)
	return must(r.Await(r.t.Context(), name))
}

// agent is the client that an Agent's process would be, with the Kit of this moment.
type agent struct {
	*mcp.ClientSession
	t        *testing.T
	revision string
	leave    func()
}

func (r *rig) startAgent() *agent { return r.startAgentOf(r.ada) }

func (r *rig) startAgentOf(bot string) *agent {
	near, far := net.Pipe()
	kit := r.Hold(must(r.store.Bot(bot)))
	var serving sync.WaitGroup
	serving.Go(func() {
		_ = kit.Serve(
			context.Background(),
			launch.KitUser{
				Folder:  r.home,
				Fitting: mcpfit.Config{ContextWindow: func() int { return 0 }},
			},
			far,
		)
	})
	session := must(
		mcp.NewClient(
			&mcp.Implementation{Name: "agent"},
			nil,
		).Connect(r.t.Context(), &mcp.IOTransport{Reader: near, Writer: near}, nil),
	)
	a := &agent{session, r.t, kit.Revision(), sync.OnceFunc(func() {
		near.Close()
		serving.Wait()
		session.Close()
		kit.Release()
	})}
	r.t.Cleanup(a.leave)
	return a
}

func (a *agent) result(tool, arguments string) *mcp.CallToolResult {
	return must(a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}))
}

func (a *agent) call(tool, arguments string) string {
	var text string
	for _, content := range a.result(tool, arguments).Content {
		text += string(must(content.MarshalJSON()))
	}
	return strings.NewReplacer(`\"`, `"`).Replace(text)
}

var pageFoot = regexp.MustCompile(`\n\(\d+ more bytes. For them, call get_plugin_rest with id "(\w+)".\)$`)

// callWhole joins the pages of a result's text.
func (a *agent) callWhole(tool, arguments string) string {
	page := a.result(tool, arguments).Content[0].(*mcp.TextContent).Text
	foot := pageFoot.FindStringSubmatch(page)
	if foot == nil {
		return page
	}
	return strings.TrimSuffix(page, foot[0]) + a.callWhole("get_plugin_rest", `{"id": "`+foot[1]+`"}`)
}

func (r *rig) expect(text string, parts ...string) {
	r.t.Helper()
	for _, part := range parts {
		if unwanted, absent := strings.CutPrefix(part, "!"); strings.Contains(text, unwanted) == absent {
			r.t.Errorf("want %q in %.3000q", part, text)
		}
	}
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// must unwraps a result whose failure would make the rest of a test meaningless.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
