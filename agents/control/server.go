// Package control serves the Unix-socket API behind omacrewctl. It translates between the wire and the other
// parts, and holds one rule of its own: which verbs a Bot's processes may call.
package control

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"omacrew/agents"
	"omacrew/agents/app/core"
	"omacrew/agents/backup"
	"omacrew/agents/bots"
	"omacrew/agents/control/client"
	"omacrew/agents/disk"
	"omacrew/agents/grant"
	"omacrew/agents/passwords"
	"omacrew/agents/plugins"
	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/skills"
	"omacrew/agents/schedule"
	"omacrew/agents/slack"
	"omacrew/agents/tools"
	"omacrew/computer"
	"omacrew/computer/accept"
	"omacrew/computer/host"
	"omacrew/computer/host/integration"
	"omacrew/computer/host/session"
	"omacrew/resources/i18n"
)

const (
	// maxCall leaves room for the longest Message with every byte escaped.
	maxCall = 8 * bots.MaxMessageSize
	// lastReplyGrace is how long a reply may still take once the app is closing.
	lastReplyGrace = time.Second
)

// Services is what the verbs act on.
type Services struct {
	*core.Core
	Schedules *schedule.Service
	Computer  *computer.Computer
	Tools     *tools.Server
	Host      *host.Gate
	// Desktop is what a granting verb's caller is judged by.
	Desktop  grant.Desktop
	Plugins  *plugins.Service
	Skills   *skills.Library
	Accounts accounts.Manager
	Slack    *slack.Bridge
	Backups  *backup.Service
	Disk     *disk.Service
	// Passwords are those for sites.
	Passwords *passwords.Service
	// Integration is what has been added to the desktop on request.
	Integration *integration.Service
	Session     session.Finder
	// Show is the window's part of [Server.Open], and Quit begins to end the app.
	Show func(client.Destination) error
	Quit func()
}

// Server listens on the control socket.
type Server struct {
	Services
	verbs   map[string]handler
	cancel  context.CancelFunc
	running sync.WaitGroup
	started time.Time
	// lifetime ends when the Server closes.
	lifetime context.Context
}

// Listen creates the socket, whose folder must be private. Clients that connect then wait for [Serve].
func Listen(socket string) (*net.UnixListener, error) {
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(socket, 0o600); err != nil {
		listener.Close()
		return nil, err
	}
	return listener, nil
}

// Serve answers calls until the Server is closed, which closes the listener too.
func Serve(listener *net.UnixListener, services Services) *Server {
	s := &Server{Services: services, started: time.Now().UTC(), verbs: map[string]handler{}}
	s.lifetime, s.cancel = context.WithCancel(context.Background())
	s.verbs[string(client.AttachMCP)] = handler{class: Tightening, takeOver: s.serveMCP}
	s.verbs[string(client.AttachHost)] = handler{class: Tightening, takeOver: s.serveHost}
	s.handleApp()
	s.handleAgents()
	s.handleSelection()
	s.handleHistory()
	s.handleTeam()
	s.handleGroups()
	s.handleNews()
	s.handleSchedules()
	s.handleBots()
	s.handleThreads()
	s.handleMessages()
	s.handleChanges()
	s.handleCommits()
	s.handleSettings()
	s.handleRequests()
	s.handleScreens()
	s.handleHost()
	s.handlePlugins()
	s.handleSkills()
	s.handleAccounts()
	s.handleSlack()
	s.handlePasswords()
	s.handleIntegration()
	s.handleBackups()
	s.running.Go(func() { s.accept(listener, false) })
	return s
}

// ServeSandboxes also answers on a socket for Bots' sandboxes, where only the verbs for Bots are served. A program there
// could otherwise pass for the person by leaving its connection to another, until one of theirs has its process id.
func (s *Server) ServeSandboxes(listener *net.UnixListener) {
	s.running.Go(func() { s.accept(listener, true) })
}

// Close cancels the calls in progress and waits for them.
func (s *Server) Close() {
	s.cancel()
	s.running.Wait()
}

func (s *Server) accept(socket *net.UnixListener, sandboxed bool) {
	defer socket.Close()
	defer context.AfterFunc(s.lifetime, func() { socket.Close() })()
	listener := accept.Retrying(socket)
	for {
		conn, err := listener.Accept()
		if err != nil { // it has been closed
			return
		}
		s.running.Go(func() { s.serve(conn.(*net.UnixConn), sandboxed) })
	}
}

// call is one verb in progress. Its context ends when the client hangs up or the Server closes.
type call struct {
	context.Context
	conn *net.UnixConn
	// pid is that of the calling process. Actor is the zero value unless the verb is [Granting].
	pid   int
	actor grant.Actor
	// sandboxed means that it has come over the socket for sandboxes.
	sandboxed bool
	writing   sync.Mutex
}

func (c *call) send(reply client.Reply) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	return json.NewEncoder(c.conn).Encode(reply)
}

func (c *call) fail(err error) {
	_ = c.send(client.Reply{Error: describe(err)}) // the client may have gone
}

func (s *Server) serve(conn *net.UnixConn, sandboxed bool) {
	defer conn.Close()
	ctx, cancel := context.WithCancel(s.lifetime)
	defer cancel()
	defer context.AfterFunc(s.lifetime, func() {
		_ = conn.SetReadDeadline(time.Now())
		_ = conn.SetWriteDeadline(time.Now().Add(lastReplyGrace))
	})()
	c := &call{Context: ctx, conn: conn, sandboxed: sandboxed}

	asked, err := readCall(conn)
	if err != nil {
		c.fail(err)
		return
	}
	verb, err := s.admit(c, asked.Verb)
	if err != nil {
		c.fail(err)
		return
	}
	if verb.takeOver != nil {
		if err := verb.takeOver(c, asked.Params); err != nil {
			c.fail(err)
		}
		return
	}
	s.running.Go(func() {
		_, _ = io.Copy(io.Discard, conn) // until the client hangs up
		cancel()
	})
	result, err := verb.answer(c, asked.Params)
	if err != nil {
		c.fail(err)
		return
	}
	_ = c.send(client.Reply{Result: result}) // the client may have gone
}

func readCall(conn net.Conn) (asked client.Call, err error) {
	lines := bufio.NewScanner(conn)
	lines.Buffer(nil, maxCall)
	if !lines.Scan() && errors.Is(lines.Err(), bufio.ErrTooLong) {
		return asked, i18n.Errorf("The call is larger than %d MiB.", maxCall>>20)
	}
	if err := json.Unmarshal(lines.Bytes(), &asked); err != nil {
		return asked, i18n.Errorf("The call is not valid JSON: %w", err)
	}
	return asked, nil
}

// describe adds the details that the window would keep behind an expander.
func describe(err error) string {
	var failure *agents.Failure
	var start *computer.StartError
	switch {
	case errors.As(err, &failure) && failure.Details != "":
		return failure.Summary + "\n" + failure.Details
	case errors.As(err, &start) && start.Details != "":
		return start.Summary + "\n" + start.Details
	}
	return err.Error()
}

// each converts a list. The result is never nil, so that JSON shows an empty one as [].
func each[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, value := range from {
		to[i] = convert(value)
	}
	return to
}
