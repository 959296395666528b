package control

import (
	"cmp"
	"errors"
	"net"
	"slices"

	"golang.org/x/sys/unix"

	"omacrew/agents/control/client"
	"omacrew/computer/process"
	"omacrew/resources/i18n"
)

// botVerbs is all that a process under our supervisor may call. A new verb is the person's alone until it is
// listed here.
var botVerbs = []string{
	string(client.GetStatus),
	string(client.FollowStatus),
	string(client.ListAgents),
	string(client.ListBots),
	string(client.OpenOnScreen),
	string(client.EnterScreen),
	string(client.AttachMCP),
}

func admit(conn *net.UnixConn, verb string) error {
	if slices.Contains(botVerbs, verb) {
		return nil
	}
	pid, err := peerPid(conn)
	if err != nil {
		return err
	}
	return refuseBots(pid)
}

func refuseBots(pid int) error {
	if _, isBot := process.Owner(pid); isBot {
		return i18n.Errorf("Only the person can do that, and this program was started by a Bot.")
	}
	return stillThere(pid)
}

// Admit holds a process that calls by another way, such as the session bus, to the rules of the socket.
func (s *Server) Admit(pid int, grants bool) error {
	if err := refuseBots(pid); err != nil || !grants {
		return err
	}
	return s.refuseClients(pid)
}

// mayGrant refuses a call from below an attached MCP client. It is asked by each verb that would give a Bot or a
// client more than it had.
func (s *Server) mayGrant(c *call) error {
	pid, err := peerPid(c.conn)
	if err != nil {
		return err
	}
	return s.refuseClients(pid)
}

func (s *Server) refuseClients(pid int) error {
	for _, attached := range s.Host.Clients() {
		if process.Below(pid, attached.Pid) {
			return i18n.Errorf("Only the person can do that, and this program was started by “%s”, a client of the Host tools. "+
				"Use the window or another terminal.", attached.Name)
		}
	}
	return stillThere(pid)
}

// mayGrantBesideCrew is for a grant that does not pass through the crew, which would itself refuse it while a client
// holds Host input.
func (s *Server) mayGrantBesideCrew(c *call) error { return cmp.Or(s.mayGrant(c), s.Host.MayGrant()) }

// mayGrantIf is for a verb that grants only with some arguments.
func (s *Server) mayGrantIf(c *call, grants bool) error {
	if !grants {
		return nil
	}
	return s.mayGrant(c)
}

// peer reports whether the other end runs under our supervisor, and for which Bot.
func peer(conn *net.UnixConn) (bot string, isBot bool, err error) {
	pid, err := peerPid(conn)
	if err != nil {
		return "", false, err
	}
	bot, isBot = process.Owner(pid)
	return bot, isBot, stillThere(pid)
}

func peerPid(conn *net.UnixConn) (int, error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	var credentials *unix.Ucred
	failure := raw.Control(func(fd uintptr) {
		credentials, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
	})
	if err := cmp.Or(failure, err); err != nil {
		return 0, err
	}
	return int(credentials.Pid), nil
}

// stillThere comes after a look at a process's ancestors: one that has gone has none to tell on it.
func stillThere(pid int) error {
	if pid > 0 && errors.Is(unix.Kill(pid, 0), unix.ESRCH) {
		return i18n.Errorf("The program that made the call has gone.")
	}
	return nil
}
