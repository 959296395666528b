// Package picker is the popover in which the person chooses a model, a mode, an effort or trust.
package picker

import (
	"embed"
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/resources/i18n"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// maxRows keeps it quick to open with an Agent that has hundreds of models.
const maxRows = 80

// Picker lists one kind of choice at a time, and searches them all. The focus stays in its search field.
type Picker struct {
	Root           *gtk.Popover
	Query          *gtk.SearchEntry
	Kinds, Actions *gtk.Box
	Viewport       *gtk.Viewport
	List           *gtk.ListBox
	Note           *gtk.Label

	rows      *view.List[int, *row]
	tabs      map[choices.Kind]*gtk.ToggleButton
	actions   *view.List[int, *actionRow]
	selectors []agents.Selector
	kind      choices.Kind
}

// Action is a button below the list, for the action of that name.
type Action struct{ Label, Name string }

type actionRow struct {
	*gtk.Button
	label *gtk.Label
}

func (a *actionRow) Widget() gtk.Widgetter { return a.Button }

type row struct {
	Root                       *gtk.ListBoxRow
	Heading, Name, Description *gtk.Label
	Current                    *gtk.Image

	entry entry
}

func (r *row) Widget() gtk.Widgetter { return r.Root }

// New returns an empty Picker, which closes before it calls chosen.
func New(chosen func(kind choices.Kind, value string)) *Picker {
	p := &Picker{tabs: map[choices.Kind]*gtk.ToggleButton{}}
	view.Build(uiFiles, "picker.ui", p)
	p.rows = view.NewRowList[int](p.List, func() *row {
		r := &row{}
		view.Build(uiFiles, "choice.ui", r)
		return r
	})
	p.List.SetHeaderFunc(p.placeHeading)
	p.actions = view.NewBoxList[int](p.Actions, p.newAction)
	for _, kind := range choices.Kinds {
		p.addTab(kind)
	}
	choose := func(activated *gtk.ListBoxRow) {
		if activated != nil {
			picked := p.rows.Rows()[activated.Index()].entry
			p.Root.Popdown()
			chosen(picked.kind, picked.choice.Value)
		}
	}
	p.List.ConnectRowActivated(choose)
	p.Query.ConnectActivate(func() { choose(p.List.SelectedRow()) })
	p.Query.ConnectChanged(p.list)
	p.Query.ConnectStopSearch(p.Root.Popdown)
	keys := gtk.NewEventControllerKey()
	keys.ConnectKeyPressed(func(key, _ uint, _ gdk.ModifierType) bool {
		step := map[uint]int{gdk.KEY_Up: -1, gdk.KEY_Down: 1}[key]
		if step != 0 && p.List.SelectedRow() != nil {
			p.highlight(p.List.SelectedRow().Index() + step)
		}
		return step != 0
	})
	p.Query.AddController(keys)
	p.Root.ConnectAfter("show", func() { p.Query.GrabFocus() }) // GTK would choose whatever lies nearest
	return p
}

func (p *Picker) addTab(kind choices.Kind) {
	tab := gtk.NewToggleButtonWithLabel(KindName(kind))
	tab.AddCSSClass("small")
	if kind != choices.Kinds[0] {
		tab.SetGroup(p.tabs[choices.Kinds[0]])
	}
	tab.ConnectClicked(func() {
		p.kind = kind
		p.Query.SetText("")
		p.list()
		p.Query.GrabFocus()
	})
	p.tabs[kind] = tab
	p.Kinds.Append(tab)
}

func (p *Picker) newAction() *actionRow {
	a := &actionRow{Button: gtk.NewButton(), label: gtk.NewLabel("")}
	a.label.SetXAlign(0)
	a.SetChild(a.label)
	a.SetCSSClasses([]string{"flat", "menu-item"})
	a.ConnectClicked(p.Root.Popdown)
	return a
}

// Fill readies the Picker to be opened.
func (p *Picker) Fill(selectors []agents.Selector, actions []Action) {
	p.selectors = selectors
	for kind, tab := range p.tabs {
		tab.SetVisible(slices.ContainsFunc(selectors, func(s agents.Selector) bool { return s.Kind == kind }))
	}
	if len(selectors) > 0 {
		p.kind = selectors[0].Kind
		p.tabs[p.kind].SetActive(true)
	}
	p.Kinds.SetVisible(len(selectors) > 1)
	p.Query.SetVisible(len(selectors) > 0)
	for i, a := range p.actions.Set(view.Positions(len(actions))) {
		a.label.SetTextWithMnemonic(actions[i].Label)
		view.SetName(a.Button, a.label.Text())
		a.SetActionName(actions[i].Name)
	}
	p.Actions.SetVisible(len(actions) > 0)
	p.Query.SetText("")
	p.list()
}

func (p *Picker) list() {
	found := entries(p.selectors, p.kind, p.Query.Text())
	current := slices.IndexFunc(found, func(e entry) bool { return e.current })
	note := ""
	switch {
	case len(found) == 0 && len(p.selectors) > 0:
		note = i18n.T("No Results")
	case len(found) > maxRows:
		note = i18n.Plural("Search to find %d more", "Search to find %d more", len(found)-maxRows)
		if current >= maxRows { // which must show all the same
			found, current = slices.Insert(found, 0, found[current]), 0
		}
		found = found[:maxRows]
	}
	view.SetText(p.Note, note)
	for i, r := range p.rows.Set(view.Positions(len(found))) {
		r.show(found[i])
	}
	p.List.InvalidateHeaders()
	if p.Query.Text() != "" {
		current = 0
	}
	p.highlight(max(current, 0))
}

func (p *Picker) placeHeading(listed, _ *gtk.ListBoxRow) {
	rows, i := p.rows.Rows(), listed.Index()
	if i < 0 || i >= len(rows) || !rows[i].Root.Eq(listed) { // the list is being filled, and asks again afterwards
		return
	}
	heading := rows[i].entry.heading
	if heading == "" || i > 0 && rows[i-1].entry.heading == heading {
		listed.SetHeader(nil)
	} else {
		listed.SetHeader(rows[i].Heading)
	}
}

func (p *Picker) highlight(index int) {
	rows := p.rows.Rows()
	if index >= 0 && index < len(rows) {
		p.List.SelectRow(rows[index].Root)
		p.Viewport.ScrollTo(rows[index].Root, nil)
		p.Query.Announce(rows[index].Name.Text(), gtk.AccessibleAnnouncementPriorityLow)
	}
}

func (r *row) show(e entry) {
	r.entry = e
	description := strings.TrimPrefix(e.choice.Description, e.choice.Name+" · ")
	if description == e.heading { // Pi describes a model by its provider
		description = ""
	}
	view.SetText(r.Heading, e.heading)
	view.SetText(r.Name, e.choice.Name)
	view.SetText(r.Description, description)
	view.SetName(r.Root, e.choice.Name)
	r.Current.SetVisible(e.current)
}
