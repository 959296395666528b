package commit

import (
	"errors"
	"slices"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// otherCourses lists the Threads that share the checkout of one, as its forks do.
func (c *Config) otherCourses(thread store.Thread) ([]store.Thread, error) {
	threads, err := c.Store.Threads(thread.Bot)
	isElsewhere := func(other store.Thread) bool { return other.ID == thread.ID || other.Folder != thread.Folder }
	return slices.DeleteFunc(threads, isElsewhere), err
}

// tellCourses tells a Thread, and those that share its checkout, what has become of that.
func (c *Config) tellCourses(thread store.Thread, notice, note string) error {
	others, err := c.otherCourses(thread)
	for _, course := range append(others, thread) {
		err = errors.Join(err, c.tell(course, notice, note))
	}
	return err
}

// checkLatest fails if another course has worked since a Thread last did, since that Thread does not show its work.
func (c *Config) checkLatest(thread store.Thread, others []store.Thread) error {
	latest, latestTurn := thread, int64(0)
	for _, course := range append(slices.Clip(others), thread) {
		turn, err := c.Store.LastTurn(course.ID)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if turn.ID > latestTurn {
			latest, latestTurn = course, turn.ID
		}
	}
	if latest.ID != thread.ID {
		return i18n.Errorf(
			"“%s” has worked in the same copy since, so nothing was discarded. You can discard it from there.",
			latest.Title,
		)
	}
	return nil
}
