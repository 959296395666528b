package computer

import (
	"bytes"
	"context"
	"crypto/rand"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"omacrew/computer/process"
)

// dialRetry is how often to try the socket of a WayVNC that is starting. It gives no other sign of being ready.
const dialRetry = 10 * time.Millisecond

// viewers is a Screen's WayVNC, if it has one.
type viewers struct {
	mu     sync.Mutex
	server *vncServer
}

// vncServer is one run of WayVNC.
type vncServer struct {
	process     *process.Process
	socket      string
	connections int
	unwanted    chan struct{} // closed with the last connection
	// heard is set whenever a viewer gets anything.
	heard, stopping atomic.Bool
}

// View returns a view-only RFB connection to a Bot's Screen. WayVNC runs for as long as one of these is open, and
// the connection ends when the Screen does. Closing it does not wait, and leaves the Screen's apps alone.
func (c *Computer) View(ctx context.Context, bot string) (conn net.Conn, err error) {
	err = c.onScreen(ctx, bot, func(ctx context.Context, s *screen) error {
		conn, err = s.view(ctx)
		return err
	})
	return conn, err
}

func (s *screen) view(ctx context.Context) (net.Conn, error) {
	v := &s.viewers
	server, err := s.joinVNC(ctx)
	if err != nil {
		return nil, vncProgram.startError(ctx, err, "")
	}
	conn, err := server.dial(ctx)
	if err != nil {
		v.leave(server)
		return nil, vncProgram.startError(ctx, err, server.process.Output())
	}
	return &viewerConn{Conn: conn, heard: &server.heard, leave: sync.OnceFunc(func() { v.leave(server) })}, nil
}

func (s *screen) joinVNC(ctx context.Context) (*vncServer, error) {
	v := &s.viewers
	command, err := s.vncCommand(ctx)
	if err != nil {
		return nil, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.server == nil || v.server.connections == 0 || v.server.stopping.Load() || isClosed(v.server.process.Exited()) {
		v.server, err = s.startVNC(command)
		if err != nil {
			return nil, err
		}
	}
	v.server.connections++
	return v.server, nil
}

func (v *viewers) leave(server *vncServer) {
	v.mu.Lock()
	defer v.mu.Unlock()
	server.connections--
	if server.connections == 0 {
		close(server.unwanted)
	}
}

// vncCommand is how to run WayVNC, and the sockets that it will make.
type vncCommand struct {
	args            []string
	socket, control string
}

// vncCommand asks WayVNC what it understands, since 0.5 refuses the options that later versions need.
func (s *screen) vncCommand(ctx context.Context) (vncCommand, error) {
	d := s.desktop
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, errNotReady)
	defer cancel()
	help, err := process.Run(
		ctx,
		process.Spec{Args: []string{vncProgram.command, "--help"}, Env: d.directEnvironment()},
	)
	if err != nil && len(help) == 0 {
		return vncCommand{}, err
	}
	// The name is new each time, as the last WayVNC may still be on its way out.
	socket := d.config.runtimeFile(vncPrefix + rand.Text()[:6])
	command := vncCommand{socket: socket, control: socket + "c"}
	command.args = []string{vncProgram.command, "-C", os.DevNull, "-d", "-u", "-o", s.head.name, "-f", "30"}
	if bytes.Contains(help, []byte("--disable-resizing")) {
		command.args = append(command.args, "-R") // -d alone lets a viewer resize the Screen
	}
	if bytes.Contains(help, []byte("--socket")) {
		command.args = append(command.args, "-S", command.control) // or a second WayVNC exits
	}
	command.args = append(command.args, socket)
	return command, nil
}

func (s *screen) startVNC(command vncCommand) (*vncServer, error) {
	spec := process.Spec{Args: command.args, Env: s.desktop.directEnvironment(), Load: process.Service}
	child, err := process.Start(spec)
	if err != nil {
		return nil, err
	}
	server := &vncServer{process: child, socket: command.socket, unwanted: make(chan struct{})}
	s.life.spawn(func() {
		var watchdog sync.WaitGroup
		ctx, cancel := context.WithCancel(s.life.ctx)
		watchdog.Go(func() {
			server.awaitHang(ctx, s)
			cancel()
		})
		select {
		case <-server.unwanted:
		case <-child.Done():
		case <-ctx.Done():
		}
		cancel()
		watchdog.Wait()
		server.stopping.Store(true)
		child.Stop()
		// Whether they still exist depends on the version.
		_ = os.Remove(command.socket)
		_ = os.Remove(command.control)
	})
	return server, nil
}

func (server *vncServer) dial(ctx context.Context) (net.Conn, error) {
	for expired := time.After(startLimit); ; {
		if conn, err := new(net.Dialer).DialContext(ctx, "unix", server.socket); err == nil {
			return conn, nil
		}
		select {
		case <-time.After(dialRetry):
		case <-server.process.Exited():
			return nil, vncProgram.exitReason(server.process)
		case <-expired:
			return nil, errNotReady
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// awaitHang returns when ctx ends, or when the Screen has changed, no viewer has heard of it and WayVNC does not
// greet a new one either. It takes no timer while the Screen is still.
func (server *vncServer) awaitHang(ctx context.Context, s *screen) {
	camera, err := s.output.NewCamera()
	if err != nil {
		return
	}
	defer camera.Close()
	silence := s.desktop.config.Limits.Silence
	for {
		server.heard.Store(false)
		_, _ = camera.AwaitDamage(ctx) // a capture that fails, as in a resize, is as good a reason to look
		select {
		case <-time.After(silence / 3):
		case <-ctx.Done():
			return
		}
		if !server.heard.Load() && !server.greets(ctx, silence-silence/3) {
			return
		}
	}
}

func (server *vncServer) greets(ctx context.Context, within time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	conn, err := server.dial(ctx)
	if err != nil {
		return false
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	_, err = conn.Read(make([]byte, 1))
	return err == nil
}

type viewerConn struct {
	net.Conn
	heard *atomic.Bool
	leave func()
}

func (c *viewerConn) Read(data []byte) (int, error) {
	defer c.heard.Store(true)
	return c.Conn.Read(data)
}

func (c *viewerConn) Close() error {
	defer c.leave()
	return c.Conn.Close()
}
