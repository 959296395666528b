package when_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"omacrew/agents/schedule/when"
)

// now is a Wednesday.
var now = time.Date(2026, 6, 3, 10, 0, 0, 0, time.UTC)

// expect takes a result or a part of an error.
func expect(t *testing.T, typed, got string, err error, want string) {
	t.Helper()
	if err == nil && got != want || err != nil && (want == "" || !strings.Contains(err.Error(), want)) {
		t.Errorf("%q gives %q and %v, want %q", typed, got, err, want)
	}
}

func TestTime(t *testing.T) {
	for want, spellings := range map[string][]string{
		"Wed 2026-06-03 12:00": {"noon", "12pm", "12:00", "in 2 hours", "today at 12:00", "Wednesday noon"},
		"Thu 2026-06-04 00:00": {"midnight", "12am", "2026-06-04", "0"},
		"Thu 2026-06-04 09:00": {"9am", "9 AM", "9 a.m.", "at 09", "9:00", "9.00", "9h", "thu 9am", "9am on Thursday"},
		"Thu 2026-06-04 17:30": {
			"tomorrow 17:30", "Tomorrow, 5:30pm", "5.30 p.m. tomorrow", "tomorrow at 17h30", "2026-06-04T17:30",
			"2026-6-4 17:30", "2026/06/04 17:30:00", "4.6.2026 17:30", "4 June 2026 17:30", "June 4th at 5:30 pm",
			"Thursday, the 4th of June at 17:30", "Jun 4, 2026, 5:30 PM", "2026-06-04t19:30:00+02:00",
		},
		"Wed 2026-06-10 09:00": {"wednesday 9am", "next wednesday 9am"},
		"Mon 2026-06-08 17:00": {"next monday at 17", "at 17 on monday"},
		"Sun 2027-03-14 09:00": {"14/3/2027 9am", "3/14/2027 9am", "march 14 9am"},
		"Tue 2028-02-29 09:00": {"29 feb 9am"},

		"9am or 9pm":               {"9", "tomorrow at 9", "9 o'clock"},
		"2027-04-03 or 2027-03-04": {"3/4/2027 9am"},
		"2026-06-05 or 2026-06-12": {"next friday 9am"},
		"start of that day or":     {"friday at midnight"},
		"needs a time of day":      {"tomorrow", "friday", "14 march"},
		"is not a Friday":          {"friday 4 june 9am"},
		"is not a time of day":     {"25:00", "13pm", "9:75", "at 24"},
		"is not a date and time":   {"", "soon", "tomorrow 9am sharp", "2027-02-30 9am", "9am 10am", strings.Repeat("9am ", 99)},
	} {
		for _, typed := range spellings {
			got, err := when.Time(typed, now)
			expect(t, typed, got.UTC().Format("Mon 2006-01-02 15:04"), err, want)
		}
	}
}

func TestLength(t *testing.T) {
	for want, spellings := range map[string][]string{
		"15m0s":        {"15m", "15min", "15 mins", " 15  Minutes ", "in 15 minutes", "900s"},
		"1h30m0s":      {"1h30m", "1h 30m", "1.5h", "1.5 hours", "an hour and 30 minutes", "1 hr, 30 min"},
		"30m0s":        {"half an hour"},
		"36h0m0s":      {"1d12h"},
		"48h0m0s":      {"2d", "every other day"},
		"168h0m0s":     {"1w", "week", "weekly", "a week"},
		"or months":    {"1M", "in 3 M"},
		"not a length": {"", "15", "0m", "-5m", "1 month", "2 ms s x", "1h30", "99999999999w", "days hours", "h m"},
	} {
		for _, typed := range spellings {
			got, err := when.Length(typed)
			expect(t, typed, got.String(), err, want)
		}
	}
}

func TestWeekly(t *testing.T) {
	for want, spellings := range map[string][]string{
		"30 8 * * 1-5":        {"weekdays at 8:30", "Every weekday 8:30am", "mon-fri 08:30", "8:30 Monday to Friday"},
		"0 9 * * *":           {"daily at 9am", "every day at 9:00", "9am each day"},
		"0 9 * * 1":           {"mondays at 9am", "every mon 9am", "on Mondays at 9am"},
		"0 9 * * 1,3,5":       {"mon, wed and fri at 9am", "mon,wed,fri 9am"},
		"0 9 * * 5,6,0,1":     {"fri-mon 9am"},
		"":                    {"monday 9am", "9am", "every day", "tomorrow 9am", "0 9 * * 1-5", "every 2 hours"},
		"needs a time of day": {"weekdays", "every monday"},
	} {
		for _, typed := range spellings {
			got, err := when.Weekly(typed)
			expect(t, typed, got, err, want)
		}
	}
}

func TestZone(t *testing.T) {
	for typed, want := range map[string]string{
		"europe/paris": "Europe/Paris", "AMERICA/NEW YORK": "America/New_York", "utc": "UTC",
		"america/port-au-prince": "America/Port-au-Prince", "europe": "no time zone", "../etc/passwd": "no time zone",
	} {
		got, err := when.Zone(typed)
		expect(t, typed, got.String(), err, want)
	}
}

func seed() {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("18")
	}
}

func TestAnySpellingOfATimeReadsAsThatTime(t *testing.T) {
	seed()
	dates := []string{"2006-01-02", "2006/1/2", "2.1.2006", "2 January 2006", "Jan 2, 2006", "Monday, 2 Jan 2006"}
	clocks := []string{"15:04", "3:04pm", "3:04 PM", "15.04", "15h04", "15:04:05"}
	rapid.Check(t, func(t *rapid.T) {
		zone, err := when.Zone(
			rapid.SampledFrom([]string{"UTC", "Europe/Paris", "Australia/Lord_Howe"}).Draw(t, "zone"),
		)
		want := now.Add(time.Duration(rapid.IntRange(1, 2_000_000).Draw(t, "minutes")) * time.Minute).In(zone)
		date := want.Format(rapid.SampledFrom(dates).Draw(t, "date"))
		clock := want.Format(rapid.SampledFrom(clocks).Draw(t, "clock"))
		typed := fmt.Sprintf(
			rapid.SampledFrom([]string{"%s %s", "%s  at %s\r\n", "%[2]s on %[1]s"}).Draw(t, "order"),
			date,
			clock,
		)
		if rapid.Bool().Draw(t, "shouted") {
			typed = strings.ToUpper(typed)
		}
		got, readErr := when.Time(typed, now.In(zone))
		if err != nil || readErr != nil || got.Format(time.DateTime) != want.Format(time.DateTime) || got.After(want) {
			t.Fatalf("%q gives %s and %v, want %s", typed, got, readErr, want)
		}
	})
}

func TestAWordThatIsNotKnownIsNeverPassedOver(t *testing.T) {
	seed()
	words := []string{
		"every",
		"at",
		"in",
		"next",
		"9am",
		"17:30",
		"9",
		"monday",
		"weekdays",
		"2",
		"hours",
		"june",
		"-",
		",",
	}
	rapid.Check(t, func(t *rapid.T) {
		known := rapid.SliceOfN(rapid.SampledFrom(words), 1, 5).Draw(t, "words")
		typed := strings.Join(rapid.Permutation(append(known, "except")).Draw(t, "order"), " ")
		_, timeErr := when.Time(typed, now)
		_, lengthErr := when.Length(typed)
		cron, _ := when.Weekly(typed)
		if timeErr == nil || lengthErr == nil || cron != "" {
			t.Fatalf("%q is understood", typed)
		}
	})
}
