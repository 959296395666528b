// Package morning is the Inbox page: what needs the person now, and what happened while they were away.
package morning

import (
	"embed"
	"errors"
	"slices"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/news"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/adw"
	"omacrew/ui/inbox"
	"omacrew/ui/prose"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// Page reads nothing while it is out of sight.
type Page struct {
	Root, Empty         *gtk.Widget
	Start, Column, Open *gtk.Box
	Headline            *gtk.Label
	Viewport            *gtk.Viewport
	ReadAll             *gtk.Button
	PauseBanner         adw.Banner

	views                     *view.Context
	services                  Services
	events                    Events
	cards                     *inbox.Cards
	prose                     *prose.Factory
	failed, working, finished *section
	// answers keeps what has been typed below each row, which may move to another section or leave for a while.
	answers map[key]string
	// arriving means that the page has yet to give the focus to what it shows.
	arriving bool
}

// Events is what a Page asks of its window.
type Events struct {
	// Open shows a Thread, and OpenOffer does so with the dialog or menu that its failure offers.
	Open      func(bot, thread string)
	OpenOffer func(store.News)
	// Schedules shows their page.
	Schedules func()
}

type contents struct {
	requests []store.Request
	digest   news.Digest
	bots     map[string]store.Bot
}

// NewPage returns a Page.
func NewPage(views *view.Context, services Services, events Events) *Page {
	p := &Page{
		views:    views,
		services: services,
		events:   events,
		cards:    inbox.NewCardsOfAll(views, services.Cards, events.Open),
		prose:    prose.NewFactory(views),
		answers:  map[key]string{},
	}
	view.Build(uiFiles, "page.ui", p)
	p.Open.Append(p.cards.Root)
	p.failed = p.addSection(i18n.T("Went Wrong"))
	p.working = p.addSection(i18n.T("Still Working"))
	p.finished = p.addSection(i18n.T("Finished"))
	p.ReadAll.ConnectClicked(p.markShownRead)
	loader := view.NewLoader(views, func() func() (contents, error) { return p.read }, p.show)
	p.Root.ConnectMap(func() {
		p.arriving = true
		loader.Load()
	})
	p.Root.ConnectUnmap(loader.Cancel)
	kinds := []bus.Kind{
		bus.RequestsChanged, bus.ThreadChanged, bus.BotChanged, bus.SchedulesChanged, bus.PauseChanged, bus.TeamChanged,
	}
	views.Watch(func(change bus.Event) {
		if change.Concerns(kinds...) && p.Root.Mapped() {
			loader.Load()
		}
	})
	return p
}

// FocusRequest moves the focus into the first Request, if there is one.
func (p *Page) FocusRequest() { p.cards.Focus() }

// read runs off the main thread.
func (p *Page) read() (contents, error) {
	requests, requestsErr := p.services.Inbox.Requests()
	digest, digestErr := news.Read(p.services.Store)
	c := contents{requests: requests, digest: digest, bots: map[string]store.Bot{}}
	ids := view.Each(slices.Concat(digest.Failed, digest.Working, digest.Finished), func(item news.Item) string {
		return item.Bot
	})
	ids = append(ids, view.Each(digest.Missed, func(run store.MissedRun) string { return run.Bot })...)
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		c.bots[id], _ = p.services.Store.Bot(id) // one that has just been deleted goes with the next read
	}
	return c, errors.Join(requestsErr, digestErr)
}

func (p *Page) show(c contents, err error) {
	if view.Failed(p.Root, err) {
		return
	}
	p.PauseBanner.SetRevealed(p.services.Crew.Paused())
	view.SetText(p.Headline, c.digest.Headline())
	p.cards.Show(c.requests)
	p.Open.SetVisible(len(c.requests) > 0)

	lines := func(items []news.Item, state state) []line {
		return view.Each(items, func(item news.Item) line { return lineOf(item, state, c.bots[item.Bot]) })
	}
	missed := view.Each(c.digest.Missed, func(run store.MissedRun) line { return lineOfMissed(run, c.bots[run.Bot]) })
	p.failed.show(append(lines(c.digest.Failed, failed), missed...))
	p.working.show(lines(c.digest.Working, working))
	p.finished.show(lines(c.digest.Finished, finished))

	rows := p.rows()
	p.ReadAll.SetVisible(len(rows) > 0)
	p.Empty.SetVisible(c.digest.Empty())
	switch {
	case !p.arriving:
	case len(c.requests) > 0: // from where Tab leads through them
		p.Headline.GrabFocus()
	case len(rows) > 0:
		rows[0].Root.GrabFocus()
	}
	p.arriving = false
}

func (p *Page) rows() []*row {
	return slices.Concat(p.failed.rows.Rows(), p.working.rows.Rows(), p.finished.rows.Rows())
}

// markShownRead leaves what the page has no row for, such as a reply that has come in this instant.
func (p *Page) markShownRead() {
	var threads []string
	var schedules []int64
	for _, r := range p.rows() {
		threads = append(threads, r.latest.item.Threads...)
		if r.latest.state == missed {
			schedules = append(schedules, r.latest.key.schedule)
		}
	}
	p.views.Do(p.Root, func() error {
		marking := p.services.Threads
		return errors.Join(marking.SetMark(store.MarkUnread, false, threads...), marking.ForgetMissedRuns(schedules...))
	})
}
