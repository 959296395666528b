package eca

import (
	"context"
	"errors"
	"net/url"
	"os/exec"
	"path/filepath"
	"time"

	"omacrew/agents"
	"omacrew/agents/driver/jsonrpc"
	"omacrew/agents/driver/program"
	"omacrew/agents/driver/stdio"
	"omacrew/computer/process"
	"omacrew/computer/sandbox"
	"omacrew/resources/i18n"
)

// exitGrace is how long ECA gets to save its chats and end by itself.
const exitGrace = 2 * time.Second

// server is one "eca server" process. One goroutine uses it.
type server struct {
	peer *stdio.Peer
	rpc  *jsonrpc.Conn
	// version is Omacrew's.
	version, folder string
	// greeted means that it has answered "initialize".
	greeted bool
}

func (a *Agent) startServer(path, folder string, env []string, owner string, box *sandbox.Box) (*server, error) {
	if path == "" {
		return nil, &agents.Failure{
			Summary:    i18n.Sprintf("%s is not set up.", name),
			Details:    howToGet(),
			NeedsSetUp: true,
		}
	}
	peer, err := stdio.Start(
		program.Enclosing(
			box,
			path,
		).Enclose(
			process.Spec{Args: []string{path, "server"}, Env: env, Dir: folder, Owner: owner},
		),
		stdio.Headers,
	)
	if errors.Is(err, exec.ErrNotFound) {
		err = &agents.Failure{Summary: i18n.Sprintf("There is no program at %s.", path), NeedsSetUp: true}
	}
	if err != nil {
		return nil, err
	}
	return &server{peer: peer, rpc: jsonrpc.New(peer.Send), version: a.version, folder: folder}, nil
}

func workspaceFolders(folders ...string) (list []workspaceFolder) {
	for _, folder := range folders {
		list = append(
			list,
			workspaceFolder{URI: (&url.URL{Scheme: "file", Path: folder}).String(), Name: filepath.Base(folder)},
		)
	}
	return list
}

// greet sends "initialize", after which ECA knows the folder's chats. It names no process to outlive, since ours
// ends the whole tree.
func (s *server) greet(done func(*jsonrpc.Error)) {
	var params initializeParams
	params.Client.Name, params.Client.Version, params.Folders = "Omacrew", s.version, workspaceFolders(s.folder)
	params.Capabilities.Assistant.Chat, params.Capabilities.Assistant.Can.AskQuestion = true, true
	jsonrpc.Call(s.rpc, "initialize", params, func(_ struct{}, err *jsonrpc.Error) {
		s.greeted = err == nil
		done(err)
	})
}

// await handles records until something has happened.
func (s *server) await(ctx context.Context, happened func() bool) error {
	for !happened() {
		select {
		case record, open := <-s.peer.Records():
			if !open {
				return s.peer.Failure(name)
			}
			s.rpc.Receive(record)
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// request is a call that waits for its answer, for a server that no Loop reads.
func request[R, P any](ctx context.Context, s *server, method string, params P) (result R, err error) {
	answered := false
	jsonrpc.Call(s.rpc, method, params, func(answer R, refusal *jsonrpc.Error) {
		result, answered = answer, true
		if refusal != nil {
			err = refusal
		}
	})
	if awaitErr := s.await(ctx, func() bool { return answered }); awaitErr != nil {
		return result, awaitErr
	}
	return result, err
}

// shutDown lets ECA save its chats, and then ends it with all that it started.
func (s *server) shutDown() {
	if !s.greeted {
		s.peer.Close()
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), exitGrace)
	defer cancel()
	_, _ = request[struct{}](ctx, s, "shutdown", struct{}{}) // it ends either way
	s.rpc.Notify("exit", struct{}{})
	s.peer.Finish(ctx)
}
