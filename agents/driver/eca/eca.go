// Package eca drives ECA, the Editor Code Assistant, over its own protocol. It is written from ECA's documentation
// and source, and has run only against a stand-in.
package eca

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"omacrew/agents"
	"omacrew/agents/driver/program"
	"omacrew/resources/i18n"
	"omacrew/resources/xdg"
)

const name = "ECA"

// Agent is the driver.
type Agent struct {
	program.Program
	runtimeDir, version string
	release             release
}

var (
	_ agents.Agent         = (*Agent)(nil)
	_ agents.CommandLister = (*Agent)(nil)
	_ agents.Updater       = (*Agent)(nil)
	_ agents.Relocatable   = (*Agent)(nil)
	_ agents.Historian     = (*Agent)(nil)
	_ agents.Forker        = (*Agent)(nil)
)

// New returns a driver that keeps its own copy of ECA in dataDir, and the files of running processes in runtimeDir.
// The version is Omacrew's.
func New(search *program.Search, dataDir, runtimeDir, version string) *Agent {
	return &Agent{
		Program:    program.Program{Search: search, Dir: dataDir, Names: []string{"eca"}, Own: "eca"},
		runtimeDir: runtimeDir, version: version, release: releases[runtime.GOARCH],
	}
}

// ID implements [agents.Agent].
func (*Agent) ID() string { return "eca" }

// Name implements [agents.Agent].
func (*Agent) Name() string { return name }

func howToGet() string { return i18n.Sprintf("Get it from %s", "https://eca.dev") }

func howToSignIn() string {
	return i18n.T("Send /login in a Thread of a Bot that runs on ECA, or add a provider to ~/.config/eca/config.json.")
}

// find returns "" if ECA is nowhere. Last of all it looks where eca-emacs downloads it to, under the usual values of
// user-emacs-directory.
func (a *Agent) find() string {
	if path := a.Find(); path != "" {
		return path
	}
	env := a.Search.Env()
	for _, emacs := range []string{program.InHome(env, ".emacs.d"), filepath.Join(baseFolders(env).Config, "emacs")} {
		for _, within := range []string{"", ".local/cache", ".local/etc"} { // the last two are Doom's
			if path, err := exec.LookPath(filepath.Join(emacs, within, "eca", "eca")); err == nil {
				return path
			}
		}
	}
	return ""
}

func baseFolders(env []string) xdg.Folders { return xdg.Resolve(env, program.InHome(env, "")) }

// Start implements [agents.Agent].
func (a *Agent) Start(launch agents.Launch) (_ agents.Session, err error) {
	dir, err := program.LaunchDir(a.runtimeDir, launch.Thread)
	if err != nil {
		return nil, err
	}
	setup, err := configure(launch, dir)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	server, err := a.startServer(
		a.find(),
		launch.Folder,
		setup.env,
		launch.Bot,
		program.Enclosing(launch.Sandbox, "", dir),
	)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return startSession(server, launch, setup), nil
}
