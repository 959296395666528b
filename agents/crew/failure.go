package crew

import (
	"errors"
	"time"

	"omacrew/agents"
	"omacrew/agents/cause"
	"omacrew/agents/driver/reset"
	"omacrew/resources/i18n"
	"omacrew/store"
)

const (
	// maxRetrying is how long an Agent may go on trying a model call again. Some would for ever, while the person
	// believes that the Bot is at work.
	maxRetrying = 5 * time.Minute
	// maxHopeless is how many tries an Agent gets where waiting does not help. Claude Code may renew its token at the
	// first, and opencode summarises at each.
	maxHopeless = 3
)

// retries follows an Agent that tries a failed model call again. Its zero value is an Agent that does not.
type retries struct {
	// since is when it began, and explained has the Causes that the Thread has been told of since then.
	since     time.Time
	explained map[cause.Cause]bool
	// hopeless counts those that waiting does not help, since the last tool call.
	hopeless int
}

// modelAnswered is called when the model says something.
func (r *retries) modelAnswered() { r.since, r.explained = time.Time{}, nil }

// causeOf is Unknown for a Failure that is not the model's, whatever its words are.
func causeOf(failure *agents.Failure) cause.Cause {
	if !failure.FromModel {
		return cause.Unknown
	}
	return cause.Of(failure.Details)
}

// explain says a Cause in plain words, with the step that helps. Both are empty for one that is unknown.
func explain(why cause.Cause, agent string) (string, store.Offer) {
	switch why {
	case cause.WrongKey:
		return i18n.Sprintf("The model’s provider refused the key or sign-in of %s.", agent), store.OfferSignIn
	case cause.UsageLimit:
		return i18n.T("A usage limit has been reached."), store.OfferRetry
	case cause.Overloaded:
		return i18n.T("The model’s provider is overloaded or down."), store.OfferRetry
	case cause.NoNetwork:
		return i18n.T("The model cannot be reached. The network or its server may be down."), store.OfferRetry
	case cause.ContextFull:
		return i18n.T("The model’s context is too small for this Message."), store.OfferModel
	case cause.Pictures:
		return i18n.T("The model does not take this many pictures, or one of them."), store.OfferModel
	case cause.Unknown:
	}
	return "", ""
}

// retrying tells the Thread why the Agent is trying again, and gives up on one that would wait long or in vain.
func (r *Runner) retrying(retry agents.Retrying) {
	if r.turn == nil {
		return
	}
	tries := &r.turn.retries
	why := cause.Of(retry.Details)
	now := time.Now()
	if tries.since.IsZero() {
		tries.since, tries.explained = now, map[cause.Cause]bool{}
	}
	if why == cause.WrongKey || why == cause.ContextFull {
		tries.hopeless++
	}
	deadline := tries.since.Add(maxRetrying)
	if tries.hopeless >= maxHopeless || now.After(deadline) || retry.At.After(deadline) {
		failure := &agents.Failure{
			Summary:   i18n.T("The model returned an error."),
			Details:   retry.Details,
			FromModel: true,
		}
		if why == cause.UsageLimit && retry.At.After(deadline) {
			failure.Reset = retry.At
		}
		r.turn.passing.offered = r.crew.Live(r.thread.ID).Selectors
		r.closeAgent()
		r.turnEnded(failure)
		return
	}
	if tries.explained[why] || why == cause.ContextFull { // for which the Agent summarises, and says so
		return
	}
	tries.explained[why] = true
	words, _ := explain(why, r.agentName())
	if words == "" {
		words = i18n.T("The model returned an error.")
	}
	// Translators: the first is a whole sentence on what went wrong, and the second an Agent's name.
	r.Notice(store.Notice{Text: i18n.Sprintf("%s %s is trying again.", words, r.agentName()), Details: retry.Details})
}

// fail ends the Turn with a notice that says why and offers the step that helps, unless another Agent can go on.
func (r *Runner) fail(failure *agents.Failure) {
	notice := store.Notice{Text: failure.Summary, Details: failure.Details, Fault: true, Offer: store.OfferContinue}
	why, limitReset := causeOf(failure), failure.Reset
	if limitReset.IsZero() {
		limitReset = reset.In(failure.Details, time.Now())
	}
	var liftedAt store.Time
	if !limitReset.IsZero() {
		liftedAt = store.Time(limitReset.UnixMilli())
	}
	if r.passOn(failure, liftedAt) {
		return
	}
	switch {
	case failure.NeedsSetUp:
		notice.Offer = store.OfferSetUp
		if failure.SignedOut {
			notice.Offer = store.OfferSignIn
			for _, observer := range r.crew.observing() {
				r.transcript.Check(observer.SignedOut(r, &notice))
			}
		}
		if member := r.member(); member != nil {
			member.Reconsider(false)
		}
	case !limitReset.IsZero() || why == cause.UsageLimit:
		notice.Text, notice.Offer = i18n.T("A usage limit has ended this Turn."), store.OfferRetry
	case why != cause.Unknown:
		notice.Text, notice.Offer = explain(why, r.agentName())
	}
	if failure.NeedsSetUp || why == cause.WrongKey {
		r.closeAgent() // it would not notice a sign-in
	}
	r.transcript.Check(r.store.SetLimitReset(r.thread.ID, r.earlierOfResets(liftedAt)))
	r.endTurn(store.TurnFailed, &notice)
}

// asFailure gives an error a plain summary, unless it has one.
func asFailure(err error, summary string) *agents.Failure {
	var failure *agents.Failure
	if errors.As(err, &failure) {
		return failure
	}
	return &agents.Failure{Summary: summary, Details: err.Error()}
}
