// Package team is the page on what Bots do among themselves: their Workers, Chains, the action log and what it all costs.
package team

import (
	"embed"
	"errors"
	"time"

	"omacrew/resources/i18n"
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
	*view.Tabs

	views    *view.Context
	services Services
	open     func(bot, thread string)
	receipt  *receipt.Dialog // made on first need

	botsTab, chainsTab, logTab, usageTab *view.Tab
	tree                                 *tree
	usage                                *usage
	kept, chainList, log                 *view.Sections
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
	bots     []store.BotSummary
	// workerBots has the Bot of each Worker, by id.
	workerBots map[string]store.Bot
}

// NewPage returns the Page. Open shows a Thread, whose Bot is given if it is known, or a Bot's latest for "".
func NewPage(views *view.Context, services Services, open func(bot, thread string)) *Page {
	p := &Page{Tabs: view.NewTabs(views, i18n.T("Team")), views: views, services: services, open: open}
	p.addTabs()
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

func (p *Page) addTabs() {
	stop := func(thread string) { p.views.Do(p.Root, func() error { return p.services.Crew.StopThread(thread) }) }
	p.tree, p.kept = newTree(p.views, p.open, stop), view.NewSections()
	p.botsTab = p.Add(i18n.T("Bots"), "system-users-symbolic")
	p.botsTab.SetEmptyText(i18n.T("No Bots Yet"), i18n.T("Your Bots show here, each with its Workers below it."))
	p.botsTab.Column.Append(p.tree.Root)
	p.botsTab.Column.Append(p.kept.Root)

	p.chainList = view.NewSections()
	p.chainsTab = p.Add(i18n.T("Chains"), "mail-send-receive-symbolic")
	p.chainsTab.SetEmptyText(
		i18n.T("No Chains Yet"),
		i18n.T("Mail between Bots and their Workers show here, by the Message that they stem from."),
	)
	p.chainsTab.Column.Append(p.chainList.Root)

	p.log = view.NewSections()
	p.logTab = p.Add(i18n.T("Log"), "view-list-symbolic")
	p.logTab.SetEmptyText(i18n.T("Nothing Logged"), i18n.T("Bots note here what they decide and why."))
	p.logTab.Column.Append(p.log.Root)

	p.usage = newUsage()
	p.usageTab = p.Add(i18n.T("Usage"), "network-cellular-signal-excellent-symbolic")
	p.usageTab.SetEmptyText(i18n.T("Nothing Used"), i18n.T("Tokens and cost show here by day and by Bot."))
	p.usageTab.Column.Append(p.usage.Root)
}

// read runs off the main thread.
func (p *Page) read() (s snapshot, _ error) {
	var errs [10]error
	var workerBots []store.Bot
	s.workers, errs[0] = p.services.Store.Workers(recentWorkers)
	s.projects, errs[1] = p.services.Store.Projects("")
	s.chains, errs[2] = p.services.Store.Chains(recentChains)
	s.actions, errs[3] = p.services.Store.Actions(recentActions)
	s.spending, errs[4] = p.services.Store.SpendingSince(store.Day(time.Now().AddDate(0, 0, 1-recentDays)))
	s.settings, errs[5] = p.services.Store.Settings()
	s.bots, errs[6] = p.services.Store.BotSummaries()
	s.today, errs[7] = p.services.Store.UnattendedOn(store.Day(time.Now()))
	s.kept, errs[8] = p.services.Checkouts.Kept()
	ids := view.Each(s.workers, func(worker store.Worker) string { return worker.Bot })
	workerBots, errs[9] = p.services.Store.BotsWithIDs(ids)
	s.workerBots = map[string]store.Bot{}
	for _, bot := range workerBots {
		s.workerBots[bot.ID] = bot
	}
	return s, errors.Join(errs[:]...)
}

func (p *Page) show(s snapshot, err error) {
	if view.Failed(p.Root, err) {
		return
	}
	p.tree.show(grow(s, p.services.Workers.HealthOf))
	p.kept.Show(p.keptFiles(s.kept))
	p.botsTab.Empty.SetVisible(len(s.bots) == 0 && len(s.kept) == 0)

	p.chainList.Show(p.chains(s.chains))
	p.chainsTab.Empty.SetVisible(len(s.chains) == 0)

	p.log.Show(actionLog(s.actions))
	p.logTab.Empty.SetVisible(len(s.actions) == 0)

	used := len(s.spending) > 0 || s.today.Turns > 0
	p.usage.show(s)
	p.usage.Root.SetVisible(used)
	p.usageTab.Empty.SetVisible(!used)
}
