package ui

import (
	"slices"
)

// trailLength is how far Back leads.
const trailLength = 50

// stop is a page, or else a Thread.
type stop struct{ page, bot, thread string }

// trail is where the person has been, ending with where they are.
type trail []stop

func (t *trail) visit(at stop) {
	stops := *t
	if at == (stop{}) || len(stops) > 0 && stops[len(stops)-1] == at {
		return
	}
	if len(stops) > 0 &&
		stops[len(stops)-1] == (stop{bot: at.bot}) { // a Thread that had not begun is no place to go back to
		stops = stops[:len(stops)-1]
	}
	stops = append(stops, at)
	*t = stops[max(0, len(stops)-trailLength):]
}

// back returns the stop before this one, and forgets this one.
func (t *trail) back() (stop, bool) {
	if len(*t) < 2 {
		return stop{}, false
	}
	*t = (*t)[:len(*t)-1]
	return (*t)[len(*t)-1], true
}

// forget takes out a stop that has been deleted.
func (t *trail) forget(gone stop) {
	*t = slices.Compact(slices.DeleteFunc(*t, func(at stop) bool { return at == gone }))
}
