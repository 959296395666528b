// Package acp drives the Agents that speak the Agent Client Protocol. It uses the SDK's types but not its connection,
// which closes on a line over 10 MiB or a burst of updates.
package acp

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"omacrew/agents"
	"omacrew/agents/driver/program"
	"omacrew/agents/driver/stdio"
	"omacrew/computer/process"
	"omacrew/computer/sandbox"
	"omacrew/resources/i18n"
)

// Config is what all ACP Agents share.
type Config struct {
	Search *program.Search
	// DataDir has a folder for each Agent, and RuntimeDir the files of running processes.
	DataDir, RuntimeDir string
	// Version is Omacrew's.
	Version string
}

// driver runs one ACP program.
type driver struct {
	profile
	config  Config
	program program.Program
	// commands maps a folder to the []agents.Command that a session there last listed.
	commands sync.Map
}

// builtIn is a driver whose program is searched for, and installable one that we can also install.
type (
	builtIn     struct{ *driver }
	installable struct{ builtIn }
)

var (
	_ agents.CommandLister  = (*driver)(nil)
	_ agents.SessionCarrier = (*driver)(nil)
	_ agents.Forker         = (*driver)(nil)
	_ agents.Interactive    = (*driver)(nil)
	_ agents.Relocatable    = builtIn{}
	_ agents.Updater        = installable{}
)

// BuiltIn returns Claude Code, Codex, Gemini, opencode and Cursor.
func BuiltIn(config Config) (known []agents.Agent) {
	for _, p := range []profile{claude(), codex(), gemini(), opencode(), cursor()} {
		agent := builtIn{&driver{profile: p, config: config, program: program.Program{
			Search: config.Search, Dir: filepath.Join(config.DataDir, p.id), Names: p.programs, Own: p.own,
		}}}
		if p.own == "" {
			known = append(known, agent)
		} else {
			known = append(known, installable{agent})
		}
	}
	return known
}

// Other returns an Agent for any ACP program. One that is known by its name gets that Agent's profile.
func Other(config Config, id string, command []string) agents.Agent {
	var p profile
	for _, known := range []profile{claude(), codex(), gemini(), opencode(), cursor(), qwen(), copilot()} {
		if slices.Contains(known.programs, filepath.Base(command[0])) {
			p = known
		}
	}
	p.id, p.name, p.programs, p.args = id, id, command[:1], command[1:]
	p.terminal = nil // we do not know which of the person's arguments it would need
	p.adapts, p.own, p.howToGet = "", "", i18n.Sprintf("There is no program “%s”.", command[0])
	return &driver{profile: p, config: config}
}

func (d *driver) ID() string   { return d.id }
func (d *driver) Name() string { return d.name }

func (b builtIn) Path() string              { return b.program.Path() }
func (b builtIn) SetPath(path string) error { return b.program.SetPath(path) }

func (i installable) Install(ctx context.Context, progress func(float64)) error {
	return i.program.InstallPackage(ctx, i.pinned, progress)
}

func (i installable) Versions(agents.Status) (installed, pinned string) {
	return i.program.InstalledVersion(), i.pinned.Version()
}

func (i installable) RemoveReplaced() error { return i.program.RemoveReplaced() }

// find returns "" if the program is nowhere.
func (d *driver) find() string {
	if d.program.Search == nil {
		return d.config.Search.Find(d.programs[0])
	}
	return d.program.Find()
}

// enclosing also shows the files among the arguments, as the script of a program that the person has added.
func (d *driver) enclosing(box *sandbox.Box, path string, files ...string) *sandbox.Box {
	box = program.Enclosing(box, path, files...)
	for _, arg := range d.args {
		if info, err := os.Stat(arg); err == nil && info.Mode().IsRegular() {
			box.ShowProgram(arg)
		}
	}
	return box
}

func (d *driver) Start(launch agents.Launch) (agents.Session, error) {
	s, err := d.start(d.find(), &start{Launch: launch})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (d *driver) start(path string, launch *start) (*session, error) {
	spec, err := d.prepareProcess(path, d.args, launch)
	if err != nil {
		return nil, err
	}
	peer, err := stdio.Start(spec, stdio.Lines)
	if err == nil {
		return startSession(d, launch, peer), nil
	}
	_ = os.RemoveAll(launch.dir) // the next start of the app clears leftovers
	if errors.Is(err, exec.ErrNotFound) {
		err = &agents.Failure{Summary: i18n.Sprintf("There is no program at %s.", path), NeedsSetUp: true}
	}
	return nil, err
}

// prepareProcess makes the folder of a process and its files. Unless it fails, the caller removes that folder.
func (d *driver) prepareProcess(path string, args []string, launch *start) (spec process.Spec, err error) {
	if path == "" {
		return spec, &agents.Failure{
			Summary:    i18n.Sprintf("%s is not set up.", d.name),
			Details:    d.howToGet,
			NeedsSetUp: true,
		}
	}
	launch.dir, err = program.LaunchDir(d.config.RuntimeDir, launch.Thread)
	if err != nil {
		return spec, err
	}
	launch.args = append([]string{path}, args...)
	if !d.takesStdio { // a proxy must not get the calls to our tools, nor their token
		launch.Env = program.WithoutProxy(launch.Env, "127.0.0.1")
	}
	launch.Env = slices.Clip(launch.Env)
	if d.prepare != nil {
		err = d.prepare(launch)
	}
	if err == nil && launch.inTerminal {
		err = d.terminal(launch)
	}
	if err != nil {
		_ = os.RemoveAll(launch.dir) // the next start of the app clears leftovers
		return spec, err
	}
	spec = process.Spec{Args: launch.args, Env: launch.Env, Dir: launch.Folder, Owner: launch.Bot}
	return d.enclosing(launch.Sandbox, path, launch.dir).Enclose(spec), nil
}
