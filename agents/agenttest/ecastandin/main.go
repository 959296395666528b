// Command ecastandin plays "eca server" in tests. It is written from ECA's protocol, and is a small agent of its own.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"slices"
	"sync"

	"omacrew/agents/agenttest/standin"
)

var wire = standin.JSON

// server's lock is held while a request is handled, and by a turn except while it waits.
type server struct {
	sync.Mutex
	conn    standin.Conn
	config  config
	folders []string
	// cache is the folder of the chats, which those added later do not change.
	cache    string
	chats    map[string]*chat
	mcpTools []standin.Tool
	// remembered has what was approved for the session, and approvals the calls that wait, by chat and id.
	remembered map[string]bool
	approvals  map[[2]string]chan params
	closed     bool
	// told has the fields of the last updates that named no chat.
	told map[string]json.RawMessage
}

// params has the fields of all the client's messages.
type params struct {
	WorkspaceFolders []struct{ URI string }
	Event            struct{ Added []struct{ URI string } }

	ChatID, Message, Model, Agent, Variant string
	Trust                                  *bool
	Contexts                               []struct{ Type, Label, Content, Path string }
	ToolCallID, Save, ContentID            string
	Limit                                  int

	method string
}

func main() {
	switch {
	case slices.Equal(os.Args[1:], []string{"--version"}):
		fmt.Println("eca 0.0.0-standin")
	case slices.Equal(os.Args[1:], []string{"server"}):
		s := &server{
			conn:       standin.Conn{Headers: true},
			chats:      map[string]*chat{},
			remembered: map[string]bool{},
			approvals:  map[[2]string]chan params{},
		}
		s.told = map[string]json.RawMessage{}
		s.conn.Serve(s.handle)
	default:
		os.Exit(1)
	}
}

func (s *server) handle(request standin.Request) {
	s.Lock()
	defer s.Unlock()
	p := standin.Decode[params](request.Params)
	p.method = request.Method
	if result := s.answer(p); result != nil {
		s.conn.Respond(request, result)
	} else {
		s.conn.Fail(request, -32601, "Method not found")
	}
}

func (s *server) answer(p params) json.RawMessage {
	switch p.method {
	case "initialize":
		s.addFolders(p.WorkspaceFolders)
		s.config, s.cache = readConfig(s.folders), cacheOf(s.folders)
		s.loadChats()
	case "workspace/didChangeWorkspaceFolders":
		s.addFolders(p.Event.Added)
	case "initialized":
		go s.start()
	case "shutdown":
		s.closed = true
		return wire(`null`)
	case "exit":
		s.exit()
	case "chat/prompt":
		return s.prompt(p)
	case "chat/list":
		return s.list(p.Limit)
	case "chat/open":
		return s.open(p.ChatID)
	case "chat/history":
		return s.history(p.ChatID)
	case "chat/fork":
		s.fork(p)
	case "chat/rollback":
		s.rollBack(p)
	case "chat/queryCommands":
		return wire(
			`{"commands":[{"name":"login","description":"Log into a provider","type":"native","arguments":[]},` +
				`{"name":"compact","description":"Summarize the chat","type":"native","arguments":[]},` +
				`{"name":"model","description":"Select a model","type":"native","arguments":[{"name":"model"}]}]}`,
		)
	case "chat/selectedModelChanged":
		go s.modelChanged(p)
	case "chat/toolCallApprove", "chat/toolCallReject":
		if waiting, ok := s.approvals[[2]string{p.ChatID, p.ToolCallID}]; ok {
			delete(s.approvals, [2]string{p.ChatID, p.ToolCallID})
			waiting <- p
		}
	case "chat/promptSteer", "chat/promptSteerRemove", "chat/promptStop", "chat/update", "chat/delete":
		if c := s.chats[p.ChatID]; c != nil {
			s.change(c, p)
		}
	default:
		return nil
	}
	return wire(`{}`)
}

func (s *server) addFolders(folders []struct{ URI string }) {
	for _, folder := range folders {
		if parsed, err := url.Parse(folder.URI); err == nil && parsed.Scheme == "file" {
			s.folders = append(s.folders, parsed.Path)
		}
	}
}

// exit leaves a mark for tests, in the file that ECA_STANDIN_EXIT names, if "shutdown" came first.
func (s *server) exit() {
	if mark := os.Getenv("ECA_STANDIN_EXIT"); mark != "" && s.closed && s.mcpTools != nil {
		standin.Save(mark, s.folders)
	}
	os.Exit(0)
}

// unlocked waits for something while other requests are handled.
func (s *server) unlocked(wait func()) {
	s.Unlock()
	defer s.Lock()
	wait()
}

func (s *server) start() {
	s.Lock()
	defer s.Unlock()
	task := func(id, title string, work func()) {
		s.conn.Notify("$/progress", wire(`{"type":"start","taskId":%s,"title":%s}`, id, title))
		work()
		s.conn.Notify("$/progress", wire(`{"type":"finish","taskId":%s,"title":%s}`, id, title))
	}
	task("models", "Syncing models", s.announceModels)
	task("mcp-servers", "Initializing MCP servers", func() {
		for name, server := range s.config.MCPServers {
			updated := func(status string) {
				s.conn.Notify(
					"tool/serverUpdated",
					wire(`{"type":"mcp","name":%s,"status":%s,"disabled":false,"hasAuth":false}`, name, status),
				)
			}
			var env []string
			for variable, value := range server.Env {
				env = append(env, variable+"="+value)
			}
			updated("starting")
			var tools []standin.Tool
			var err error
			s.unlocked(func() {
				tools, err = standin.Connect(context.Background(), name, server.Command, server.Args, env)
			})
			s.mcpTools = append(s.mcpTools, tools...)
			updated(map[bool]string{true: "running", false: "failed"}[err == nil])
		}
	})
}
