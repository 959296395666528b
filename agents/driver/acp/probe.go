package acp

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/agents/driver/program"
	"omacrew/computer/process"
	"omacrew/computer/sandbox"
)

const (
	probeTimeout = 45 * time.Second
	// afterword is how long an Agent gets for what it tells unasked once a session has begun.
	afterword = 3 * time.Second
)

// Probe begins a session and sends no prompt, since that is the only sure way to learn of a sign-in and the models.
func (d *driver) Probe(ctx context.Context, box *sandbox.Box) agents.Status {
	status := agents.Status{
		Readiness:   agents.NotInstalled,
		Program:     d.find(),
		HowToGet:    d.howToGet,
		HowToSignIn: d.howToSignIn,
		InstallMB:   d.pinned.MB,
	}
	if d.pinned.Files != nil {
		status.Tested = d.pinned.Version()
	}
	if status.Program == "" {
		if d.adapts != "" && d.config.Search.Find(d.adapts) != "" {
			status.Readiness = agents.NoAdapter
		}
		return status
	}

	folder := filepath.Join(d.config.RuntimeDir, "probe") // always the same, since Agents keep a record of each
	var s *session
	err := os.MkdirAll(folder, 0o700)
	if err == nil {
		s, err = d.lookAround(
			ctx,
			program.Enclosing(box, status.Program, folder),
			status.Program,
			folder,
			func(s *session) bool {
				return (s.account != "" || s.peer.AgentCapabilities.Meta["authStatus"] == nil) &&
					(s.commands != nil || d.compact != "" || d.own != "")
			},
		)
	}
	if s != nil {
		s.describe(&status)
	}
	switch failure, _ := errors.AsType[*agents.Failure](err); {
	case failure != nil && failure.NeedsSetUp && s != nil:
		status.Readiness, status.Details = agents.SignedOut, failure.Details
	case failure != nil:
		status.Readiness, status.Details = agents.Broken, cmp.Or(failure.Details, failure.Summary)
	case err != nil:
		status.Readiness, status.Details = agents.Broken, err.Error()
	case s.account == "none" && !d.saysSignedIn(ctx, box, status.Program, folder):
		status.Readiness = agents.SignedOut
	default:
		status.Readiness = agents.Ready
	}
	return status
}

func (d *driver) saysSignedIn(ctx context.Context, box *sandbox.Box, path, folder string) bool {
	if d.signInCheck == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	check := process.Spec{Args: append([]string{path}, d.signInCheck...), Env: d.config.Search.EnvIn(box), Dir: folder}
	_, err := process.Run(ctx, d.enclosing(box, path, folder).Enclose(check))
	return err == nil
}

// Commands takes them from the latest session in the folder, and begins one only if there has been none.
func (d *driver) Commands(ctx context.Context, folder string, box *sandbox.Box) ([]agents.Command, error) {
	if known, ok := d.commands.Load(folder); ok {
		return known.([]agents.Command), nil
	}
	s, err := d.lookAround(ctx, box, d.find(), folder, func(s *session) bool { return s.commands != nil })
	if err != nil {
		return nil, err
	}
	return s.commands, nil
}

// lookAround runs a throwaway session until it is ready and has told enough. It returns the session closed, and nil
// only if no process started.
func (d *driver) lookAround(
	ctx context.Context,
	box *sandbox.Box,
	path, folder string,
	enough func(*session) bool,
) (*session, error) {
	ctx, cancel := program.WithTimeout(ctx, d.name, probeTimeout)
	defer cancel()
	s, err := d.start(
		path,
		&start{
			Launch: agents.Launch{
				Folder:  folder,
				Sandbox: box,
				Env:     append(d.config.Search.EnvIn(box), "NO_BROWSER=1"),
			},
			throwaway: true,
		},
	)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	outcome := make(chan error, 1)
	var late <-chan time.Time
	s.Post(func() {
		s.watch = func() {
			switch {
			case s.broken != nil:
				s.watch = nil
				outcome <- s.broken
			case s.ready && enough(s):
				s.watch = nil
				outcome <- nil
			}
		}
		s.watch()
	})
	for {
		select {
		case err := <-outcome:
			return s, err
		case <-late:
			return s, nil
		case <-ctx.Done():
			return s, context.Cause(ctx)
		case event, open := <-s.Events():
			if _, ready := event.(agents.Offered); !open {
				return s, s.Err()
			} else if ready && late == nil {
				late = time.After(afterword)
			}
		}
	}
}

// describe is called once the session is closed.
func (s *session) describe(status *agents.Status) {
	can := s.peer.AgentCapabilities
	if s.peer.AgentInfo != nil {
		status.Version = s.peer.AgentInfo.Version
	}
	status.Selectors = s.selectors()
	status.Capabilities = agents.Capabilities{
		Steering: s.injects() || s.driver.joinsPrompts, Pictures: can.PromptCapabilities.Image, Resume: s.resumes(),
		Compact: s.driver.compact != "" || slices.ContainsFunc(s.commands, func(c agents.Command) bool {
			return "/"+c.Name == agents.CompactCommand
		}),
		MoreFolders: s.driver.moreFolders || can.SessionCapabilities.AdditionalDirectories != nil,
		Unasked:     s.driver.unasked || slices.Contains(s.driver.unaskedModes, s.offers[choices.Mode].Current),
	}

	terminal := slices.IndexFunc(s.peer.AuthMethods, func(method sdk.AuthMethod) bool { return method.Terminal != nil })
	switch {
	case s.driver.signIn != nil:
		status.SignIn = append([]string{status.Program}, s.driver.signIn...)
	case terminal >= 0:
		method := s.peer.AuthMethods[terminal].Terminal
		status.SignIn = []string{"env"}
		for _, name := range slices.Sorted(maps.Keys(method.Env)) {
			status.SignIn = append(status.SignIn, name+"="+method.Env[name])
		}
		status.SignIn = slices.Concat(status.SignIn, []string{status.Program}, s.driver.args, method.Args)
	case len(s.peer.AuthMethods) > 0 && s.peer.AuthMethods[0].Agent != nil:
		method := s.peer.AuthMethods[0].Agent
		status.HowToSignIn = cmp.Or(text(method.Description), method.Name)
	}
}

func text(optional *string) string {
	if optional == nil {
		return ""
	}
	return *optional
}
