package schedule_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"omacrew/agents/schedule"
	"omacrew/agents/schedule/when"
	"omacrew/store"
)

func TestPreview(t *testing.T) {
	const york = "America/New_York"
	for _, test := range []struct{ cron, zone, from, want string }{
		{"30 1 * * *", york, "2026-10-31 12:00", "2026-11-01T01:30:00-04:00 2026-11-02T01:30:00-05:00"},
		{"30 1 * * *", york, "2026-11-01T01:10:00-05:00", "2026-11-02T01:30:00-05:00"},
		{"30 2 * * *", york, "2027-03-13 12:00", "2027-03-14T03:00:00-04:00 2027-03-15T02:30:00-04:00"},
		{"0,30 2,3 * * *", york, "2027-03-14", "2027-03-14T03:00:00-04:00 2027-03-14T03:30:00-04:00"},
		{"30 * * * *", york, "2026-11-01 00:45",
			"2026-11-01T01:30:00-04:00 2026-11-01T01:30:00-05:00 2026-11-01T02:30:00-05:00"},
		{"30 * * * *", york, "2027-03-14 01:00", "2027-03-14T01:30:00-05:00 2027-03-14T03:30:00-04:00"},
		{"0 9 * * *", york, "2040-12-30 12:00", "2040-12-31T09:00:00-05:00 2041-01-01T09:00:00-05:00"},
		{"0 0 29 2 *", "Europe/Paris", "2026-01-01", "2028-02-29T00:00:00+01:00 2032-02-29T00:00:00+01:00"},
		{"0 9 * * 6-7", "UTC", "2026-06-01", "2026-06-06T09:00:00Z 2026-06-07T09:00:00Z 2026-06-13T09:00:00Z"},
		{"0 9 * * SAT-SUN", "UTC", "2026-06-01", "2026-06-06T09:00:00Z 2026-06-07T09:00:00Z 2026-06-13T09:00:00Z"},
		{"0 9 * * 3-7/2", "UTC", "2026-06-01", "2026-06-03T09:00:00Z 2026-06-05T09:00:00Z 2026-06-07T09:00:00Z"},
		{"0 9 */2 * MON", "UTC", "2026-06-02", "2026-06-15T09:00:00Z 2026-06-29T09:00:00Z 2026-07-13T09:00:00Z"},
		{"0 9 1-7 * */2", "UTC", "2026-06-05", "2026-06-06T09:00:00Z 2026-06-07T09:00:00Z 2026-07-02T09:00:00Z"},
		{"0 9 3 * MON", "UTC", "2026-06-02", "2026-06-03T09:00:00Z 2026-06-08T09:00:00Z"},
		{"*/90 * * * *", "UTC", "2026-06-02", "2026-06-02T01:00:00Z 2026-06-02T02:00:00Z"},
		{"@daily", "America/Santiago", "2026-09-05 12:00", "2026-09-06T01:00:00-03:00 2026-09-07T00:00:00-03:00"},
	} {
		var got []string
		from, want := must(schedule.ParseTime(test.from, test.zone, time.Now())), strings.Fields(test.want)
		for _, run := range must(schedule.Preview(store.Timing{Cron: test.cron, Zone: test.zone}, from, len(want))) {
			got = append(got, run.Format(time.RFC3339))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q after %s runs at %q, want %q", test.cron, test.from, got, want)
		}
	}
}

func TestTimesOfDayHoldAcrossAChangeOfTheClocks(t *testing.T) {
	const york = "America/New_York"
	now := must(schedule.ParseTime("2027-03-13 09:00", york, time.Now()))
	for typed, want := range map[schedule.When]string{
		{At: "2027-03-14 02:30"}:              "03-14 03:00 -04",
		{At: "2027-11-07 01:30"}:              "11-07 01:30 -04",
		{Every: "1d"}:                         "03-14 09:00 -04, 03-15 09:00 -04",
		{Every: "1d", At: "2027-03-12 09:00"}: "03-14 09:00 -04, 03-15 09:00 -04",
		{Every: "1d", At: "2027-03-13 02:30"}: "03-14 03:00 -04, 03-15 02:30 -04",
		{Every: "1w", At: "2027-11-01 09:00"}: "11-01 09:00 -04, 11-08 09:00 -05",
		{Every: "12h"}:                        "03-13 21:00 -05, 03-14 10:00 -04",
	} {
		typed.Zone = york
		var got []string
		for _, run := range must(schedule.Preview(must(typed.Timing(now)), now, 2)) {
			got = append(got, run.Format("01-02 15:04 -07"))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%+v runs at %q, want %s", typed, got, want)
		}
	}
}

func TestBadTimings(t *testing.T) {
	for when, want := range map[schedule.When]string{
		{}:                               "in one way",
		{Every: "1h", Cron: "* * * * *"}: "in one way",
		{Every: "59s"}:                   "between a minute",
		{Every: "0s"}:                    "not a length",
		{In: "soon"}:                     "not a length",
		{At: "soon"}:                     "not a date",
		{Cron: "*/90 * * * *"}:           "step is longer",
		{Cron: "0 */36 * * *"}:           "step is longer",
		{Cron: "0 9 * * FRI-MON"}:        "not a cron expression",
		{Every: "weekdays"}:              "needs a time of day",
		{Every: "day at 9"}:              "9am or 9pm",
		{At: "2020-01-01"}:               "has passed",
		{Cron: "@every 1s"}:              "five fields",
		{Cron: "TZ=UTC"}:                 "five fields",
		{Cron: "61 * * * *"}:             "not a cron expression",
		{Cron: "0 0 30 2 *"}:             "never comes",
		{Cron: "@daily", Zone: "Mars"}:   "no time zone",
	} {
		timing, err := when.Timing(at("08:00"))
		if err == nil {
			_, err = schedule.Preview(timing, at("08:00"), 1)
		}
		expectError(t, err, want)
	}
}

func TestWords(t *testing.T) {
	for typed, want := range map[schedule.When]string{
		{In: "2h"}:                              "Once; Today at 10:00",
		{Every: "90m"}:                          "Every 90 minutes; Today at 09:30",
		{Every: "3d"}:                           "Every 3 days; Thursday at 08:00",
		{At: "9am"}:                             "Once; Today at 09:00",
		{At: "Tomorrow  17:30"}:                 "Once; Tomorrow at 17:30",
		{At: "in 48h"}:                          "Once; Wednesday at 08:00",
		{In: "15min"}:                           "Once; Today at 08:15",
		{Every: "1w"}:                           "Every 7 days; 2026-06-08 at 08:00",
		{At: "every 2 hours"}:                   "Every 2 hours; Today at 10:00",
		{Every: "day", At: "7am"}:               "Every day; Tomorrow at 07:00",
		{At: "weekdays at 8:30"}:                "Weekdays at 08:30; Today at 08:30",
		{Every: "weekdays at 8:30"}:             "Weekdays at 08:30; Today at 08:30",
		{Cron: "weekdays at 8:30"}:              "Weekdays at 08:30; Today at 08:30",
		{Every: "Tue and Thu", At: "6pm"}:       "Every Tuesday, Thursday at 18:00; Tomorrow at 18:00",
		{At: "every weekend at noon"}:           "Weekends at 12:00; Saturday at 12:00",
		{Cron: "@DAILY", Zone: "europe/paris"}:  "Cron “@DAILY” (Europe/Paris); Today at 22:00",
		{Cron: "0 7 * * 1-5"}:                   "Weekdays at 07:00; Tomorrow at 07:00",
		{Cron: "5 7 * * 7"}:                     "Every Sunday at 07:05; Sunday at 07:05",
		{Cron: "0 9 15 * *"}:                    "Day 15 of each month at 09:00; 2026-06-15 at 09:00",
		{Cron: "*/15 * * * *"}:                  "Every 15 minutes; Today at 08:15",
		{Cron: "*/45 * * * *"}:                  "Cron “*/45 * * * *”; Today at 08:45",
		{Cron: "0 9 * * *", Zone: "Asia/Tokyo"}: "Every day at 09:00 (Asia/Tokyo); Tomorrow at 00:00",
	} {
		now := time.Date(2026, 6, 1, 8, 0, 0, 0, time.Local)
		if typed.Zone != "" {
			now = at("08:00")
		}
		timing := must(typed.Timing(now))
		got := schedule.Rhythm(timing) + "; " + when.Moment(must(schedule.Preview(timing, now, 1))[0], now)
		if got != want {
			t.Errorf("%+v is %q, want %q", typed, got, want)
		}
	}
}

// The reference watches a clock on the wall minute by minute, around a change of the zone's offset.
func TestCronAgreesWithWatchingTheClock(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("6")
	}
	zones := []string{
		"America/New_York",
		"Europe/London",
		"Australia/Lord_Howe",
		"America/Santiago",
		"America/Havana",
		"Africa/Cairo",
		"Pacific/Chatham",
		"Antarctica/Troll",
	}
	rapid.Check(t, func(t *rapid.T) {
		zone := must(time.LoadLocation(rapid.SampledFrom(zones).Draw(t, "zone")))
		_, change := time.Date(
			rapid.IntRange(2024, 2036).Draw(t, "year"),
			time.Month(rapid.IntRange(1, 12).Draw(t, "month")),
			1,
			12,
			0,
			0,
			0,
			zone,
		).ZoneBounds()
		minute, hour := rapid.IntRange(0, 59).Draw(t, "minute"), rapid.SampledFrom(
			[]int{-1, 0, 1, 2, 3, 23},
		).Draw(t, "hour")
		from := change.Add(time.Duration(rapid.IntRange(-26*60, 90).Draw(t, "from")) * time.Minute)

		wall := func(t time.Time) time.Time {
			return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), 0, 0, time.UTC)
		}
		var want []time.Time
		now := from.Add(-4 * time.Hour)
		for reached := wall(now); len(want) < 30 && now.Before(from.Add(72*time.Hour)); now = now.Add(time.Minute) {
			runs := hour < 0 && now.Minute() == minute
			for reached.Before(wall(now)) {
				reached = reached.Add(time.Minute)
				runs = runs || reached.Hour() == hour && reached.Minute() == minute
			}
			if runs && now.After(from) {
				want = append(want, now)
			}
		}
		cron := strings.Replace(fmt.Sprintf("%d %d * * *", minute, hour), "-1", "*", 1)
		got := must(schedule.Preview(store.Timing{Cron: cron, Zone: zone.String()}, from, len(want)))
		if !slices.EqualFunc(got, want, time.Time.Equal) {
			t.Fatalf("%q after %s runs at\n%v, want\n%v", cron, from, got, want)
		}
	})
}
