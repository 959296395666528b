package pi

import (
	"os"
	"slices"

	"omacrew/agents"
	"omacrew/computer/process"
)

// HasTerminal implements [agents.Interactive].
func (*Agent) HasTerminal() bool { return true }

// InTerminal implements [agents.Interactive]. Pi has no modes. The person's extensions ask as they do in a Turn.
func (a *Agent) InTerminal(launch agents.Launch) (process.Spec, func(), error) {
	args := append([]string{a.program(), "--session", launch.NativeSession}, a.sessionDirArguments(launch)...)
	running, spec, err := a.prepare(launch, nil, args)
	if model := launch.Selection.Model; model != "" {
		spec.Args = append(withoutEndpointModel(spec.Args), "--model", model)
	}
	if effort := launch.Selection.Effort; effort != "" {
		spec.Args = append(spec.Args, "--thinking", effort)
	}
	return spec, func() { _ = os.RemoveAll(running.dir) }, err // the next start of the app clears leftovers
}

// withoutEndpointModel takes out the choice of the Endpoint's default model, which ends the command line if it is there.
func withoutEndpointModel(args []string) []string {
	if at := slices.Index(args, "--provider"); at >= 0 {
		return args[:at]
	}
	return args
}
