package schedule

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"omacrew/agents/schedule/when"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// Rhythm says how a Schedule repeats, such as “Weekdays at 09:00”.
func Rhythm(timing store.Timing) string {
	switch {
	case timing.Once():
		return i18n.T("Once")
	case timing.Cron == "":
		return intervalWords(timing.Every)
	case timing.Zone != "":
		return i18n.Sprintf("%s (%s)", cronWords(timing.Cron), timing.Zone)
	}
	return cronWords(timing.Cron)
}

func intervalWords(every time.Duration) string {
	switch {
	case every == time.Minute:
		return i18n.T("Every minute")
	case every == time.Hour:
		return i18n.T("Every hour")
	case every == when.Day:
		return i18n.T("Every day")
	case every%when.Day == 0:
		return i18n.Plural("Every %d day", "Every %d days", int(every/when.Day))
	case every%time.Hour == 0:
		return i18n.Plural("Every %d hour", "Every %d hours", int(every/time.Hour))
	case every%time.Minute == 0:
		return i18n.Plural("Every %d minute", "Every %d minutes", int(every/time.Minute))
	}
	return i18n.Plural("Every %d second", "Every %d seconds", int(every/time.Second))
}

// TimeOfDay takes apart a cron expression that runs at one time of day. Days is its last three fields.
func TimeOfDay(expression string) (clock, days string, ok bool) {
	fields := strings.Fields(expression)
	if len(fields) != 5 {
		return "", "", false
	}
	minute, minuteErr := strconv.Atoi(fields[0])
	hour, hourErr := strconv.Atoi(fields[1])
	return fmt.Sprintf("%02d:%02d", hour, minute), strings.Join(fields[2:], " "), minuteErr == nil && hourErr == nil
}

var listedDays = regexp.MustCompile(`^\* \* [0-7](,[0-7])+$`)

func cronWords(expression string) string {
	if clock, days, ok := TimeOfDay(expression); ok {
		weekday, weekdayErr := strconv.Atoi(strings.TrimPrefix(days, "* * "))
		date, dateErr := strconv.Atoi(strings.TrimSuffix(days, " * *"))
		switch {
		case days == "* * *":
			return i18n.Sprintf("Every day at %s", clock)
		case days == "* * 1-5" || strings.EqualFold(days, "* * mon-fri"):
			return i18n.Sprintf("Weekdays at %s", clock)
		case weekdayErr == nil && weekday >= 0:
			return i18n.Sprintf("Every %s at %s", when.Weekday(time.Weekday(weekday%7)), clock)
		case days == "* * 6,0" || strings.EqualFold(days, "* * sat-sun"):
			return i18n.Sprintf("Weekends at %s", clock)
		case listedDays.MatchString(days):
			var names []string
			for number := range strings.SplitSeq(strings.TrimPrefix(days, "* * "), ",") {
				names = append(names, when.Weekday(time.Weekday(number[0]-'0')%7))
			}
			return i18n.Sprintf("Every %s at %s", strings.Join(names, ", "), clock)
		case dateErr == nil:
			return i18n.Sprintf("Day %d of each month at %s", date, clock)
		}
	}
	minutes, hourly := strings.CutSuffix(expression, " * * * *")
	step, stepped := strings.CutPrefix(minutes, "*/")
	switch n, err := strconv.Atoi(step); {
	case expression == "* * * * *":
		return intervalWords(time.Minute)
	case hourly && err == nil && !stepped:
		return i18n.Sprintf("Every hour at :%02d", n)
	case hourly && err == nil && n > 0 && 60%n == 0:
		return intervalWords(time.Duration(n) * time.Minute)
	}
	return i18n.Sprintf("Cron “%s”", expression)
}

// Outlook says when a Schedule runs next, or why it does not.
func Outlook(s store.Schedule, now time.Time) string {
	switch {
	case s.Request != 0:
		if s.Command == "" {
			return i18n.T("Waits for approval")
		}
		return i18n.T("Its check waits for approval")
	case s.PausedBy != "":
		return i18n.T("Paused")
	case s.Next == 0:
		return i18n.T("No more runs")
	case s.Next <= stamp(now):
		return i18n.T("Due now")
	}
	return i18n.Sprintf("Next: %s", when.Moment(s.Next.Local(), now))
}

// namedRuns is how many runs [Upcoming] names.
const namedRuns = 3

// Upcoming is [Outlook] with the next few runs in place of one. It may read a zone from the disk.
func Upcoming(s store.Schedule, now time.Time) string {
	runs, err := Preview(s.Timing, now, namedRuns)
	if err != nil || s.Request != 0 || s.PausedBy != "" || s.Next <= stamp(now) {
		return Outlook(s, now)
	}
	return when.NextRuns(runs, now)
}

// StateWords names the state of a Run.
func StateWords(run store.Run) string {
	switch {
	case run.Waiting:
		return i18n.T("Waiting for you")
	case run.Retrying():
		return i18n.T("Failed")
	}
	return map[store.RunState]string{
		store.RunDue: i18n.T("Due"), store.RunQueued: i18n.T("Queued"), store.RunRunning: i18n.T("Running"),
		store.RunDone: i18n.T("Done"), store.RunFailed: i18n.T("Failed"), store.RunStopped: i18n.T("Stopped"),
		store.RunInterrupted: i18n.T("Interrupted"), store.RunSuperseded: i18n.T("Superseded"),
		store.RunUnchanged: i18n.T("Nothing new"), store.RunMissed: i18n.T("Missed"),
	}[run.State]
}

// Result says how a Schedule's last Run went: what the Bot said, or why it failed and when it is tried again. It is empty
// if there has been none.
func Result(last store.LastRun, now time.Time) string {
	result := StateWords(last.Run)
	if detail := cmp.Or(last.Note, last.Gist); detail != "" {
		result = i18n.Sprintf("%s: %s", result, detail)
	}
	if last.Retrying() {
		result += " " + RetryWords(last.Wake, now)
	}
	return result
}

// RetryWords says when a Run that has failed is tried again.
func RetryWords(wake store.Time, now time.Time) string {
	return i18n.Sprintf("Next try: %s.", when.Moment(wake.Local(), now))
}
