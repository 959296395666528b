// Package sidebar lists the Bots, with the Threads of the chosen one below it.
package sidebar

import (
	"embed"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"slices"
	"strconv"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/files"
	"omacrew/ui/manage"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

const noPointer = -1

// The list starts with a screenful of rows. The rest follows after that many milliseconds, so that the Thread is
// painted first.
const restAfter = 400

// Sidebar is the pane.
type Sidebar struct {
	Root, MenuParent                     *gtk.Widget
	List, Pages                          *gtk.ListBox
	InboxCount, WorkerCount, ScreenCount *gtk.Label
	Menu                                 *gtk.PopoverMenu
	SelectionBin                         adw.Bin

	views     *view.Context
	services  Services
	events    Events
	manage    *manage.Actions
	rows      *view.List[place, *row]
	loader    *view.Loader[listing]
	bots      []store.BotSummary
	selection *selection
	chosen    place
	unfolding unfolding
	// pointerY is where the pointer is in the list, or noPointer.
	pointerY int
	// page is the name of the page that is shown in place of the chosen Thread, if any.
	page string
	// whole means that the time for only the first rows is over.
	whole bool
}

// Events is what a Sidebar tells its window. An empty thread stands for a Bot's own row.
type Events struct {
	Chosen  func(bot, thread string)
	Dropped func(bot, thread string, incoming files.Incoming)
	// Page is called with the name of a page that the person has chosen in place of a Thread.
	Page func(name string)
	// Loaded is called whenever the Bots have been read. Worker is the id of the chosen Bot, if that is one.
	Loaded func(bots []store.BotSummary, worker string)
	// Detach and Created are those of [manage.Actions].
	Detach  func(store.Thread)
	Created func(store.Bot)
}

// New returns a Sidebar, which fills itself.
func New(views *view.Context, services Services, events Events) *Sidebar {
	s := &Sidebar{views: views, services: services, events: events, pointerY: noPointer}
	view.Build(uiFiles, "sidebar.ui", s)
	s.manage = manage.NewActions(views, services.Manage, s.Root, events.Detach, events.Created)
	s.Root.InsertActionGroup("manage", s.manage.Group)
	s.rows = view.NewRowList[place](s.List, s.newRow)
	s.selection = &selection{bin: s.SelectionBin, manage: s.manage, rows: s.rows.Rows}
	s.loader = view.NewLoader(views, s.prepare, s.show)
	s.followPointer()
	for _, list := range []*gtk.ListBox{s.List, s.Pages} { // whose selection follows the keyboard through them
		focus := gtk.NewEventControllerFocus()
		focus.ConnectLeave(func() { views.Post(s.markPlace) })
		list.AddController(focus)
	}
	s.List.ConnectRowActivated(func(activated *gtk.ListBoxRow) { s.activate(s.rows.Rows()[activated.Index()].item) })
	s.Pages.ConnectRowActivated(func(activated *gtk.ListBoxRow) { events.Page(activated.Name()) })
	kinds := []bus.Kind{
		bus.BotChanged,
		bus.ThreadChanged,
		bus.RequestsChanged,
		bus.ScreenChanged,
		bus.SeatChanged,
		bus.SchedulesChanged,
		bus.TeamChanged,
	}
	views.Watch(func(change bus.Event) {
		if change.Concerns(kinds...) {
			s.Refresh()
		}
	})
	s.Refresh()
	glib.TimeoutAdd(restAfter, func() {
		s.whole = true
		s.Refresh()
	})
	return s
}

func (s *Sidebar) activate(i item) {
	switch i.role {
	case toBot, toThread:
		s.events.Chosen(i.bot.ID, i.thread.ID)
		return
	case toNewBot:
		s.Root.ActivateAction("win.new-bot", nil)
	case toEarlier:
		s.unfold(i.bot.ID)
		s.unfolding.recent += threadsMore
	case toArchive, toMoreArchived:
		s.unfold(i.bot.ID)
		s.unfolding.archived += threadsMore
		if i.open {
			s.unfolding.archived = 0
		}
	}
	s.pointerY = noPointer // the new rows belong in the place of this one
	s.Refresh()
}

func (s *Sidebar) unfold(bot string) {
	if bot != s.unfolding.bot {
		s.unfolding = unfolding{bot: bot, recent: threadsAtFirst}
	}
}

// Refresh reads the list again, which also brings its times up to date.
func (s *Sidebar) Refresh() { s.loader.Load() }

// Select marks the Thread that is shown, or the Bot for a Thread that has not begun.
func (s *Sidebar) Select(bot, thread string) {
	s.unfold(bot)
	s.chosen = place{role: toThread, bot: bot, thread: thread}
	s.loader.Cancel()
	s.Refresh()
}

// SelectPage marks a page, or the Thread again for "".
func (s *Sidebar) SelectPage(name string) {
	if name == s.page {
		return
	}
	s.page = name
	s.markPlace()
}

// markPlace selects the row of what is shown, and no other.
func (s *Sidebar) markPlace() {
	s.Pages.UnselectAll()
	for i := 0; s.Pages.RowAtIndex(i) != nil; i++ {
		row := s.Pages.RowAtIndex(i)
		if row.Name() == s.page {
			s.List.UnselectAll()
			s.Pages.SelectRow(row)
		}
	}
	s.Refresh()
}

// Neighbour returns the Bot that many rows from the chosen one, going round at the ends.
func (s *Sidebar) Neighbour(step int) (bot string) {
	if len(s.bots) == 0 {
		return ""
	}
	at := slices.IndexFunc(s.bots, func(bot store.BotSummary) bool { return bot.ID == s.chosen.bot })
	return s.bots[(max(at, 0)+step+len(s.bots))%len(s.bots)].ID
}

// NeighbourThread returns the Thread that many rows from the chosen one. Past the ends of a Bot's Threads it lists more of
// them, or else returns the next Bot and no Thread.
func (s *Sidebar) NeighbourThread(step int) (bot, thread string) {
	var own []item
	for _, r := range s.rows.Rows() {
		if r.item.selectable() && r.item.bot.ID == s.chosen.bot {
			own = append(own, r.item)
		}
	}
	next := slices.IndexFunc(own, func(i item) bool { return i.place() == s.chosen }) + step
	if next < 0 || next >= len(own) {
		return s.Neighbour(step), ""
	}
	if next == len(own)-1 {
		s.unfolding.recent += threadsAtFirst
	}
	return own[next].bot.ID, own[next].thread.ID
}

func (s *Sidebar) prepare() func() (listing, error) {
	of := s.unfolding
	return func() (listing, error) { return readListing(s.services, of) }
}

// arrange holds the rows still while the pointer is on them, unless that would hide the one that the person has turned to.
func (s *Sidebar) arrange(l listing) []item {
	fresh := l.items()
	if s.pointerY == noPointer || s.List.RowAtY(s.pointerY) == nil {
		return fresh
	}
	shown := view.Each(s.rows.Rows(), func(r *row) item { return r.item })
	pointed := s.List.RowAtY(s.pointerY).Index()
	if shown[pointed].role == toNewBot {
		return fresh
	}
	held := steady(shown, fresh, pointed, l.lacks)
	isChosen := func(i item) bool { return i.place() == s.chosen }
	if slices.ContainsFunc(fresh, isChosen) && !slices.ContainsFunc(held, isChosen) {
		return fresh
	}
	return held
}

func (s *Sidebar) show(l listing, err error) {
	if view.Failed(s.Root, err) {
		return
	}
	items := s.arrange(l)
	if !s.whole {
		items = items[:min(len(items), screenful())]
	}
	var selected *gtk.ListBoxRow
	for i, r := range s.rows.Set(view.Keys(items, item.place)) {
		r.show(items[i])
		at := items[i].place()
		if at == s.chosen || selected == nil && at == (place{role: toBot, bot: s.chosen.bot}) {
			selected = r.Root
		}
	}
	s.selection.show()
	if selected == nil {
		s.List.UnselectAll()
	} else if !selected.IsSelected() && s.page == "" {
		s.List.SelectRow(selected)
	}
	for label, count := range map[*gtk.Label]int{s.InboxCount: l.requests + l.failures, s.WorkerCount: len(l.workers),
		s.ScreenCount: len(l.screens)} {
		label.SetText(strconv.Itoa(count))
		label.SetVisible(count > 0)
	}
	s.InboxCount.SetTooltipText(view.Dotted(
		i18n.Plural("%d needs you", "%d need you", l.requests), i18n.Plural("%d failed", "%d failed", l.failures),
	))
	s.bots = l.bots
	s.events.Loaded(l.bots, l.chosenWorker)
}

// screenful is how many rows fill the list on the tallest monitor. The window has no size yet when it is needed.
func screenful() (rows int) {
	const pixelsPerRow = 60
	monitors := gdk.DisplayGetDefault().Monitors()
	for i := range monitors.NItems() {
		rows = max(rows, monitors.Item(i).Cast().(*gdk.Monitor).Geometry().Height()/pixelsPerRow)
	}
	return rows
}
