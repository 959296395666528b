package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

// mcp only copies bytes. The server itself is in the app, beside the Screens that its tools work on.
func (c *cli) mcp() *cobra.Command {
	return verb("mcp", i18n.T("Relay an Agent’s MCP session to the app; Omacrew starts this itself"), 0, 0, func([]string) error {
		socket, token := os.Getenv(client.SocketVariable), os.Getenv(client.TokenVariable)
		if socket == "" || token == "" {
			return i18n.Errorf("Only the Agent of a running Thread can use these tools.")
		}
		conn, err := client.Dial(socket)
		if err != nil {
			return err
		}
		defer conn.Close()
		if _, err := client.AttachMCP.Call(conn, client.Credential{Token: token}); err != nil {
			return err
		}
		go func() { // ends with the process
			_, _ = io.Copy(conn, c.in)
			_ = conn.CloseWrite()
		}()
		_, err = io.Copy(c.out, conn)
		return err
	})
}
