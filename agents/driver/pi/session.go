package pi

import (
	"encoding/json"
	"os"
	"sync/atomic"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/agents/driver/stdio"
	"omacrew/computer/sandbox"
)

// session is one Pi process.
type session struct {
	*stdio.Loop
	agent       *Agent
	launchDir   string
	sandbox     *sandbox.Box
	endpointURL string
	// endpointModels are those that Pi was last told of. endpointIDs has their ids, and never changes.
	endpointModels []endpointModel
	endpointIDs    map[string]bool
	window         windowCheck

	// savedFile is sessionFile once Pi has written it. outdated means that only a new process could take the
	// Selection. These alone change and are also used by the caller's goroutine.
	savedFile atomic.Pointer[string]
	outdated  atomic.Bool

	selectorState
	sessionFile string
	turn        *turn
	reply       reply
	dialogs     map[string]dialog
	// hasRun means that this process has begun a run before.
	hasRun bool
	// usagePending counts the requests for usage that Pi has yet to answer. The Turn ends after them.
	usagePending int
	// arguments holds those of the running tool calls, which Pi does not repeat with the result.
	arguments map[string]json.RawMessage
}

func startSession(agent *Agent, running launched, selection choices.Selection) *session {
	s := &session{
		Loop:           stdio.NewLoop(running.peer),
		agent:          agent,
		launchDir:      running.dir,
		sandbox:        running.sandbox,
		endpointURL:    running.endpointURL,
		endpointModels: running.endpointModels,
		endpointIDs:    map[string]bool{},
		selectorState: selectorState{
			wanted:       selection,
			offerPending: true,
		},
		dialogs:   map[string]dialog{},
		arguments: map[string]json.RawMessage{},
	}
	for _, model := range s.endpointModels {
		s.endpointIDs[model.ID] = true
	}
	s.call(command{Type: "get_available_models"})
	s.askState()
	s.Start(s.handle, func() {
		s.window.stop()
		s.window.running.Wait()
		s.dismissDialogs()
		s.Peer.Close()
		_ = os.RemoveAll(s.launchDir) // the next start of the app clears leftovers
	})
	return s
}

func (s *session) Err() error { return s.Peer.Failure("Pi") }

func (s *session) Prompt(prompt agents.Prompt) {
	s.Post(func() {
		s.window.model = "" // each Turn asks afresh
		s.prompt(prompt)
	})
}

func (s *session) Steer(prompt agents.Prompt) { s.Post(func() { s.steer(prompt) }) }
func (s *session) Retract()                   { s.Post(s.retract) }

func (s *session) Cancel() {
	s.Post(func() {
		s.window.stop()
		s.cancel()
	})
}

func (s *session) Reply(id string, reply agents.Reply) {
	s.Post(func() { s.answerDialog(id, reply) })
}

func (s *session) handle(record []byte) {
	stdio.Decode(record, func(header struct{ Type, Command string }) {
		switch header.Type {
		case "response":
			s.handleResponse(header.Command, record)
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
			stdio.Decode(record, s.queueChanged)
		case "message_start":
			stdio.Decode(record, s.messageStarted)
		case "message_update":
			stdio.Decode(record, s.messageUpdated)
		case "message_end":
			stdio.Decode(record, s.messageEnded)
		case "tool_execution_start":
			stdio.Decode(record, s.toolStarted)
		case "tool_execution_update":
			stdio.Decode(record, s.toolUpdated)
		case "tool_execution_end":
			stdio.Decode(record, s.toolEnded)
		case "auto_retry_start":
			stdio.Decode(record, s.retrying)
		case "compaction_start":
			s.compactionStarted()
		case "compaction_end":
			stdio.Decode(record, s.compacted)
		case "extension_error":
			stdio.Decode(record, s.extensionFailed)
		case "extension_ui_request":
			stdio.Decode(record, s.dialogRequested)
		}
	})
}

func (s *session) handleResponse(command string, record []byte) {
	switch command {
	case "set_model": // its data is a model, whose cost is not the number that others have
		stdio.Decode(record, func(o outcome) { s.choiceAnswered(response{outcome: o}) })
	case "get_state", "get_available_models", "get_available_thinking_levels", "set_thinking_level":
		stdio.Decode(record, s.choiceAnswered)
	default:
		stdio.Decode(record, s.responded)
	}
}
