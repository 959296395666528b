// Package passwords is the group of Preferences that lists the passwords for sites, and the form for one.
package passwords

import (
	"cmp"
	"context"
	"embed"
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/grant"
	"omacrew/agents/passwords"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// Services is what the group needs of the app.
type Services struct {
	Store interface {
		BotSummaries() ([]store.BotSummary, error)
	}
	Passwords interface {
		List() ([]passwords.Entry, error)
		Add(ctx context.Context, actor grant.Actor, site string, change passwords.Change) (passwords.Entry, error)
		Edit(ctx context.Context, actor grant.Actor, name string, change passwords.Change) (passwords.Entry, error)
		Remove(ctx context.Context, name string) error
		Where(ctx context.Context) string
	}
}

type group struct {
	Group adw.PreferencesGroup
	Add   *gtk.Button
	List  *gtk.ListBox
	None  *gtk.Label

	views    *view.Context
	services Services
	rows     *view.List[string, *row]
}

type row struct {
	Row          adw.ActionRow
	Edit, Remove *gtk.Button

	entry passwords.Entry
}

func (r *row) Widget() gtk.Widgetter { return r.Row.Widget }

// NewGroup returns the group, which follows the store until the dialog closes.
func NewGroup(views *view.Context, services Services, dialog adw.Dialog) adw.PreferencesGroup {
	g := &group{views: views, services: services}
	view.Build(uiFiles, "group.ui", g)
	g.rows = view.NewRowList[string](g.List, g.newRow)
	g.Add.ConnectClicked(func() { showForm(views, services, g.Add, nil) })
	loader := view.NewLoader(views, func() func() ([]passwords.Entry, error) { return services.Passwords.List }, g.show)
	dialog.ConnectClosed(views.Watch(func(change bus.Event) {
		if change.Concerns(bus.PasswordsChanged, bus.BotChanged) {
			loader.Load()
		}
	}))
	loader.Load()
	return g.Group
}

func (g *group) newRow() *row {
	r := &row{}
	view.Build(uiFiles, "row.ui", r)
	r.Edit.ConnectClicked(func() { showForm(g.views, g.services, r.Edit, new(r.entry)) })
	r.Remove.ConnectClicked(func() { g.remove(r.entry.Name) })
	return r
}

func (g *group) remove(name string) {
	view.Ask(g.List, view.Question{
		Heading:     i18n.Sprintf("Remove “%s”?", name),
		Body:        i18n.T("The password is deleted. Bots that have signed in with it stay signed in."),
		Accept:      i18n.T("_Remove"),
		Destructive: true,
	}, func() {
		g.views.Go(func(ctx context.Context) {
			err := g.services.Passwords.Remove(ctx, name)
			g.views.Post(func() { view.Failed(g.List, err) })
		})
	})
}

func (g *group) show(entries []passwords.Entry, err error) {
	if view.Failed(g.List, err) {
		return
	}
	// Even a hidden placeholder is the list's last child, which leaves a line and square corners on the last row.
	g.List.SetPlaceholder(nil)
	if len(entries) == 0 {
		g.List.SetPlaceholder(g.None)
	}
	for i, r := range g.rows.Set(view.Keys(entries, func(entry passwords.Entry) string { return entry.Name })) {
		r.entry = entries[i]
		r.Row.SetTitle(view.Plain(r.entry.Name))
		r.Row.SetSubtitle(view.Plain(summary(r.entry)))
		view.SetName(r.Edit, i18n.Sprintf("Edit %s", r.entry.Name))
		view.SetName(r.Remove, i18n.Sprintf("Remove %s", r.entry.Name))
	}
}

// summary leaves out a site that is the name too.
func summary(entry passwords.Entry) string {
	bots := strings.Join(view.Each(entry.Bots, func(bot store.Bot) string { return bot.Name }), ", ")
	parts := []string{strings.TrimPrefix(entry.Origin, "https://"), entry.User, cmp.Or(bots, i18n.T("No Bot has it"))}
	if parts[0] == entry.Name {
		parts = parts[1:]
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}
