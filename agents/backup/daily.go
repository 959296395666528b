package backup

import (
	"errors"
	"log/slog"
	"os"
	"slices"
	"sync"
	"time"

	"omacrew/agents/alarm"
	"omacrew/resources/folder"
	"omacrew/store"
)

const (
	// keptDays is how long a daily copy stays, and so how long deleted text does.
	keptDays = 7
	// afterStart leaves the start of the app to the window, and retryAfter is for a copy that was not made.
	afterStart = 2 * time.Second
	retryAfter = time.Hour
)

// Daily keeps a copy of the database for each day on which the app runs.
type Daily struct {
	database *store.Reader
	clock    alarm.Clock
	running  sync.WaitGroup
}

// StartDaily begins to keep them. The Daily closes the clock.
func StartDaily(database *store.Reader, clock alarm.Clock) *Daily {
	d := &Daily{database: database, clock: clock}
	_ = clock.Set(clock.Now().Add(afterStart)) // it fails only once it is closed
	d.running.Go(func() {
		for clock.Wait() {
			now := clock.Now().Local()
			next := time.Date(now.Year(), now.Month(), now.Day()+1, 0, 0, 1, 0, time.Local)
			if !d.keep(now) {
				next = now.Add(retryAfter)
			}
			_ = clock.Set(next)
		}
	})
	return d
}

// Close makes today's copy if there is none yet, as on the first day. It comes before the store is closed.
func (d *Daily) Close() {
	d.clock.Close()
	d.running.Wait()
	d.keep(d.clock.Now())
}

// keep reports whether today has its copy. Older ones go only then, so that the last good one stays.
func (d *Daily) keep(now time.Time) bool {
	copies, today := store.DailyCopies(d.database.Dir()), store.Day(now)
	if !slices.ContainsFunc(copies, func(c store.DailyCopy) bool { return c.Day == today }) {
		bots, err := d.database.BotSummaries()
		if err == nil && len(bots) == 0 && len(copies) == 0 {
			return false // there is nothing to lose yet
		}
		if err == nil {
			err = d.checkSpace()
		}
		if err == nil {
			err = d.database.KeepDailyCopy(today)
		}
		if err != nil {
			slog.Error("could not keep the daily copy of the database", "error", err)
			return false
		}
	}
	for _, old := range copies {
		if old.Day <= store.Day(now.AddDate(0, 0, -keptDays)) {
			if err := os.Remove(old.Path); err != nil {
				slog.Warn("could not remove an old copy of the database", "error", err)
			}
		}
	}
	return true
}

// checkSpace keeps a copy from being what fills the disk.
func (d *Daily) checkSpace() error {
	free, err := folder.Free(d.database.Dir())
	if err == nil && free < 3*folder.Size(d.database.Path(), d.database.Path()+"-wal") {
		return errors.New("the disk has too little room")
	}
	return err
}
