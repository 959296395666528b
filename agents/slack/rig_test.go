package slack_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"omacrew/agents"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/agenttest/slackstandin"
	"omacrew/agents/crew"
	"omacrew/agents/plugins/secrets"
	"omacrew/agents/slack"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func TestMain(m *testing.M) { testbed.Main(m) }

const grace, mallory = slackstandin.Grace, slackstandin.Mallory

// puppet is an Agent inside the process, whose Turns the test plays.
type puppet struct{ turns chan turn }

func (puppet) ID() string                          { return "puppet" }
func (puppet) Name() string                        { return "Puppet" }
func (puppet) Probe(context.Context) agents.Status { return agents.Status{Readiness: agents.Ready} }

func (p puppet) Start(launch agents.Launch) (agents.Session, error) {
	return &puppetSession{puppet: p, token: launch.Servers[0].Name, events: make(chan agents.Event, 100), steered: make(chan struct{}, 100)}, nil
}

type puppetSession struct {
	puppet
	token   string
	events  chan agents.Event
	steered chan struct{}
}

func (s *puppetSession) Events() <-chan agents.Event { return s.events }
func (s *puppetSession) Err() error                  { return nil }
func (s *puppetSession) Stale() bool                 { return false }
func (s *puppetSession) Retract()                    {}
func (s *puppetSession) Cancel()                     { s.events <- agents.TurnEnded{} }
func (s *puppetSession) Select(agents.Selection)     {}
func (s *puppetSession) Reply(string, agents.Reply)  {}
func (s *puppetSession) Close()                      {}

func (s *puppetSession) Steer(agents.Prompt) {
	s.events <- agents.SteerResolved{Taken: true}
	s.steered <- struct{}{}
}

func (s *puppetSession) Prompt(prompt agents.Prompt) {
	s.events <- agents.PromptTaken{}
	s.turns <- turn{session: s, prompt: prompt.Text}
}

type turn struct {
	crew.Caller
	session *puppetSession
	prompt  string
}

func (t turn) end(words string) {
	t.session.events <- agents.Text{Delta: words}
	t.session.events <- agents.TurnEnded{}
}

// rig is a Bridge to a stand-in, with a Crew on real SQLite and one Bot, Ada.
type rig struct {
	*slack.Bridge
	t         *testing.T
	home      string
	workspace *slackstandin.Workspace
	agent     puppet
	store     *store.Store
	crew      *crew.Crew
	bot       store.Bot
}

// newUnlinkedRig makes the test parallel.
func newUnlinkedRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{t: t, home: testbed.Dir(t), workspace: slackstandin.New(t), agent: puppet{make(chan turn, 100)}}
	r.start()
	t.Cleanup(r.close)
	r.bot = must(r.crew.CreateBot(store.Bot{Name: "Ada", Agent: "puppet"}))
	return r
}

// newRig is connected, and allows Grace.
func newRig(t *testing.T) *rig {
	r := newUnlinkedRig(t)
	r.connect()
	r.check(r.Allow(grace))
	return r
}

func (r *rig) connect() {
	r.t.Helper()
	r.check(r.Connect(r.t.Context(), "Ada", slackstandin.Tokens))
	r.awaitState(slack.Connected, "")
}

func (r *rig) vaultFile() string { return filepath.Join(r.home, "secrets.json") }

func (r *rig) start() {
	r.store = must(store.Open(filepath.Join(r.home, "data")))
	r.crew = must(crew.Start(crew.Config{
		Store: r.store, Agents: []agents.Agent{r.agent}, Env: func() []string { return nil }, Workspace: r.home, PauseFile: filepath.Join(r.home, "paused"),
		Tools: func(token string) []agents.MCPServer { return []agents.MCPServer{{Name: token}} }, BotDeleted: func(string) {},
		BeforeAgent: func() error { return nil },
	}))
	r.Bridge = must(slack.Start(slack.Config{Store: r.store, Crew: r.crew, Vault: secrets.New(r.vaultFile()), API: r.workspace.API, Backoff: time.Millisecond}))
}

func (r *rig) close() {
	r.Close()
	r.crew.Close()
	r.check(r.store.Close())
}

func (r *rig) restart() {
	r.close()
	r.start()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) expectError(err error, part string) {
	r.t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), slackstandin.Secret) {
		r.t.Errorf("got the error %v, want one with %q and no token", err, part)
	}
}

func (r *rig) await(what string, holds func(slack.Status) bool) {
	r.t.Helper()
	if !crewtest.Await(r.crew.Subscribe(), func() bool { return holds(must(r.Status())) }) {
		r.t.Fatalf("gave up waiting for %s, at %+v", what, must(r.Status()))
	}
}

func (r *rig) awaitState(state slack.State, problem string) {
	r.t.Helper()
	r.await(string(state)+" "+problem, func(s slack.Status) bool { return s.State == state && strings.Contains(s.Problem, problem) })
}

// next waits for the next Turn, whose prompt must have those parts.
func (r *rig) next(parts ...string) turn {
	r.t.Helper()
	next := testbed.Receive(r.t, r.agent.turns, "a Turn")
	next.Caller, _ = r.crew.Caller(next.session.token)
	for _, part := range parts {
		if !strings.Contains(next.prompt, part) {
			r.t.Fatalf("the prompt is %q, without %q", next.prompt, part)
		}
	}
	return next
}

// ask has Grace begin a Slack thread, whose root it returns.
func (r *rig) ask(text string) (string, turn) {
	r.t.Helper()
	return r.workspace.Mention(grace, "", text).Stamp, r.next(text)
}

func (r *rig) expectPost(root, part string) slackstandin.Post {
	r.t.Helper()
	post := r.workspace.NextPost()
	if post.Root != root || !strings.Contains(post.Text, part) {
		r.t.Fatalf("got the post %+v, want %q under %s", post, part, root)
	}
	return post
}

// expectNothingElse makes a round trip, which any stray Turn or post would come before.
func (r *rig) expectNothingElse() {
	r.t.Helper()
	root, last := r.ask("Anything else?")
	last.end("Nothing else.")
	r.expectPost(root, "Nothing else.")
	r.await("an empty outbox", func(s slack.Status) bool { return s.Waiting == 0 })
}

func (r *rig) expectThreads(count int) {
	r.t.Helper()
	if threads := must(r.store.Threads(r.bot.ID)); len(threads) != count {
		r.t.Fatalf("Ada has the Threads %+v, want %d", threads, count)
	}
}

func (r *rig) judge(judge func(slackstandin.Post) slackstandin.Failure) {
	r.workspace.Change(func(s *slackstandin.State) { s.Judge = judge })
}
