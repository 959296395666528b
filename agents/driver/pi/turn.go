package pi

import (
	"omacrew/agents"
	"omacrew/resources/i18n"
)

// turn follows Pi from a prompt until it rests. Pi calls the stretch of work in between a run.
type turn struct {
	// unanswered means that Pi has yet to accept or refuse the prompt.
	unanswered bool
	// waiting is the prompt until the Selection has been applied.
	waiting *agents.Prompt
	// compacting means that the prompt went out as a call to compact.
	compacting bool
	// expected means that a run is coming or under way, and started that it is under way.
	expected, started bool
	cancelled         bool
	// answered means that the model has begun a reply.
	answered bool
	// betweenCalls means that Pi may hold steering that it has picked for its next model call but still lists
	// as queued. That lasts for as long as compaction or an extension takes.
	betweenCalls bool
	failure      *agents.Failure
	offer        *offer
}

// offer is a steering Prompt on its way through Pi's queue.
type offer struct {
	prompt agents.Prompt
	stage  offerStage
	// unwanted means that it is to be taken back as soon as that is safe.
	unwanted bool
	// clearing means that a clear_queue was sent for it, and cleared that this may have come too late.
	clearing, cleared bool
}

type offerStage int

const (
	offerUnsent   offerStage = iota
	offerSent                // a clear_queue could overtake it
	offerQueued              // it waits for the next model call
	offerDequeued            // it left the queue, either for the model or because we cleared it
)

func (s *session) prompt(prompt agents.Prompt) {
	if s.turn == nil {
		s.turn = &turn{}
	}
	s.turn.unanswered, s.turn.waiting = true, &prompt
	s.choose()
}

// sendPrompt passes on the Prompt that waits, if there is one.
func (s *session) sendPrompt() {
	t := s.turn
	if t == nil || t.waiting == nil {
		return
	}
	prompt := *t.waiting
	t.waiting = nil
	t.failure = s.refusal()
	if t.failure != nil {
		t.unanswered = false
		s.advance()
		return
	}
	var c command
	c, t.compacting = compactCall(prompt)
	if !t.compacting {
		c = promptCommand("prompt", prompt)
		c.StreamingBehavior = "followUp" // in case an extension has just started a run
	}
	s.Peer.Send(c)
}

func (s *session) responded(r response) {
	if r.Command == "get_session_stats" {
		s.usagePending--
		if r.Success {
			s.Emit(usage(r))
		}
	}
	t := s.turn
	if t == nil {
		return
	}
	switch r.Command {
	case "prompt":
		t.unanswered = false
		t.expected = t.expected || r.Data.Disposition == "started"
		if r.Success {
			s.Emit(agents.PromptTaken{})
		} else {
			t.failure = &agents.Failure{Summary: i18n.T("Pi could not take the Message."), Details: r.Error}
			if s.current == "" {
				t.failure = noModel(r.Error)
			}
		}
		if r.Data.Disposition == "handled" {
			s.askState()
		}
	case "compact":
		s.compactAnswered(r)
	case "steer":
		switch {
		case t.offer == nil:
		case r.Data.Disposition != "queued":
			s.resolveOffer(r.Success) // an extension consumed it, or it is a command that cannot be queued
		case t.offer.stage == offerSent:
			t.offer.stage = offerQueued
		}
	case "clear_queue":
		switch {
		case t.offer == nil || !t.offer.clearing:
		case len(r.Data.Steering) > 0 && !t.betweenCalls:
			s.resolveOffer(false)
		default:
			t.offer.cleared = true
		}
	}
	s.advance()
}

func (s *session) runStarted() {
	if s.turn == nil {
		s.turn = &turn{}
		s.Emit(agents.TurnBegan{})
	}
	s.turn.expected, s.turn.started = true, true
	if !s.hasRun { // so that the model's window is known before the first tool's result is sized
		s.hasRun = true
		s.askUsage()
	}
	if s.turn.cancelled {
		s.Peer.Send(command{Type: "abort"}) // the first one came before there was a run to abort
	}
	s.advance()
}

func (s *session) runSettled() {
	s.noteSessionFile()
	if s.turn != nil {
		s.turn.expected, s.turn.started = false, false
		s.advance()
	}
}

// advance takes the next step with the offer, and ends the Turn once nothing is outstanding.
func (s *session) advance() {
	t := s.turn
	resting := !t.unanswered && !t.expected
	if o := t.offer; o != nil {
		switch {
		case o.stage == offerUnsent && (resting || o.unwanted):
			s.resolveOffer(false)
		case o.stage == offerUnsent && t.started:
			o.stage = offerSent
			s.Peer.Send(promptCommand("steer", o.prompt))
		case o.cleared && resting:
			s.resolveOffer(false)
		case o.stage >= offerQueued && !o.clearing && (resting || o.unwanted):
			// Left in the queue, it would slip into the next Turn.
			o.clearing = true
			s.Peer.Send(command{Type: "clear_queue"})
		}
	}
	if resting && t.offer == nil && s.usagePending == 0 {
		s.turn = nil
		if t.cancelled {
			t.failure = nil
		}
		s.announceForkPoint()
		s.Emit(agents.TurnEnded{Failure: t.failure})
	}
}

func (s *session) steer(prompt agents.Prompt) {
	if s.turn != nil {
		_, compacts := compactCall(prompt) // which would abort the run, so it gets a Turn of its own
		s.turn.offer = &offer{prompt: prompt, unwanted: compacts}
		s.advance()
	}
}

func (s *session) retract() {
	if s.turn != nil && s.turn.offer != nil {
		s.turn.offer.unwanted = true
		s.advance()
	}
}

func (s *session) queueChanged(update queueUpdate) {
	if s.turn == nil || s.turn.offer == nil {
		return
	}
	switch o := s.turn.offer; {
	case o.stage == offerSent && len(update.Steering) > 0:
		o.stage = offerQueued
	case o.stage == offerQueued && len(update.Steering) == 0:
		o.stage = offerDequeued
	}
}

// userSpoke handles the start of a user message, which is the offer if that has just left the queue.
func (s *session) userSpoke() {
	if s.turn != nil && s.turn.offer != nil && s.turn.offer.stage == offerDequeued {
		s.resolveOffer(true)
	}
}

// modelSpoke handles the start of a reply, before which Pi would have announced an offer that it had picked.
func (s *session) modelSpoke() {
	t := s.turn
	if t == nil {
		return
	}
	// An extension may have switched the session or the model. Asking any sooner would hold up the model's call.
	if !t.answered {
		t.answered = true
		s.askState()
	}
	if t.offer != nil && t.offer.cleared {
		s.resolveOffer(false)
	}
}

func (s *session) setBetweenCalls(between bool) {
	if s.turn != nil {
		s.turn.betweenCalls = between
	}
}

func (s *session) resolveOffer(taken bool) {
	s.turn.offer = nil
	s.Emit(agents.SteerResolved{Taken: taken})
}

func (s *session) cancel() {
	if s.turn != nil {
		s.turn.cancelled = true
		s.retract()
		s.Peer.Send(command{Type: "abort"})
	}
	if t := s.turn; t != nil && t.waiting != nil {
		t.waiting, t.unanswered = nil, false // the Turn ends when the abort is answered
	}
	s.dismissDialogs() // an abort waits for them
}
