// Package mcpconn says how Omacrew's own MCP servers use a connection.
package mcpconn

import (
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxCall leaves room for a full clipboard as JSON, so that a tool's own refusal comes first.
const maxCall = 32 << 20

// Transport is a server's side of conn. A call that is too large ends the session.
func Transport(conn io.ReadWriteCloser) mcp.Transport {
	return &mcp.IOTransport{Reader: conn, Writer: unclosed{conn}, MaxLineLength: maxCall}
}

// unclosed keeps the SDK from closing one connection twice, and reporting the second time as an error.
type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }
