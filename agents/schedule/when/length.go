// Package when reads times, lengths of time and weekly rhythms as people say them in English, and names times in
// words. What could mean two things gets an error that says so. The libraries for this guess instead, or pass over the
// words that they do not know, and a Schedule would then run at the wrong time.
package when

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"omacrew/resources/i18n"
)

// Day is a length that goes by the calendar wherever it is added to a time. See [Add].
const Day = 24 * time.Hour

const (
	// maxTyped is the most bytes that are read, and maxLength is well within what a Duration holds.
	maxTyped  = 200
	maxLength = 100 * 366 * Day
)

var (
	units = map[string]time.Duration{
		"s": time.Second, "sec": time.Second, "second": time.Second,
		"m": time.Minute, "min": time.Minute, "minute": time.Minute,
		"h": time.Hour, "hr": time.Hour, "hour": time.Hour, "hourly": time.Hour,
		"d": Day, "day": Day, "daily": Day,
		"w": 7 * Day, "wk": 7 * Day, "week": 7 * Day, "weekly": 7 * Day,
	}
	amounts         = map[string]float64{"": 1, "a ": 1, "an ": 1, "half an ": 0.5, "half a ": 0.5, "other ": 2}
	minutesOrMonths = regexp.MustCompile(`^\D*\d+\s*M\s*$`)
	lengthPart      = regexp.MustCompile(`^(\d+(?:\.\d+)?|half an? |an? |other |) ?([a-z]+)(?:,? and |, | |)`)
)

// tidy folds case and spacing. It returns "" for text that is too long to be a time.
func tidy(typed string) string {
	if len(typed) > maxTyped {
		return ""
	}
	return strings.Join(strings.Fields(strings.ToLower(typed)), " ")
}

// Length reads one such as 15min, 1h30m, “2 days” or “half an hour”. It may begin with “in” or “every”.
func Length(typed string) (time.Duration, error) {
	if minutesOrMonths.MatchString(typed) {
		return 0, i18n.Errorf("“%.200s” could be minutes or months. Write min, or give months in days or weeks.", typed)
	}
	text := strings.TrimPrefix(strings.TrimPrefix(tidy(typed), "in "), "every ")
	length, err := time.ParseDuration(text)
	if err != nil {
		length = sumOfParts(text)
	}
	if length <= 0 || length > maxLength {
		return 0, i18n.Errorf("“%.200s” is not a length of time, such as 30m, 1h30m, 2 days or 1 week.", typed)
	}
	return length, nil
}

// sumOfParts returns zero unless it understands all of the text.
func sumOfParts(text string) time.Duration {
	total := 0.0
	for text != "" {
		part := lengthPart.FindStringSubmatch(text)
		if part == nil || part[1] == "" && total > 0 {
			return 0
		}
		unit, known := units[part[2]]
		if !known && len(part[2]) > 2 {
			unit, known = units[strings.TrimSuffix(part[2], "s")]
		}
		amount, inWords := amounts[part[1]]
		if !inWords {
			amount, _ = strconv.ParseFloat(part[1], 64) // the pattern has checked it
		}
		total += amount * float64(unit)
		if !known || total > float64(maxLength) {
			return 0
		}
		text = text[len(part[0]):]
	}
	return time.Duration(total)
}
