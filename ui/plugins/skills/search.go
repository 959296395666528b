package skills

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/plugins/skills"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

type card struct {
	Root                             *gtk.FlowBoxChild
	Name, Repository, Installs, Have *gtk.Label

	hit skills.Hit
}

func (c *card) Widget() gtk.Widgetter { return c.Root }

func (t *tab) setUpSearch() {
	t.cards = view.NewFlowList[int](t.Cards, func() *card {
		c := &card{}
		view.Build(uiFiles, "skill-card.ui", c)
		return c
	})
	t.Cards.ConnectChildActivated(func(child *gtk.FlowBoxChild) {
		hit := t.cards.Rows()[child.Index()].hit
		i := t.installedFrom(hit)
		if i >= 0 {
			t.details().showEntry(t.installed[i])
		} else {
			t.details().showHit(hit)
		}
	})
	t.Query.ConnectSearchChanged(func() {
		if strings.TrimSpace(t.Query.Text()) != t.asked { // Enter may have come first
			t.search()
		}
	})
	t.Query.ConnectActivate(t.search)
	t.Query.ConnectStopSearch(func() { // the entry keeps Escape from the dialog
		if t.Query.Text() != "" {
			t.Query.SetText("")
			return
		}
		if around := t.Root.Ancestor(coreglib.TypeFromName("AdwDialog")); around != nil {
			adw.Dialog{Widget: gtk.BaseWidget(around)}.Close()
		}
	})
	t.Retry.ConnectClicked(t.search)
	t.Previous.ConnectClicked(func() { t.turnTo(t.page-1, t.Previous, t.Next) })
	t.Next.ConnectClicked(func() { t.turnTo(t.page+1, t.Next, t.Previous) })
}

func (t *tab) search() {
	t.stopSearch()
	query := strings.TrimSpace(t.Query.Text())
	t.asked = query
	if utf8.RuneCountInString(query) < 2 {
		t.Pages.SetVisibleChildName("list")
		return
	}
	t.Pages.SetVisibleChildName("busy")
	t.stopSearch = view.Async(t.views, func(ctx context.Context) (skills.Results, error) {
		return t.services.Skills.Search(ctx, query)
	}, func(results skills.Results, err error) {
		t.Retry.SetVisible(err != nil)
		switch {
		case err != nil:
			t.showStatus("dialog-warning-symbolic", i18n.T("Could Not Search"), err.Error())
		case len(results.Hits) == 0:
			t.showStatus("edit-find-symbolic", i18n.T("No Skills Found"), i18n.T("Try fewer or other words."))
		default:
			t.results = results
			t.showPage(1)
			t.Pages.SetVisibleChildName("results")
		}
	})
}

func (t *tab) showStatus(icon, title, text string) {
	t.Status.SetIconName(icon)
	t.Status.SetTitle(title)
	t.Status.SetDescription(view.Escape(text))
	t.Pages.SetVisibleChildName("status")
}

// turnTo keeps the focus in the pager when the button that was pressed has reached its end.
func (t *tab) turnTo(page int, pressed, other *gtk.Button) {
	t.showPage(min(max(page, 1), t.results.Pages()))
	if !pressed.Sensitive() {
		other.GrabFocus()
	}
}

func (t *tab) showPage(page int) {
	hits, pages := t.results.Page(page), t.results.Pages()
	for i, c := range t.cards.Set(view.Positions(len(hits))) {
		c.hit = hits[i]
		c.Name.SetText(view.Plain(c.hit.Name))
		c.Repository.SetText(view.Plain(c.hit.Repository))
		c.Installs.SetText(i18n.Sprintf("%s installs", i18n.Count(c.hit.Installs)))
		if c.hit.Installs < 1000 {
			c.Installs.SetText(i18n.Plural("%d install", "%d installs", int(c.hit.Installs)))
		}
		c.Root.SetTooltipText(view.Plain(c.hit.ID))
		view.SetName(c.Root, i18n.Sprintf("%s from %s", c.hit.Name, c.hit.Repository))
	}
	t.page = page
	t.markInstalled()
	view.SetText(t.Notice, t.results.Notice)
	t.Place.SetText(i18n.Sprintf("Page %d of %d", page, pages))
	t.Pager.SetVisible(pages > 1)
	t.Previous.SetSensitive(page > 1)
	t.Next.SetSensitive(page < pages)
	t.Scroller.VAdjustment().SetValue(0)
}

func (t *tab) installedFrom(hit skills.Hit) int {
	return slices.IndexFunc(t.installed, func(e skills.Entry) bool { return e.Source == hit.ID })
}

func (t *tab) markInstalled() {
	for _, c := range t.cards.Rows() {
		c.Have.SetVisible(t.installedFrom(c.hit) >= 0)
	}
}
