package when

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	listJoint  = regexp.MustCompile(` ?(?:, and |,| and |&) ?`)
	rangeJoint = regexp.MustCompile(` ?[-–] ?| to | through `)
	// groups has the weekday field of a cron expression for each word that stands for several days.
	groups = map[string]string{
		"day": "*", "daily": "*", "everyday": "*",
		"weekday": "1-5", "weekdays": "1-5", "workday": "1-5", "workdays": "1-5",
		"weekend": "6,0", "weekends": "6,0",
	}
)

// weekdayOf takes the name of a day, or at least its first three letters.
func weekdayOf(word string) (time.Weekday, bool) {
	word = strings.TrimSuffix(word, ".")
	for day := time.Sunday; day <= time.Saturday; day++ {
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(day.String()), word) {
			return day, true
		}
	}
	return 0, false
}

// Weekly reads days of the week with a time of day, such as “weekdays at 8:30” or “every Monday 9am”, and returns the
// cron expression for that. It returns "" for any other text, and for one day that is not said to repeat.
func Weekly(typed string) (cron string, err error) {
	if _, err := Length(typed); err == nil { // such as “in 48h”, which looks like a time of day
		return "", nil
	}
	at, words, clockErr := cutClock(tidy(typed))
	if clockErr != nil {
		return "", clockErr
	}
	days, repeats := strings.CutPrefix(strings.Replace(words, "each ", "every ", 1), "every ")
	days = strings.TrimPrefix(strings.TrimPrefix(days, "every "), "on ")
	if _, isOneDay := weekdayOf(days); isOneDay && !repeats {
		return "", nil
	}
	field := weekdayField(days)
	switch {
	case field == "" || field == "*" && !at.given: // which is a length
		return "", nil
	case !at.given:
		return "", errNoClock(strings.TrimSpace(typed))
	case at.midnight && field != "*":
		return "", errMidnight()
	case at.sinceMidnight%time.Minute != 0:
		return "", notAClock(typed)
	}
	return fmt.Sprintf("%d %d * * %s", int(at.sinceMidnight.Minutes())%60, int(at.sinceMidnight.Hours()), field), nil
}

// weekdayField is that of a cron expression, or "" unless all the words are days.
func weekdayField(days string) string {
	if field, isGroup := groups[days]; isGroup {
		return field
	}
	var listed []string
	for _, item := range listJoint.Split(days, -1) {
		var ends []time.Weekday
		for _, name := range rangeJoint.Split(item, 2) {
			day, known := weekdayOf(strings.Replace(name, "days", "day", 1))
			if !known {
				return ""
			}
			ends = append(ends, day)
		}
		for day := ends[0]; ; day = (day + 1) % 7 {
			listed = append(listed, strconv.Itoa(int(day)))
			if day == ends[len(ends)-1] {
				break
			}
		}
	}
	return strings.Replace(strings.Join(listed, ","), "1,2,3,4,5", "1-5", 1)
}
