package main

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

// handoverTimeout is how long another app may hold the lock without answering, as it does while it starts or ends.
const handoverTimeout = 30 * time.Second

var errLocked = errors.New("another app holds the lock")

// launch becomes the app, or hands over to the one that is running.
func launch(ctx context.Context, o options) error {
	paths, err := client.Locate()
	if err != nil {
		return err
	}
	for deadline := time.Now().Add(handoverTimeout); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		switch unlock, err := lock(paths); {
		case err == nil:
			defer unlock()
			return run(ctx, paths, o)
		case !errors.Is(err, errLocked):
			return err
		}
		if err := handOver(paths, o); !errors.Is(err, client.ErrNotRunning) && !errors.Is(err, client.ErrHungUp) {
			return err
		}
	}
	return i18n.Errorf("Another Omacrew is using %s and does not answer.", paths.Data)
}

// lock creates our folders and claims them. The runtime folder is locked too, since two data folders could share it.
func lock(paths client.Paths) (unlock func(), err error) {
	var held []*os.File
	unlock = func() {
		for _, folder := range held {
			folder.Close()
		}
	}
	for _, dir := range []string{paths.Runtime, paths.Data} {
		folder, err := openPrivate(dir)
		if err == nil {
			held = append(held, folder)
			err = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		}
		if err != nil {
			unlock()
			if errors.Is(err, syscall.EWOULDBLOCK) {
				return nil, errLocked
			}
			return nil, i18n.Errorf("The folder %s cannot be used: %w", dir, err)
		}
	}
	return unlock, nil
}

func openPrivate(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if err := errors.Join(client.CheckOwner(dir), os.Chmod(dir, 0o700)); err != nil {
		return nil, err
	}
	return os.Open(dir)
}

func handOver(paths client.Paths, o options) error {
	conn, err := client.Dial(paths.Socket())
	if err != nil {
		return err
	}
	defer conn.Close()
	switch {
	case o.headless:
		return i18n.Errorf("Omacrew is already running.")
	case o.wantsWindow():
		_, err = client.Open.Call(conn, o.target)
	}
	return err
}
