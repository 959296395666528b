package pi

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/google/renameio/v2"

	"omacrew/agents"
	"omacrew/computer/process"
	"omacrew/resources/i18n"
)

// The lock file pins Pi and all that it needs by checksum.
var (
	//go:embed pinned/package.json
	pinnedPackage []byte
	//go:embed pinned/package-lock.json
	pinnedLock []byte
)

func (a *Agent) installDir() string   { return filepath.Join(a.DataDir, "program") }
func (a *Agent) endpointFile() string { return filepath.Join(a.DataDir, "endpoint.json") }

// Install implements [agents.Installer]. An earlier copy stays until the new one is seen to run.
func (a *Agent) Install(ctx context.Context) error {
	staging := a.installDir() + ".new"
	defer func() { _ = os.RemoveAll(staging) }()
	if err := errors.Join(
		os.RemoveAll(staging),
		os.MkdirAll(staging, 0o700),
		os.WriteFile(filepath.Join(staging, "package.json"), pinnedPackage, 0o600),
		os.WriteFile(filepath.Join(staging, "package-lock.json"), pinnedLock, 0o600),
	); err != nil {
		return err
	}
	run := func(args ...string) error {
		_, err := process.Run(ctx, process.Spec{Args: args, Env: a.Env, Dir: staging})
		return err
	}
	if err := run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"); errors.Is(err, exec.ErrNotFound) {
		return &agents.Failure{Summary: i18n.T("Installing Pi takes Node.js and npm. Install the package “npm” and try again."), Details: err.Error()}
	} else if err != nil {
		return &agents.Failure{Summary: i18n.T("Pi could not be downloaded."), Details: err.Error()}
	}
	if err := run(filepath.Join(staging, "node_modules", ".bin", "pi"), "--version"); err != nil {
		return &agents.Failure{Summary: i18n.T("Pi does not run here. It needs Node.js 22.19 or later."), Details: err.Error()}
	}
	if err := os.RemoveAll(a.installDir()); err != nil {
		return err
	}
	return os.Rename(staging, a.installDir())
}

// Endpoint implements [agents.EndpointUser].
func (a *Agent) Endpoint() (endpoint agents.Endpoint, err error) {
	encoded, err := os.ReadFile(a.endpointFile())
	if errors.Is(err, fs.ErrNotExist) {
		return endpoint, nil
	}
	if err == nil {
		err = json.Unmarshal(encoded, &endpoint)
	}
	if err != nil {
		return endpoint, i18n.Errorf("The endpoint in %s cannot be read. Enter it again. (%w)", a.endpointFile(), err)
	}
	return endpoint, nil
}

// SetEndpoint implements [agents.EndpointUser]. The key stays out of the database, in a private file.
func (a *Agent) SetEndpoint(endpoint agents.Endpoint) error {
	if endpoint == (agents.Endpoint{}) {
		return os.RemoveAll(a.endpointFile())
	}
	encoded, err := json.Marshal(endpoint)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(a.DataDir, 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(a.endpointFile(), encoded, 0o600)
}
