package schedule

import (
	"time"

	"omacrew/agents/alarm"
	"omacrew/store"
)

// Clock tells the time of day and has one alarm, which works as an [alarm.Alarm] does.
type Clock interface {
	Now() time.Time
	Set(at time.Time) error
	Wait() bool
	Close()
}

type wallClock struct{ *alarm.Alarm }

// Now drops the monotonic reading, which stands still during a suspend.
func (wallClock) Now() time.Time { return time.Now().Round(0) }

// stamp and moment convert between the two kinds of time, zero for zero.
func stamp(t time.Time) store.Time {
	if t.IsZero() {
		return 0
	}
	return store.Time(t.UnixMilli())
}

func moment(t store.Time) time.Time {
	if t == 0 {
		return time.Time{}
	}
	return t.Local()
}
