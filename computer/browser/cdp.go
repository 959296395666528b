package browser

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"
)

// callLimit is how long Chromium may take to answer.
const callLimit = 30 * time.Second

var errNoAnswer = errors.New("Chromium did not answer")

// ErrStopped is the failure of every call once Chromium has gone.
var ErrStopped = errors.New("Chromium has stopped")

// sessionID addresses a page that we are attached to. The empty one addresses the browser.
type sessionID string

type command struct {
	ID      int       `json:"id"`
	Session sessionID `json:"sessionId,omitempty"`
	Method  string    `json:"method"`
	Params  any       `json:"params,omitempty"`
}

// incoming is the reply to a command, or an event when ID is 0.
type incoming struct {
	ID      int
	Session sessionID `json:"sessionId"`
	Method  string
	Params  json.RawMessage
	Result  json.RawMessage
	Error   *refusal
}

// refusal is Chromium's answer to a command that it could not carry out, often because the page has closed.
type refusal struct{ Message string }

func (r *refusal) Error() string { return r.Message }

func refused(err error) bool {
	_, ok := errors.AsType[*refusal](err)
	return ok
}

// pipe speaks the DevTools protocol over two pipes, as JSON messages that each end in NUL.
type pipe struct {
	commands, replies *os.File
	closed            chan struct{}

	writing sync.Mutex

	mu      sync.Mutex
	lastID  int
	pending map[int]chan incoming
}

func newPipe(commands, replies *os.File) *pipe {
	return &pipe{commands: commands, replies: replies, closed: make(chan struct{}), pending: map[int]chan incoming{}}
}

// read delivers replies and events until the pipe closes. onEvent must not block.
func (p *pipe) read(onEvent func(incoming)) {
	defer close(p.closed)
	for messages := bufio.NewReader(p.replies); ; {
		text, err := messages.ReadBytes(0)
		var message incoming
		if err != nil || json.Unmarshal(text[:len(text)-1], &message) != nil {
			return
		}
		if message.ID == 0 {
			onEvent(message)
		} else if reply := p.take(message.ID); reply != nil {
			reply <- message
		}
	}
}

func (p *pipe) expect() (int, <-chan incoming) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lastID++
	reply := make(chan incoming, 1)
	p.pending[p.lastID] = reply
	return p.lastID, reply
}

func (p *pipe) take(id int) chan<- incoming {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer delete(p.pending, id)
	return p.pending[id]
}

// call runs a command and decodes its result, unless result is nil. A page that does not answer is only busy.
// When the browser itself does not, it is hung and the pipe is closed.
func (p *pipe) call(ctx context.Context, session sessionID, method string, params, result any) error {
	id, replied := p.expect()
	defer p.take(id)
	text, err := json.Marshal(command{ID: id, Session: session, Method: method, Params: params})
	if err != nil {
		return err
	}
	if p.write(append(text, 0)) != nil {
		p.close()
		return ErrStopped
	}
	select {
	case reply := <-replied:
		if reply.Error != nil {
			return fmt.Errorf("%s: %w", method, reply.Error)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(reply.Result, result)
	case <-p.closed:
		return ErrStopped
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(callLimit):
		if session == "" {
			p.close()
		}
		return fmt.Errorf("%s: %w", method, errNoAnswer)
	}
}

func (p *pipe) write(message []byte) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	if err := p.commands.SetWriteDeadline(time.Now().Add(callLimit)); err != nil {
		return err
	}
	_, err := p.commands.Write(message)
	return err
}

func (p *pipe) close() {
	p.commands.Close()
	p.replies.Close()
}
