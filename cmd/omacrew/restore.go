package main

import (
	"errors"
	"os"
	"syscall"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// errRestart ends a run that is to be followed by another.
var errRestart = errors.New("the app is to start again")

// restart becomes a new run of the app in the same process, since GTK can start only once. It returns only on failure.
func restart(o options) error {
	program, err := client.Sibling("omacrew")
	if err != nil {
		return err
	}
	args := []string{program}
	switch {
	case o.headless:
		args = append(args, "--headless")
	case o.service:
		args = append(args, "--gapplication-service")
	case o.background:
		args = append(args, "--background")
	}
	return syscall.Exec(program, args, os.Environ())
}

// restoreAlone restores a backup without starting the app, which a damaged database would not allow.
func restoreAlone(backup string) error {
	paths, err := client.Locate()
	if err != nil {
		return err
	}
	unlock, err := lock(paths)
	if errors.Is(err, errLocked) {
		return i18n.Errorf("Omacrew is running. Use “omacrewctl restore”.")
	} else if err != nil {
		return err
	}
	defer unlock()
	if err := store.StageRestore(paths.Data, backup); err != nil {
		return err
	}
	database, err := store.Open(paths.Data)
	if err != nil {
		return err
	}
	return database.Close()
}
