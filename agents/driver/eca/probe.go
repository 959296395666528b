package eca

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/agents/driver/jsonrpc"
	"omacrew/agents/driver/program"
	"omacrew/computer/process"
	"omacrew/computer/sandbox"
	"omacrew/resources/i18n"
)

const visitTimeout = 45 * time.Second

// versionLine is what "eca --version" prints.
var versionLine = regexp.MustCompile(`(?m)^eca (\S+)`)

// Probe starts a server and sends no prompt. ECA lists only the models of providers that it can sign in to.
func (a *Agent) Probe(ctx context.Context, box *sandbox.Box) agents.Status {
	status := agents.Status{
		Readiness:   agents.NotInstalled,
		Program:     a.find(),
		HowToGet:    howToGet(),
		HowToSignIn: howToSignIn(),
		Capabilities: agents.Capabilities{
			Steering:    true,
			Pictures:    true,
			Resume:      true,
			Compact:     true,
			MoreFolders: true,
		},
	}
	if a.release.url != "" {
		status.InstallMB = installMB
	}
	if status.Program == "" {
		return status
	}
	ctx, cancel := program.WithTimeout(ctx, name, visitTimeout)
	defer cancel()
	var offered offers
	folder := filepath.Join(a.runtimeDir, "probe") // always the same, since ECA keeps a cache for each
	err := os.MkdirAll(folder, 0o700)
	if err == nil {
		status.Version, err = a.versionOf(ctx, status.Program)
	}
	if err == nil {
		err = a.visit(ctx, program.Enclosing(box, "", folder), folder, offered.load)
	}
	switch failure, _ := errors.AsType[*agents.Failure](err); {
	case failure != nil:
		status.Readiness, status.Details = agents.Broken, cmp.Or(failure.Details, failure.Summary)
	case err != nil:
		status.Readiness, status.Details = agents.Broken, err.Error()
	default:
		status.Selectors = offered.selectors(choices.Selection{})
		status.Capabilities.Unasked = offered.defaults.Trust == choices.Trusted
		status.Readiness = agents.Ready
		if len(offered.models) == 0 {
			status.Readiness = agents.SignedOut
		}
	}
	return status
}

func (a *Agent) versionOf(ctx context.Context, path string) (string, error) {
	printed, err := process.Run(ctx, process.Spec{Args: []string{path, "--version"}, Env: a.Search.Env(), Dir: "/"})
	if found := versionLine.FindSubmatch(printed); found != nil {
		return string(found[1]), err
	}
	return "", cmp.Or(err, i18n.Errorf("The program at %s is not ECA.", path))
}

// visit runs a server of its own for a few requests.
func (a *Agent) visit(
	ctx context.Context,
	box *sandbox.Box,
	folder string,
	ask func(context.Context, *server) error,
) error {
	ctx, cancel := program.WithTimeout(ctx, name, visitTimeout)
	defer cancel()
	s, err := a.startServer(a.find(), folder, a.Search.EnvIn(box), "", box)
	if err != nil {
		return err
	}
	defer s.shutDown()
	var refusal *jsonrpc.Error
	s.greet(func(err *jsonrpc.Error) { refusal = err })
	if err := s.await(ctx, func() bool { return s.greeted || refusal != nil }); err != nil {
		return err
	}
	if refusal != nil {
		return refusal
	}
	return ask(ctx, s)
}

// load has a visited server go on to its models and plugins, and waits for those.
func (o *offers) load(ctx context.Context, s *server) error {
	notified(s.rpc, "config/updated", func(update configUpdate) { o.patch(update) })
	notified(s.rpc, "$/progress", o.progressed)
	s.rpc.Notify("initialized", struct{}{})
	return s.await(ctx, o.complete)
}

// Commands implements [agents.CommandLister].
func (a *Agent) Commands(ctx context.Context, folder string, box *sandbox.Box) (commands []agents.Command, err error) {
	type query struct {
		Query string `json:"query"`
	}
	err = a.visit(ctx, box, folder, func(ctx context.Context, s *server) error {
		if err := new(offers).load(ctx, s); err != nil {
			return err
		}
		found, err := request[struct{ Commands []agents.Command }](ctx, s, "chat/queryCommands", query{})
		commands = found.Commands
		return err
	})
	return commands, err
}
