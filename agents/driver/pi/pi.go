// Package pi drives the Pi coding agent through `pi --mode rpc`.
package pi

import (
	"cmp"
	"path/filepath"
	"sync"

	"omacrew/agents"
	"omacrew/agents/driver/program"
)

// Agent is the driver.
type Agent struct {
	program.Program
	// runtimeDir holds the files of running processes.
	runtimeDir string
	// endpointWrites keeps a probe or a Turn from undoing the person's change to the Endpoint.
	endpointWrites sync.Mutex
}

// New returns the driver. Its folder for data holds the Endpoint and our own copy of Pi.
func New(search *program.Search, dataDir, runtimeDir string) *Agent {
	return &Agent{
		Program:    program.Program{Search: search, Dir: dataDir, Names: []string{"pi"}, Own: "node_modules/.bin/pi"},
		runtimeDir: runtimeDir,
	}
}

var (
	_ agents.Agent         = (*Agent)(nil)
	_ agents.Updater       = (*Agent)(nil)
	_ agents.Relocatable   = (*Agent)(nil)
	_ agents.EndpointUser  = (*Agent)(nil)
	_ agents.CommandLister = (*Agent)(nil)
	_ agents.Forker        = (*Agent)(nil)
	_ agents.Interactive   = (*Agent)(nil)
)

// ID implements [agents.Agent].
func (*Agent) ID() string { return "pi" }

// Name implements [agents.Agent].
func (*Agent) Name() string { return "Pi" }

// program is where our own copy would be if Pi is nowhere, so that starting it fails in the usual way.
func (a *Agent) program() string { return cmp.Or(a.Find(), filepath.Join(a.InstallDir(), a.Own)) }

// Start implements [agents.Agent].
func (a *Agent) Start(launch agents.Launch) (agents.Session, error) {
	args := []string{a.program()}
	if launch.NativeSession != "" {
		if isLost(launch.Sandbox, launch.NativeSession) {
			return nil, agents.ErrSessionLost
		}
		args = append(args, "--session", launch.NativeSession)
	}
	args = append(args, a.sessionDirArguments(launch)...)
	running, err := a.launch(launch, dialogsExtension, args...)
	if err != nil {
		return nil, err
	}
	return startSession(a, running, launch.Selection), nil
}

// sessionDirArguments say where to keep the Native Sessions of a folder whose path is too long for Pi to name them by.
func (a *Agent) sessionDirArguments(launch agents.Launch) []string {
	if len(launch.Folder) <= maxFolderInName {
		return nil
	}
	if launch.Sandbox != nil {
		return []string{"--session-dir", filepath.Join(stateFolder(launch.Env), "sessions", "deep")}
	}
	return []string{"--session-dir", filepath.Join(a.Dir, "sessions")}
}
