package crew

import (
	"errors"
	"log/slog"
	"slices"
	"time"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// capReached is empty unless today's spending has reached a cap that the person has not lifted.
func (c *Crew) capReached() (reason string, err error) {
	settings, err := c.Settings()
	today := store.Day(time.Now())
	if err != nil || settings.DailyCost == 0 && settings.DailyTokens == 0 || settings.CapLifted == today {
		return "", err
	}
	switch spent, err := c.SpentOn(today); {
	case settings.DailyCost > 0 && spent.Cost >= settings.DailyCost:
		return i18n.Sprintf("Your Bots have reached today’s cap of $%.2f.", settings.DailyCost), err
	case settings.DailyTokens > 0 && spent.Tokens >= settings.DailyTokens:
		return i18n.Sprintf("Your Bots have reached today’s cap of %d tokens.", settings.DailyTokens), err
	default:
		return "", err
	}
}

// overCap reports whether unattended work must wait, and raises the Request the first time on a day.
func (r *runner) overCap() bool {
	c := r.crew
	c.limits.Lock() // before looking, or a cap that is just being lifted could be asked about again
	defer c.limits.Unlock()
	reason, err := c.capReached()
	if !r.transcript.check(err) || reason == "" {
		return err != nil
	}
	c.awaitTomorrow()
	requests, err := c.Requests()
	if today := store.Day(time.Now()); err == nil && c.capAsked != today && !slices.ContainsFunc(requests, isAboutCap) {
		c.capAsked = today
		_, err = c.config.Store.OpenRequest(store.Request{
			Thread: r.thread.ID, Kind: store.DailyCap, Summary: reason + " " + i18n.T("Let them go on today?"),
			Details: i18n.T("Mail, Workers and Schedules wait until tomorrow. Your own Messages still run."),
		})
		r.announce(RequestsChanged)
	}
	r.transcript.check(err)
	return true
}

func isAboutCap(request store.Request) bool { return request.Kind == store.DailyCap }

// reviewCap lets waiting work go on if the cap no longer holds, as on a new day or with new settings.
func (c *Crew) reviewCap() {
	if err := errors.Join(c.closeLapsedCap(), c.resumeQueue()); err != nil {
		slog.Error("could not look at the daily cap", "error", err)
	}
}

// closeLapsedCap withdraws the Request about a cap that no longer holds.
func (c *Crew) closeLapsedCap() error {
	c.limits.Lock()
	defer c.limits.Unlock()
	if reason, err := c.capReached(); err != nil || reason != "" {
		c.awaitTomorrow()
		return err
	}
	c.capAsked = ""
	requests, err := c.Requests()
	for _, request := range requests {
		if isAboutCap(request) {
			_ = c.closeStanding(request) // the person may just have done so
		}
	}
	return err
}

func (c *Crew) awaitTomorrow() {
	year, month, day := time.Now().Date()
	_ = c.dayAlarm.Set(time.Date(year, month, day+1, 0, 0, 1, 0, time.Local)) // fails only once the crew is closed
}

func (c *Crew) liftCap() error {
	_, err := c.EditSettings(func(settings *store.Settings) { settings.CapLifted = store.Day(time.Now()) })
	return err
}
