package budget

import (
	"errors"
	"strings"
	"time"

	"omacrew/agents/crew"
	"omacrew/agents/inbox"
	"omacrew/resources/i18n"
	"omacrew/store"
)

func (b *Budget) today() string { return store.Day(b.config.Clock.Now()) }

// capReached says which cap today's unattended work has reached. It is empty if there is none, or if the person has
// lifted it. The cap on Turns counts only for one that has yet to begin.
func (b *Budget) capReached(newTurn bool) (reason string, used store.Unattended, err error) {
	settings, err := b.store.Settings()
	if err != nil || settings.CapLifted == b.today() {
		return "", used, err
	}
	used, err = b.store.UnattendedOn(b.today())
	switch {
	case err != nil:
	case settings.DailyCost > 0 && used.Cost >= settings.DailyCost:
		reason = i18n.Sprintf("Your Bots have reached today’s cap of $%.2f.", settings.DailyCost)
	case settings.DailyTokens > 0 && used.Tokens >= settings.DailyTokens:
		reason = i18n.Sprintf("Your Bots have reached today’s cap of %d tokens.", settings.DailyTokens)
	case newTurn && settings.DailyTurns > 0 && used.Turns >= settings.DailyTurns:
		reason = i18n.Plural("Your Bots have reached today’s cap of %d Turn.",
			"Your Bots have reached today’s cap of %d Turns.", settings.DailyTurns)
	}
	return reason, used, err
}

// MayBegin says no at the daily cap, and otherwise counts the Turn.
func (b *Budget) MayBegin(r *crew.Runner) (bool, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	may, err := b.mayWork(r, true)
	if !may {
		return false, err
	}
	return true, b.store.CountUnattendedTurn(b.today())
}

// MayGoOn says no at the daily cap.
func (b *Budget) MayGoOn(r *crew.Runner) (bool, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.mayWork(r, false)
}

// mayWork needs the lock, or a cap that is just being lifted could be asked about again. The first Thread that is held
// back raises the Request for all of them.
func (b *Budget) mayWork(r *crew.Runner, newTurn bool) (bool, error) {
	reason, used, err := b.capReached(newTurn)
	if err != nil {
		return false, err
	}
	if reason == "" {
		return true, nil
	}
	b.awaitTomorrow()
	_, open, err := b.capRequest()
	if err != nil || open || b.capDismissed == b.today() {
		return false, err
	}
	b.capAsked = true
	_, err = b.config.Inbox.Raise(store.Request{
		Thread:  r.Thread().ID,
		Bot:     r.Thread().Bot,
		Kind:    store.DailyCap,
		Summary: reason + " " + i18n.T("Let them go on today?"),
		Details: sentences(
			i18n.Plural("They have had %d unattended Turn.", "They have had %d unattended Turns.", used.Turns),
			used.Sentence(),
			i18n.T("Mail, Workers and Schedules wait until tomorrow. Your own Messages still run."),
		),
	})
	return false, err
}

func sentences(parts ...string) string { return strings.Join(parts, " ") }

func (b *Budget) capRequest() (request store.Request, open bool, err error) {
	requests, err := b.config.Inbox.Requests()
	for _, request := range requests {
		if request.Kind == store.DailyCap {
			return request, true, nil
		}
	}
	return store.Request{}, false, err
}

// awaitTomorrow needs the lock.
func (b *Budget) awaitTomorrow() {
	year, month, day := b.config.Clock.Now().Local().Date()
	b.capEnds = time.Date(year, month, day+1, 0, 0, 1, 0, time.Local)
	b.setAlarm()
}

// decideCap lifts the cap for today, or leaves the work waiting until tomorrow.
func (b *Budget) decideCap(request store.Request, response inbox.Response) error {
	if response.Accepted {
		lift := func(settings *store.Settings) { settings.CapLifted = b.today() }
		_, err := b.config.Prefs.EditSettings(response.Actor, lift) // which leads to reviewCap
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.config.Inbox.Withdraw(request); err != nil {
		return err
	}
	b.capAsked, b.capDismissed = false, b.today()
	return nil
}

// reviewCap lets waiting work go on if the cap no longer holds, as on a new day or with new settings.
func (b *Budget) reviewCap() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	reason, _, err := b.capReached(true)
	if err != nil {
		b.awaitTomorrow()
		return err
	}
	request, open, err := b.capRequest()
	if reason != "" || err != nil {
		b.capAsked = b.capAsked || open
		b.awaitTomorrow()
		return err
	}
	wasHolding := !b.capEnds.IsZero()
	b.capAsked, b.capDismissed, b.capEnds = false, "", time.Time{}
	b.setAlarm()
	if open {
		err = b.config.Inbox.Withdraw(request)
	}
	if wasHolding {
		err = errors.Join(err, b.config.Crew.ResumeQueue())
	}
	return err
}

// askAgainIfLost notices that the Request has gone without a response, as when its Thread is deleted. It makes the
// Threads that are held back look at their queues, so that one of them raises it again.
func (b *Budget) askAgainIfLost() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.capAsked {
		return nil
	}
	_, open, err := b.capRequest()
	if err != nil || open {
		return err
	}
	b.capAsked = false
	return b.config.Crew.ResumeQueue()
}
