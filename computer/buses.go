package computer

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/godbus/dbus/v5"
	"github.com/google/renameio/v2"

	"omacrew/computer/a11y"
	"omacrew/computer/process"
	"omacrew/computer/sandbox"
)

func busAddress(socket string) string { return "unix:path=" + dbus.EscapeBusAddressValue(socket) }

// buses are the D-Bus daemons of one Screen. Each starts on first need, again if it has died, and ends with the Screen.
//
// A session bus starts programs, so a sandbox has one inside it. Apps outside have another, which the sandbox cannot
// reach. All share the accessibility bus.
type buses struct {
	screen  *screen
	sockets botSockets

	mu sync.Mutex
	// running has each daemon by its socket.
	running map[string]*process.Process
}

// forOwnPrograms starts those that the Bot's own programs use.
func (b *buses) forOwnPrograms(ctx context.Context) error {
	if b.isRunning(b.sockets.insideBus()) {
		return b.startAccessibility(ctx)
	}
	box, err := b.screen.desktop.config.Bots.Sandbox(b.screen.bot, "")
	if err != nil {
		return err
	}
	if box == nil {
		return b.forOutside(ctx)
	}
	if err := b.startAccessibility(ctx); err != nil {
		return err
	}
	return b.startSession(ctx, b.sockets.insideBus(), box, box.Env)
}

// forOutside starts those of apps that run in no sandbox.
func (b *buses) forOutside(ctx context.Context) error {
	if err := b.startAccessibility(ctx); err != nil {
		return err
	}
	return b.startSession(ctx, b.sockets.outsideBus(), nil, b.screen.outsideEnvironment())
}

// startSession starts a bus whose services inherit env.
func (b *buses) startSession(ctx context.Context, socket string, box *sandbox.Box, env []string) error {
	return b.start(ctx, socket, box.Enclose(process.Spec{
		Args: []string{busProgram.command, "--session"}, Env: env, Dir: b.screen.desktop.config.Workspace,
	}))
}

// startAccessibility starts it outside any sandbox, where it can tell which process each app is.
func (b *buses) startAccessibility(ctx context.Context) error {
	socket, config := b.sockets.accessibilityBus(), filepath.Join(b.sockets.dir, "a11y.conf")
	if b.isRunning(socket) {
		return nil
	}
	if err := b.sockets.make(); err != nil {
		return err
	}
	if err := renameio.WriteFile(config, a11y.BusConfig, 0o600); err != nil {
		return err
	}
	env := []string{"PATH=" + b.screen.desktop.config.Path, "DBUS_SESSION_BUS_ADDRESS=disabled:"}
	return b.start(ctx, socket, process.Spec{
		Args: []string{busProgram.command, "--config-file=" + config},
		Env:  append(env, a11y.Environment(busAddress(socket))...),
		Dir:  "/",
	})
}

func (b *buses) isRunning(socket string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.running[socket] != nil && !isClosed(b.running[socket].Exited())
}

// start returns once the daemon accepts connections.
func (b *buses) start(ctx context.Context, socket string, spec process.Spec) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if daemon := b.running[socket]; daemon != nil && !isClosed(daemon.Exited()) {
		return nil
	}
	ready, announce, err := os.Pipe()
	if err != nil {
		return busProgram.startError(ctx, err, "")
	}
	defer ready.Close()
	defer announce.Close()
	spec.Args = slices.Concat(
		spec.Args,
		[]string{"--nofork", "--nosyslog", "--address=" + busAddress(socket), "--print-address=3"},
	)
	spec.Owner, spec.Files = b.screen.bot, []*os.File{announce}
	daemon, _, err := busProgram.startAndReadLine(ctx, ready, spec)
	if err != nil {
		return err
	}
	b.running[socket] = daemon
	b.screen.life.spawn(func() {
		select {
		case <-daemon.Done():
		case <-b.screen.life.ctx.Done():
			daemon.Stop()
		}
	})
	return nil
}
