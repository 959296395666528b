// Package search is the dialog that finds commands, Bots, Threads and Entries as the person types.
package search

import (
	"embed"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

const maxHits = 40

// Dialog is made once and shown many times.
type Dialog struct {
	Dialog   adw.Dialog
	Query    *gtk.SearchEntry
	Pages    *gtk.Stack
	Viewport *gtk.Viewport
	List     *gtk.ListBox

	views    *view.Context
	services Services
	rows     *view.List[int, *row]
	loader   *view.Loader[results]
	open     func(store.Hit)
	// commands are activated on parent.
	commands []Command
	parent   gtk.Widgetter
	// stale means that the rows are not yet those of the query, and entered that Enter was pressed meanwhile.
	stale, entered bool
}

type results struct {
	query string
	// commands come before the hits.
	commands []Command
	hits     []store.Hit
	bots     map[string]store.Bot
}

// New returns a Dialog that calls open with the chosen hit. A hit on a Bot has no Thread.
func New(views *view.Context, services Services, open func(store.Hit)) *Dialog {
	d := &Dialog{views: views, services: services, open: open}
	view.Build(uiFiles, "search.ui", d)
	d.rows = view.NewRowList[int](d.List, func() *row { return newRow(views) })
	d.loader = view.NewLoader(views, d.prepare, d.show)
	d.Query.ConnectChanged(d.search)
	d.Query.ConnectStopSearch(d.Dialog.Close)
	d.Query.ConnectActivate(d.enter)
	d.Query.SetKeyCaptureWidget(d.Dialog)
	d.List.ConnectRowActivated(d.choose)

	keys := gtk.NewEventControllerKey()
	keys.ConnectKeyPressed(func(key, _ uint, _ gdk.ModifierType) bool {
		step := map[uint]int{gdk.KEY_Up: -1, gdk.KEY_Down: 1}[key]
		selected := d.List.SelectedRow()
		if step != 0 && selected != nil {
			d.highlight(selected.Index() + step)
		}
		return step != 0
	})
	d.Query.AddController(keys)
	return d
}

// Present shows the dialog, with the last query ready to be typed over.
func (d *Dialog) Present(parent gtk.Widgetter, commands []Command) {
	d.parent, d.commands = parent, commands
	d.Dialog.Present(parent)
	d.Query.GrabFocus()
	d.Query.SelectRegion(0, -1)
	d.search()
}

func (d *Dialog) search() {
	d.stale, d.entered = true, false
	d.loader.Load()
}

func (d *Dialog) prepare() func() (results, error) {
	found := results{query: d.Query.Text(), bots: map[string]store.Bot{}}
	found.commands = matching(d.commands, found.query)
	return func() (results, error) {
		if strings.HasPrefix(found.query, onlyCommands) {
			return found, nil
		}
		bots, err := d.services.Store.BotsAndGroups()
		if err != nil {
			return found, err
		}
		for _, bot := range bots {
			found.bots[bot.ID] = bot.Bot
			if strings.TrimSpace(found.query) == "" || store.Matches(bot.Name, found.query) {
				found.hits = append(
					found.hits,
					store.Hit{Bot: bot.ID, Time: bot.Updated, Snippet: store.Snippet{{Text: bot.Gist}}},
				)
			}
		}
		hits, err := d.services.Store.Search(found.query, maxHits)
		found.hits = append(found.hits[:min(len(found.hits), maxHits)], hits...)
		return found, err
	}
}

func (d *Dialog) show(found results, err error) {
	view.Failed(d.Query, err)
	rows := d.rows.Set(view.Positions(len(found.commands) + len(found.hits)))
	for i, command := range found.commands {
		rows[i].showCommand(command)
	}
	for i, hit := range found.hits {
		rows[len(found.commands)+i].show(hit, found.bots[hit.Bot])
	}
	if len(rows) == 0 {
		d.Pages.SetVisibleChildName("nothing")
	} else {
		d.Pages.SetVisibleChildName("hits")
		d.highlight(len(found.commands) % len(rows)) // the first hit if there is one, since Enter may be on its way
	}
	d.stale = found.query != d.Query.Text()
	if d.entered {
		d.enter()
	}
}

func (d *Dialog) highlight(index int) {
	rows := d.rows.Rows()
	if index >= 0 && index < len(rows) {
		d.List.SelectRow(rows[index].Root)
		d.Viewport.ScrollTo(rows[index].Root, nil)
	}
}

func (d *Dialog) enter() {
	d.entered = d.stale
	if !d.stale && d.List.SelectedRow() != nil {
		d.choose(d.List.SelectedRow())
	}
}

func (d *Dialog) choose(chosen *gtk.ListBoxRow) {
	d.Dialog.Close()
	action := d.rows.Rows()[chosen.Index()].action
	if action != "" {
		gtk.BaseWidget(d.parent).ActivateAction(action, nil)
		return
	}
	d.open(d.rows.Rows()[chosen.Index()].hit)
}
