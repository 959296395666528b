// Package stdio talks to a supervised Agent process in JSON records.
package stdio

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"

	"omacrew/agents"
	"omacrew/agents/mailbox"
	"omacrew/computer/process"
	"omacrew/resources/i18n"
)

// Peer is a running process. Sending never waits for it, and it waits for us only while Records is not read.
type Peer struct {
	process  *process.Process
	framing  Framing
	stdin    *os.File
	outgoing *mailbox.Box[[]byte]
	records  chan []byte
	err      error

	closing chan struct{}
	close   sync.Once
	running sync.WaitGroup
}

// StartPiped runs a process with pipes as its standard input and output, and returns our ends for the caller to close.
func StartPiped(spec process.Spec) (child *process.Process, stdin, stdout *os.File, err error) {
	theirStdin, stdin, err := os.Pipe()
	if err != nil {
		return nil, nil, nil, err
	}
	defer theirStdin.Close()
	stdout, theirStdout, err := os.Pipe()
	if err != nil {
		stdin.Close()
		return nil, nil, nil, err
	}
	defer theirStdout.Close()
	spec.Stdin, spec.Stdout = theirStdin, theirStdout
	child, err = process.Start(spec)
	if err != nil {
		stdin.Close()
		stdout.Close()
		return nil, nil, nil, err
	}
	return child, stdin, stdout, nil
}

// Start runs an Agent's process as a Peer.
func Start(spec process.Spec, framing Framing) (*Peer, error) {
	spec.Load = process.Work
	child, stdin, stdout, err := StartPiped(spec)
	if err != nil {
		return nil, err
	}
	p := &Peer{
		process:  child,
		framing:  framing,
		stdin:    stdin,
		outgoing: mailbox.New[[]byte](),
		records:  make(chan []byte, 16),
		closing:  make(chan struct{}),
	}
	p.running.Go(func() { p.read(stdout) })
	p.running.Go(p.write)
	return p, nil
}

func (p *Peer) read(stdout *os.File) {
	defer close(p.records)
	err := p.framing.read(stdout, MaxRecord, func(record []byte) bool {
		select {
		case p.records <- record:
			return true
		case <-p.closing:
			return false
		}
	})
	stdout.Close()
	p.process.Stop()
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		err = &agents.Failure{Summary: i18n.Sprintf("The Agent sent more than %d MiB in one piece.", MaxRecord>>20)}
	case err == nil:
		err = p.process.Wait()
		if err == nil {
			err = errors.New("the Agent exited")
		}
	}
	p.err = fmt.Errorf("%w%s", err, strings.TrimRight("\n\n"+p.process.Output(), " \n"))
}

func (p *Peer) write() {
	for {
		select {
		case <-p.closing:
			return
		case <-p.outgoing.Ready():
			for _, line := range p.outgoing.Take() {
				if line == nil {
					p.stdin.Close()
				} else if _, err := p.stdin.Write(line); err != nil {
					return // the reader reports how the process ended
				}
			}
		}
	}
}

// Send queues a record, which must be a value that encoding/json can encode.
func (p *Peer) Send(record any) {
	line, err := json.Marshal(record)
	if err != nil {
		slog.Error("could not encode a record for an Agent", "error", err)
		return
	}
	p.outgoing.Put(p.framing.frame(line))
}

// Records closes once the process and its descendants are gone.
func (p *Peer) Records() <-chan []byte { return p.records }

// Err says how the process ended, with the end of its standard error, once Records has closed.
func (p *Peer) Err() error { return p.err }

// Failure is [Peer.Err] in words for the person, about an Agent of that name.
func (p *Peer) Failure(agent string) *agents.Failure {
	failure := &agents.Failure{Summary: i18n.Sprintf("%s stopped unexpectedly.", agent), Details: p.err.Error()}
	if plain, ok := errors.AsType[*agents.Failure](p.err); ok {
		failure.Summary = plain.Summary
	}
	if exit, ok := errors.AsType[*process.ExitError](p.err); ok && exit.OutOfMemory {
		failure.Summary = i18n.T(
			"The Bot’s programs ran out of memory and were ended. Preferences say how much memory Bots may use.",
		)
	}
	return failure
}

// Finish is Close for a process that may have things to save. It closes the process's input after what has been
// sent, and gives it until ctx ends to exit by itself.
func (p *Peer) Finish(ctx context.Context) {
	defer p.Close()
	p.outgoing.Put(nil)
	for open := true; open; {
		select {
		case _, open = <-p.records:
		case <-ctx.Done():
			return
		}
	}
}

// Close ends the process and its descendants, and waits for that.
func (p *Peer) Close() {
	p.close.Do(func() {
		close(p.closing)
		p.stdin.Close()
		p.process.Stop()
	})
	p.running.Wait()
}
