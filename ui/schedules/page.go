// Package schedules is the page that lists Schedules, with the dialogs to edit one and to read its history.
package schedules

import (
	"embed"
	"time"

	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// Page lists every Schedule. While it is out of sight it reads nothing.
type Page struct {
	Root          *gtk.Widget
	Start         *gtk.Box
	Content       *gtk.Stack
	List          *gtk.ListBox
	Add, AddFirst *gtk.Button

	views    *view.Context
	services Services
	open     func(bot, thread string)
	rows     *view.List[int64, *row]
	loader   *view.Loader[listing]
	bots     []store.Bot
	// midnight is when “tomorrow” stops being true.
	midnight glib.SourceHandle
}

type listing struct {
	schedules []store.Schedule
	// last has the last Run of each.
	last []store.LastRun
	bots []store.Bot
}

// NewPage returns a Page that calls open with the Thread of a run that is chosen.
func NewPage(views *view.Context, services Services, open func(bot, thread string)) *Page {
	p := &Page{views: views, services: services, open: open}
	view.Build(uiFiles, "schedules.ui", p)
	p.rows = view.NewRowList[int64](p.List, p.newRow)
	p.loader = view.NewLoader(views, func() func() (listing, error) { return p.read }, p.show)
	p.List.ConnectRowActivated(func(row *gtk.ListBoxRow) { p.showHistory(p.rows.Rows()[row.Index()].schedule) })
	for _, button := range []*gtk.Button{p.Add, p.AddFirst} {
		button.ConnectClicked(func() { p.edit(store.Schedule{}) })
	}
	p.Root.ConnectMap(p.loader.Load)
	p.Root.ConnectUnmap(func() {
		p.loader.Cancel()
		p.forgetMidnight()
	})
	views.Watch(func(change bus.Event) {
		if change.Concerns(bus.SchedulesChanged, bus.BotChanged, bus.RequestsChanged) && p.Root.Mapped() {
			p.loader.Load()
		}
	})
	return p
}

// read runs off the main thread.
func (p *Page) read() (l listing, err error) {
	bots, err := p.services.Store.BotsAndGroups()
	for _, bot := range bots {
		if !bot.Worker {
			l.bots = append(l.bots, bot.Bot)
		}
	}
	if err == nil {
		l.schedules, err = p.services.Store.Schedules("")
	}
	l.last = make([]store.LastRun, len(l.schedules))
	for i := 0; err == nil && i < len(l.schedules); i++ {
		l.last[i], err = p.services.Store.LastRun(l.schedules[i].ID)
	}
	return l, err
}

func (p *Page) show(l listing, err error) {
	if view.Failed(p.Root, err) {
		return
	}
	p.bots = l.bots
	now := p.services.Schedules.Now()
	for i, r := range p.rows.Set(view.Keys(l.schedules, func(s store.Schedule) int64 { return s.ID })) {
		r.show(l.schedules[i], l.last[i], l.bots, now)
	}
	showList(p.Content, len(l.schedules))
	p.forgetMidnight()
	if len(l.schedules) > 0 {
		wait := time.Date(now.Year(), now.Month(), now.Day()+1, 0, 0, 1, 0, now.Location()).Sub(now)
		p.midnight = glib.TimeoutSecondsAdd(uint(max(wait.Seconds(), 60)), func() {
			p.midnight = 0
			p.loader.Load()
		})
	}
}

func (p *Page) forgetMidnight() {
	if p.midnight != 0 {
		glib.SourceRemove(p.midnight)
	}
	p.midnight = 0
}

func showList(content *gtk.Stack, length int) {
	page := "list"
	if length == 0 {
		page = "empty"
	}
	content.SetVisibleChildName(page)
}
