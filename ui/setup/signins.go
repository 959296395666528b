package setup

import (
	"context"
	"slices"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/roster"
	"omacrew/agents/signin"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/launcher"
	"omacrew/ui/view"
)

// SignIn opens a terminal in which the person makes the Sign-in of that name. It is not for the main thread.
func SignIn(services Services, agent, typed string) error {
	name, err := signin.Name(typed)
	if err != nil {
		return err
	}
	// The terminal stays open after a failure, so that the person can read why.
	const script = `"$@" || read -r _`
	command := slices.Concat(
		[]string{"/bin/sh", "-c", script, "sh"},
		services.App.ControlCommand(),
		[]string{"agent", "sign-in", agent, name},
	)
	return launcher.Terminal("/", command...)
}

type signInForm struct {
	Form   *gtk.ListBox
	Name   adw.EntryRow
	Chosen adw.ComboRow
}

func addSignIn(views *view.Context, services Services, parent gtk.Widgetter, agent roster.Info) {
	var form signInForm
	view.Build(uiFiles, "sign-ins.ui", &form)
	form.Chosen.SetVisible(false)
	view.Ask(parent, view.Question{
		Heading: i18n.Sprintf("Add a Sign-in to %s", agent.Name),
		Body:    i18n.T("Name the account, such as “work”. You can then choose it for each Bot."),
		Accept:  i18n.T("_Sign In…"), Extra: form.Form, Field: form.Name,
	}, func() {
		name := form.Name.Text()
		views.Do(parent, func() error { return SignIn(services, agent.ID, name) })
	})
}

func removeSignIn(views *view.Context, services Services, parent gtk.Widgetter, agent roster.Info) {
	var form signInForm
	view.Build(uiFiles, "sign-ins.ui", &form)
	form.Name.SetVisible(false)
	form.Chosen.SetModel(gtk.NewStringList(view.Each(agent.SignIns, view.Plain)))
	view.Ask(parent, view.Question{
		Heading: i18n.Sprintf("Sign Out of %s?", agent.Name),
		Body:    i18n.T("Bots that need this Sign-in then wait for you. Your own stays."),
		Accept:  i18n.T("Sign _Out"), Destructive: true, Extra: form.Form,
	}, func() {
		name := agent.SignIns[form.Chosen.Selected()]
		remove := func(ctx context.Context) (roster.Info, error) {
			return services.Roster.RemoveSignIn(ctx, agent.ID, name)
		}
		view.Async(views, remove, func(_ roster.Info, err error) { view.Failed(parent, err) })
	})
}
