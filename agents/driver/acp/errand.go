package acp

import (
	"context"
	"errors"

	sdk "github.com/coder/acp-go-sdk"

	"omacrew/agents"
	"omacrew/agents/driver/jsonrpc"
	"omacrew/agents/driver/program"
)

// runErrand starts a process that takes no prompt, and calls work once the Agent has been greeted. It returns the events
// of the process, which has ended by then.
func (d *driver) runErrand(
	ctx context.Context, launch agents.Launch, work func(context.Context, *session) error,
) (events []agents.Event, err error) {
	limited, cancel := program.WithTimeout(ctx, d.name, probeTimeout)
	defer cancel()
	ctx, fail := context.WithCancelCause(limited)
	defer fail(nil)
	greeted := make(chan struct{})
	s, err := d.start(d.find(), &start{Launch: launch, errand: func(*session) { close(greeted) }})
	if err != nil {
		return nil, err
	}
	s.Post(func() {
		s.watch = func() {
			if s.broken != nil {
				fail(s.broken)
			}
		}
		s.watch()
	})
	collected := make(chan struct{})
	go func() {
		defer close(collected)
		for event := range s.Events() {
			events = append(events, event)
		}
		fail(errors.Join(errEnded, s.Err()))
	}()
	select {
	case <-greeted:
		err = work(ctx, s)
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	s.Close()
	<-collected
	return events, err
}

var errEnded = errors.New("the Agent has ended")

// callAbout is for the work of an errand. It makes a call about the Native Session with further _meta, and waits until
// done has had the answer on the session's Loop.
func callAbout(ctx context.Context, s *session, method string, meta sdk.Meta, done func(opened)) error {
	id, _ := splitNativeSession(s.launch.NativeSession)
	request := sdk.LoadSessionRequest{
		SessionId: sdk.SessionId(id), Cwd: s.launch.Folder, McpServers: []sdk.McpServer{}, Meta: meta,
	}
	outcome := make(chan error, 1)
	s.Post(func() {
		s.id = request.SessionId
		jsonrpc.Call(s.rpc, method, request, func(result opened, err *jsonrpc.Error) {
			if err != nil {
				outcome <- err
				return
			}
			s.ready = true // so that it gets the time to end by itself
			done(result)
			outcome <- nil
		})
	})
	select {
	case err := <-outcome:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
