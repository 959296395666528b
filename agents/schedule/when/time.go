package when

import (
	"regexp"
	"strings"
	"time"

	"omacrew/resources/i18n"
)

var (
	// isoJoint is the T between a date and a time.
	isoJoint  = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)t`)
	ordinal   = regexp.MustCompile(`(\d)(?:st|nd|rd|th|\.)( |$)`)
	slashDate = regexp.MustCompile(`^(\d{1,2})[/-](\d{1,2})[/-]\d{4}$`)
	filler    = strings.NewReplacer(",", "", " of ", " ", "the ", "", "sept ", "sep ")

	layoutsWithYear = []string{
		"2006-1-2",
		"2006/1/2",
		"2006.1.2",
		"2.1.2006",
		"2 Jan 2006",
		"Jan 2 2006",
		"2 January 2006",
		"January 2 2006",
		"2/1/2006",
		"1/2/2006",
		"2-1-2006",
		"1-2-2006",
	}
	layoutsWithoutYear = []string{"2 Jan", "Jan 2", "2 January", "January 2"}
)

// Time reads a moment, in the zone of now unless it has an offset of its own. It takes RFC 3339, “in 2 hours”, and a
// day with a time of day, such as “tomorrow 17:30”. Whatever is left out is the next that fits, but a whole date
// without a time is the start of that day.
func Time(typed string, now time.Time) (time.Time, error) {
	text := tidy(typed)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00"} {
		exact, err := time.Parse(layout, strings.ToUpper(strings.Replace(text, " ", "T", 1)))
		if err == nil {
			return exact, nil
		}
	}
	if strings.HasPrefix(text, "in ") {
		length, err := Length(typed)
		return Add(now, length), err
	}
	at, day, err := cutClock(isoJoint.ReplaceAllString(text, "$1 "))
	if err != nil {
		return time.Time{}, err
	}
	dates, isWhole, err := datesOf(day, onTheWall(now).Truncate(Day))
	switch {
	case err != nil:
		return time.Time{}, err
	case len(dates) == 0 || text == "":
		return time.Time{}, i18n.Errorf(
			"“%.200s” is not a date and time, such as “tomorrow 9am” or “2027-03-14 17:30”.", typed)
	case !at.given && !isWhole:
		return time.Time{}, errNoClock(typed)
	case at.midnight && day != "":
		return time.Time{}, errMidnight()
	}
	var moment time.Time
	for _, date := range dates {
		moment = reached(date.Add(at.sinceMidnight), now.Location())
		if moment.After(now) {
			break
		}
	}
	return moment, nil
}

// datesOf lists the dates that the words can stand for, the earliest first. Dates are midnights in UTC. IsWhole means
// that the year was given.
func datesOf(words string, today time.Time) (dates []time.Time, isWhole bool, err error) {
	words = strings.TrimPrefix(strings.TrimPrefix(words, "on "), "this ")
	switch words {
	case "":
		return []time.Time{today, today.Add(Day)}, false, nil
	case "today":
		return []time.Time{today}, false, nil
	case "tomorrow":
		return []time.Time{today.Add(Day)}, false, nil
	}
	name, saysNext := strings.CutPrefix(words, "next ")
	if weekday, isWeekday := weekdayOf(name); isWeekday {
		coming := today.AddDate(0, 0, int(weekday-today.Weekday()+7)%7)
		if !saysNext {
			return []time.Time{coming, coming.Add(7 * Day)}, false, nil
		}
		return nextWeekday(words, coming, today)
	}
	words = filler.Replace(ordinal.ReplaceAllString(filler.Replace(words), "$1$2"))
	name, date, _ := strings.Cut(words, " ")
	weekday, namesWeekday := weekdayOf(name)
	if !namesWeekday {
		return calendarDates(words, today)
	}
	dates, isWhole, err = calendarDates(date, today)
	if len(dates) > 0 && dates[0].Weekday() != weekday {
		return nil, false, i18n.Errorf("%s is not a %s.", dates[0].Format(time.DateOnly), Weekday(weekday))
	}
	return dates, isWhole, err
}

// nextWeekday reads “next Friday”, which some take for the coming one and others for that of next week.
func nextWeekday(words string, coming, today time.Time) ([]time.Time, bool, error) {
	if coming.Equal(today) {
		return []time.Time{coming.Add(7 * Day)}, false, nil
	}
	_, thisWeek := today.ISOWeek()
	if _, itsWeek := coming.ISOWeek(); itsWeek != thisWeek {
		return []time.Time{coming}, false, nil
	}
	return nil, false, eitherDate(words, coming, coming.Add(7*Day))
}

func eitherDate(words string, one, other time.Time) error {
	return i18n.Errorf("“%s” could be %s or %s. Give the date in that form.",
		words, one.Format(time.DateOnly), other.Format(time.DateOnly))
}

func calendarDates(words string, today time.Time) (dates []time.Time, isWhole bool, err error) {
	for _, layout := range layoutsWithYear {
		date, err := time.Parse(layout, words)
		if err != nil {
			continue
		}
		if slashDate.MatchString(words) && date.Day() <= 12 && date.Day() != int(date.Month()) {
			swapped := time.Date(date.Year(), time.Month(date.Day()), int(date.Month()), 0, 0, 0, 0, time.UTC)
			return nil, false, eitherDate(words, date, swapped)
		}
		return []time.Time{date}, true, nil
	}
	for _, layout := range layoutsWithoutYear {
		date, err := time.Parse(layout, words)
		if err != nil {
			continue
		}
		for year := today.Year(); len(dates) < 2; year++ {
			inYear := date.AddDate(year, 0, 0)
			if inYear.Day() == date.Day() && !inYear.Before(today) { // not every year has 29 February
				dates = append(dates, inYear)
			}
		}
		break
	}
	return dates, false, nil
}
