package control

import (
	"encoding/json"
	"log/slog"

	"omacrew/agents/control/client"
	"omacrew/agents/launch"
	"omacrew/resources/i18n"
)

// serveMCP hands the connection to the Bots' tools. It returns an error only if it refuses to.
func (s *Server) serveMCP(c *call, params json.RawMessage) error {
	var credential client.Credential
	if err := json.Unmarshal(params, &credential); err != nil {
		return err
	}
	caller, kit, ok := s.Launcher.Connect(credential.Token)
	if !ok || credential.Server == client.PluginServer && kit == nil {
		return i18n.Errorf("Only the Agent of a running Thread can use these tools.")
	}
	serve := func() error { return s.Tools.Serve(c, caller, c.conn) }
	if credential.Server == client.PluginServer {
		thread, err := s.Store.FindThread(caller.Thread)
		if err != nil {
			return err
		}
		user := launch.KitUser{Folder: thread.Folder, Fitting: s.Crew.Fitting(caller)}
		serve = func() error { return kit.Serve(c, user, c.conn) }
	}
	if err := c.send(client.Reply{Result: json.RawMessage("{}")}); err != nil {
		return err
	}
	if err := serve(); err != nil && c.Err() == nil {
		slog.Info("an MCP session ended", "thread", caller.Thread, "error", err)
	}
	return nil
}
