package main

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"omacrew/agents/control/client"
	"omacrew/agents/crew"
	"omacrew/computer/host"
	"omacrew/computer/host/desktop"
	"omacrew/computer/host/input"
	"omacrew/computer/host/session"
	"omacrew/computer/host/verb"
	"omacrew/store"
	"omacrew/ui"
)

// joinSession lets an app that an MCP client started with a bare environment still open its window. The Finder goes
// by the environment as it was, and so follows a compositor that is started again.
func joinSession(headless bool) session.Finder {
	env := os.Environ()
	if !headless {
		for _, variable := range session.Discover(env).Env[len(env):] {
			name, value, _ := strings.Cut(variable, "=")
			_ = os.Setenv(name, value) // the names are ours
		}
	}
	return func() session.Session { return session.Discover(env) }
}

// laterGate stands for the gate from the start of the crew, which the gate needs first. Until then it has no client.
type laterGate struct{ atomic.Pointer[host.Gate] }

func (l *laterGate) mayGrant() error {
	if gate := l.Load(); gate != nil {
		return gate.MayGrant()
	}
	return nil
}

func (l *laterGate) interrupt() {
	if gate := l.Load(); gate != nil {
		gate.Interrupt()
	}
}

func (l *laterGate) stop(thread string) {
	if gate := l.Load(); gate != nil {
		gate.Stop(thread)
	}
}

func startGate(database *store.Store, service *crew.Crew, find session.Finder, relay string, openPage func(string) error) (*host.Gate, error) {
	arranging, pointing := desktop.Desktop{Session: find}, &input.Input{Session: find}
	opener := func(page string) func() {
		return func() {
			if err := openPage(page); err != nil {
				slog.Warn("could not open the window", "error", err)
			}
		}
	}
	var relayEnv map[string]string
	if home := os.Getenv("OMACREW_HOME"); home != "" {
		home, _ = filepath.Abs(home) // client.Locate has done the same
		relayEnv = map[string]string{"OMACREW_HOME": home}
	}
	return host.Start(host.Config{
		Store: database, Person: service, Session: find,
		Tools: slices.Concat(arranging.Tools(), pointing.Tools()), Prompts: arranging.Prompts(),
		Checks: func(ctx context.Context) []verb.Check {
			return slices.Concat(arranging.Checks(ctx), pointing.Checks(ctx))
		},
		ReleaseInput: pointing.Release,
		Changed:      func() { service.Announce(crew.Change{Kind: crew.HostChanged}) },
		ShowRequests: opener(ui.InboxPage), ShowActivity: opener(ui.DesktopPage),
		Relay: relay, RelayEnv: relayEnv, Version: client.Version,
	})
}
