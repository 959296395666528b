package when

import (
	"strings"
	"time"

	"omacrew/resources/i18n"
)

// Weekday is the name of a day of the week.
func Weekday(d time.Weekday) string {
	return []string{
		i18n.T("Sunday"), i18n.T("Monday"), i18n.T("Tuesday"), i18n.T("Wednesday"), i18n.T("Thursday"),
		i18n.T("Friday"), i18n.T("Saturday"),
	}[d]
}

// Moment names a time in the zone of now, such as “Tomorrow at 09:00”. The words hold for the rest of the day.
func Moment(t, now time.Time) string {
	t = t.In(now.Location())
	date := func(t time.Time) time.Time { return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC) }
	switch days, clock := date(t).Sub(date(now))/Day, t.Format("15:04"); {
	case days == -1:
		return i18n.Sprintf("Yesterday at %s", clock)
	case days == 0:
		return i18n.Sprintf("Today at %s", clock)
	case days == 1:
		return i18n.Sprintf("Tomorrow at %s", clock)
	case days > 1 && days < 7:
		return i18n.Sprintf("%s at %s", Weekday(t.Weekday()), clock)
	default:
		return i18n.Sprintf("%s at %s", t.Format(time.DateOnly), clock)
	}
}

// NextRuns names the times at which something will run.
func NextRuns(runs []time.Time, now time.Time) string {
	var named []string
	for _, run := range runs {
		named = append(named, Moment(run, now))
	}
	return i18n.Sprintf("Next: %s", strings.Join(named, " · "))
}
