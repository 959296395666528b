package main

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"

	"omacrew/agents/control/client"
	"omacrew/computer/host/session"
	"omacrew/computer/process"
	"omacrew/resources/i18n"
	"omacrew/ui/activation"
)

// handoverTimeout is how long another app may hold the lock without answering, as it does while it starts or ends.
const handoverTimeout = 30 * time.Second

var errLocked = errors.New("another app holds the lock")

// openError is a failure to show what was asked for, as opposed to a failure to start.
type openError struct{ error }

func (e openError) Unwrap() error { return e.error }

// launch becomes the app, or hands over to the one that is running.
func launch(ctx context.Context, o options) (err error) {
	paths, err := client.Locate()
	if err != nil {
		return err
	}
	defer func() {
		if err != nil && !errors.Is(err, errRestart) && !errors.As(err, new(openError)) {
			reportStartFailure(ctx, paths, o, err)
		}
	}()
	for deadline := time.Now().Add(handoverTimeout); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		switch unlock, err := lock(paths); {
		case err == nil:
			defer unlock()
			return run(ctx, paths, o)
		case !errors.Is(err, errLocked):
			return err
		case ctx.Err() != nil:
			return nil
		}
		if err := handOver(ctx, paths, o); !errors.Is(err, client.ErrNotRunning) && !errors.Is(err, client.ErrHungUp) {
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

func handOver(ctx context.Context, paths client.Paths, o options) error {
	conn, err := client.Dial(paths.Socket())
	if err != nil {
		return err
	}
	defer conn.Close()
	switch {
	case o.headless:
		err = i18n.Errorf("Omacrew is already running.")
	case o.service:
		err = passOnOneCall(ctx, conn)
	case o.wantsWindow():
		_, err = client.Open.Call(conn, o.to)
	}
	if err != nil {
		return openError{err}
	}
	return nil
}

// passOnOneCall answers the launcher that has started us, for a running app that is not on the session bus.
func passOnOneCall(ctx context.Context, app *client.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, handoverTimeout)
	defer cancel()
	desktop := session.Discover(os.Environ())
	bus, err := activation.Serve(ctx, desktop, func(pid int, to client.Destination, err error) error {
		defer time.AfterFunc(time.Second, cancel) // by when the answer is on its way
		if _, isBot := process.Owner(pid); isBot {
			return i18n.Errorf("Only the person can do that, and this program was started by a Bot.")
		}
		if err == nil {
			_, err = client.Open.Call(app, to)
		}
		return tellIfFailed(ctx, desktop, err)
	})
	if err != nil {
		return err
	}
	<-ctx.Done()
	return bus.Close()
}
