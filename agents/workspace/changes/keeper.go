package changes

import (
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"omacrew/agents/workspace/snapshot"
	"omacrew/resources/folder"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

const (
	// tidyAfter is how long after some work the snapshots are tidied. It is put off that often while Turns run.
	tidyAfter = 5 * time.Minute
	putOff    = 12
)

// Keeper lets old snapshots go, and keeps the rest within their space.
type Keeper struct {
	*shelf
	occupancy *Occupancy
	used      chan struct{}
}

func (k *Keeper) noteUse() {
	select {
	case k.used <- struct{}{}:
	default:
	}
}

// run tidies soon after the start and after any work, and otherwise daily.
func (k *Keeper) run() {
	for k.pause(tidyAfter, nil) {
		for range putOff {
			if turns, _ := k.occupancy.count(); turns == 0 || !k.pause(tidyAfter, nil) {
				break
			}
		}
		if k.life.Err() != nil {
			return
		}
		if err := k.Tidy(); err != nil {
			slog.Warn("could not tidy the snapshots", "error", err)
			k.noteUse()
		}
		k.pause(24*time.Hour, k.used)
	}
}

// pause reports false once the app is closing.
func (k *Keeper) pause(duration time.Duration, until <-chan struct{}) bool {
	timer := time.NewTimer(duration)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-until:
	case <-k.life.Done():
	}
	return k.life.Err() == nil
}

// Tidy deletes the snapshots that are too old or that nothing needs. While the rest take too much space, it lets younger
// ones go too.
func (k *Keeper) Tidy() error {
	for age := k.config.Age; ; age = (age * 2 / 3).Truncate(time.Minute) {
		if err := k.keepOnly(age); err != nil || age == 0 || folder.Size(k.config.Dir) <= k.config.Size {
			return err
		}
	}
}

// Clear deletes all snapshots but those of running Turns. Nothing that has ended can be undone afterwards.
func (k *Keeper) Clear() error {
	if err := k.awaitRecovery(k.life); err != nil {
		return err
	}
	return k.keepOnly(0)
}

func (k *Keeper) keepOnly(age time.Duration) error {
	_, journalErr := os.Lstat(k.journalFile())
	inUse := i18n.Errorf("The snapshots are in use. Try again in a moment.")
	if journalErr == nil || !k.using.TryLock() {
		return inUse
	}
	defer k.using.Unlock()
	if k.opening.Load() > 0 {
		return inUse
	}
	defer k.config.Bus.Announce(bus.Event{Kind: bus.FilesChanged})
	since := time.Now().Add(-age)
	versions, err := k.config.Store.ExpireChanges(store.Time(since.UnixMilli()))
	if err != nil {
		return err
	}
	keep := make([]snapshot.Entry, len(versions))
	for i, version := range versions {
		keep[i] = entryOf(version)
	}
	if age == 0 {
		since = since.Add(time.Hour) // pruning itself saves the latest looks
	}
	return k.snapshots.Prune(keep, since)
}

func (s *shelf) journalFile() string { return filepath.Join(s.config.Dir, "journal") }
