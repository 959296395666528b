package eca

import (
	"slices"

	"omacrew/agents"
	"omacrew/agents/driver/jsonrpc"
	"omacrew/resources/i18n"
)

// turn follows ECA from a Prompt until it rests.
type turn struct {
	prompt  agents.Prompt
	command bool
	// heard means that ECA has begun on this Turn, so that a "finished" is not one left over from a stopped Turn.
	sent, heard, finished, cancelled bool
	// taken means that the model has answered. Only then does ECA keep the prompt.
	taken bool
	// unanswered counts the requests that are out.
	unanswered int
	failure    *agents.Failure
	// remark is what ECA itself said last, unless something has followed. It may turn out to be a failure.
	remark string
	// rejected means that the last tool call was refused, which ECA remarks on.
	rejected bool
	// message is ECA's id for the last Message that has joined it.
	message string

	steering
	signingIn
}

func (s *session) begin(prompt agents.Prompt) {
	s.turn = &turn{prompt: prompt, command: agents.IsCommand(prompt.Text)}
	s.Emit(agents.Break{})
	s.advance()
}

// advance takes whatever step has become possible.
func (s *session) advance() {
	s.open()
	settled, t := s.ready && s.choose(), s.turn
	switch {
	case t == nil || t.unanswered > 0:
	case t.login && t.failure == nil:
		s.askForLogin()
	case t.finished:
		s.endTurn()
	case t.sent:
		s.steer()
	case t.cancelled || s.broken != nil:
		t.failure = s.broken
		s.endTurn()
	case settled:
		t.failure = s.refusal()
		if t.failure != nil {
			s.endTurn()
			return
		}
		t.sent = true
		s.send(s.promptParams(t.prompt), true)
	}
}

func (s *session) promptParams(prompt agents.Prompt) chatParams {
	params := chatParams{
		Chat:    s.chat,
		Message: prompt.Text,
		Model:   s.wanted.Model,
		Agent:   s.current(s.wanted).Mode,
		Trust:   s.trust(),
	}
	if slices.Contains(s.variants, s.wanted.Effort) {
		params.Variant = s.wanted.Effort
	}
	if !s.setup.ruled && !s.turn.command {
		params.Contexts = append(params.Contexts, promptContext{
			Type:    "text",
			Label:   "Your standing instructions, which replace any earlier ones from Omacrew",
			Content: s.launch.Instructions,
		})
	}
	params.Contexts = append(params.Contexts, s.pictureContexts(prompt.Pictures)...)
	return params
}

// send is also for the steps of a login, whose answers say "login" even after the last.
func (s *session) send(params chatParams, first bool) {
	t := s.turn
	t.unanswered++
	jsonrpc.Call(s.rpc, "chat/prompt", params, func(result struct{ Model, Status string }, err *jsonrpc.Error) {
		t.unanswered--
		switch {
		case err != nil:
			t.finished, t.failure = true, &agents.Failure{
				Summary: i18n.Sprintf("%s ended the Turn with an error.", name),
				Details: err.Error(),
			}
		case result.Status == "error":
			t.finished, t.failure, t.remark = true, s.failure(
				i18n.Sprintf("%s ended the Turn with an error.", name),
				t.remark,
			), ""
		case result.Status == "login":
			t.login = t.login || first
		case t.cancelled && !t.finished && first: // ECA ignores a stop that comes before the chat runs
			s.rpc.Notify("chat/promptStop", chatParams{Chat: s.chat})
		case s.wanted.Model == "" && result.Model != s.defaults.Model && slices.Contains(s.models, result.Model): // as an agent's own
			s.defaults.Model = result.Model
			s.offer()
		}
		s.advance()
	})
}

// promptTaken is called on any sign of the model's answer.
func (s *session) promptTaken() {
	if s.turn.taken {
		return
	}
	if !s.saved {
		s.saved = true
		s.Emit(agents.SessionSaved{NativeSession: s.chat})
	}
	s.turn.taken, s.turn.heard = true, true
	s.Emit(agents.PromptTaken{})
}

func (s *session) statusChanged(change struct{ ChatID, Status string }) {
	switch t := s.turn; {
	case change.ChatID != s.chat || !s.ready:
	case t == nil && change.Status == "running": // as when a hook follows up
		s.turn = &turn{sent: true, heard: true, taken: true}
		s.Emit(agents.TurnBegan{})
	case t == nil || !t.sent:
	case change.Status == "login":
		t.login = true
	case t.login:
		t.login, t.finished = false, change.Status != "running"
		s.withdraw(func(asked *inquiry) bool { return asked.typed }) // or a key could go to the model
		s.advance()
	}
}

func (s *session) endTurn() {
	t := s.turn
	s.transcript.flush()
	if t.failure == nil && t.remarkIsFailure() {
		t.failure, t.remark = s.failure(i18n.T("The model returned an error."), t.remark), ""
	}
	if t.cancelled {
		t.failure, t.remark = nil, "" // which says that it stopped
	}
	s.passOnRemark()
	if t.command && !t.taken && t.failure == nil && !t.cancelled {
		s.Emit(agents.PromptTaken{})
	}
	if t.offered {
		s.rpc.Notify("chat/promptSteerRemove", chatParams{Chat: s.chat})
	}
	s.withdraw(everyInquiry)
	s.discardPictures()
	s.turn, s.transcript = nil, newTranscript(s.Emit)
	if t.taken && t.message != "" {
		s.Emit(agents.ForkPoint{Point: t.message})
	}
	s.Emit(agents.TurnEnded{Failure: t.failure})
}

func (s *session) cancel() {
	t := s.turn
	if t == nil {
		s.withdraw(everyInquiry)
		return
	}
	t.cancelled = true
	switch {
	case t.login:
		s.leaveLogin()
	case t.sent:
		s.retract()
		s.rpc.Notify("chat/promptStop", chatParams{Chat: s.chat})
		s.withdraw(everyInquiry)
	}
	s.advance()
}
