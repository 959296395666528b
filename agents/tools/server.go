// Package tools serves the MCP tools that Bots get.
package tools

import (
	"context"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omacrew/computer"
)

// ServerName is what Agents know the server as.
const ServerName = "crew"

// Caller is who a connection speaks for. It comes from the connection's token, never from a tool argument.
type Caller struct{ Bot, Thread string }

// Server holds what the tools act on. It can serve any number of connections at once.
type Server struct {
	Computer *computer.Computer
	Version  string
	// Notice, if set, is told of a part of the Bot Computer that would not start, so that the Thread can show it.
	Notice func(thread, summary, details string)
}

// Serve speaks MCP on conn until it closes or ctx ends. Either cancels the calls in progress, and Serve returns
// after they have, with conn closed.
func (s *Server) Serve(ctx context.Context, caller Caller, conn io.ReadWriteCloser) error {
	defer conn.Close()
	// The SDK waits for calls to finish before it closes a connection, and a closed one is what cancels them.
	defer context.AfterFunc(ctx, func() { conn.Close() })()

	server := mcp.NewServer(&mcp.Implementation{Name: ServerName, Version: s.Version}, nil)
	server.AddTool(computerTool(), func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return s.useComputer(ctx, caller, request.Params.Arguments), nil
	})
	err := server.Run(ctx, &mcp.IOTransport{Reader: conn, Writer: unclosed{conn}})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// unclosed keeps the SDK from closing one connection twice, and reporting the second time as an error.
type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }
