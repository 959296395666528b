package crew

import (
	"errors"
	"fmt"
	"omacrew/store/bus"
	"slices"
	"strings"
	"time"

	"omacrew/agents"
	"omacrew/agents/cause"
	"omacrew/agents/launch"
	"omacrew/agents/prompt"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// A Turn that meets a usage limit or an outage does not end if the Bot has a stand-in. It passes to that Agent, so it
// keeps its Chain and its place under the caps, and whoever waits for it gets the real outcome. The Thread then stays
// with this Substitute until its time is up and the Thread rests.

const (
	// tryOwnAgentAfter is the time of a stand-in when no reset is known.
	tryOwnAgentAfter = 30 * time.Minute
	// maxPasses bounds a Turn between two Agents that each get a little done before they fail.
	maxPasses = 6
)

// passing is what a Turn knows of its way from one Agent to another.
type passing struct {
	// times counts its changes of Agent, and worked means that a tool was called since the last.
	times  int
	worked bool
	// offered are the Selectors of a process that was ended for its failures.
	offered []agents.Selector
}

// mayPass keeps a Turn from going to and fro between two Agents that both fail.
func (p passing) mayPass() bool { return p.times == 0 || p.worked && p.times < maxPasses }

// These are for the model.
const (
	noteOnNewAgent = "From here on you run on %s, in place of %s. You are the same Bot, and what was done stays done. " +
		"Your tools may have other names than those in a recap."
	noteOnFolders = " You also work in these folders: %s."
	goOnAfterPass = "Your work was cut short, and you go on from that recap. Do not repeat a call that it shows as " +
		"done, and check what became of one that was cut off."
)

// passOn gives the Turn to another Agent after a failure, and reports whether it has. LiftedAt is when the usage limit
// behind that is lifted, or zero.
func (r *Runner) passOn(failure *agents.Failure, liftedAt store.Time) bool {
	if !r.turn.isActive() || r.turn.isCommand || r.turn.isLent || !r.turn.passing.mayPass() {
		return false
	}
	thread, err := r.store.Thread(r.thread.ID)
	if !r.transcript.Check(err) {
		return false
	}
	if thread.HasSubstitute() {
		return r.passToOwnAgent(thread, failure, liftedAt)
	}
	return r.passToStandIn(thread, failure, liftedAt)
}

// troubleOf says that an Agent is at a usage limit or has an outage. It is empty for any other failure.
func troubleOf(agent string, failure *agents.Failure, liftedAt store.Time) string {
	why := causeOf(failure)
	switch {
	case failure.NeedsSetUp:
		return ""
	case why == cause.UsageLimit || liftedAt != 0:
		return i18n.Sprintf("%s has reached a usage limit.", agent)
	case why == cause.Overloaded || why == cause.NoNetwork:
		return i18n.Sprintf("The model of %s is overloaded or cannot be reached.", agent)
	default:
		return ""
	}
}

func (r *Runner) passToStandIn(thread store.Thread, failure *agents.Failure, liftedAt store.Time) bool {
	own := r.agentName()
	trouble := troubleOf(own, failure, liftedAt)
	if trouble == "" {
		return false
	}
	offered := r.crew.Live(thread.ID).Selectors
	if r.agent == nil {
		offered = r.turn.passing.offered
	}
	substitute, err := r.crew.config.Launcher.StandIn(thread.ID, offered)
	if errors.Is(err, launch.ErrNoStandIn) {
		return false
	}
	if err != nil {
		r.Notice(store.Notice{Text: i18n.Sprintf("The stand-in cannot go on. %s", err)})
		return false
	}
	substitute.Until, substitute.AtReset = liftedAt, liftedAt != 0
	relief := i18n.Sprintf("%s stands in until that is lifted.", substitute.Name)
	if !substitute.AtReset {
		substitute.Until = store.Time(time.Now().Add(tryOwnAgentAfter).UnixMilli())
		relief = i18n.Sprintf("%s stands in for the next half hour.", substitute.Name)
	}
	notice := store.Notice{Text: trouble + " " + relief, Details: failure.Details}
	r.pass(substitute, notice, noteFor(thread, substitute.Name, own))
	return true
}

// passToOwnAgent leaves a Substitute that has failed, unless the Bot's own Agent is known to be at its limit still.
func (r *Runner) passToOwnAgent(thread store.Thread, failure *agents.Failure, liftedAt store.Time) bool {
	substitute := thread.Substitute
	ownIsAtLimit := substitute.AtReset && substitute.Until.Local().After(time.Now())
	if ownIsAtLimit || !isPassing(failure) && liftedAt == 0 {
		return false
	}
	own := r.ownAgentName()
	notice := store.Notice{
		Text:    i18n.Sprintf("%s cannot go on, so %s takes over.", substitute.Name, own),
		Details: failure.Details,
	}
	r.pass(store.Substitute{}, notice, noteFor(thread, own, substitute.Name))
	return true
}

// noteFor tells the model that the Agent has changed. It names the further folders, since not every Agent takes those.
func noteFor(thread store.Thread, agent, former string) string {
	note := fmt.Sprintf(noteOnNewAgent, agent, former)
	if len(thread.MoreFolders) > 0 {
		note += fmt.Sprintf(noteOnFolders, strings.Join(thread.MoreFolders, ", "))
	}
	return note
}

// pass ends the process, and has the Turn go on with a Substitute, or with the Bot's own Agent for the zero value.
func (r *Runner) pass(to store.Substitute, notice store.Notice, note string) {
	t := r.turn
	r.closeAgent()
	r.transcript.CutOffCalls()
	t.closeOffer()
	r.Notice(notice)
	if err := r.store.SetSubstitute(r.thread.ID, to, note); err != nil {
		r.storeFailed(err)
		return
	}
	t.passing, t.retries, t.room = passing{times: t.passing.times + 1}, retries{}, room{worked: t.room.worked}
	t.stuck, t.needsRecap = false, false
	r.announce(bus.ThreadChanged)
	r.progressed()
	r.failToStart(r.takeOver())
}

// takeOver prompts the Agent to which the Turn has passed. If nothing was done yet, it simply gets the Turn's Messages.
func (r *Runner) takeOver() error {
	t := r.turn
	if !t.room.worked && len(t.opening) > 0 {
		return r.promptOpening()
	}
	if err := r.ensureAgent(); err != nil {
		return err
	}
	recap, err := prompt.Recap(r.store, r.thread.ID, store.Latest)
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
	t.lastNote, t.beganNativeSession = lastNote, false
	text := recap + notes + unheard + prompt.Signed(store.Omacrew, "", goOnAfterPass) + r.workInHand()
	var attachments []store.Attachment
	for _, entry := range slices.Concat(t.opening, t.steered) {
		attachments = append(attachments, entry.Attachments...)
	}
	withPictures := prompt.New(text, nil)
	withPictures.Pictures = prompt.New("", attachments).Pictures
	r.send(withPictures)
	return nil
}

// earlierOfResets is when a Thread whose Turn has failed can go on, with either of its Agents. Zero is unknown.
func (r *Runner) earlierOfResets(liftedAt store.Time) store.Time {
	thread, err := r.store.Thread(r.thread.ID)
	own := thread.Substitute
	if !r.transcript.Check(err) || !own.AtReset || !own.Until.Local().After(time.Now()) {
		return liftedAt
	}
	if liftedAt == 0 {
		return own.Until
	}
	return min(liftedAt, own.Until)
}
