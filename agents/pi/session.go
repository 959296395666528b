package pi

import (
	"encoding/json"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"

	"omacrew/agents"
	"omacrew/agents/mailbox"
	"omacrew/agents/stdio"
	"omacrew/resources/i18n"
)

// session is one Pi process. The goroutine in run owns all its state; the methods only post to it.
type session struct {
	peer      *stdio.Peer
	launchDir string
	calls     *mailbox.Box[func()]
	events    chan agents.Event
	closing   chan struct{}
	close     sync.Once
	done      chan struct{}

	// savedFile is sessionFile once Pi has written it. It alone is also read by the caller's goroutine.
	savedFile atomic.Pointer[string]

	sessionFile string
	modelless   bool
	turn        *turn
	reply       reply
	dialogs     map[string]dialog
	// usageOwed counts the requests for usage that Pi has yet to answer. The Turn ends after them.
	usageOwed int
	// arguments holds those of the running tool calls, which Pi does not repeat with the result.
	arguments map[string]json.RawMessage
}

func startSession(peer *stdio.Peer, launchDir string) *session {
	s := &session{
		peer:      peer,
		launchDir: launchDir,
		calls:     mailbox.New[func()](),
		events:    make(chan agents.Event),
		closing:   make(chan struct{}),
		done:      make(chan struct{}),
		dialogs:   map[string]dialog{},
		arguments: map[string]json.RawMessage{},
	}
	go s.run()
	return s
}

func (s *session) Events() <-chan agents.Event { return s.events }

func (s *session) Err() error {
	return &agents.Failure{Summary: i18n.T("Pi stopped unexpectedly."), Details: s.peer.Err().Error()}
}

func (s *session) Prompt(prompt agents.Prompt) { s.calls.Put(func() { s.prompt(prompt) }) }
func (s *session) Steer(prompt agents.Prompt)  { s.calls.Put(func() { s.steer(prompt) }) }
func (s *session) Retract()                    { s.calls.Put(s.retract) }
func (s *session) Cancel()                     { s.calls.Put(s.cancel) }

func (s *session) Reply(id string, reply agents.Reply) {
	s.calls.Put(func() { s.answerDialog(id, reply) })
}

func (s *session) Close() {
	s.close.Do(func() { close(s.closing) })
	<-s.done
}

func (s *session) run() {
	defer close(s.done)
	defer close(s.events)
	defer func() {
		s.dismissDialogs()
		s.peer.Close()
		_ = os.RemoveAll(s.launchDir) // the next start of the app clears leftovers
	}()
	for {
		select {
		case record, open := <-s.peer.Records():
			if !open {
				return
			}
			s.handle(record)
		case <-s.calls.Ready():
			for _, call := range s.calls.Take() {
				call()
			}
		case <-s.closing:
			return
		}
	}
}

func (s *session) emit(event agents.Event) {
	select {
	case s.events <- event:
	case <-s.closing:
	}
}

func (s *session) handle(record []byte) {
	decode(record, func(header struct{ Type string }) {
		switch header.Type {
		case "response":
			decode(record, s.responded)
		case "agent_start":
			s.runStarted()
		case "agent_settled":
			s.runSettled()
		case "turn_end": // Pi's word for one model call with its tools
			s.setBetweenCalls(true)
			s.askUsage()
		case "turn_start", "agent_end":
			s.setBetweenCalls(false)
		case "queue_update":
			decode(record, s.queueChanged)
		case "message_start":
			decode(record, s.messageStarted)
		case "message_update":
			decode(record, s.messageUpdated)
		case "message_end":
			decode(record, s.messageEnded)
		case "tool_execution_start":
			decode(record, s.toolStarted)
		case "tool_execution_update":
			decode(record, s.toolUpdated)
		case "tool_execution_end":
			decode(record, s.toolEnded)
		case "auto_retry_start":
			decode(record, s.retrying)
		case "compaction_end":
			decode(record, s.compacted)
		case "extension_error":
			decode(record, s.extensionFailed)
		case "extension_ui_request":
			decode(record, s.dialogRequested)
		}
	})
}

func decode[T any](record []byte, handle func(T)) {
	var value T
	if err := json.Unmarshal(record, &value); err != nil {
		slog.Warn("skipped a record from Pi", "error", err, "record", string(record[:min(len(record), 200)]))
		return
	}
	handle(value)
}
