package computer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"omacrew/computer/process"
	"omacrew/computer/sway"
)

const (
	// windowLimit is how long an app may take to open a window.
	windowLimit = 20 * time.Second
	// handOverLimit is how long to wait on after a launcher has exited, for a service to open the window.
	handOverLimit = 2 * time.Second
)

var errNoWindow = errors.New("no window")

// Exec runs a command of the person's on a Bot's Screen, in no sandbox, and returns its exit status, which is 128 plus the signal if it was
// killed. It waits for the command alone: what that leaves running lasts as long as the Screen. If ctx ends
// first, all of it is ended. The caller closes its files; output for a nil one is dropped.
func (c *Computer) Exec(
	ctx context.Context,
	bot string,
	args []string,
	stdout, stderr *os.File,
) (status int, err error) {
	err = c.onScreen(ctx, bot, func(ctx context.Context, s *screen) error {
		if err := s.buses.forOutside(ctx); err != nil {
			return err
		}
		env := withVariables(s.outsideEnvironment(), s.desktop.directEnvironment())
		app, err := s.launch(process.Spec{Args: args, Env: env, Stdout: stdout, Stderr: stderr})
		if err != nil {
			return err
		}
		select {
		case <-app.Exited():
		case <-ctx.Done():
			app.Stop()
			return context.Cause(ctx)
		}
		if exit, failed := errors.AsType[*process.ExitError](app.Wait()); failed {
			status = exit.Code()
			return context.Cause(s.life.ctx) // nil, unless the end of the Screen is what ended it
		}
		return nil
	})
	return status, err
}

// launch starts an app that ends with the Screen at the latest.
func (s *screen) launch(spec process.Spec) (*process.Process, error) {
	spec.Dir, spec.Owner, spec.Linger = s.desktop.config.Workspace, s.bot, true
	spec.Load = process.Work
	app, err := process.Start(spec)
	if err != nil {
		return nil, err
	}
	s.count(&s.apps, 1)
	s.life.spawn(func() {
		defer s.count(&s.apps, -1)
		select {
		case <-app.Done():
		case <-s.life.ctx.Done():
			app.Stop()
		}
	})
	return app, nil
}

// withVariables returns env, in which those of more replace any of the same name.
func withVariables(env, more []string) []string {
	return (&exec.Cmd{Env: slices.Concat(env, more)}).Environ()
}

// launchOwn is launch for a command of the Bot's, which runs in the sandbox of its Thread if it has one.
func (s *screen) launchOwn(ctx context.Context, thread string, command []string) (*process.Process, error) {
	box, err := s.desktop.config.Bots.Sandbox(s.bot, thread)
	if err != nil {
		return nil, err
	}
	if err := s.buses.forOwnPrograms(ctx); err != nil {
		return nil, err
	}
	if box == nil {
		return s.launch(process.Spec{Args: command, Env: s.outsideEnvironment()})
	}
	return s.launch(box.Enclose(process.Spec{Args: command, Env: box.Env}))
}

// openApp starts a command and waits for a new window on the Screen. It returns a remark if none came.
func (s *screen) openApp(ctx context.Context, command []string) (remark string, err error) {
	d := s.desktop
	d.arranging.Lock()
	before := d.routes.windowsOf(s)
	d.arranging.Unlock()
	app, err := s.launchOwn(ctx, s.lastThread(), command)
	if err != nil {
		return "", err
	}

	var watcher sync.WaitGroup
	defer watcher.Wait()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watcher.Go(func() { cancel(awaitGivingUp(ctx, app)) })
	err = d.awaitRoutes(ctx, func() bool {
		return slices.ContainsFunc(d.routes.windowsOf(s), func(id sway.WindowID) bool {
			return !slices.Contains(before, id)
		})
	})
	switch {
	case !errors.Is(err, errNoWindow):
		return "", err
	case isClosed(app.Done()):
		return strings.TrimSpace(fmt.Sprintf("%s exited without opening a window.\n%s", command[0], app.Output())), nil
	}
	return fmt.Sprintf("%s is running but has opened no window yet.", command[0]), nil
}

// awaitGivingUp returns the reason to stop waiting for an app's window.
func awaitGivingUp(ctx context.Context, app *process.Process) error {
	for gone, expired := app.Done(), time.After(windowLimit); ; {
		select {
		case <-gone:
			if err := app.Wait(); err != nil {
				return fmt.Errorf("%w\n%s", err, app.Output())
			}
			gone, expired = nil, time.After(handOverLimit)
		case <-expired:
			return errNoWindow
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
