package acp_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"omacrew/agents"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/app/core"
	"omacrew/agents/bots"
	"omacrew/agents/crew"
	"omacrew/agents/driver/acp"
	"omacrew/agents/driver/program"
	"omacrew/agents/grant/granttest"
	"omacrew/build-aux/testbed"
	"omacrew/store"
	"omacrew/store/bus"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// relay joins its standard streams to a socket, where the test plays an ACP program that misbehaves as no real one
// can be made to.
const relay = `const socket = require("net").connect(process.argv[1]); process.stdin.pipe(socket, {end: false}); socket.pipe(process.stdout)
	process.stdin.on("end", () => process.exit())`

// rig is a Crew with a Bot on that program.
type rig struct {
	*core.Core
	t      *testing.T
	peers  chan *peer
	bot    store.Bot
	thread string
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

func newRig(t *testing.T, adjust ...func(*core.Config)) *rig {
	t.Parallel()
	testbed.Require(t, "node")
	home := testbed.Dir(t)
	r := &rig{t: t, peers: make(chan *peer, 10)}
	data := filepath.Join(home, "data")
	workspace := filepath.Join(data, store.WorkspaceName) // which the program can reach from its sandbox
	r.check(os.MkdirAll(workspace, 0o700))
	listener := must(net.Listen("unix", filepath.Join(workspace, "socket")))
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			r.peers <- &peer{t: t, conn: conn, lines: bufio.NewReader(conn)}
		}
	}()

	search := &program.Search{Base: []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}}
	config := core.Config{
		Store: must(store.Open(data)), Bus: &bus.Bus{}, DataDir: data, Home: home, Env: search.Env,
		Timeouts: crew.Timeouts{StopGrace: time.Hour},
		Tools:    func(string) []agents.MCPServer { return nil },
		Other: func(id string, command []string) agents.Agent {
			return acp.Other(acp.Config{Search: search, RuntimeDir: filepath.Join(home, "run")}, id, command)
		},
	}
	for _, change := range adjust {
		change(&config)
	}
	t.Cleanup(func() { config.Store.Close() })
	r.check(config.Store.SetAgentCommand("odd", []string{"node", "-e", relay, listener.Addr().String()}))
	r.Core = must(core.New(config))
	t.Cleanup(r.Close)
	r.check(r.Start())
	r.bot = must(r.Bots.CreateBot(granttest.Person, store.Bot{Name: "Ada", Agent: "odd", Instructions: "Rhyme."}))
	return r
}

func (r *rig) send(text string) {
	r.thread = must(
		r.Messages.Send(granttest.Person, bots.Outgoing{Bot: r.bot.ID, Thread: r.thread, Text: text}),
	).Thread
}

// initialize answers the first call of the next process.
func (r *rig) initialize(capabilities string) *peer {
	r.t.Helper()
	p := testbed.Receive(r.t, r.peers, "the program to start")
	r.t.Cleanup(func() { p.conn.Close() })
	p.write("mise WARN noise\n{not JSON\n{\"stray\": true}")
	p.expect("initialize").answer(
		`{"protocolVersion": 1, "agentInfo": {"name": "odd", "version": "7"}, "agentCapabilities": ` + capabilities +
			`}`,
	)
	return p
}

// begin sends a first Message, and returns its prompt.
func (r *rig) begin() (*peer, message) {
	r.t.Helper()
	r.send("Hello")
	p := r.initialize(`{"loadSession": true}`)
	p.expect("session/new").answer(`{"sessionId": "one"}`)
	return p, p.expect("session/prompt")
}

func (r *rig) await(what string, happened func() bool) {
	r.t.Helper()
	if !crewtest.Await(r.Bus.Subscribe(), happened) {
		r.t.Fatalf("gave up waiting for %s. The Thread: %.200q", what, r.lines())
	}
}

func (r *rig) awaitState(state store.TurnState) {
	r.t.Helper()
	r.await("the Turn to be "+string(state), func() bool { return must(r.Store.Thread(r.thread)).State == state })
}

func (r *rig) awaitRequest(summary string) (request store.Request) {
	r.t.Helper()
	r.await("the Request "+summary, func() bool {
		request = store.Request{} // which an empty summary waits for
		if requests := must(r.Inbox.Requests()); len(requests) > 0 {
			request = requests[0]
		}
		return request.Summary == summary
	})
	return request
}

func (r *rig) entries() []store.Entry {
	entries, _, err := r.Store.Transcript(r.thread)
	r.check(err)
	return entries
}

func (r *rig) lines() (lines []string) {
	for _, entry := range r.entries() {
		lines = append(
			lines,
			strings.TrimSuffix(fmt.Sprintf("%s (%s)", entry.Kind, entry.State), " (done)")+": "+entry.Text,
		)
	}
	return lines
}

func (r *rig) expectLines(want ...string) {
	r.t.Helper()
	if got := r.lines(); !slices.Equal(got, want) {
		r.t.Fatalf("the Thread is\n%.200q, want\n%.200q", got, want)
	}
}

// peer is the test's end of one process.
type peer struct {
	t     *testing.T
	conn  net.Conn
	lines *bufio.Reader
}

type message struct {
	peer           *peer
	ID             json.RawMessage
	Method         string
	Params, Result json.RawMessage
}

func (p *peer) write(format string, args ...any) {
	_, _ = fmt.Fprintf(p.conn, format+"\n", args...) // the process may be killed meanwhile
}

func (p *peer) update(fields string, args ...any) {
	p.write(
		`{"jsonrpc": "2.0", "method": "session/update", "params": {"sessionId": "one", "update": {`+fields+`}}}`,
		args...)
}

func (p *peer) say(text string) {
	p.update(`"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": "%s"}`, text)
}

func (p *peer) ask(id, method, params string) {
	p.write(
		`{"jsonrpc": "2.0", "id": %s, "method": %q, "params": %s}`, id, method, strings.ReplaceAll(params, "\n", " "),
	)
}

// expect reads the next message, which is a response for "".
func (p *peer) expect(method string) message {
	p.t.Helper()
	m := message{peer: p}
	_ = p.conn.SetReadDeadline(time.Now().Add(testbed.Patience))
	line, err := p.lines.ReadBytes('\n')
	if err != nil || json.Unmarshal(line, &m) != nil || m.Method != method {
		p.t.Fatalf("got %s (%v), want %q", line, err, method)
	}
	return m
}

func (p *peer) expectResult(want string) {
	p.t.Helper()
	if got := p.expect("").Result; string(got) != want {
		p.t.Fatalf("the response is %s, want %s", got, want)
	}
}

func (m message) answer(result string) {
	m.peer.write(`{"jsonrpc": "2.0", "id": %s, "result": %s}`, m.ID, strings.ReplaceAll(result, "\n", " "))
}

func (m message) fail(code int, text string) {
	m.peer.write(`{"jsonrpc": "2.0", "id": %s, "error": {"code": %d, "message": %q}}`, m.ID, code, text)
}

func (m message) end() { m.answer(`{"stopReason": "end_turn"}`) }

func (m message) has(text string) bool { return strings.Contains(string(m.Params), text) }
