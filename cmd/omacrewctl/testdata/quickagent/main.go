// Command quickagent is an ACP Agent that starts in milliseconds, asks nothing and remembers nothing. Its argument
// is the address of its model server.
package main

import (
	"context"
	"os"

	"omacrew/agents/agenttest/standin"
)

type params struct {
	MCPServers []struct {
		Name, Command string
		Args          []string
		Env           []struct{ Name, Value string }
	}
	Prompt []struct{ Text string }
}

type agent struct {
	conn  standin.Conn
	tools []standin.Tool
}

func main() {
	var a agent
	a.conn.Serve(func(request standin.Request) {
		switch p := standin.Decode[params](request.Params); request.Method {
		case "initialize":
			a.conn.Respond(request, standin.JSON(`{"protocolVersion":1,"agentCapabilities":{"loadSession":true}}`))
		case "session/new", "session/load":
			a.answer(request, `{"sessionId":"only"}`, a.connect(p))
		case "session/prompt":
			go func() { a.answer(request, `{"stopReason":"end_turn"}`, a.turn(p)) }()
		default:
			a.conn.Fail(request, -32601, "Method not found")
		}
	})
}

func (a *agent) answer(request standin.Request, result string, err error) {
	if err != nil {
		a.conn.Fail(request, -32603, err.Error())
		return
	}
	a.conn.Respond(request, standin.JSON(result))
}

func (a *agent) connect(p params) (err error) {
	for _, server := range p.MCPServers {
		var env []string
		for _, variable := range server.Env {
			env = append(env, variable.Name+"="+variable.Value)
		}
		a.tools, err = standin.Connect(context.Background(), server.Name, server.Command, server.Args, env)
	}
	return err
}

func (a *agent) turn(p params) error {
	prompt := standin.Message{Role: "user"}
	for _, block := range p.Prompt {
		prompt.Text += block.Text + "\n"
	}
	return standin.Loop{
		Model: standin.Model{URL: os.Args[1], Name: "scripted"}, Tools: a.tools, Keep: func(standin.Message) {},
		Said: func(text string, _ bool) {
			a.conn.Notify("session/update", standin.JSON(
				`{"sessionId":"only","update":{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":%s}}}`, text))
		},
		Use: func(ctx context.Context, tool standin.Tool, call standin.Call) (standin.Result, bool) {
			return tool.Run(ctx, call), true
		},
	}.Run(context.Background(), nil, prompt)
}
