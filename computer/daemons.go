package computer

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"omacrew/computer/process"
)

// startLimit is how long a program may take to become ready.
const startLimit = 30 * time.Second

//go:embed sway.conf
var swayConfigText []byte

// startSway returns once Sway accepts connections. The X11 display is empty where XWayland is not to be had.
func startSway(ctx context.Context, config Config) (sway *process.Process, x11Display string, err error) {
	if err := config.prepareFolders(); err != nil {
		return nil, "", swayProgram.startError(ctx, err, "")
	}
	if err := os.WriteFile(config.runtimeFile(swayConfig), swayConfigText, 0o600); err != nil {
		return nil, "", swayProgram.startError(ctx, err, "")
	}
	ready, err := openFIFO(config.runtimeFile(readyPipe))
	if err != nil {
		return nil, "", swayProgram.startError(ctx, err, "")
	}
	defer ready.Close()
	return swayProgram.startAndReadLine(ctx, ready, process.Spec{
		// Sway objects to NVIDIA's driver being loaded, even though it draws in software here.
		Args: []string{swayProgram.command, "--unsupported-gpu", "--config", config.runtimeFile(swayConfig)},
		Env: append(config.environment(), "SWAYSOCK="+config.runtimeFile(swaySocket),
			"WLR_BACKENDS=headless", "WLR_RENDERER=pixman", "WLR_HEADLESS_OUTPUTS=1", "WLR_LIBINPUT_NO_DEVICES=1"),
		Dir: config.ProfileDir,
		// Arch's Sway has the capability to become real-time, and would then come before the person's desktop.
		Unprivileged: true,
	})
}

func openFIFO(path string) (*os.File, error) {
	if err := unix.Mkfifo(path, 0o600); err != nil {
		return nil, &os.PathError{Op: "mkfifo", Path: path, Err: err}
	}
	return os.OpenFile(path, os.O_RDWR, 0) // for reading alone, this would wait for a writer
}

// startAndReadLine starts a program that writes a line to ready when it is.
func (p program) startAndReadLine(
	ctx context.Context,
	ready *os.File,
	spec process.Spec,
) (*process.Process, string, error) {
	spec.Load = process.Service
	child, err := process.Start(spec)
	if err != nil {
		return nil, "", p.startError(ctx, err, "")
	}
	var reader sync.WaitGroup
	lines := make(chan string, 1)
	reader.Go(func() {
		if line, err := bufio.NewReader(ready).ReadString('\n'); err == nil {
			lines <- strings.TrimSpace(line)
		}
	})
	defer reader.Wait()
	defer ready.Close()

	select {
	case line := <-lines:
		return child, line, nil
	case <-child.Exited():
		err = p.exitReason(child)
	case <-time.After(startLimit):
		err = errNotReady
	case <-ctx.Done():
	}
	child.Stop()
	return nil, "", p.startError(ctx, err, child.Output())
}

var errNotReady = fmt.Errorf("it was not ready after %v", startLimit)

// exitReason is for a program that should have kept running, so that even success is an error.
func (p program) exitReason(child *process.Process) error {
	return cmp.Or(child.Wait(), errors.New(p.command+" exited"))
}
