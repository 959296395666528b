// Package pi drives the Pi coding agent through `pi --mode rpc`.
package pi

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"omacrew/agents"
	"omacrew/agents/program"
	"omacrew/agents/stdio"
	"omacrew/computer/process"
	"omacrew/resources/i18n"
)

// oldestVersion is the first Pi with both MCP and the end-of-run event that the driver relies on.
const oldestVersion = "1.1.0"

const probeTimeout = 30 * time.Second

var (
	//go:embed extension.js
	launchExtension []byte
	//go:embed dialogs.js
	dialogsExtension []byte
)

// Agent is the driver.
type Agent struct {
	program.Program
	// runtimeDir holds the files of running processes.
	runtimeDir string
}

// New returns the driver. Its folder for data holds the Endpoint and our own copy of Pi.
func New(search *program.Search, dataDir, runtimeDir string) *Agent {
	return &Agent{program.Program{Search: search, Dir: dataDir, Names: []string{"pi"}, Own: "node_modules/.bin/pi"}, runtimeDir}
}

var (
	_ agents.Agent         = (*Agent)(nil)
	_ agents.Installer     = (*Agent)(nil)
	_ agents.EndpointUser  = (*Agent)(nil)
	_ agents.CommandLister = (*Agent)(nil)
)

// ID implements [agents.Agent].
func (*Agent) ID() string { return "pi" }

// Name implements [agents.Agent].
func (*Agent) Name() string { return "Pi" }

// program is where our own copy would be if Pi is nowhere, so that starting it fails in the usual way.
func (a *Agent) program() string { return cmp.Or(a.Find(), filepath.Join(a.InstallDir(), a.Own)) }

// Probe implements [agents.Agent].
func (a *Agent) Probe(ctx context.Context) agents.Status {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	run := func(args ...string) (string, error) {
		out, err := process.Run(ctx, process.Spec{Args: append([]string{a.program()}, args...), Env: a.Search.Env(), Dir: "/"})
		return strings.TrimSpace(string(out)), err
	}
	status := agents.Status{Readiness: agents.Broken, SignIn: []string{a.program(), "--no-session"}}

	printed, err := run("--version")
	if errors.Is(err, exec.ErrNotFound) {
		return agents.Status{Readiness: agents.NotInstalled}
	} else if err != nil {
		status.Details = err.Error()
		return status
	}
	status.Version = printed[strings.LastIndexByte(printed, '\n')+1:] // a version manager may speak first
	if semver.Compare("v"+status.Version, "v"+oldestVersion) < 0 {
		status.Details = i18n.Sprintf("Omacrew needs Pi %s or later, and this is “%s”.", oldestVersion, status.Version)
		return status
	}

	endpoint, err := a.Endpoint()
	var models string
	if err == nil && endpoint.URL == "" {
		models, err = run("--offline", "--list-models")
	}
	switch {
	case err != nil:
		status.Details = err.Error()
	case endpoint.URL != "" || strings.Contains("\n"+models, "\nprovider "): // the heading of the table
		status.Readiness = agents.Ready
	default:
		status.Readiness = agents.NoModel
	}
	return status
}

// launchFile is what extension.js reads. It holds secrets, so it is neither an argument nor a variable.
type launchFile struct {
	Instructions string          `json:"instructions"`
	Servers      []mcpServer     `json:"servers"`
	Endpoint     agents.Endpoint `json:"endpoint"`
}

type mcpServer struct {
	Name    string            `json:"name"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
}

// Start implements [agents.Agent].
func (a *Agent) Start(launch agents.Launch) (agents.Session, error) {
	endpoint, err := a.Endpoint()
	if err != nil {
		return nil, err
	}
	args := []string{a.program(), "--mode", "rpc"}
	if launch.NativeSession != "" {
		if isLost(launch.NativeSession) {
			return nil, agents.ErrSessionLost
		}
		args = append(args, "--session", launch.NativeSession)
	}
	if len(launch.Folder) > maxFolderInName {
		args = append(args, "--session-dir", filepath.Join(a.Dir, "sessions"))
	}
	switch {
	case launch.Selection.Model != "":
		args = append(args, "--model", launch.Selection.Model)
	case endpoint.URL != "":
		args = append(args, "--provider", "endpoint", "--model", endpoint.Model)
	}

	file := launchFile{Instructions: launch.Instructions, Endpoint: endpoint}
	for _, server := range launch.Servers {
		file.Servers = append(file.Servers, mcpServer(server))
	}
	dir, err := a.writeLaunchDir(file)
	if err != nil {
		return nil, err
	}
	peer, err := stdio.Start(process.Spec{
		Args:  append(args, "-e", filepath.Join(dir, "dialogs.js"), "-e", filepath.Join(dir, "omacrew.js")),
		Env:   append(slices.Clip(launch.Env), "OMACREW_PI_LAUNCH="+filepath.Join(dir, "launch.json")),
		Dir:   launch.Folder,
		Owner: launch.Bot,
	}, stdio.Lines)
	if err != nil {
		_ = os.RemoveAll(dir)
		if errors.Is(err, exec.ErrNotFound) {
			return nil, &agents.Failure{Summary: i18n.T("Pi is not installed."), Details: err.Error(), NeedsSetUp: true}
		}
		return nil, err
	}
	return startSession(peer, dir), nil
}

// newProcessDir makes a private folder for the files of one process.
func (a *Agent) newProcessDir() (string, error) {
	if err := os.MkdirAll(a.runtimeDir, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(a.runtimeDir, "")
}

func (a *Agent) writeLaunchDir(file launchFile) (string, error) {
	encoded, err := json.Marshal(file)
	if err != nil {
		return "", err
	}
	dir, err := a.newProcessDir()
	if err != nil {
		return "", err
	}
	return dir, errors.Join(
		os.WriteFile(filepath.Join(dir, "launch.json"), encoded, 0o600),
		os.WriteFile(filepath.Join(dir, "omacrew.js"), launchExtension, 0o600),
		os.WriteFile(filepath.Join(dir, "dialogs.js"), dialogsExtension, 0o600),
	)
}
