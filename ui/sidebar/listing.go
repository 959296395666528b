package sidebar

import (
	"errors"
	"slices"

	"omacrew/computer"
	"omacrew/store"
)

// threadsAtFirst is how many Threads are listed, and threadsMore how many each "Earlier Threads" adds.
const threadsAtFirst, threadsMore = 6, 30

const workersListed = 5

// unfolding is the Bot whose Threads are listed, and how many of them at most. The archive is folded at zero.
type unfolding struct {
	bot              string
	recent, archived int
}

// listing is all that the sidebar has read.
type listing struct {
	unfolding unfolding
	bots      []store.BotSummary
	// The lists of recent and of archived Threads have one more than is shown, if there is one.
	pinned, recent, archived []store.Thread
	// projects has the name for each of their folders.
	projects map[string]string
	screens  []computer.State
	// workers are those that have not finished, and chosenWorker is the unfolded Bot's id if that is one, finished or not.
	workers            []store.Worker
	chosenWorker       string
	requests, failures int
}

// readListing runs off the main thread.
func readListing(services Services, of unfolding) (listing, error) {
	l := listing{unfolding: of, projects: map[string]string{}, screens: services.Computer.Screens()}
	var errs [8]error
	var chosen store.Worker
	var requests []store.Request
	l.bots, errs[0] = services.Store.BotsAndGroups()
	l.pinned, errs[1] = services.Store.PinnedThreads(of.bot)
	l.recent, errs[2] = services.Store.RecentThreads(of.bot, of.recent+len(l.pinned)+1)
	l.archived, errs[3] = services.Store.ArchivedThreads(of.bot, of.archived+1)
	l.workers, errs[4] = services.Store.Workers(0)
	l.failures, errs[5] = services.Store.Failures()
	requests, errs[6] = services.Inbox.Requests()
	chosen, _, errs[7] = services.Store.AsWorker(of.bot)
	l.chosenWorker, l.requests = chosen.Bot, len(requests)
	l.bots = slices.DeleteFunc(l.bots, func(bot store.BotSummary) bool { return bot.Worker })
	l.recent = slices.DeleteFunc(l.recent, func(thread store.Thread) bool { return thread.Pinned })
	for _, thread := range slices.Concat(l.pinned, l.recent, l.archived) {
		if _, known := l.projects[thread.Folder]; !known {
			l.projects[thread.Folder] = services.Workspace.ProjectName(thread.Folder)
		}
	}
	return l, errors.Join(errs[:]...)
}

func (l listing) items() []item {
	var items []item
	for _, bot := range l.bots {
		var inLine []string
		screen := slices.IndexFunc(l.screens, func(s computer.State) bool { return s.Bot == bot.ID })
		if screen >= 0 {
			inLine = l.screens[screen].Waiting
		}
		items = append(items, item{role: toBot, bot: bot, group: bot.ID, inLine: len(inLine) > 0})
		if bot.ID == l.unfolding.bot {
			items = append(items, l.threadItems(bot, inLine)...)
		}
		items = append(items, l.workerItems(bot.ID)...)
	}
	if len(items) > 0 {
		items = append(items, item{role: toNewBot})
	}
	return items
}

func (l listing) threadItems(bot store.BotSummary, inLine []string) (items []item) {
	add := func(threads []store.Thread, limit int, more role) {
		for _, thread := range threads[:min(len(threads), limit)] {
			items = append(items, item{
				role: toThread, bot: bot, group: bot.ID, thread: thread,
				project: l.projects[thread.Folder], inLine: slices.Contains(inLine, thread.ID),
			})
		}
		if len(threads) > limit {
			items = append(items, item{role: more, bot: bot, group: bot.ID})
		}
	}
	add(l.pinned, len(l.pinned), toEarlier)
	add(l.recent, l.unfolding.recent, toEarlier)
	if len(l.archived) > 0 {
		items = append(items, item{role: toArchive, bot: bot, group: bot.ID, open: l.unfolding.archived > 0})
	}
	if l.unfolding.archived > 0 {
		add(l.archived, l.unfolding.archived, toMoreArchived)
	}
	return items
}

// workerItems has the first few of a lead's Workers. The Team page has them all.
func (l listing) workerItems(lead string) (items []item) {
	for _, worker := range l.workers {
		if worker.Lead == lead && len(items) < workersListed {
			items = append(items, item{
				role:   toThread,
				group:  lead,
				bot:    store.BotSummary{Bot: store.Bot{ID: worker.Bot, Name: worker.Name, Worker: true}},
				thread: store.Thread{ID: worker.Thread, Bot: worker.Bot, Title: worker.Task, Activity: worker.Activity},
			})
		}
	}
	return items
}

// lacks reports whether a row that is not among the items has ceased to be, and not only to be listed.
func (l listing) lacks(i item) bool {
	hasBot := slices.ContainsFunc(l.bots, func(bot store.BotSummary) bool { return bot.ID == i.group })
	if !hasBot || i.group != l.unfolding.bot || i.bot.Worker {
		return !hasBot
	}
	// The last of the recent ones has been read only to know that there are more.
	isPushedOut := i.role == toThread && !i.thread.Archived && len(l.recent) > l.unfolding.recent &&
		i.thread.Updated <= l.recent[l.unfolding.recent].Updated
	return !isPushedOut
}
