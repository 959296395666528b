// Package team is the page on what Bots do among themselves: Workers, Chains, the action log and what it all costs.
package team

import (
	"embed"
	"errors"
	"time"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/receipt"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// How much of the past is shown. The command line has the rest.
const (
	recentWorkers, recentChains, recentActions = 150, 50, 150
	recentDays                                 = 14
)

// Page reads nothing while it is out of sight.
type Page struct {
	Root                                *gtk.Widget
	Start                               *gtk.Box
	Workers, Chains, Log, Usage         *gtk.Box
	NoWorkers, NoChains, NoLog, NoUsage *gtk.Widget

	views    *view.Context
	services Services
	open     func(bot, thread string)
	tabs     [4]*view.Sections
	receipt  *receipt.Dialog // made on first need
}

type snapshot struct {
	workers  []store.Worker
	projects []store.Project
	chains   []store.Chain
	actions  []store.Action
	spending []store.Spending
	settings store.Settings
	today    store.Unattended
	kept     []store.Checkout
	// names has those of the Bots that lead, by id.
	names map[string]string
}

// NewPage returns the Page. Open shows a Thread, whose Bot is given if it is known.
func NewPage(views *view.Context, services Services, open func(bot, thread string)) *Page {
	p := &Page{views: views, services: services, open: open}
	view.Build(uiFiles, "team.ui", p)
	for i, box := range []*gtk.Box{p.Workers, p.Chains, p.Log, p.Usage} {
		p.tabs[i] = view.NewSections()
		box.Append(p.tabs[i].Root)
	}
	loader := view.NewLoader(views, func() func() (snapshot, error) { return p.read }, p.show)
	p.Root.ConnectMap(loader.Load)
	p.Root.ConnectUnmap(loader.Cancel)
	views.Watch(func(change bus.Event) {
		if change.Concerns(bus.TeamChanged, bus.ThreadChanged, bus.BotChanged, bus.RequestsChanged) && p.Root.Mapped() {
			loader.Load()
		}
	})
	return p
}

// read runs off the main thread.
func (p *Page) read() (s snapshot, _ error) {
	var errs [9]error
	var bots []store.BotSummary
	s.workers, errs[0] = p.services.Store.Workers(recentWorkers)
	s.projects, errs[1] = p.services.Store.Projects("")
	s.chains, errs[2] = p.services.Store.Chains(recentChains)
	s.actions, errs[3] = p.services.Store.Actions(recentActions)
	s.spending, errs[4] = p.services.Store.SpendingSince(store.Day(time.Now().AddDate(0, 0, 1-recentDays)))
	s.settings, errs[5] = p.services.Store.Settings()
	bots, errs[6] = p.services.Store.BotSummaries()
	s.today, errs[7] = p.services.Store.UnattendedOn(store.Day(time.Now()))
	s.kept, errs[8] = p.services.Checkouts.Kept()
	s.names = map[string]string{}
	for _, bot := range bots {
		s.names[bot.ID] = view.MarkedName(bot.Bot)
	}
	return s, errors.Join(errs[:]...)
}

func (p *Page) show(s snapshot, err error) {
	if view.Failed(p.Root, err) {
		return
	}
	empties := []*gtk.Widget{p.NoWorkers, p.NoChains, p.NoLog, p.NoUsage}
	workers := append(p.trees(s), p.keptFiles(s.kept)...)
	for i, sections := range [][]view.Section{workers, p.chains(s.chains), actionLog(s.actions), usage(s)} {
		p.tabs[i].Show(sections)
		empties[i].SetVisible(len(sections) == 0)
	}
}
