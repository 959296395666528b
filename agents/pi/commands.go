package pi

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"omacrew/agents"
	"omacrew/agents/stdio"
	"omacrew/computer/process"
)

//go:embed unattended.js
var unattendedExtension []byte

// Commands implements [agents.CommandLister]. It asks a Pi of its own, so that a new Thread has them too.
func (a *Agent) Commands(ctx context.Context, folder string) ([]agents.Command, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	dir, err := a.newProcessDir()
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // the next start of the app clears leftovers
	extension := filepath.Join(dir, "unattended.js")
	if err := os.WriteFile(extension, unattendedExtension, 0o600); err != nil {
		return nil, err
	}
	peer, err := stdio.Start(process.Spec{
		Args: []string{a.program(), "--mode", "rpc", "--no-session", "--offline", "--no-mcp", "-e", extension}, Env: a.Search.Env(), Dir: folder,
	}, stdio.Lines)
	if err != nil {
		return nil, err
	}
	defer peer.Close()
	peer.Send(command{Type: "get_commands"})
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case record, open := <-peer.Records():
			var answer response
			switch {
			case !open:
				return nil, peer.Err()
			case json.Unmarshal(record, &answer) != nil || answer.Command != "get_commands":
			case !answer.Success:
				return nil, errors.New(answer.Error)
			default:
				return answer.Data.Commands, nil
			}
		}
	}
}
