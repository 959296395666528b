package agenttest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"omacrew/agents"
)

// scriptedSession is the Session of an [Agent] with a Model. Like Pi, it takes a Message into its running Turn once the
// model has finished its answer. Its tools do nothing, and it tries no failed call again.
type scriptedSession struct {
	idleSession
	agent         *Agent
	launch        agents.Launch
	nativeSession string
	events        chan agents.Event
	life          context.Context //nolint:containedctx // it stands for the life of a process
	end           context.CancelFunc
	replies       chan agents.Reply
	cancelTurn    context.CancelFunc
	running       sync.WaitGroup

	mu      sync.Mutex
	offered *agents.Prompt
}

func newScriptedSession(
	a *Agent,
	launch agents.Launch,
	nativeSession string,
	events chan agents.Event,
) *scriptedSession {
	s := &scriptedSession{agent: a, launch: launch, nativeSession: nativeSession, events: events}
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

func (s *scriptedSession) Events() <-chan agents.Event { return s.events }

func (s *scriptedSession) emit(event agents.Event) {
	select {
	case s.events <- event:
	case <-s.life.Done():
	}
}

func (s *scriptedSession) Prompt(prompt agents.Prompt) {
	ctx, cancel := context.WithCancel(s.life)
	s.cancelTurn = cancel
	s.takeOffer() // one that came as the last Turn ended was not taken
	s.replies = make(chan agents.Reply, 1)
	s.running.Go(func() {
		defer cancel()
		s.emit(agents.PromptTaken{})
		failure := s.converse(ctx, &prompt)
		if s.agent.Forks {
			s.emit(agents.ForkPoint{Point: strconv.Itoa(len(s.agent.conversation(s.nativeSession)))})
		}
		s.emit(agents.TurnEnded{Failure: failure})
	})
}

func (s *scriptedSession) converse(ctx context.Context, prompt *agents.Prompt) *agents.Failure {
	for {
		failure := s.answer(ctx, *prompt)
		if failure != nil || ctx.Err() != nil {
			return failure
		}
		prompt = s.takeOffer()
		if prompt == nil {
			return nil
		}
		s.emit(agents.SteerResolved{Taken: true})
	}
}

func (s *scriptedSession) answer(ctx context.Context, prompt agents.Prompt) *agents.Failure {
	asked := Message{Role: User}
	asked.Text, asked.Time = CutTime(prompt.Text)
	for _, picture := range prompt.Pictures {
		asked.addPicture(picture.MediaType, picture.Data)
	}
	messages := append(s.agent.conversation(s.nativeSession), asked)
	defer func() { s.agent.conversations.Store(s.nativeSession, messages) }()

	model := s.agent.Model
	for {
		request := Request{
			Model:    s.launch.Selection.Model,
			System:   s.launch.Instructions,
			Messages: slices.Clone(messages),
		}
		reply := &eventEncoder{emit: s.emit, approve: func(id string) bool { return s.approve(ctx, id) }}
		finished := model.play(ctx, request, openAIRules, model.answer(request, openAIRules, &events{}), reply)
		messages = append(messages, Message{Role: Assistant, Text: reply.said})
		if !finished || !reply.calledTool || ctx.Err() != nil {
			return reply.failure
		}
		messages = append(messages, Message{Role: Tool})
	}
}

func (s *scriptedSession) approve(ctx context.Context, call string) bool {
	if !s.agent.AsksFirst {
		return true
	}
	s.emit(agents.Asked{ID: call, Approval: true, Summary: "Run it?"})
	select {
	case reply := <-s.replies:
		return reply.Accepted
	case <-ctx.Done():
		return false
	}
}

func (s *scriptedSession) Reply(_ string, reply agents.Reply) {
	select {
	case s.replies <- reply:
	default: // nothing has asked
	}
}

func (s *scriptedSession) Steer(prompt agents.Prompt) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.offered = &prompt
}

func (s *scriptedSession) takeOffer() *agents.Prompt {
	s.mu.Lock()
	defer s.mu.Unlock()
	prompt := s.offered
	s.offered = nil
	return prompt
}

func (s *scriptedSession) Retract() {
	if s.takeOffer() != nil {
		s.emit(agents.SteerResolved{})
	}
}

func (s *scriptedSession) Cancel() { s.cancelTurn() }

func (s *scriptedSession) Close() {
	s.end()
	s.running.Wait()
}

// eventEncoder turns an answer into the events of a Session.
type eventEncoder struct {
	emit       func(agents.Event)
	said       string
	calledTool bool
	approve    func(call string) bool
	failure    *agents.Failure
}

func (e *eventEncoder) text(delta string, thinking bool) {
	if !thinking {
		e.said += delta
	}
	e.emit(agents.Text{Delta: delta, Thinking: thinking})
}

func (e *eventEncoder) call(tool, arguments string) {
	id := rand.Text()
	e.emit(agents.ToolCalled{ID: id, Name: tool, Arguments: json.RawMessage(arguments)})
	e.emit(agents.ToolOutput{ID: id, Done: true, Failed: !e.approve(id)})
	e.calledTool = true
}

func (e *eventEncoder) fail(r refusal) {
	details := fmt.Sprintf("%d %s", r.status, r.message)
	e.failure = &agents.Failure{Summary: "The model returned an error.", Details: details, FromModel: true}
}

func (e *eventEncoder) finish() {}
