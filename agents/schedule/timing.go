package schedule

import (
	"strings"
	"time"

	"omacrew/agents/schedule/when"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
)

// The limits of a Timing and of a preview.
const (
	MinInterval = time.Minute
	MaxInterval = 366 * when.Day
	MaxPreview  = 1000
)

// TimeLayout is how a time is shown for editing.
const TimeLayout = "2006-01-02 15:04"

// When is a Timing as it is typed, in the words that the package [when] reads. At is a time, In and Every are lengths,
// and Zone is what they are read in. With Every, At or In gives the first run. At, Every and Cron each also take days
// of the week with a time, such as “weekdays at 8:30”.
type When struct{ At, In, Every, Cron, Zone string }

// Timing reads what was typed at the moment now.
func (w When) Timing(now time.Time) (store.Timing, error) {
	w.At, w.In, w.Every, w.Cron = plain.OneLine(
		w.At,
	), plain.OneLine(
		w.In,
	), plain.OneLine(
		w.Every,
	), plain.OneLine(
		w.Cron,
	)
	if (w.Cron == "") == (w.At+w.In+w.Every == "") || w.At != "" && w.In != "" {
		return store.Timing{}, i18n.Errorf(
			"Say when it runs in one way: a time, a delay, an interval or a cron expression.",
		)
	}
	zone, err := when.Zone(w.Zone)
	if err != nil {
		return store.Timing{}, err
	}
	timing, err := w.read(now.In(zone))
	if err != nil {
		return timing, err
	}
	if zone != time.Local {
		timing.Zone = zone.String()
	}
	_, err = seriesOf(timing)
	return timing, err
}

func (w When) read(now time.Time) (timing store.Timing, err error) {
	if strings.HasPrefix(strings.ToLower(w.At), "every ") && w.Every == "" {
		w.At, w.Every = "", w.At
	}
	timing.Cron, err = w.cron()
	if err != nil || timing.Cron != "" {
		return timing, err
	}
	var first time.Time
	if w.Every != "" {
		timing.Every, err = when.Length(w.Every)
		if err != nil {
			return timing, err
		}
		first = when.Add(now, timing.Every)
	}
	switch {
	case w.At != "":
		first, err = when.Time(w.At, now)
	case w.In != "":
		var delay time.Duration
		delay, err = when.Length(w.In)
		first = when.Add(now, delay)
	}
	timing.At = stamp(first)
	return timing, err
}

// cron returns the expression that was given, or one for days of the week that were. It is empty for other Timings.
func (w When) cron() (string, error) {
	if w.Cron != "" {
		if expression, err := when.Weekly("every " + w.Cron); expression != "" || err != nil {
			return expression, err
		}
		return w.Cron, checkSteps(w.Cron)
	}
	if w.Every == "" {
		return when.Weekly(w.At)
	}
	if _, err := when.Length(w.Every); err == nil || w.In != "" {
		return "", nil
	}
	return when.Weekly(strings.TrimSuffix("every "+w.Every+" at "+w.At, " at "))
}

// ParseTime reads a time in a zone, as [when.Time] does.
func ParseTime(typed, zoneName string, now time.Time) (time.Time, error) {
	zone, err := when.Zone(zoneName)
	if err != nil {
		return time.Time{}, err
	}
	return when.Time(typed, now.In(zone))
}

// series returns the first run after a moment, in the zone of its Timing, or the zero time.
type series func(after time.Time) time.Time

func seriesOf(timing store.Timing) (series, error) {
	zone, err := when.Zone(timing.Zone)
	switch {
	case err != nil:
		return nil, err
	case timing.Cron != "":
		c, err := parseCron(timing.Cron, zone)
		return c.next, err
	case timing.Every != 0 && (timing.Every < MinInterval || timing.Every > MaxInterval ||
		timing.Every%time.Second != 0):
		return nil, i18n.Errorf("An interval must be between a minute and 366 days, in whole seconds.")
	}
	first := timing.At.Local().In(zone)
	return func(after time.Time) time.Time {
		switch {
		case first.After(after):
			return first
		case timing.Every == 0:
			return time.Time{}
		}
		if timing.Every%when.Day != 0 {
			// Counted from the first run, so that lateness never adds up.
			every := timing.Every.Milliseconds()
			return time.UnixMilli(first.UnixMilli() + ((after.UnixMilli()-first.UnixMilli())/every+1)*every).In(zone)
		}
		return nextByDays(first, int(timing.Every/when.Day), after)
	}, nil
}

// nextByDays keeps the time of day of the first run, even across a change of the clocks.
func nextByDays(first time.Time, days int, after time.Time) time.Time {
	passed := int((after.Unix() - first.Unix()) / int64(when.Day.Seconds()))
	for count := passed / days; ; count++ {
		if run := when.AddDays(first, count*days); run.After(after) {
			return run
		}
	}
}

// Preview lists up to count runs after a moment. It is an error if there is none.
func Preview(timing store.Timing, after time.Time, count int) (runs []time.Time, err error) {
	if count < 1 || count > MaxPreview {
		return nil, i18n.Errorf("The count must be between 1 and %d.", MaxPreview)
	}
	next, err := seriesOf(timing)
	if err != nil {
		return nil, err
	}
	for at := next(after); !at.IsZero() && len(runs) < count; at = next(at) {
		runs = append(runs, at)
	}
	switch {
	case len(runs) > 0:
		return runs, nil
	case timing.Once():
		return nil, i18n.Errorf("That time has passed.")
	}
	return nil, i18n.Errorf("“%s” names a day that never comes.", timing.Cron)
}
