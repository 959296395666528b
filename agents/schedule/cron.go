package schedule

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"omacrew/agents/schedule/when"
	"omacrew/resources/i18n"
)

const (
	everyHour = 1<<24 - 1
	maxCron   = 200
)

// calendar is a cron expression in a zone. Spec works on wall-clock times written as UTC, which has no daylight saving.
type calendar struct {
	spec *cron.SpecSchedule
	zone *time.Location
}

// starBit marks a field that began with *. The parser sets it only where there is no step.
const starBit = 1 << 63

var (
	weekdayNumbers = strings.NewReplacer(
		"sun",
		"0",
		"mon",
		"1",
		"tue",
		"2",
		"wed",
		"3",
		"thu",
		"4",
		"fri",
		"5",
		"sat",
		"6",
	)
	rangeToSunday = regexp.MustCompile(`^(?:([1-7])-0|([0-7])-7|(7))(?:/([1-9]))?$`)
	stepPattern   = regexp.MustCompile(`/(\d+)`)
)

// parseCron follows cronie, which is Arch's cron.
func parseCron(expression string, zone *time.Location) (calendar, error) {
	fields := strings.Fields(strings.ToLower(expression))
	switch {
	case len(expression) > maxCron:
		return calendar{}, i18n.Errorf("A cron expression can have at most %d characters.", maxCron)
	case len(fields) == 5 && !strings.Contains(expression, "="): // the parser would take TZ=… for a zone
		fields[4] = withSundayAsZero(fields[4])
	case len(fields) != 1 || !strings.HasPrefix(fields[0], "@"):
		return calendar{}, i18n.Errorf(
			"A cron expression has five fields: minute, hour, day, month and weekday, as in “0 9 * * 1-5”.",
		)
	}
	parsed, err := cron.ParseStandard(strings.Join(fields, " "))
	if err != nil {
		return calendar{}, i18n.Errorf("“%s” is not a cron expression: %w", expression, err)
	}
	spec := parsed.(*cron.SpecSchedule) // only “@every …”, of two fields, is anything else
	spec.Location = time.UTC
	// A day must fit both fields if either begins with *, and otherwise one is enough.
	if len(fields) == 5 && (fields[2][0] == '*' || fields[4][0] == '*') {
		spec.Dom |= starBit
	}
	return calendar{spec, zone}, nil
}

// withSundayAsZero spells out the ranges of weekdays that end on Sunday, which the parser knows only as 0.
func withSundayAsZero(field string) string {
	var days []string
	for item := range strings.SplitSeq(weekdayNumbers.Replace(field), ",") {
		parts := rangeToSunday.FindStringSubmatch(item)
		if parts == nil {
			days = append(days, item)
			continue
		}
		from, _ := strconv.Atoi(parts[1] + parts[2] + parts[3]) // the pattern has checked both
		step, _ := strconv.Atoi(cmp.Or(parts[4], "1"))
		for day := from; day <= 7; day += step {
			days = append(days, strconv.Itoa(day%7))
		}
	}
	return strings.Join(days, ",")
}

// checkSteps refuses a step that is longer than its field, as in */90 for minutes, which would run every hour. It is
// for what is typed: a Schedule that is stored with one keeps running as it did.
func checkSteps(expression string) error {
	fields := strings.Fields(expression)
	for i, longest := range []int{60, 24, 31, 12, 7}[:min(len(fields), 5)] {
		for _, found := range stepPattern.FindAllStringSubmatch(fields[i], -1) {
			if step, err := strconv.Atoi(found[1]); err == nil && step > longest {
				return i18n.Errorf("In “%s”, the step is longer than its field, which starts again after %d. "+
					"Use an interval instead, such as every 90 minutes.", fields[i], longest)
			}
		}
	}
	return nil
}

// next returns the first run after a moment, or the zero time. An expression that names its hours runs once for a
// time that the clocks repeat, and at the jump for times that they skip. One for every hour follows real time.
func (c calendar) next(after time.Time) time.Time {
	namesHours := c.spec.Hour&everyHour != everyHour
	within, from := after.In(c.zone), after.Add(time.Nanosecond)
	for { // through the stretches of one offset each
		start, end := within.ZoneBounds()
		if !end.IsZero() && !end.After(within) { // as ZoneBounds has it on the last day of some leap years
			end = within.Add(24 * time.Hour)
		}
		offset := when.Offset(within)
		wall := from.UTC().Add(offset)
		if namesHours && !start.IsZero() {
			if reached := start.UTC().Add(when.Offset(start.Add(-time.Second))); reached.After(wall) {
				wall = reached
			}
		}
		wall = c.spec.Next(wall.Add(-time.Nanosecond))
		if wall.IsZero() {
			return wall
		}
		if at := wall.Add(-offset); end.IsZero() || at.Before(end) {
			return at.In(c.zone)
		}
		if namesHours && wall.Before(end.Add(when.Offset(end))) {
			return end
		}
		within, from = end, end
	}
}
