package pi

import (
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"omacrew/agents"
	"omacrew/agents/driver/program"
	"omacrew/agents/driver/stdio"
	"omacrew/computer/process"
	"omacrew/computer/sandbox"
	"omacrew/resources/i18n"
)

var (
	//go:embed extension.js
	launchExtension []byte
	//go:embed dialogs.js
	dialogsExtension []byte
	//go:embed unattended.js
	unattendedExtension []byte
	//go:embed endpoint.js
	endpointExtension []byte
	//go:embed budget.js
	budgetModule []byte
	//go:embed compaction.js
	compactionModule []byte
)

// launchFile is what our extensions read. It holds secrets, so it is neither an argument nor a variable.
type launchFile struct {
	Instructions string       `json:"instructions"`
	Servers      []mcpServer  `json:"servers"`
	Endpoint     serverAccess `json:"endpoint"`
}

type serverAccess struct {
	URL string `json:"url"`
	Key string `json:"key"`
}

type mcpServer struct {
	Name    string            `json:"name"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
}

// launched is a running Pi.
type launched struct {
	peer *stdio.Peer
	// dir holds its files, and is the caller's to remove.
	dir string
	// sandbox is nil outside one.
	sandbox *sandbox.Box
	// endpointURL is empty without an Endpoint, and endpointModels are the models of it that Pi was told of.
	endpointURL    string
	endpointModels []endpointModel
}

// launch runs a command line of Pi in RPC mode, with dialogs as the extension that deals with those of others.
func (a *Agent) launch(launch agents.Launch, dialogs []byte, args ...string) (launched, error) {
	running, spec, err := a.prepare(launch, dialogs, append(args, "--mode", "rpc"))
	if err != nil {
		return launched{}, err
	}
	running.peer, err = stdio.Start(spec, stdio.Lines)
	if err != nil {
		_ = os.RemoveAll(running.dir)
		if errors.Is(err, exec.ErrNotFound) {
			err = &agents.Failure{Summary: i18n.T("Pi is not installed."), Details: err.Error(), NeedsSetUp: true}
		}
		return launched{}, err
	}
	return running, nil
}

// prepare writes the files of a process, and adds our extensions to its command line. Dialogs may be nil.
func (a *Agent) prepare(launch agents.Launch, dialogs []byte, args []string) (launched, process.Spec, error) {
	endpoint, err := a.Endpoint()
	if err != nil {
		return launched{}, process.Spec{}, err
	}
	file := launchFile{Instructions: launch.Instructions, Endpoint: serverAccess{endpoint.URL, endpoint.Key}}
	for _, server := range launch.Servers {
		file.Servers = append(file.Servers, mcpServer(server))
	}
	dir, err := a.writeLaunchDir(file, dialogs)
	if err != nil {
		return launched{}, process.Spec{}, err
	}
	running := launched{dir: dir, sandbox: program.Enclosing(launch.Sandbox, args[0], dir), endpointURL: endpoint.URL}
	if dialogs != nil {
		args = append(args, "-e", filepath.Join(dir, "dialogs.mjs"))
	}
	args = append(args, "-e", filepath.Join(dir, "omacrew.mjs"))
	env := append(slices.Clip(launch.Env), "OMACREW_PI_LAUNCH="+filepath.Join(dir, "launch.json"))
	if endpoint.URL != "" {
		args = append(args, "-e", filepath.Join(dir, "endpoint.mjs"))
		args = append(args, "--provider", endpointProvider, "--model", endpoint.Model)
		env = withDirectAccess(env, endpoint.URL)
		running.endpointModels = endpointModels(endpoint, launch.Selection)
		if err := writeModels(dir, running.endpointModels); err != nil {
			return launched{}, process.Spec{}, errors.Join(err, os.RemoveAll(dir))
		}
	}
	spec := process.Spec{Args: args, Env: env, Dir: launch.Folder, Owner: launch.Bot}
	return running, running.sandbox.Enclose(spec), nil
}

// writeLaunchDir makes a private folder with the files of one process.
func (a *Agent) writeLaunchDir(file launchFile, dialogs []byte) (string, error) {
	encoded, err := json.Marshal(file)
	if err != nil {
		return "", err
	}
	dir, err := program.LaunchDir(a.runtimeDir, "") // Pi does not show the model its path
	if err != nil {
		return "", err
	}
	return dir, errors.Join(
		os.WriteFile(filepath.Join(dir, "launch.json"), encoded, 0o600),
		// Pi would transpile a .js file at every start, which takes a third of a second.
		os.WriteFile(filepath.Join(dir, "omacrew.mjs"), launchExtension, 0o600),
		os.WriteFile(filepath.Join(dir, "dialogs.mjs"), dialogs, 0o600),
		os.WriteFile(filepath.Join(dir, "endpoint.mjs"), endpointExtension, 0o600),
		os.WriteFile(filepath.Join(dir, "budget.mjs"), budgetModule, 0o600),
		os.WriteFile(filepath.Join(dir, "compaction.mjs"), compactionModule, 0o600),
	)
}
