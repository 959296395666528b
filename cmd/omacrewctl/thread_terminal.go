package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) threadTerminal() *cobra.Command {
	var hold bool
	summary := i18n.T("Go on with a resting Thread in its Agent’s own interface, here in this terminal")
	command := verb("terminal ID", summary, 1, 1, func(args []string) error {
		thread, err := openInTerminal(args[0])
		if err != nil && hold {
			remark(asFailure(err).Error() + "\n" + i18n.T("Press Enter to close."))
			_, _ = bufio.NewReader(c.in).ReadString('\n') // the terminal may just be closed
			return failure{status: 1}
		}
		return show(c, thread, err, func(client.Thread) { remark(i18n.T("The Thread is back from the terminal.")) })
	})
	command.Flags().BoolVar(&hold, "hold", false, i18n.T("after a failure, wait for Enter"))
	return command
}

func (c *cli) threadTakeBack() *cobra.Command {
	summary := i18n.T("End the Agent in a Thread’s terminal, and record what was said there")
	return verb("take-back ID", summary, 1, 1, func(args []string) error {
		return perform(c, client.TakeBack, client.Target{Thread: args[0]}, nil)
	})
}

func openInTerminal(thread string) (client.Thread, error) {
	if !term.IsTerminal(syscall.Stdin) || !term.IsTerminal(syscall.Stdout) {
		return client.Thread{}, i18n.Errorf("This needs a terminal for both its input and its output.")
	}
	conn, err := connect()
	if err != nil {
		return client.Thread{}, err
	}
	defer conn.Close()
	screen := &terminalRelay{conn: conn, ending: make(chan struct{})}
	defer screen.end()
	conn.Stdout = screen
	return client.OpenTerminal.Call(conn, client.Terminal{
		Thread: thread, TerminalSize: terminalSize(), Kind: os.Getenv("TERM"), Colours: os.Getenv("COLORTERM"),
	})
}

func terminalSize() client.TerminalSize {
	size, err := unix.IoctlGetWinsize(syscall.Stdout, unix.TIOCGWINSZ)
	if err != nil || size.Col == 0 || size.Row == 0 {
		return client.TerminalSize{Columns: 80, Rows: 24}
	}
	return client.TerminalSize{Columns: size.Col, Rows: size.Row}
}

const (
	// usualModes leaves the alternate screen, and turns off all by which a program has the terminal send more than keys.
	// A program that is killed leaves those on.
	usualModes = "\x1b[?1047l\x1b[?1000;1002;1003;1004;1006;1016;2004;2026;2031;2048l\x1b[<99u\x1b[>4m\x1b[0m\x1b[?25h"
	// quietPeriod is how long the terminal must have sent nothing before it is left to the shell. Answers to what the
	// Agent has asked it would otherwise arrive there as if they had been typed.
	quietPeriod = 150 * time.Millisecond
)

// terminalRelay shows the Agent's screen and sends it the keys. It takes the terminal with the first output, so until
// then Ctrl+C works as usual.
type terminalRelay struct {
	conn *client.Conn
	// before is nil until the terminal has been taken.
	before   *term.State
	ending   chan struct{}
	relaying sync.WaitGroup
}

func (t *terminalRelay) Write(screen []byte) (n int, err error) {
	if t.before == nil {
		t.before, err = term.MakeRaw(syscall.Stdin)
		if err != nil {
			return 0, err
		}
		signals := make(chan os.Signal, 4)
		signal.Notify(signals, syscall.SIGWINCH, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
		t.relaying.Go(func() { t.relaySignals(signals) })
		t.relaying.Go(t.relayKeys)
	}
	return os.Stdout.Write(screen)
}

// send leaves it to the call to notice that the app has gone.
func (t *terminalRelay) send(input client.TerminalInput) { _ = json.NewEncoder(t.conn).Encode(input) }

// leave has the app end the Agent and take the Thread back.
func (t *terminalRelay) leave() { _ = t.conn.CloseWrite() }

func (t *terminalRelay) relaySignals(signals chan os.Signal) {
	defer signal.Stop(signals)
	t.send(client.TerminalInput{TerminalSize: terminalSize()}) // it may have changed while the Agent started
	for {
		select {
		case <-t.ending:
			return
		case received := <-signals:
			if received == syscall.SIGWINCH {
				t.send(client.TerminalInput{TerminalSize: terminalSize()})
			} else {
				t.leave()
			}
		}
	}
}

// relayKeys returns once the call has ended and the terminal is quiet.
func (t *terminalRelay) relayKeys() {
	keys := make([]byte, 4096)
	for {
		hadEnded := t.hasEnded()
		waiting := []unix.PollFd{{Fd: int32(syscall.Stdin), Events: unix.POLLIN}}
		ready, err := unix.Poll(waiting, int(quietPeriod.Milliseconds()))
		if err == nil && ready == 0 && hadEnded {
			return
		}
		if ready <= 0 {
			continue
		}
		n, err := os.Stdin.Read(keys)
		if err != nil {
			t.leave()
			return
		}
		t.send(client.TerminalInput{Keys: keys[:n]})
	}
}

func (t *terminalRelay) hasEnded() bool {
	select {
	case <-t.ending:
		return true
	default:
		return false
	}
}

// end gives the terminal back as it was.
func (t *terminalRelay) end() {
	if t.before == nil {
		return
	}
	t.leave()
	// Each of these fails only for a terminal that is gone.
	_, _ = io.WriteString(os.Stdout, usualModes)
	close(t.ending)
	t.relaying.Wait()
	_ = unix.IoctlSetInt(syscall.Stdin, unix.TCFLSH, unix.TCIFLUSH)
	_ = term.Restore(syscall.Stdin, t.before)
	fmt.Println()
}
