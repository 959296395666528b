package morning

import (
	"cmp"

	"omacrew/agents/news"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

// state is how some work has ended. Its value is the style class of its badge.
type state string

const (
	failed   state = "failed"
	missed   state = "missed"
	working  state = "leading"
	stopped  state = "stopped"
	finished state = "finished"
)

func (s state) look() (icon, name string) {
	switch s {
	case failed:
		return "dialog-warning-symbolic", i18n.T("Failed")
	case missed:
		return "alarm-symbolic", i18n.T("Missed")
	case working:
		return "content-loading-symbolic", i18n.T("Working")
	case stopped:
		return "media-playback-stop-symbolic", i18n.T("Stopped")
	case finished:
	}
	return "object-select-symbolic", i18n.T("Finished")
}

// key tells rows apart. That of a Schedule stays when a later run takes the lead.
type key struct {
	thread   string
	schedule int64
	missed   bool
}

// line is what a row says. One for missed runs has no item.
type line struct {
	key                key
	state              state
	bot                store.Bot
	title, facts, gist string
	// buried is bad news from an earlier Turn, which the gist would hide.
	buried string
	time   store.Time
	item   news.Item
}

func lineOf(item news.Item, state state, bot store.Bot) line {
	l := line{
		key: key{thread: item.Thread}, state: state, bot: bot, item: item,
		title: cmp.Or(item.ScheduleName, item.Title), gist: item.Line, time: item.Updated,
	}
	if item.Schedule != 0 {
		l.key = key{schedule: item.Schedule}
	}
	if state == finished && item.State == store.TurnStopped {
		l.state = stopped
	}
	earlier, found := item.Buried()
	if found {
		l.buried = view.Dotted(view.When(earlier.Time), earlier.Line)
	}
	facts := []string{item.BotName, item.Tally()}
	if item.Lead != "" {
		facts = append(facts, i18n.Sprintf("Worker of %s", item.Lead))
	}
	if item.Leading > 0 {
		facts = append(facts, i18n.Plural("Waiting for %d Worker…", "Waiting for %d Workers…", item.Leading))
	}
	if item.Retry != 0 {
		facts = append(facts, i18n.Sprintf("Next try %s", view.Clock(item.Retry.Local())))
	}
	l.facts = view.Dotted(facts...)
	return l
}

func lineOfMissed(run store.MissedRun, bot store.Bot) line {
	return line{
		key: key{schedule: run.Schedule, missed: true}, state: missed, bot: bot,
		title: run.Name, gist: run.Note, time: run.Due,
		facts: view.Dotted(run.BotName, i18n.Plural("%d run was missed", "%d runs were missed", run.Count)),
	}
}
