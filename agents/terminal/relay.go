package terminal

import (
	"context"
	"errors"
	"io"
	"os"
	"regexp"
	"sync"
	"syscall"

	"omacrew/agents/terminal/escapes"
	"omacrew/computer/process"
	"omacrew/computer/pty"
)

// show runs a program on a terminal of its own, and relays that to the person's until the program or ctx ends.
func show(ctx context.Context, spec process.Spec, display Display) error {
	outer, inner, err := pty.Open(display.Size)
	if err != nil {
		return err
	}
	spec.Stdin, spec.Stdout, spec.Stderr, spec.Terminal = inner, inner, inner, true
	program, err := process.Start(spec)
	inner.Close()
	if err != nil {
		outer.Close()
		return err
	}
	output := display.Output
	if spec.Sandbox != nil {
		output = escapes.NewFilter(output)
	}

	var relaying sync.WaitGroup
	drained := make(chan struct{})
	relaying.Go(func() { relayInput(display.Input, outer, program.Done()) })
	relaying.Go(func() {
		defer close(drained)
		_, _ = io.Copy(output, outer)     // until the program's tree or the person's terminal is gone
		_, _ = io.Copy(io.Discard, outer) // a program that cannot write could not end in good order
	})
	select {
	case <-program.Done():
	case <-ctx.Done():
		program.Stop()
	}
	select {
	case <-drained:
	case <-ctx.Done():
	}
	outer.Close()
	relaying.Wait()
	if ctx.Err() != nil || wasInterrupted(program.Wait()) {
		return nil
	}
	return program.Wait()
}

// suspendKey matches the forms of Ctrl+Z. There is no shell that could continue a program after that.
var suspendKey = regexp.MustCompile(`^(\x1a|\x1b\[122;5(:\d)?u|\x1b\[27;5;122~)$`)

func relayInput(inputs <-chan Input, outer *os.File, ended <-chan struct{}) {
	for {
		select {
		case <-ended:
			return
		case input := <-inputs:
			// Either fails only when the program has gone.
			if input.Size != (pty.Size{}) {
				_ = pty.Resize(outer, input.Size)
			}
			if !suspendKey.Match(input.Keys) {
				_, _ = outer.Write(input.Keys)
			}
		}
	}
}

// wasInterrupted reports whether the person has left a program with Ctrl+C.
func wasInterrupted(err error) bool {
	exit, isExit := errors.AsType[*process.ExitError](err)
	return isExit && exit.Code() == 128+int(syscall.SIGINT)
}
