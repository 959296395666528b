package schedules

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"omacrew/agents/schedule"
	"omacrew/agents/schedule/when"
	"omacrew/store"
)

// The choices of the row Repeat.
const (
	never = iota
	daily
	weekdays
	weekly
	interval
	byCron
)

// units are the choices of the row Unit.
var units = []time.Duration{time.Minute, time.Hour, 24 * time.Hour}

// form is a Timing as the dialog's rows have it. Day counts from Monday.
type form struct {
	repeat, day, unit     uint
	amount                int
	at, clock, cron, zone string
}

// formOf gives the rows that a Timing does not use something to start from.
func formOf(timing store.Timing, now time.Time) form {
	f := form{repeat: daily, unit: 1, amount: 1, clock: "09:00", cron: "0 9 * * 1-5", zone: timing.Zone}
	f.at = now.Truncate(time.Hour).Add(time.Hour).Format(schedule.TimeLayout)
	switch {
	case timing.Cron != "":
		f.repeat, f.cron = byCron, timing.Cron
		clock, days, ok := schedule.TimeOfDay(timing.Cron)
		switch weekday, err := strconv.Atoi(strings.TrimPrefix(days, "* * ")); {
		case !ok:
		case days == "* * *":
			f.repeat, f.clock = daily, clock
		case days == "* * 1-5":
			f.repeat, f.clock = weekdays, clock
		case err == nil:
			f.repeat, f.clock, f.day = weekly, clock, uint(weekday+6)%7
		}
	case timing.Every != 0:
		f.repeat = interval
		for i, unit := range units {
			if i == 0 || timing.Every%unit == 0 {
				f.unit, f.amount = uint(i), int(timing.Every/unit)
			}
		}
	case timing.At != 0:
		f.repeat, f.at = never, timing.At.Local().Format(schedule.TimeLayout)
	}
	return f
}

func (f form) timing(now time.Time) (store.Timing, error) {
	typed := schedule.When{Cron: f.cron, Zone: f.zone}
	switch f.repeat {
	case never:
		typed = schedule.When{At: f.at}
	case interval:
		typed = schedule.When{Every: (time.Duration(f.amount) * units[f.unit]).String()}
	case daily, weekdays, weekly:
		hour, minute, err := when.Clock(f.clock)
		if err != nil {
			return store.Timing{}, err
		}
		days := map[uint]string{daily: "*", weekdays: "1-5", weekly: fmt.Sprint((f.day + 1) % 7)}
		typed.Cron = fmt.Sprintf("%d %d * * %s", minute, hour, days[f.repeat])
	}
	return typed.Timing(now)
}
