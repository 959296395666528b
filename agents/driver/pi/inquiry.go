package pi

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"

	"omacrew/agents"
	"omacrew/computer/sandbox"
)

// inquire starts a Pi that keeps no Native Session, and returns its answers to calls that take no arguments, in the
// order that they came.
func (a *Agent) inquire(
	ctx context.Context,
	box *sandbox.Box,
	path, folder string,
	calls ...string,
) (answers []response, err error) {
	launch := agents.Launch{Folder: folder, Sandbox: box, Env: a.Search.EnvIn(box)}
	return a.ask(ctx, launch, []string{path, "--no-session"}, calls...)
}

// ask is [Agent.inquire] for any command line.
func (a *Agent) ask(
	ctx context.Context, launch agents.Launch, args []string, calls ...string,
) (answers []response, err error) {
	running, err := a.launch(launch, unattendedExtension, append(args, "--offline", "--no-mcp")...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(running.dir) }() // the next start of the app clears leftovers
	peer := running.peer
	defer peer.Close()
	for _, call := range calls {
		peer.Send(command{Type: call})
	}
	for len(answers) < len(calls) {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case record, open := <-peer.Records():
			var answer response
			switch {
			case !open:
				return nil, peer.Err()
			case json.Unmarshal(record, &answer) != nil || !slices.Contains(calls, answer.Command):
			case !answer.Success:
				return nil, errors.New(answer.Error)
			default:
				answers = append(answers, answer)
			}
		}
	}
	return answers, nil
}
