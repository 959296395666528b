package computer

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"os"

	"omacrew/computer/accept"
	"omacrew/computer/process"
	"omacrew/computer/sway"
	"omacrew/computer/wayland"
)

// maxConnections is how many the programs of one Bot may have to the display at once.
const maxConnections = 100

// Display is the absolute path of the Wayland socket for Bots' programs. Each connection to it is relayed to Sway,
// which is started if need be, and can do no more than an ordinary window does.
func (c Config) Display() string { return c.runtimeFile(displaySocket) }

// ServeDisplay makes [Config.Display] work before anything else has needed a Screen.
func (c *Computer) ServeDisplay() error { return c.serveDisplay() }

func (c *Computer) listen() error {
	if err := c.config.makeRuntimeDir(); err != nil {
		return err
	}
	_ = os.Remove(c.config.Display()) // there is one only after a crash
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: c.config.Display()})
	if err != nil {
		return err
	}
	c.life.spawn(func() {
		<-c.life.ctx.Done()
		listener.Close()
	})
	c.life.spawn(func() { c.acceptPrograms(accept.Retrying(listener)) })
	return os.Chmod(c.config.Display(), 0o600)
}

// acceptPrograms returns once the listener, which must be a Unix socket's, has been closed.
func (c *Computer) acceptPrograms(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		c.life.spawn(func() {
			defer conn.Close()
			if err := c.serveProgram(conn.(*net.UnixConn)); err != nil && !c.life.ended() {
				slog.Warn("a program was refused the display", "error", err)
			}
		})
	}
}

// serveProgram returns when the program has hung up, or its Screen has ended.
func (c *Computer) serveProgram(conn *net.UnixConn) error {
	pid, err := process.Peer(conn)
	if err != nil {
		return err
	}
	owner, _ := process.Owner(pid)
	if owner == "" {
		return errors.New("it works for no Bot")
	}
	if d := c.current.Load(); owner == browserOwner && d != nil {
		return d.life.run(d.life.ctx, func(ctx context.Context) error { return d.relay(ctx, conn, pid, true) })
	}
	var on *screen
	err = c.onScreen(c.life.ctx, owner, func(ctx context.Context, s *screen) error {
		if err := s.buses.forOwnPrograms(ctx); err != nil {
			return err
		}
		on = s
		s.count(&s.apps, 1)
		return nil
	})
	if err != nil {
		return err
	}
	defer on.count(&on.apps, -1)
	defer on.connections.Add(-1)
	if on.connections.Add(1) > maxConnections {
		return errors.New("its Bot has too many connections")
	}
	return on.life.run(on.life.ctx, func(ctx context.Context) error { return on.desktop.relay(ctx, conn, pid, false) })
}

// relay joins the program with that process id to Sway.
func (d *desktop) relay(ctx context.Context, conn *net.UnixConn, pid int, fullscreen bool) error {
	compositor, standIn, err := process.DialAsAnother(d.config.runtimeFile(waylandSocket))
	if err != nil {
		return err
	}
	if _, taken := d.relayed.LoadOrStore(standIn, pid); taken { // the ids have gone round
		compositor.Close()
		return d.relay(ctx, conn, pid, fullscreen)
	}
	defer d.relayed.Delete(standIn)
	return wayland.Relay(ctx, conn, compositor, fullscreen)
}

// windows lists what Sway has, each with the process id of its program and not that of a relay.
func (d *desktop) windows() ([]sway.Window, error) {
	windows, err := d.ipc.Windows()
	for i, w := range windows {
		if pid, isRelayed := d.relayed.Load(w.Pid); isRelayed {
			windows[i].Pid = pid.(int)
		}
	}
	return windows, err
}

func (d *desktop) isRelayed(pid int) (found bool) {
	for _, program := range d.relayed.Range {
		found = found || program == pid
	}
	return found
}
