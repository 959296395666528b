package services

import (
	"context"
	"slices"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/accounts/providers"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/launcher"
	"omacrew/ui/plugins/recipients"
	"omacrew/ui/view"
)

// target is what the dialog is opened for.
type target struct {
	provider providers.Provider
	// service is ticked at first, and server is the id of an MCP server.
	service, server string
	// accounts are those to choose from. A zero one stands for a new account.
	accounts []accounts.Account
}

// dialog is a form, and then a page that waits for the browser.
type dialog struct {
	Dialog     view.Sheet
	Toasts     adw.ToastOverlay
	Problem    adw.Banner
	Pages      *gtk.Stack
	Cancel, Go *gtk.Button

	Which, Services, Fields       *gtk.ListBox
	Account                       adw.ComboRow
	Ways                          adw.ToggleGroup
	Automatic, Own, Pasted        *coreglib.Object
	About, Where                  *gtk.Label
	Guide, Steps                  *gtk.Box
	Site, CopyRedirect            *gtk.Button
	Redirect                      adw.ActionRow
	ClientID, Secret, Token, Name adw.EntryRow

	Progress         *gtk.Label
	Browser          *gtk.Box
	Reopen, CopyPage *gtk.Button

	target
	views       *view.Context
	services    Services
	parent      gtk.Widgetter
	ticks       []tick
	steps       *view.List[int, *step]
	knownClient string
	// page is the address of the consent page, and stop ends the sign-in. It is nil while the form shows.
	page string
	stop context.CancelFunc
}

func showSignIn(views *view.Context, services Services, parent gtk.Widgetter, goal target) {
	d := &dialog{target: goal, views: views, services: services, parent: parent}
	view.Build(uiFiles, "service-sign-in.ui", d)
	view.ToastsIn(d.Dialog, d.Toasts.AddToast)
	d.Dialog.SetTitle(view.Plain(goal.provider.Name))
	d.setUpForm()
	showWhere(views, services, d.Where)
	d.Go.ConnectClicked(d.askToSignIn)
	d.Cancel.ConnectClicked(func() {
		if d.stop == nil {
			d.Dialog.Close()
		} else {
			d.showForm(nil)
		}
	})
	d.Site.ConnectClicked(func() { d.open(d.guide().Address) })
	d.Reopen.ConnectClicked(func() { d.open(d.page) })
	d.CopyRedirect.ConnectClicked(func() { d.copy(d.provider.Redirect) })
	d.CopyPage.ConnectClicked(func() { d.copy(d.page) })
	d.Dialog.ConnectClosed(func() {
		if d.stop != nil {
			d.stop()
		}
		d.Secret.SetText("")
		d.Token.SetText("")
	})
	d.Dialog.Present(parent)
}

func (d *dialog) open(address string) {
	d.views.Do(d.Pages, func() error { return launcher.Open(address) })
}

func (d *dialog) copy(text string) {
	d.Pages.Clipboard().SetText(text)
	d.Toasts.AddToast(i18n.T("Copied"))
}

// showForm ends any sign-in, and keeps what was typed.
func (d *dialog) showForm(problem error) {
	if d.stop != nil {
		d.stop()
		d.stop = nil
	}
	if problem != nil {
		d.Problem.SetTitle(view.Plain(problem.Error()))
	}
	d.Problem.SetRevealed(problem != nil)
	d.Pages.SetVisibleChildName("form")
	d.Go.SetVisible(true)
	d.Dialog.RestoreDefault()
	d.Go.GrabFocus()
}

// askToSignIn first asks which Bots get the services that the account does not have yet.
func (d *dialog) askToSignIn() {
	wish, had := d.wish(), d.account().Services
	added := slices.DeleteFunc(d.provider.Chosen(wish.Services), func(service providers.Service) bool {
		return slices.Contains(had, service.ID)
	})
	check := func() ([]string, error) {
		return view.Each(added, func(service providers.Service) string { return service.Name }), nil
	}
	recipients.Ask(d.views, d.services.Recipients, d.Dialog, check, func(answer recipients.Answer, err error) {
		if err != nil {
			d.showForm(err)
			return
		}
		d.signIn(wish, added, answer)
	})
}

func (d *dialog) signIn(wish accounts.SignIn, added []providers.Service, answer recipients.Answer) {
	if d.stop != nil {
		return
	}
	d.Problem.SetRevealed(false)
	d.Progress.SetText(i18n.T("Signing In…"))
	d.Browser.SetVisible(false)
	d.Pages.SetVisibleChildName("wait")
	d.Cancel.GrabFocus()
	d.Go.SetVisible(false)
	d.stop = view.Async(d.views, func(ctx context.Context) (accounts.Account, error) {
		wish.Show = func(address string) {
			d.views.Post(func() {
				if ctx.Err() == nil {
					d.page = address
					d.Progress.SetText(i18n.T("Continue in Your Browser"))
					d.Browser.SetVisible(true)
				}
			})
		}
		var account accounts.Account
		err := answer.Add(func() (keys []string, err error) {
			account, err = d.services.Accounts.SignIn(ctx, answer.Actor, wish)
			if err != nil {
				return nil, err
			}
			return view.Each(added, func(service providers.Service) string { return account.KeyOf(service.ID) }), nil
		})
		return account, err
	}, func(account accounts.Account, err error) {
		if err != nil {
			d.showForm(err)
			return
		}
		d.Dialog.Close()
		view.Toast(d.parent, i18n.Sprintf("Signed in to %s", account.Title()))
	})
}
