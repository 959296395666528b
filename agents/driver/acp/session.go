package acp

import (
	"context"
	"os"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/agents/driver/jsonrpc"
	"omacrew/agents/driver/stdio"
)

// exitGrace is how long a resting Agent gets to save its session and end by itself.
const exitGrace = 2 * time.Second

// session is one process with one ACP session.
type session struct {
	*stdio.Loop
	rpc    *jsonrpc.Conn
	driver *driver
	launch *start
	// stale alone is also used by the caller's goroutine.
	stale atomic.Bool

	opening
	selectorState
	transcript
	turn  *turn
	asked map[jsonrpc.ID]*inquiry

	// counted is the last report of an Agent whose tokens are totals.
	counted tokens

	commands []agents.Command
	// account is the kind of sign-in, where the Agent tells.
	account string
	// cleanUp ends what was started for the process, once that has ended.
	cleanUp []func()
	// watch, if set, is called after each record.
	watch func()
}

func startSession(d *driver, launch *start, peer *stdio.Peer) *session {
	s := &session{
		Loop:   stdio.NewLoop(peer),
		rpc:    jsonrpc.New(peer.Send),
		driver: d,
		launch: launch,
		asked:  map[jsonrpc.ID]*inquiry{},
	}
	s.wanted, s.calls = launch.Selection, map[sdk.ToolCallId]*toolCall{}
	s.offers, s.refused = map[choices.Kind]offer{}, map[choices.Kind]string{}
	jsonrpc.Handle(s.rpc, "session/update", func(_ jsonrpc.ID, n sdk.SessionNotification) { s.updated(n) })
	jsonrpc.Handle(s.rpc, "session/request_permission", s.permissionRequested)
	jsonrpc.Handle(s.rpc, "elicitation/create", s.formRequested)
	jsonrpc.Handle(s.rpc, "$/cancel_request", s.requestCancelled)
	jsonrpc.Handle(s.rpc, "_auth/status_update", func(_ jsonrpc.ID, update struct{ AuthStatus struct{ Kind string } }) {
		s.account = update.AuthStatus.Kind
	})
	if d.extend != nil {
		d.extend(s)
	}
	s.Post(func() {
		if d.savedCost == nil {
			return
		}
		if cost, found := d.savedCost(launch.Launch); found {
			s.Emit(agents.CostResumed{Cost: cost})
		}
	})
	s.Post(s.initialize)
	s.Start(func(record []byte) {
		s.rpc.Receive(record)
		if s.watch != nil {
			s.watch()
		}
	}, s.end)
	return s
}

func (s *session) end() {
	if s.loading { // so the Native Session may be what it died of
		s.Emit(agents.SessionLost{Details: s.launch.NativeSession})
	}
	if s.launch.throwaway && s.ready && s.peer.AgentCapabilities.SessionCapabilities.Delete != nil {
		jsonrpc.Call(
			s.rpc, "session/delete", sdk.DeleteSessionRequest{SessionId: s.id}, func(struct{}, *jsonrpc.Error) {},
		)
	}
	grace := exitGrace
	if s.driver.ignoresEOF || s.turn != nil || !s.ready {
		grace = 0
	}
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	s.Peer.Finish(ctx)
	for _, end := range s.cleanUp {
		end()
	}
	_ = os.RemoveAll(s.launch.dir) // the next start of the app clears leftovers
}

func (s *session) Err() error  { return s.Peer.Failure(s.driver.name) }
func (s *session) Stale() bool { return s.stale.Load() }

func (s *session) Prompt(prompt agents.Prompt) { s.Post(func() { s.begin(prompt) }) }
func (s *session) Steer(prompt agents.Prompt)  { s.Post(func() { s.offerSteering(prompt) }) }
func (s *session) Retract()                    { s.Post(s.retract) }
func (s *session) Cancel()                     { s.Post(s.cancel) }

func (s *session) Reply(id string, reply agents.Reply) {
	s.Post(func() { s.replied(jsonrpc.ID(id), reply) })
}

func (s *session) Select(selection choices.Selection) {
	if trust := s.launch.trust; trust != nil && selection.Trust != "" && selection.Trust != trust.Current {
		s.stale.Store(true)
	}
	s.Post(func() {
		s.wanted = selection
		s.advance()
	})
}
