// Package tools serves the MCP tools that Bots get.
package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omacrew/agents"
	"omacrew/agents/app/core"
	"omacrew/agents/mcpfit"
	"omacrew/agents/schedule"
	"omacrew/agents/slack"
	"omacrew/computer"
	"omacrew/computer/host"
	"omacrew/computer/mcpconn"
	"omacrew/store"
)

// ServerName is what Agents know the server as.
const ServerName = "crew"

// Server holds what the tools act on. It can serve any number of connections at once.
type Server struct {
	*core.Core
	Computer  *computer.Computer
	Schedules *schedule.Service
	// Host, if set, lends its tools to the Bots for which the person has turned them on.
	Host    *host.Gate
	Slack   *slack.Bridge
	Version string
	// HelpTimeout is how long a call for help stays open before the Bot is told to end its Turn. Zero means 30 s.
	HelpTimeout time.Duration
}

type tool struct {
	name, description string
	input             schema
	// group is zero for a tool that every Bot has.
	group  store.ToolGroups
	effect effect
	call   func(context.Context, agents.Caller, json.RawMessage) *mcp.CallToolResult
}

// decode refuses unknown fields: one that we ignored would make the call do something else than was meant.
func decode[Input any](arguments json.RawMessage, input *Input) error {
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(input); err != nil {
		return fmt.Errorf("Nothing was done. The arguments do not fit the tool's schema: %w", err)
	}
	return nil
}

// Serve speaks MCP on conn until it closes or ctx ends. Either cancels the calls in progress, and Serve returns
// after they have, with conn closed. The caller comes from the connection's token, never from a tool argument.
func (s *Server) Serve(ctx context.Context, caller agents.Caller, conn io.ReadWriteCloser) error {
	defer conn.Close()
	// The SDK waits for calls to finish before it closes a connection, and a closed one is what cancels them.
	defer context.AfterFunc(ctx, func() { conn.Close() })()

	server := mcp.NewServer(&mcp.Implementation{Name: ServerName, Version: s.Version}, nil)
	bot, err := s.Store.Bot(caller.Bot)
	if err != nil {
		return err
	}
	offered, err := s.toolsOf(caller, bot)
	if err != nil {
		return err
	}
	for _, t := range offered {
		server.AddTool(
			&mcp.Tool{
				Name:        t.name,
				Description: t.description,
				InputSchema: t.input,
				Annotations: t.effect.annotations(),
				Meta:        mcpfit.AlwaysLoaded(),
			},
			func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				if err := s.Bots.Allowed(caller.Bot, t.group); err != nil {
					return answer(computer.Result{}, err), nil
				}
				return t.call(ctx, caller, request.Params.Arguments), nil
			},
		)
	}
	if s.Host != nil && bot.HasHostTools() {
		allowed := func() bool {
			now, err := s.Store.Bot(bot.ID)
			return err == nil && now.HasHostTools() // the desktop stays shut while that cannot be read
		}
		defer s.Host.Lend(server, host.Client{Name: bot.Name, Bot: bot.ID, Thread: caller.Thread}, allowed)()
	}
	defer mcpfit.Install(server, "get_rest", s.Crew.Fitting(caller))()
	err = server.Run(ctx, mcpconn.Transport(conn))
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// toolsOf leaves out the groups that are off for the Bot.
func (s *Server) toolsOf(caller agents.Caller, bot store.Bot) ([]tool, error) {
	off, err := s.Store.ToolsOff(caller.Bot)
	offered := slices.Concat(
		[]tool{s.computerTool(), s.browserTool(), s.appTool(), s.scheduleTool()},
		s.mailTools(),
		s.workerTools(),
		s.projectTools(),
		s.slackTools(caller),
	)
	if screen := store.ComputerTools | store.BrowserTools; off&screen != screen {
		offered = append(offered, s.helpTool())
	}
	if store.IsMemberThread(caller.Thread) {
		offered = append(offered, s.handOverTool())
	}
	if !bot.FullAccess {
		offered = append(offered, s.sandboxTools()...)
	}
	if !bot.Worker {
		offered = append(offered, s.memoryTools()...)
	}
	return slices.DeleteFunc(offered, func(t tool) bool { return t.group&off != 0 }), err
}
