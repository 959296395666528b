// Package sidebar lists the Bots, with the Threads of the chosen one below it.
package sidebar

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/crew"
	"omacrew/store"
	"omacrew/ui/view"
)

// threadsAtOnce is how many Threads are listed at first, and how many each "Earlier Threads" adds.
const threadsAtOnce = 8

// Sidebar is the pane.
type Sidebar struct {
	Root *gtk.Widget
	List *gtk.ListBox

	views  *view.Context
	rows   *view.List[place, *row]
	loader *view.Loader[listing]
	chosen place
	limit  int
}

// place is what a row leads to: a Bot, one of its Threads, or more of them.
type place struct {
	bot, thread string
	more        bool
}

type listing struct {
	bots    []store.BotSummary
	threads []store.Thread
}

// New returns a Sidebar. Choose is called for a click on a Thread, or with "" for one on a Bot. Loaded is called
// whenever the Bots have been read.
func New(views *view.Context, choose func(bot, thread string), loaded func([]store.Bot)) *Sidebar {
	s := &Sidebar{views: views, limit: threadsAtOnce}
	view.Build("sidebar.ui", s)
	s.rows = view.NewRowList[place](s.List, newRow)
	s.loader = view.NewLoader(views, s.prepare, func(l listing, err error) {
		if !view.Failed(s.Root, err) {
			s.show(l)
			loaded(view.Keys(l.bots, func(summary store.BotSummary) store.Bot { return summary.Bot }))
		}
	})
	s.List.ConnectRowActivated(func(activated *gtk.ListBoxRow) {
		to := s.rows.Rows()[activated.Index()].place
		if to.more {
			s.limit += 5 * threadsAtOnce
			s.loader.Load()
			return
		}
		choose(to.bot, to.thread)
	})
	views.Watch(func(change crew.Change) {
		switch change.Kind {
		case crew.BotChanged, crew.ThreadChanged, crew.RequestsChanged, crew.Lagged:
			s.loader.Load()
		default:
		}
	})
	s.loader.Load()
	return s
}

// Select marks the Thread that is shown, or the Bot for a Thread that has not begun.
func (s *Sidebar) Select(bot, thread string) {
	if bot != s.chosen.bot {
		s.limit = threadsAtOnce
	}
	s.chosen = place{bot: bot, thread: thread}
	s.loader.Cancel()
	s.loader.Load()
}

func (s *Sidebar) prepare() func() (listing, error) {
	bot, limit := s.chosen.bot, s.limit
	return func() (l listing, err error) {
		if l.bots, err = s.views.Crew.BotSummaries(); err == nil {
			l.threads, err = s.views.Crew.RecentThreads(bot, limit+1)
		}
		return l, err
	}
}

func (s *Sidebar) show(l listing) {
	var places []place
	var fills []func(*row)
	add := func(p place, fill func(*row)) { places, fills = append(places, p), append(fills, fill) }
	for _, bot := range l.bots {
		add(place{bot: bot.ID}, func(r *row) { r.showBot(bot) })
		if bot.ID != s.chosen.bot {
			continue
		}
		for i, thread := range l.threads {
			if i == s.limit {
				add(place{bot: bot.ID, more: true}, (*row).showMore)
				break
			}
			add(place{bot: bot.ID, thread: thread.ID}, func(r *row) { r.showThread(thread) })
		}
	}

	var selected *gtk.ListBoxRow
	for i, r := range s.rows.Set(places) {
		r.place = places[i]
		fills[i](r)
		if r.place == s.chosen || selected == nil && r.place == (place{bot: s.chosen.bot}) {
			selected = r.Root
		}
	}
	if selected != nil && !selected.IsSelected() {
		s.List.SelectRow(selected)
	}
}
