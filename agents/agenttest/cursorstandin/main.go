// Command cursorstandin plays "cursor-agent acp" in tests. It is written from Cursor's page on ACP, and is a small
// agent of its own. CURSOR_API_KEY signs it in, and CURSOR_STANDIN_URL names its model server.
package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"omacrew/agents/agenttest/standin"
)

var wire = standin.JSON

// agent has one session. Its lock guards mode, stop and messages.
type agent struct {
	conn       standin.Conn
	signedIn   bool
	id, folder string
	mcpTools   []standin.Tool
	// always has the tools that need no more approval.
	always map[string]bool

	mu       sync.Mutex
	mode     string
	stop     context.CancelFunc
	messages []standin.Message
}

// params has the fields of all the client's messages.
type params struct {
	MethodID, SessionID, ModeID, Cwd string
	MCPServers                       []struct {
		Name, Command string
		Args          []string
		Env           []struct{ Name, Value string }
	}
	Prompt []struct {
		Type, Text, MimeType string
		Data                 []byte
	}
}

func main() {
	if !slices.Equal(os.Args[1:], []string{"acp"}) {
		os.Exit(1)
	}
	a := &agent{mode: "agent", always: map[string]bool{}}
	a.conn.Serve(a.handle)
}

func (a *agent) handle(request standin.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch p := standin.Decode[params](request.Params); {
	case request.Method == "initialize":
		a.conn.Respond(
			request,
			wire(`{"protocolVersion":1,"agentCapabilities":{"loadSession":true,"promptCapabilities":{"image":true}},`+
				`"authMethods":[{"id":"cursor_login","name":"Cursor Login"}]}`),
		)
	case request.Method == "authenticate" && p.MethodID == "cursor_login" && os.Getenv("CURSOR_API_KEY") != "":
		a.signedIn = true
		a.conn.Respond(request, wire(`{}`))
	case !a.signedIn:
		a.conn.Fail(request, -32000, "Authentication required. Run 'agent login' first.")
	case request.Method == "session/new":
		a.open(request, p, rand.Text())
	case request.Method == "session/load":
		a.load(request, p)
	case request.Method == "session/set_mode" && slices.Contains([]string{"agent", "plan", "ask"}, p.ModeID):
		a.mode = p.ModeID
		a.conn.Respond(request, wire(`{}`))
	case request.Method == "session/prompt" && a.stop == nil:
		a.prompt(request, p)
	case request.Method == "session/cancel" && a.stop != nil:
		a.stop()
	case slices.Contains([]string{"session/set_mode", "session/prompt"}, request.Method):
		a.conn.Fail(request, -32602, "Invalid params")
	default:
		a.conn.Fail(request, -32601, "Method not found")
	}
}

func fileOf(session string) string {
	return filepath.Join(os.Getenv("HOME"), ".cursor", "acp-sessions", session, "store.json")
}

func (a *agent) open(request standin.Request, p params, id string) {
	a.id, a.folder = id, p.Cwd
	for _, server := range p.MCPServers {
		var env []string
		for _, variable := range server.Env {
			env = append(env, variable.Name+"="+variable.Value)
		}
		tools, err := standin.Connect(context.Background(), server.Name, server.Command, server.Args, env)
		if err != nil {
			a.conn.Fail(request, -32603, err.Error())
			return
		}
		a.mcpTools = append(a.mcpTools, tools...)
	}
	a.conn.Respond(request, wire(`{"sessionId":%s,"modes":{"currentModeId":"agent","availableModes":`+
		`[{"id":"agent","name":"Agent"},{"id":"plan","name":"Plan"},{"id":"ask","name":"Ask"}]}}`, id))
	a.update(wire(`{"sessionUpdate":"available_commands_update","availableCommands":[]}`))
}

func (a *agent) load(request standin.Request, p params) {
	var found bool
	a.messages, found = standin.Load[[]standin.Message](fileOf(p.SessionID))
	if !found {
		a.conn.Fail(request, -32602, "Session not found")
		return
	}
	a.id = p.SessionID
	for _, message := range a.messages {
		kind := map[string]string{"user": "user_message_chunk", "assistant": "agent_message_chunk"}[message.Role]
		if kind != "" {
			a.chunk(kind, message.Text)
		}
	}
	a.open(request, p, p.SessionID)
}

func (a *agent) update(update json.RawMessage) {
	a.conn.Notify("session/update", wire(`{"sessionId":%s,"update":%s}`, a.id, update))
}

func (a *agent) chunk(kind, text string) {
	a.update(wire(`{"sessionUpdate":%s,"content":{"type":"text","text":%s}}`, kind, text))
}
