package crew

import (
	"errors"
	"slices"

	"omacrew/agents"
	"omacrew/agents/cause"
	"omacrew/agents/prompt"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// A provider that refuses a conversation as too large, in tokens or in pictures, refuses every later call too. So the
// Turn makes room and goes on: first by having the Agent summarise, and if that is not enough by starting a new Native
// Session from a recap.

// roomStep is the last that was tried.
type roomStep int

const (
	noRoomMade roomStep = iota
	summarising
	summarised
	startedAfresh
)

const (
	// callsToRecover is how many tool calls show that making room has worked. With only one, a model that takes no
	// picture at all would be started afresh for ever.
	callsToRecover = 2
	// maxRoomsMade bounds them in one Turn.
	maxRoomsMade = 50
)

// room is what a Turn has done to make room.
type room struct {
	step roomStep
	// calls counts the tool calls since that step, and times the steps.
	calls, times int
	// worked means that the Bot has called a tool or been steered in this Turn, so that it must not begin again.
	worked bool
	// left is the Native Session that the last fresh start has left.
	left store.NativeState
	// refusal is the Failure that is being mended.
	refusal *agents.Failure
}

func (r *room) toolCalled() {
	r.worked = true
	r.calls++
	if r.calls >= callsToRecover && r.step != summarising {
		r.step = noRoomMade
	}
}

func (r *room) take(step roomStep) {
	r.step, r.calls = step, 0
	r.times++
}

const (
	goOnAfterSummary = "Your context was full, so it has been summarised. Go on with what you were doing. " + lookAgain
	goOnAfterRecap   = "Your context was full, so you go on from that recap. Do not repeat what it shows as done. " +
		lookAgain
	lookAgain = "Earlier pictures and outlines may be gone: ask for a fresh screenshot or the whole outline."
)

// makeRoom is called when the Agent rests. It reports whether it has set the Agent to work again in the same Turn.
func (r *Runner) makeRoom(failure *agents.Failure) bool {
	t := r.turn
	if t.room.step == summarising {
		if failure != nil && isPassing(failure) {
			return false
		}
		if failure != nil {
			r.startAfresh()
			return true
		}
		t.room.step = summarised
		r.failToStart(r.goOn())
		return true
	}
	if failure == nil || t.isCommand || t.room.times >= maxRoomsMade {
		return false
	}
	if why := causeOf(failure); why != cause.ContextFull && why != cause.Pictures {
		return false
	}
	if t.room.step == startedAfresh {
		r.goBack()
		return false
	}
	if t.beganNativeSession && !t.room.worked { // there is nothing to leave out
		return false
	}
	t.closeOffer()
	t.room.refusal = failure
	if r.agent == nil || t.room.step == summarised || !r.agent.Agent().Probed().Capabilities.Compact {
		r.startAfresh()
		return true
	}
	r.Notice(store.Notice{
		Text: i18n.Sprintf(
			"The conversation has grown too large for the model, so %s summarises it.",
			r.agentName(),
		),
		Details: failure.Details,
	})
	t.room.take(summarising)
	t.steerable = false
	r.agent.Prompt(agents.Prompt{Text: agents.CompactCommand})
	return true
}

// isPassing reports whether a Failure has nothing to do with the conversation's size, so that leaving the Native
// Session would not help.
func isPassing(failure *agents.Failure) bool {
	switch causeOf(failure) {
	case cause.WrongKey, cause.UsageLimit, cause.Overloaded, cause.NoNetwork:
		return true
	case cause.Unknown, cause.ContextFull, cause.Pictures:
	}
	return failure.NeedsSetUp || !failure.Reset.IsZero()
}

// goBack returns to the Native Session that a fresh start has left in vain. Its size was not the trouble, and another
// model may take all of it.
func (r *Runner) goBack() {
	if room := r.turn.room; room.calls == 0 && room.left.NativeSession != "" {
		r.closeAgent()
		r.transcript.Check(r.store.ReturnToNativeSession(r.thread.ID, room.left))
	}
}

func (r *Runner) startAfresh() {
	r.Notice(store.Notice{
		Text: i18n.Sprintf(
			"The conversation has grown too large for the model, so %s goes on from a recap.",
			r.agentName(),
		),
		Details: r.turn.room.refusal.Details,
	})
	r.turn.room.take(startedAfresh)
	r.closeAgent()
	left, err := r.store.NativeState(r.thread.ID)
	if err == nil {
		err = errors.Join(r.store.ForgetNativeSession(r.thread.ID), r.store.MarkCramped(r.thread.ID))
	}
	if err != nil {
		r.storeFailed(err)
		return
	}
	r.turn.room.left = left
	r.failToStart(r.goOn())
}

// goOn prompts the Agent after room was made. A Bot that had done nothing yet simply gets the Turn's Messages again.
func (r *Runner) goOn() error {
	t := r.turn
	t.retries = retries{}
	if !t.room.worked && len(t.opening) > 0 {
		return r.promptOpening()
	}
	if t.room.step == summarised {
		r.send(prompt.New(prompt.Signed(store.Omacrew, "", goOnAfterSummary), nil))
		return nil
	}
	if err := r.ensureAgent(); err != nil {
		return err
	}
	recap, err := prompt.Recap(r.store, r.thread.ID, store.Latest)
	if err != nil {
		return err
	}
	unheard, err := r.unheard()
	if err != nil {
		return err
	}
	r.send(prompt.New(recap+unheard+prompt.Signed(store.Omacrew, "", goOnAfterRecap)+r.workInHand(), nil))
	return nil
}

// workInHand repeats the Turn's Messages in full, after a recap that may have shortened them.
func (r *Runner) workInHand() string {
	var text string
	for _, entry := range slices.Concat(r.turn.opening, r.turn.steered) {
		words, _ := r.agent.Expand(entry.Sender, entry.Text)
		text += "\n\n" + prompt.WithPaths(prompt.Signed(entry.Sender, entry.SenderName, words), entry.Attachments)
	}
	if text == "" {
		return ""
	}
	return " You were working on this:" + text
}
