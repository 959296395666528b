package pi

import (
	"context"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"omacrew/agents"
	"omacrew/agents/driver/program"
	"omacrew/computer/process"
	"omacrew/computer/sandbox"
	"omacrew/resources/i18n"
)

// oldestVersion is the first Pi with both MCP and the end-of-run event that the driver relies on.
const oldestVersion = "1.1.0"

const probeTimeout = 30 * time.Second

// Probe implements [agents.Agent]. It takes two processes, since Pi's protocol does not tell the version.
func (a *Agent) Probe(ctx context.Context, box *sandbox.Box) agents.Status {
	status := agents.Status{
		Readiness: agents.NotInstalled, Program: a.Find(), InstallMB: pinned().MB, Tested: pinned().Version(),
		HowToGet:     i18n.Sprintf("To install it yourself, run: %s", "npm install -g @earendil-works/pi-coding-agent"),
		HowToSignIn:  i18n.T("Signing in opens Pi in a terminal. Type /login there."),
		Capabilities: agents.Capabilities{Steering: true, Pictures: true, Resume: true, Compact: true, Unasked: true},
	}
	if status.Program == "" {
		return status
	}
	status.SignIn = []string{status.Program, "--no-session"}
	ctx, cancel := program.WithTimeout(ctx, a.Name(), probeTimeout)
	defer cancel()
	switch err := a.examine(ctx, box, &status); {
	case err != nil:
		status.Readiness, status.Details = agents.Broken, err.Error()
	case len(status.Selectors) == 0:
		status.Readiness = agents.NoModel
	default:
		status.Readiness = agents.Ready
	}
	return status
}

// examine fills in the version and the selectors.
func (a *Agent) examine(ctx context.Context, box *sandbox.Box, status *agents.Status) error {
	out, err := process.Run(
		ctx,
		process.Spec{Args: []string{status.Program, "--version"}, Env: a.Search.Env(), Dir: "/"},
	)
	if err != nil {
		return err
	}
	printed := strings.TrimSpace(string(out))
	status.Version = printed[strings.LastIndexByte(printed, '\n')+1:] // a version manager may speak first
	if semver.Compare("v"+status.Version, "v"+oldestVersion) < 0 {
		return i18n.Errorf("Omacrew needs Pi %s or later, and this is “%s”.", oldestVersion, status.Version)
	}

	a.listModels(ctx)
	answers, err := a.inquire(
		ctx, box, status.Program, "/", "get_available_models", "get_state", "get_available_thinking_levels",
	)
	var known catalogue
	for _, answer := range answers {
		known.read(answer)
	}
	status.Selectors = known.selectors()
	return err
}
