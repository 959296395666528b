package sidebar

import (
	"slices"

	"omacrew/store"
)

// role is what a row leads to.
type role int

const (
	toBot role = iota
	toThread
	toEarlier
	toArchive
	toMoreArchived
	toNewBot
)

// place tells rows apart. The row of a Worker has that Worker as its bot.
type place struct {
	role        role
	bot, thread string
}

// item is what a row stands for.
type item struct {
	role   role
	bot    store.BotSummary
	thread store.Thread
	// group is the id of the Bot that it is listed with.
	group string
	// project names the Thread's repository or folder.
	project string
	// inLine means that it waits for the seat or for its Screen, and open that the archive is unfolded.
	inLine, open bool
}

func (i item) place() place { return place{i.role, i.bot.ID, i.thread.ID} }

// selectable reports whether it is a Thread that can be marked or deleted.
func (i item) selectable() bool { return i.role == toThread && !i.bot.Worker }

// steady returns the fresh items, arranged so that no row moves from the top down to the one under the pointer. A row that
// would go stays, unless gone says that it has ceased to be. One that would come in above is left out.
func steady(shown, fresh []item, pointed int, gone func(item) bool) []item {
	var items []item
	for _, old := range shown[:pointed+1] {
		at := slices.IndexFunc(fresh, func(i item) bool { return i.place() == old.place() })
		switch {
		case at >= 0:
			items = append(items, fresh[at])
		case !gone(old):
			items = append(items, old)
		}
	}
	held := slices.Clone(items)
	for _, i := range fresh {
		isHeld := slices.ContainsFunc(held, func(other item) bool { return other.place() == i.place() })
		if !isHeld && i.group == shown[pointed].group {
			items = append(items, i)
		}
	}
	for _, i := range fresh {
		isPassed := slices.ContainsFunc(held, func(other item) bool { return other.group == i.group })
		if !isPassed && i.group != shown[pointed].group {
			items = append(items, i)
		}
	}
	return items
}
