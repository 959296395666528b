package services

import (
	"context"
	"slices"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/accounts/providers"
	"omacrew/resources/i18n"
	"omacrew/ui/view"
)

// card is a service with the accounts that have it.
type card struct {
	Root, Accounts *gtk.Box
	Icon           *gtk.Image
	Name, Summary  *gtk.Label
	Connect        *gtk.Button

	views    *view.Context
	services Services
	provider providers.Provider
	service  providers.Service
	lines    *view.List[int64, *line]
}

func newCard(views *view.Context, services Services, provider providers.Provider, service providers.Service) *card {
	c := &card{views: views, services: services, provider: provider, service: service}
	view.Build(uiFiles, "service-card.ui", c)
	c.lines = view.NewBoxList[int64](c.Accounts, c.newLine)
	c.Icon.SetFromIconName(service.Icon)
	c.Name.SetText(service.Name)
	c.Summary.SetText(service.Summary)
	view.SetName(c.Root, service.Name)
	c.Connect.ConnectClicked(func() {
		lacking := slices.DeleteFunc(services.Accounts.Accounts(), func(a accounts.Account) bool {
			return a.Provider != provider.ID || c.has(a)
		})
		showSignIn(
			views,
			services,
			c.Root,
			target{provider: provider, service: service.ID, accounts: append(lacking, accounts.Account{})},
		)
	})
	return c
}

func (c *card) has(account accounts.Account) bool {
	return slices.Contains(account.Services, c.service.ID)
}

func (c *card) show(known []accounts.Account) {
	mine := slices.DeleteFunc(slices.Clone(known), func(a accounts.Account) bool { return !c.has(a) })
	for i, l := range c.lines.Set(view.Keys(mine, func(a accounts.Account) int64 { return a.ID })) {
		l.show(mine[i], c.service.Name)
	}
	label, name := i18n.T("Connect…"), i18n.Sprintf("Connect %s", c.service.Name)
	if len(mine) > 0 {
		label, name = i18n.T("Add…"), i18n.Sprintf("Add an Account to %s", c.service.Name)
	}
	c.Connect.SetLabel(label)
	c.Connect.ResetRelation(gtk.AccessibleRelationLabelledBy) // or the label would be its name
	view.SetName(c.Connect, name)
}

type line struct {
	Root           *gtk.Box
	Icon           *gtk.Image
	Name, State    *gtk.Label
	SignIn, Remove *gtk.Button

	account accounts.Account
}

func (l *line) Widget() gtk.Widgetter { return l.Root }

func (c *card) newLine() *line {
	l := &line{}
	view.Build(uiFiles, "service-account.ui", l)
	l.SignIn.ConnectClicked(func() {
		showSignIn(c.views, c.services, c.Root, target{provider: c.provider, accounts: []accounts.Account{l.account}})
	})
	l.Remove.ConnectClicked(func() { c.disconnect(l.account) })
	return l
}

func (l *line) show(account accounts.Account, service string) {
	l.account = account
	icon, style, state := "object-select-symbolic", "success", i18n.T("Connected")
	if account.SignedOut {
		icon, style, state = "dialog-warning-symbolic", "warning", i18n.T("Signed out")
	}
	l.Icon.SetFromIconName(icon)
	l.Icon.SetCSSClasses([]string{style})
	l.State.SetText(state)
	name := view.Plain(account.Label())
	l.Name.SetText(name)
	l.Name.SetTooltipText(name)
	view.SetClass(l.SignIn, "flat", !account.SignedOut)
	view.SetClass(l.SignIn, "suggested-action", account.SignedOut)
	view.SetName(l.SignIn, i18n.Sprintf("Sign In to %s Again as %s", service, name))
	view.SetName(l.Remove, i18n.Sprintf("Disconnect %s from %s", name, service))
}

func (c *card) disconnect(account accounts.Account) {
	body := i18n.Sprintf(
		"The tokens of %s are deleted from this computer, and revoked if %s allows it.",
		account.Label(),
		c.provider.Name,
	)
	if providers.Way(account.Way) == providers.Token {
		body = i18n.Sprintf("The token of %s is deleted from this computer. It is not revoked.", account.Label())
	}
	if len(account.Services) > 1 {
		body = i18n.Sprintf("The other services of %s stay connected.", account.Label())
	}
	view.Ask(
		c.Root,
		view.Question{
			Heading:     i18n.Sprintf("Disconnect %s?", c.service.Name),
			Body:        body,
			Accept:      i18n.T("_Disconnect"),
			Destructive: true,
		},
		func() {
			RemoveAndTell(c.views, c.Root, func(context.Context) (accounts.Revocation, error) {
				return c.services.Accounts.Remove(account.ID, c.service.ID)
			})
			c.views.Post(func() { c.Connect.GrabFocus() }) // once the alert has given the focus back
		},
	)
}
