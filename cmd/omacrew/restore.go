package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"syscall"

	"omacrew/agents/app"
	"omacrew/agents/control"
	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui"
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
func restoreAlone(ctx context.Context, file string) (client.Restored, error) {
	paths, err := client.Locate()
	if err != nil {
		return client.Restored{}, err
	}
	unlock, err := lock(paths)
	if errors.Is(err, errLocked) {
		return client.Restored{}, i18n.Errorf("Omacrew is running. Use “omacrewctl restore”.")
	} else if err != nil {
		return client.Restored{}, err
	}
	defer unlock()
	restored, err := app.Restore(ctx, paths, os.Getenv("HOME"), file)
	return control.WireRestored(file, restored), err
}

// restoreAndReport prints what “omacrewctl restore --json” does.
func restoreAndReport(ctx context.Context, file string) error {
	restored, err := restoreAlone(ctx, file)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(restored)
}

// showFailure tells the person why the app cannot start, since a launcher has no terminal for that. If the database is
// damaged it offers the latest daily copy, and starts afresh once that is in place.
func showFailure(ctx context.Context, o options, failure error) {
	var offer ui.Offer
	if damaged, isDamaged := errors.AsType[*store.DamagedError](failure); isDamaged {
		if latest, found := damaged.LatestCopy(); found {
			failure = errors.New(damaged.Summary())
			offer.Label = i18n.Sprintf("_Restore the Copy of %s", latest.Day)
			offer.Take = func() error {
				if _, err := restoreAlone(ctx, latest.Path); err != nil {
					return err
				}
				return restart(o)
			}
		}
	}
	ui.ShowFailure(ctx, failure, offer)
}
