package agenttest

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/computer/process"
)

// conversation is what the Model has seen in a Native Session. Appending to it changes nothing.
func (a *Agent) conversation(nativeSession string) []Message {
	stored, _ := a.conversations.Load(nativeSession)
	messages, _ := stored.([]Message)
	return slices.Clip(messages)
}

// Fork implements [agents.Forker]. A point is a number of Messages.
func (a *Agent) Fork(_ context.Context, launch agents.Launch, point string) (agents.Forked, error) {
	if a.ForkError != nil {
		return agents.Forked{}, a.ForkError
	}
	kept, err := strconv.Atoi(point)
	forked := agents.Forked{NativeSession: "forked " + rand.Text()}
	a.conversations.Store(forked.NativeSession, a.conversation(launch.NativeSession)[:kept])
	return forked, err
}

// HasTerminal implements [agents.Interactive].
func (a *Agent) HasTerminal() bool { return a.Terminal != "" }

func saidFile(launch agents.Launch) string { return filepath.Join(launch.Folder, ".said") }

// InTerminal implements [agents.Interactive].
func (a *Agent) InTerminal(launch agents.Launch) (process.Spec, func(), error) {
	env := append(slices.Clip(launch.Env), "SAID="+saidFile(launch), "MODE="+launch.Selection.Mode)
	spec := process.Spec{Args: []string{"/bin/sh", "-c", a.Terminal}, Env: env, Dir: launch.Folder, Owner: launch.Bot}
	return launch.Sandbox.Enclose(spec), func() {}, nil
}

// Retell implements [agents.Interactive]. It has only what was said in a terminal, and its mode is "careful".
func (a *Agent) Retell(_ context.Context, launch agents.Launch) ([]agents.Event, error) {
	said, err := os.ReadFile(saidFile(launch))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	events := []agents.Event{agents.Offered{Selectors: []agents.Selector{{Kind: choices.Mode, Current: "careful"}}}}
	for line := range strings.Lines(string(said)) {
		events = append(events, agents.PersonSaid{Text: strings.TrimSpace(line)}, agents.Text{Delta: "Heard"})
	}
	return events, nil
}
