package when

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"omacrew/resources/i18n"
)

// A number by itself is a time of day only where nothing else can be meant: after “at”, or as the whole text.
var (
	clockPattern = regexp.MustCompile(`(?:^|,? )(?:at )?(?:(noon|midday|midnight)|` +
		`(\d{1,2})(?:(?:[:.h](\d\d))?(?::(\d\d))? ?([ap])\.?m\.?|[:.h](\d\d)(?::(\d\d))?h?|h))(?:,? |$)`)
	hourPattern = regexp.MustCompile(`(?:^|(?:^| )at )(\d{1,2})(?: o.?clock)?$|(?:^| )at (\d{1,2}) `)
)

// clock is a time of day that was part of a text.
type clock struct {
	given bool
	// sinceMidnight goes by the hands of the clock.
	sinceMidnight time.Duration
	// midnight means that this word was used, which does not tell which end of a day is meant.
	midnight bool
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // a pattern has checked it, and an empty one is zero
	return n
}

// cutClock takes the time of day out of a tidy text, and returns the other words.
func cutClock(text string) (found clock, rest string, err error) {
	without := func(part string) string { return strings.TrimSpace(strings.Replace(text, part, " ", 1)) }
	if parts := clockPattern.FindStringSubmatch(text); parts != nil {
		found, err = clockOf(parts)
		return found, without(parts[0]), err
	}
	parts := hourPattern.FindStringSubmatch(text)
	if parts == nil {
		return clock{}, text, nil
	}
	digits := parts[1] + parts[2]
	hour := number(digits)
	if hour >= 1 && hour <= 12 && digits[0] != '0' {
		return clock{}, "", i18n.Errorf(
			"“%[1]d” could be %[1]dam or %[1]dpm. Say which, or give a time such as 17:00.",
			hour,
		)
	}
	if hour > 23 {
		return clock{}, "", notAClock(digits)
	}
	return clock{given: true, sinceMidnight: time.Duration(hour) * time.Hour}, without(parts[0]), nil
}

// clockOf takes a match of clockPattern.
func clockOf(parts []string) (clock, error) {
	word, half := parts[1], parts[5]
	if word == "midnight" {
		return clock{given: true, midnight: true}, nil
	}
	if word != "" {
		return clock{given: true, sinceMidnight: 12 * time.Hour}, nil
	}
	hour, minute, second := number(parts[2]), number(parts[3]+parts[6]), number(parts[4]+parts[7])
	if hour > 23 || minute > 59 || second > 59 || half != "" && (hour < 1 || hour > 12) {
		return clock{}, notAClock(strings.Trim(parts[0], ", "))
	}
	if half != "" {
		hour %= 12
	}
	if half == "p" {
		hour += 12
	}
	return clock{given: true, sinceMidnight: time.Duration(hour*3600+minute*60+second) * time.Second}, nil
}

func notAClock(typed string) error {
	return i18n.Errorf("“%.200s” is not a time of day, such as 9am or 17:30.", typed)
}

func errMidnight() error {
	return i18n.Errorf("Midnight could be the start of that day or its end. Say 00:00 or 23:59.")
}

func errNoClock(typed string) error {
	return i18n.Errorf("“%s” needs a time of day, such as 9am or 17:30.", typed)
}

// Clock reads a time of day, such as 9am, 17:30 or noon.
func Clock(typed string) (hour, minute int, err error) {
	found, rest, err := cutClock(tidy(typed))
	if err == nil && (!found.given || rest != "") {
		err = notAClock(typed)
	}
	return int(found.sinceMidnight.Hours()), int(found.sinceMidnight.Minutes()) % 60, err
}
