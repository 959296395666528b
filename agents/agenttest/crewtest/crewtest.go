// Package crewtest runs the core of the app inside a test, on real SQLite and with one Bot.
package crewtest

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"omacrew/agents"
	"omacrew/agents/agenttest"
	"omacrew/agents/app/core"
	"omacrew/agents/crew"
	"omacrew/agents/driver/pi"
	"omacrew/agents/grant/granttest"
	"omacrew/build-aux/testbed"
	"omacrew/store"
	"omacrew/store/bus"
)

// Rig is a running Core with the means to drive it. Its helpers fail the test instead of returning errors.
type Rig struct {
	*core.Core
	T    *testing.T
	Home string
	// Config is used again by [Rig.Restart].
	Config core.Config
	// Model answers for the Agent "scripted", and for Pi.
	Model *agenttest.Model
	// Pi is nil unless the Rig comes from [NewPi].
	Pi  *pi.Agent
	Bot store.Bot
	// Tokens gets that of each process of Pi, and Released each Bot whose Screen would be released.
	Tokens, Released chan string

	turns sync.Map // by Bot, a chan agenttest.Turn
}

// New starts a Core whose Bot, Ada, runs in process and answers from the scripted model. It makes the test parallel.
func New(t *testing.T, adjust ...func(*core.Config)) *Rig {
	t.Parallel()
	r := prepare(t)
	r.begin("Ada", "scripted", adjust)
	return r
}

func prepare(t *testing.T) *Rig {
	r := &Rig{
		T: t, Home: testbed.Dir(t), Model: agenttest.NewModel(),
		Tokens: make(chan string, 100), Released: make(chan string, 10_000),
	}
	t.Cleanup(r.Model.Close)
	env := []string{"HOME=" + r.Home, "PATH=" + os.Getenv("PATH")}
	scripted := &agenttest.Agent{Called: "scripted", Model: r.Model, OnStart: r.connect}
	r.Config = core.Config{
		DataDir:   filepath.Join(r.Home, "data"),
		Home:      r.Home,
		PauseFile: filepath.Join(r.Home, "paused"),
		BuiltIn:   append([]agents.Agent{scripted}, r.puppets()...),
		Env:       func() []string { return env },
		Tools:     func(token string) []agents.MCPServer { return []agents.MCPServer{{Name: token}} },
		Timeouts:  crew.Timeouts{StopGrace: time.Hour}, // so that a kill cannot cover for a Stop that does not work
	}
	return r
}

// connect does for an Agent in this process what the relay does for a real one.
func (r *Rig) connect(launch agents.Launch) {
	for _, server := range launch.Servers {
		r.Launcher.Connect(server.Name)
	}
}

func (r *Rig) begin(name, agent string, adjust []func(*core.Config)) {
	for _, change := range adjust {
		change(&r.Config)
	}
	r.Open()
	r.T.Cleanup(r.Close)
	bot := store.Bot{Name: name, Agent: agent, Instructions: "Answer in haiku."}
	r.Bot = must(r.Bots.CreateBot(granttest.Person, bot))
}

// Open starts the Core again after [Rig.Close].
func (r *Rig) Open() {
	r.Build()
	r.Check(r.Start())
}

// Build is [Rig.Open] for a test that adds parts of its own, and then calls Start.
func (r *Rig) Build() {
	r.Config.Store = must(store.Open(filepath.Join(r.Home, "data")))
	r.Config.Bus = &bus.Bus{}
	r.Core = must(core.New(r.Config))
	r.Bots.OnRelease(func(bot string) { r.Released <- bot })
}

// Close ends the Core as quitting the app does.
func (r *Rig) Close() {
	r.Core.Close()
	r.Check(r.Config.Store.Close())
}

// Restart closes the Core and opens it again.
func (r *Rig) Restart() {
	r.Close()
	r.Open()
}

// Await looks again after each Event, so it also proves that the change was announced. It reports false once
// [testbed.Patience] has run out, and closes the Subscription either way.
func Await(events *bus.Subscription, happened func() bool) bool {
	defer events.Close()
	ctx, cancel := context.WithTimeout(context.Background(), testbed.Patience)
	defer cancel()
	for !happened() {
		if !events.Await(ctx) {
			return false
		}
	}
	return true
}
