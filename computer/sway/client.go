// Package sway speaks Sway's IPC protocol: commands, the tree of windows and window events.
package sway

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"sync"
	"time"
)

// callLimit is how long Sway may take to answer before it counts as hung.
const callLimit = 20 * time.Second

// Client is a connection for commands and queries. It is safe for concurrent use.
//
// Calls take no context: replies carry no id, so one that was abandoned would be taken for the next.
type Client struct {
	mu     sync.Mutex
	conn   net.Conn
	broken context.Context
	fail   context.CancelCauseFunc
}

// CommandError reports a command that Sway refused. The connection is still good.
type CommandError struct{ Command, Reason string }

func (e *CommandError) Error() string { return fmt.Sprintf("sway refused %q: %s", e.Command, e.Reason) }

// Dial connects to the IPC socket at path.
func Dial(path string) (*Client, error) {
	conn, err := net.DialTimeout("unix", path, callLimit)
	if err != nil {
		return nil, err
	}
	c := &Client{conn: conn}
	c.broken, c.fail = context.WithCancelCause(context.Background())
	return c, nil
}

// Close ends the connection and any call in progress.
func (c *Client) Close() error {
	c.fail(net.ErrClosed)
	return c.conn.Close()
}

// Done closes when a call finds Sway gone or hung, or on Close. Every call fails from then on.
func (c *Client) Done() <-chan struct{} { return c.broken.Done() }

// Err says why [Client.Done] closed.
func (c *Client) Err() error { return context.Cause(c.broken) }

// Run runs a command, or several separated by commas or semicolons, and reports the first that was refused.
func (c *Client) Run(command string) error {
	var outcomes []outcome
	if err := c.call(runCommand, command, &outcomes); err != nil {
		return err
	}
	for _, o := range outcomes {
		if !o.Success {
			return &CommandError{Command: command, Reason: o.Error}
		}
	}
	return nil
}

type outcome struct {
	Success bool
	Error   string
}

func (c *Client) call(k kind, payload string, reply any) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	answer, err := c.exchange(k, payload)
	if err != nil {
		c.fail(fmt.Errorf("sway IPC: %w", err))
		c.conn.Close()
		return c.Err()
	}
	return json.Unmarshal(answer, reply)
}

func (c *Client) exchange(k kind, payload string) ([]byte, error) {
	if err := c.conn.SetDeadline(time.Now().Add(callLimit)); err != nil {
		return nil, err
	}
	if err := writeFrame(c.conn, k, []byte(payload)); err != nil {
		return nil, err
	}
	answered, answer, err := readFrame(c.conn)
	if err == nil && answered != k {
		err = fmt.Errorf("a reply of type %d to a request of type %d", answered, k)
	}
	return answer, err
}
