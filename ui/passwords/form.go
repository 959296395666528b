package passwords

import (
	"context"
	"slices"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/passwords"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

type form struct {
	Dialog                   view.Sheet
	Problem                  adw.Banner
	Site, User, Secret, Name adw.EntryRow
	Where                    *gtk.Label
	Bots                     adw.PreferencesGroup
	Save                     *gtk.Button

	views    *view.Context
	services Services
	// edited is nil for a new password.
	edited *passwords.Entry
	bots   []*botRow
}

type botRow struct {
	Row adw.SwitchRow

	id string
}

// showForm opens the form once the Bots have been read.
func showForm(views *view.Context, services Services, parent gtk.Widgetter, edited *passwords.Entry) {
	view.Write(views, services.Store.BotSummaries, func(bots []store.BotSummary, err error) {
		if !view.Failed(parent, err) {
			newForm(views, services, bots, edited).Dialog.Present(parent)
		}
	})
}

func newForm(views *view.Context, services Services, bots []store.BotSummary, edited *passwords.Entry) *form {
	f := &form{views: views, services: services, edited: edited}
	view.Build(uiFiles, "form.ui", f)
	for _, bot := range bots {
		if !bot.Worker {
			f.addBot(bot.Bot)
		}
	}
	f.Bots.SetVisible(len(f.bots) > 0)
	if edited != nil {
		f.Dialog.SetTitle(i18n.T("Edit Password"))
		f.Save.SetLabel(i18n.T("_Save"))
		f.Site.SetText(edited.Origin)
		f.Site.SetSensitive(false)
		f.User.SetText(edited.User)
		f.Name.SetText(edited.Name)
		f.Secret.SetTitle(i18n.T("New Password (Optional)"))
		f.Dialog.SetFocus(f.Secret)
	}
	where := func(ctx context.Context) (string, error) { return services.Passwords.Where(ctx), nil }
	view.Async(views, where, func(text string, _ error) { f.Where.SetText(text) })
	for _, field := range []adw.EntryRow{f.Site, f.User, f.Secret, f.Name} {
		field.ConnectChanged(func() { f.Problem.SetRevealed(false) })
	}
	f.Save.ConnectClicked(f.save)
	f.Dialog.ConnectClosed(func() { f.Secret.SetText("") })
	return f
}

func (f *form) addBot(bot store.Bot) {
	row := &botRow{id: bot.ID}
	view.Build(uiFiles, "bot-row.ui", row)
	row.Row.SetObjectProperty("title", view.Plain(view.MarkedName(bot)))
	isThis := func(other store.Bot) bool { return other.ID == bot.ID }
	row.Row.SetActive(f.edited != nil && slices.ContainsFunc(f.edited.Bots, isThis))
	f.Bots.Add(row.Row.Widget)
	f.bots = append(f.bots, row)
}

func (f *form) change() passwords.Change {
	var chosen []string
	for _, bot := range f.bots {
		if bot.Row.Active() {
			chosen = append(chosen, bot.id)
		}
	}
	change := passwords.Change{Name: new(f.Name.Text()), User: new(f.User.Text()), Bots: &chosen}
	if secret := f.Secret.Text(); secret != "" {
		change.Secret = &secret
	}
	return change
}

func (f *form) save() {
	actor, site, change := f.views.Actor(), f.Site.Text(), f.change()
	f.Save.SetSensitive(false)
	view.Async(f.views, func(ctx context.Context) (passwords.Entry, error) {
		if f.edited == nil {
			return f.services.Passwords.Add(ctx, actor, site, change)
		}
		return f.services.Passwords.Edit(ctx, actor, f.edited.Name, change)
	}, func(_ passwords.Entry, err error) {
		f.Save.SetSensitive(true)
		if err != nil {
			view.ShowProblem(f.Problem, err)
			return
		}
		f.Dialog.Close()
	})
}
