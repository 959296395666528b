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
	_, isBot, err := peer(conn)
	if err == nil && isBot {
		err = i18n.Errorf("Only the person can do that, and this program was started by a Bot.")
	}
	return err
}

// peer reports whether the other end runs under our supervisor, and for which Bot.
func peer(conn *net.UnixConn) (bot string, isBot bool, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return "", false, err
	}
	var credentials *unix.Ucred
	failure := raw.Control(func(fd uintptr) {
		credentials, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
	})
	if err := cmp.Or(failure, err); err != nil {
		return "", false, err
	}
	bot, isBot = process.Owner(int(credentials.Pid))
	// A process that has gone has no ancestors to tell on it.
	if credentials.Pid > 0 && errors.Is(unix.Kill(int(credentials.Pid), 0), unix.ESRCH) {
		return "", false, i18n.Errorf("The program that made the call has gone.")
	}
	return bot, isBot, nil
}
