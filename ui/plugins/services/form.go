package services

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/accounts/providers"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// toggles are the ways in the order of the dialog's.
var toggles = []providers.Way{providers.Automatic, providers.OwnClient, providers.Token}

type tick struct {
	Root adw.ActionRow
	Tick *gtk.CheckButton
}

type step struct {
	Root         *gtk.Box
	Number, Text *gtk.Label
}

func (s *step) Widget() gtk.Widgetter { return s.Root }

func (d *dialog) setUpForm() {
	ways := d.provider.Ways()
	for i, toggle := range []*coreglib.Object{d.Automatic, d.Own, d.Pasted} {
		toggle.SetObjectProperty("enabled", slices.Contains(ways, toggles[i]))
	}
	d.Ways.SetVisible(len(ways) > 1)
	d.Redirect.SetSubtitle(d.provider.Redirect)
	d.steps = view.NewBoxList[int](d.Steps, func() *step {
		s := &step{}
		view.Build(uiFiles, "service-step.ui", s)
		return s
	})
	for _, service := range d.provider.Services {
		var t tick
		view.Build(uiFiles, "service-tick.ui", &t)
		t.Root.SetTitle(service.Name)
		view.SetName(t.Tick, service.Name)
		t.Tick.ConnectToggled(d.validate)
		d.Services.Append(t.Root)
		d.ticks = append(d.ticks, t)
	}
	d.Services.SetVisible(len(d.ticks) > 1)
	d.Which.SetVisible(len(d.accounts) > 1)
	if len(d.accounts) > 1 {
		d.Account.SetModel(gtk.NewStringList(view.Each(d.accounts, func(a accounts.Account) string {
			if a.ID == 0 {
				return i18n.T("Another Account")
			}
			return view.Plain(a.Label())
		})))
	}
	d.showAccount()
	d.Account.ConnectSelected(d.showAccount)
	d.Ways.ConnectActive(d.showWay)
	d.ClientID.ConnectChanged(d.validate)
	d.Token.ConnectChanged(d.validate)
}

// account is zero for a new one.
func (d *dialog) account() accounts.Account {
	at := d.Account.Selected()
	if at < uint(len(d.accounts)) {
		return d.accounts[at]
	}
	if len(d.accounts) > 0 {
		return d.accounts[0]
	}
	return accounts.Account{}
}

func (d *dialog) way() providers.Way { return toggles[min(d.Ways.Active(), uint(len(toggles)-1))] }

func (d *dialog) showAccount() {
	account := d.account()
	for i, service := range d.provider.Services {
		has := slices.Contains(account.Services, service.ID)
		d.ticks[i].Tick.SetActive(has || service.ID == d.service)
		d.ticks[i].Root.SetSensitive(!has)
	}
	d.knownClient = account.ClientID
	for _, other := range d.services.Accounts.Accounts() {
		if other.Server == "" && other.Provider == d.provider.ID {
			d.knownClient = cmp.Or(d.knownClient, other.ClientID)
		}
	}
	d.ClientID.SetText(view.Plain(d.knownClient))
	d.Name.SetText(view.Plain(account.Name))
	d.Ways.SetActive(uint(max(0, slices.Index(toggles, cmp.Or(providers.Way(account.Way), d.provider.Ways()[0])))))
	d.showWay()
}

func (d *dialog) guide() providers.Guide {
	return map[providers.Way]providers.Guide{providers.OwnClient: d.provider.Client,
		providers.Token: d.provider.Token}[d.way()]
}

func (d *dialog) showWay() {
	way, guide := d.way(), d.guide()
	var about string
	switch {
	case way == providers.Automatic:
		about = i18n.Sprintf(
			"Your browser opens, and you allow Omacrew to use %s. There is nothing to set up.",
			d.provider.Name,
		)
	case way == providers.OwnClient && d.knownClient != "":
		about = i18n.T("The client that you set up before is filled in. Leave its secret empty to keep it.")
		guide = providers.Guide{}
	case way == providers.OwnClient:
		about = i18n.Sprintf("Register a client with %s once, and then sign in with your browser.", d.provider.Name)
	}
	view.SetText(d.About, about)
	for i, s := range d.steps.Set(view.Positions(len(guide.Steps))) {
		s.Number.SetText(fmt.Sprintf("%d.", i+1))
		s.Number.SetVisible(len(guide.Steps) > 1)
		s.Text.SetText(strings.Replace(guide.Steps[i], " http://", "\nhttp://", 1)) // or the address breaks in two
	}
	d.Guide.SetVisible(len(guide.Steps) > 0)
	d.Site.SetVisible(guide.Address != "")
	site, err := url.Parse(guide.Address)
	if err == nil {
		d.Site.SetLabel(i18n.Sprintf("Open %s", site.Host))
	}
	for _, row := range []*gtk.Widget{d.Redirect.Widget, d.ClientID.Widget, d.Secret.Widget} {
		row.SetVisible(way == providers.OwnClient)
	}
	d.Token.SetVisible(way == providers.Token)
	d.Name.SetVisible(d.server == "")
	d.Fields.SetVisible(d.server == "" || way != providers.Automatic)
	d.Problem.SetRevealed(false)
	d.validate()
}

// wish takes only what the chosen way shows.
func (d *dialog) wish() accounts.SignIn {
	wish := accounts.SignIn{Account: d.account().ID, Server: d.server, Name: d.Name.Text(), Way: d.way()}
	for i, t := range d.ticks {
		if t.Tick.Active() {
			wish.Services = append(wish.Services, d.provider.Services[i].ID)
		}
	}
	switch wish.Way {
	case providers.OwnClient:
		wish.ClientID, wish.ClientSecret = d.ClientID.Text(), d.Secret.Text()
	case providers.Token:
		wish.Token = d.Token.Text()
	case providers.Automatic:
	}
	return wish
}

func (d *dialog) validate() {
	wish := d.wish()
	d.Go.SetSensitive(
		(wish.Server != "" || len(wish.Services) > 0) &&
			(wish.Way == providers.Automatic || strings.TrimSpace(wish.ClientID+wish.Token) != ""),
	)
}
