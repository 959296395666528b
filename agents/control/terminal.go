package control

import (
	"context"
	"encoding/json"
	"time"

	"omacrew/agents/control/client"
	"omacrew/agents/terminal"
	"omacrew/computer/pty"
	"omacrew/resources/i18n"
)

// screenTimeout is how long a client may leave the Agent's screen unread, before it counts as gone.
const screenTimeout = 30 * time.Second

func (s *Server) handleTerminals() {
	s.verbs[string(client.OpenTerminal)] = handler{class: Granting, takeOver: s.serveTerminal}
	tightening(s, client.TakeBack, func(_ *call, target client.Target) (client.Thread, error) {
		return s.thread(target.Thread, s.Terminals.TakeBack(target.Thread))
	})
}

func (s *Server) serveTerminal(c *call, params json.RawMessage) error {
	var asked client.Terminal
	if err := json.Unmarshal(params, &asked); err != nil {
		return i18n.Errorf("The call is not valid JSON: %w", err)
	}
	ctx, hangUp := context.WithCancel(c)
	defer hangUp()
	inputs := make(chan terminal.Input)
	s.running.Go(func() {
		defer hangUp()
		readTerminalInput(ctx, c, inputs)
	})
	output := sendFunc(func(screen []byte) error {
		_ = c.conn.SetWriteDeadline(time.Now().Add(screenTimeout)) // the write says if it is closed
		err := c.send(client.Reply{Stdout: screen})
		_ = c.conn.SetWriteDeadline(time.Time{})
		if err != nil {
			hangUp()
		}
		return err
	})
	err := s.Terminals.Open(ctx, c.actor, asked.Thread, terminal.Display{
		Size: pty.Size(asked.TerminalSize), Kind: asked.Kind, Colours: asked.Colours, Input: inputs, Output: output,
	})
	_ = c.conn.SetWriteDeadline(time.Now().Add(lastReplyGrace))
	thread, err := s.thread(asked.Thread, err)
	if err != nil {
		return err
	}
	result, err := json.Marshal(thread)
	if err != nil {
		return err
	}
	return c.send(client.Reply{Result: result})
}

// readTerminalInput returns when the client hangs up.
func readTerminalInput(ctx context.Context, c *call, inputs chan<- terminal.Input) {
	for lines := json.NewDecoder(c.conn); ; {
		var input client.TerminalInput
		if lines.Decode(&input) != nil {
			return
		}
		select {
		case inputs <- terminal.Input{Keys: input.Keys, Size: pty.Size(input.TerminalSize)}:
		case <-ctx.Done():
			return
		}
	}
}
