// Package services is the tab of the Plugins dialog that connects accounts, and the dialog for signing in.
package services

import (
	"context"
	"embed"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/accounts/providers"
	"omacrew/resources/i18n"
	"omacrew/store/bus"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// NewTab returns the whole tab, which scrolls by itself. It is made once, and reads nothing while it is out of sight.
func NewTab(views *view.Context, services Services) gtk.Widgetter {
	var tab struct {
		Root  *gtk.Widget
		Cards adw.WrapBox
		Where *gtk.Label
	}
	view.Build(uiFiles, "services.ui", &tab)
	var cards []*card
	var last gtk.Widgetter
	for _, provider := range services.Accounts.Providers() {
		for _, service := range provider.Services {
			c := newCard(views, services, provider, service)
			tab.Cards.InsertChildAfter(c.Root, last)
			cards, last = append(cards, c), c.Root
		}
	}
	show := func() {
		known := services.Accounts.Accounts()
		for _, c := range cards {
			c.show(known)
		}
	}
	tab.Root.ConnectMap(func() {
		show()
		showWhere(views, services, tab.Where)
	})
	views.Watch(func(change bus.Event) {
		if change.Concerns(bus.PluginsChanged) && tab.Root.Mapped() {
			show()
		}
	})
	return tab.Root
}

// SignInToServer guides the person through signing in to a remote MCP server of theirs.
func SignInToServer(views *view.Context, services Services, parent gtk.Widgetter, id, name string) {
	goal := target{provider: providers.ForServer(name), server: id}
	for _, account := range services.Accounts.Accounts() {
		if account.Server == id {
			goal.accounts = []accounts.Account{account}
		}
	}
	showSignIn(views, services, parent, goal)
}

// RemoveAndTell runs remove off the main thread, and shows its error or what became of a sign-in. A provider may answer
// after the dialog that holds the widget has closed, and the toast then goes to the window.
func RemoveAndTell(
	views *view.Context,
	widget gtk.Widgetter,
	remove func(context.Context) (accounts.Revocation, error),
) {
	window := view.Window(widget)
	view.Async(views, remove, func(revocation accounts.Revocation, err error) {
		if window != nil && view.Window(widget) == nil {
			widget = window
		}
		switch {
		case view.Failed(widget, err):
		case revocation.Notice != "":
			view.Toast(widget, revocation.Notice)
		case revocation.Revoked:
			view.Toast(widget, i18n.T("The sign-in was revoked"))
		}
	})
}

func showWhere(views *view.Context, services Services, label *gtk.Label) {
	view.Async(
		views,
		func(ctx context.Context) (string, error) { return services.Accounts.Where(ctx), nil },
		func(where string, _ error) { view.SetText(label, where) },
	)
}
