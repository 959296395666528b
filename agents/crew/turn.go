package crew

import (
	"errors"
	"strings"
	"time"

	"omacrew/agents"
	"omacrew/agents/prompt"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// turn is the running Turn of a Runner.
type turn struct {
	id    int64
	began time.Time
	ended chan struct{}
	// opening has the Entries of the Messages that began it, if any did, and steered of those that have joined it.
	opening, steered []store.Entry
	// While it waits for its Workers, for the person's help or inside one tool call, it gives up its place under the
	// cap on Agents.
	waitsForWorkers, waitsForHelp, stuck bool
	// givesWay means that it has been told to stop only until its Workers report.
	givesWay bool
	// isLent means that the person works it from a terminal.
	isLent bool
	// isCommand means that its Message is one of the Agent's commands.
	isCommand bool
	// beganNativeSession means that the Agent knew nothing before it.
	beganNativeSession bool
	// needsRecap means that the Agent still lacks earlier Entries after this Turn's Prompt.
	needsRecap bool
	// lastNote is the id of the last of the Thread's Notes that its Prompt has, or zero.
	lastNote int64
	// lastHeard is how far its Prompt tells a member what was said in its Group, or zero.
	lastHeard int64
	retries   retries
	room      room
	passing   passing

	// steerable means that the Agent has refused no Message, and offered is the one that it is considering.
	steerable bool
	offered   int64
	// amendments wait to learn whether the offered Message can still be changed.
	amendments []func()

	// stopDeadline runs once the Turn has been told to stop.
	stopDeadline *time.Timer
	stopNotice   *store.Notice
}

func (t *turn) age() time.Duration { return time.Since(t.began) }

func (t *turn) isStopping() bool { return t.stopDeadline != nil }

// These three also take a nil turn, which is a resting Thread.

func (t *turn) isActive() bool { return t != nil && !t.isStopping() }

func (t *turn) takesMessage() bool {
	return t == nil || t.steerable && t.offered == 0 && !t.isStopping()
}

func (t *turn) stopOverdue() <-chan time.Time {
	if t == nil || !t.isStopping() {
		return nil
	}
	return t.stopDeadline.C
}

func (t *turn) closeOffer() {
	for _, amend := range t.amendments {
		amend()
	}
	t.offered, t.amendments = 0, nil
}

func (r *Runner) setTurn(id int64) {
	r.turn = &turn{id: id, ended: make(chan struct{}), began: time.Now()}
	r.transcript.Turn, r.attended = id, false
	r.announce(bus.ThreadChanged)
	for _, observer := range r.crew.observing() {
		r.transcript.Check(observer.TurnOpened(r, id))
	}
	r.progressed()
}

func (r *Runner) beginTurn(messages []store.Message) {
	for _, message := range messages {
		entry, err := r.transcript.Deliver(message.ID)
		if errors.Is(err, store.ErrHeld) { // since the queue was read
			return
		}
		if err != nil {
			r.storeFailed(err)
			return
		}
		if r.turn == nil {
			r.setTurn(entry.Turn)
		}
		r.turn.opening = append(r.turn.opening, entry)
		r.attended = entry.Sender == ""
	}
	for _, observer := range r.crew.observing() {
		r.transcript.Check(observer.TurnBegan(r))
	}
	r.failToStart(r.promptOpening())
}

// failToStart ends the Turn if err has kept its Prompt from the Agent.
func (r *Runner) failToStart(err error) {
	if err != nil {
		r.fail(asFailure(err, i18n.T("The Agent could not be started.")))
	}
}

// promptOpening gives the Agent the Messages that began the Turn.
func (r *Runner) promptOpening() error {
	if err := r.ensureAgent(); err != nil {
		return err
	}
	t, first := r.turn, r.turn.opening[0]
	recap, err := prompt.Recap(r.store, r.thread.ID, first.ID)
	if err != nil {
		return err
	}
	t.isCommand = first.Sender == "" && agents.IsCommand(first.Text)
	var texts []string
	for _, entry := range t.opening {
		text, isSkill := r.agent.Expand(entry.Sender, entry.Text)
		if isSkill {
			t.isCommand = false
		}
		texts = append(texts, prompt.Signed(entry.Sender, entry.SenderName, text))
	}
	// An Agent recognises a command only with nothing before it.
	var preface string
	if t.isCommand {
		t.needsRecap = recap != ""
	} else {
		memory, err := r.agent.MemoryNews()
		if err != nil {
			return err
		}
		notes, lastNote, err := prompt.Notes(r.store, r.thread.ID)
		if err != nil {
			return err
		}
		unheard, err := r.unheard()
		if err != nil {
			return err
		}
		preface, t.lastNote = recap+memory+notes+unheard+r.noteOnGivingWay(), lastNote
	}
	t.beganNativeSession = r.agent.Blank && recap == ""
	r.send(prompt.New(preface+strings.Join(texts, "\n\n"), first.Attachments))
	return nil
}

// unheard is what a member has missed of its Group, for the Prompt that is being worded. It is empty in any other Thread.
func (r *Runner) unheard() (text string, err error) {
	text, r.turn.lastHeard, err = prompt.Unheard(r.store, r.thread.ID)
	return text, err
}

// send sets the Agent to work in the running Turn.
func (r *Runner) send(p agents.Prompt) {
	r.turn.steerable = true
	r.agent.Blank = false
	r.agent.Attended = r.agent.Attended || r.attended
	r.agent.Prompt(p)
}

func (r *Runner) promptTaken() {
	if r.turn != nil && !r.turn.needsRecap && r.turn.room.step != summarising {
		r.transcript.Check(r.store.MarkTold(r.thread.ID))
	}
	if r.turn != nil && r.turn.lastNote != 0 {
		r.transcript.Check(r.store.DropNotes(r.thread.ID, r.turn.lastNote))
	}
	if r.turn != nil && r.turn.lastHeard != 0 {
		r.transcript.Check(r.store.MarkHeard(r.thread.ID, r.turn.lastHeard))
	}
}

// adoptTurn records work that the Agent began by itself.
func (r *Runner) adoptTurn() {
	if r.turn != nil || r.transcript.Behind() {
		return
	}
	id, outOfTurn, err := r.store.BeginTurn(r.thread.ID)
	if !r.transcript.Check(err) {
		return
	}
	r.setTurn(id)
	r.turn.steerable = true
	if outOfTurn {
		r.transcript.Check(r.queueSequel())
		r.Interrupt(i18n.T("Paused until another member has spoken."))
	} else if !r.allAgree(Observer.MayBegin) {
		r.suspend()
	}
}

// steer offers a Message to the running Turn. It stays in the queue until the Agent has taken it.
func (r *Runner) steer(message store.Message) {
	r.turn.offered = message.ID
	text, _ := r.agent.Expand(message.Sender, message.Text)
	r.agent.Steer(prompt.New(prompt.Signed(message.Sender, message.SenderName, text), message.Attachments))
}

func (r *Runner) steerResolved(taken bool) {
	t := r.turn
	if t == nil || t.offered == 0 {
		return
	}
	defer t.closeOffer()
	if !taken {
		if len(t.amendments) == 0 {
			t.steerable = false // the Message starts the next Turn, and later ones must not overtake it
		}
		return
	}
	entry, err := r.transcript.Deliver(t.offered)
	if !r.transcript.Check(err) {
		return
	}
	t.steered = append(t.steered, entry)
	t.room.worked = true
	if entry.Sender == "" {
		r.attended, r.agent.Attended = true, true
	}
	r.announce(bus.ThreadChanged)
}

// turnEnded is called when the Agent has ceased to work. Failure is nil if it has finished.
func (r *Runner) turnEnded(failure *agents.Failure) {
	if r.turn == nil {
		return
	}
	if r.turn.isStopping() {
		r.turnCancelled()
		return
	}
	if r.makeRoom(failure) {
		return
	}
	if failure != nil {
		r.fail(failure)
		return
	}
	if !r.turn.isLent { // which ends well even if no model has answered
		r.transcript.Check(r.store.SetLimitReset(r.thread.ID, 0))
		r.agent.Agent().Reconsider(true)
	}
	// An Agent that drops an MCP server does so in silence, and the Bot has been told of a Screen all the same.
	if !r.turn.isCommand && r.agent.MissedTools() {
		r.Notice(store.Notice{Fault: true, Text: i18n.Sprintf(
			"%s did not connect to Omacrew’s tools, so the Bot had no Screen, mail or Plugins. "+
				"Its settings may forbid MCP servers.", r.agentName())})
	}
	r.endTurn(store.TurnDone, nil)
}

// turnCancelled ends a Turn that was told to stop. One that only gives way has done its part, and its process ends.
func (r *Runner) turnCancelled() {
	if !r.turn.givesWay {
		r.endTurn(store.TurnStopped, r.turn.stopNotice)
		return
	}
	r.transcript.CutOffCalls()
	r.transcript.Check(r.store.MarkGaveWay(r.turn.id))
	r.endTurn(store.TurnDone, r.turn.stopNotice)
	r.closeAgent()
}

func (r *Runner) endTurn(state store.TurnState, notice *store.Notice) {
	if state != store.TurnDone {
		r.withdrawRequests(everyRequest)
	}
	r.transcript.Flush()
	for _, observer := range r.crew.observing() {
		r.transcript.Check(observer.TurnClosing(r, r.turn.id))
	}
	r.transcript.EndTurn(state, notice)
	if r.turn.isStopping() {
		r.turn.stopDeadline.Stop()
	}
	r.turn.closeOffer()
	close(r.turn.ended)
	r.turn, r.needsRest = nil, true
	r.progressed()
	r.idle.Reset(r.crew.config.IdleAfter)
	r.announce(bus.ThreadChanged)
	for _, observer := range r.crew.observing() {
		r.transcript.Check(observer.TurnEnded(r))
	}
}

// abort ends the Turn and the process without asking the Agent.
func (r *Runner) abort(state store.TurnState, notice *store.Notice) {
	if r.turn != nil {
		r.endTurn(state, notice)
	}
	r.closeAgent()
}
