package setup

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents"
	"omacrew/agents/grant"
	"omacrew/agents/roster"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

type endpointDialog struct {
	Dialog                    view.Sheet
	URL, Model, Key, NewModel adw.EntryRow
	Pictures                  adw.SwitchRow
	Problem                   adw.Banner
	Models                    *gtk.ListBox
	Connect, Add, Remove      *gtk.Button

	views    *view.Context
	services Services
	agent    roster.Info
	models   *modelList
	// cancel abandons the change that is under way.
	cancel func()
}

func editEndpoint(views *view.Context, services Services, parent gtk.Widgetter, agent roster.Info) {
	d := &endpointDialog{views: views, services: services, agent: agent, cancel: func() {}}
	view.Build(uiFiles, "endpoint-dialog.ui", d)
	d.models = newModelList(d.Models, agent.Endpoint)
	if agent.Endpoint.URL != "" {
		d.URL.SetText(view.Plain(agent.Endpoint.URL))
		d.Model.SetText(view.Plain(agent.Endpoint.Model))
		d.Pictures.SetActive(!agent.Endpoint.TextOnly)
		d.Remove.SetVisible(true)
	}
	d.addressChanged()

	d.URL.ConnectChanged(d.addressChanged)
	d.NewModel.ConnectEntryActivated(d.addModel)
	d.Add.ConnectClicked(d.addModel)
	d.Connect.ConnectClicked(d.save)
	d.Remove.ConnectClicked(func() {
		d.apply(func(ctx context.Context, actor grant.Actor) error {
			return services.Roster.SetEndpoint(ctx, actor, agent.ID, agents.Endpoint{})
		})
	})
	d.Dialog.ConnectClosed(func() { d.cancel() })
	d.Dialog.Present(parent)
}

// sameServer reports whether the dialog changes the stored Endpoint. Its key is never sent to another address.
func (d *endpointDialog) sameServer() bool {
	return d.agent.Endpoint.URL != "" && strings.TrimSpace(d.URL.Text()) == d.agent.Endpoint.URL
}

func (d *endpointDialog) addressChanged() {
	same := d.sameServer()
	d.models.setSameServer(same)
	d.Connect.SetSensitive(strings.TrimSpace(d.URL.Text()) != "")
	d.Connect.SetLabel(i18n.T("C_onnect"))
	d.Key.SetTitle(i18n.T("API Key (Optional)"))
	if same {
		d.Connect.SetLabel(i18n.T("_Save"))
	}
	if same && d.agent.EndpointHasKey {
		d.Key.SetTitle(i18n.T("New API Key (Optional)"))
	}
}

func (d *endpointDialog) addModel() {
	id := strings.TrimSpace(d.NewModel.Text())
	if id != "" {
		d.NewModel.SetText("")
		d.models.add(id)
	}
}

func (d *endpointDialog) save() {
	d.addModel() // a name that is still in its field was meant too
	windows, err := d.models.windows()
	if err != nil {
		view.ShowProblem(d.Problem, err)
		return
	}
	typed := agents.Endpoint{
		URL:      d.URL.Text(),
		Model:    d.Model.Text(),
		Key:      strings.TrimSpace(d.Key.Text()),
		TextOnly: !d.Pictures.Active(),
		Added:    slices.Clone(d.models.added),
		Windows:  windows,
	}
	id := d.agent.ID
	if !d.sameServer() {
		d.apply(func(ctx context.Context, actor grant.Actor) error {
			return d.services.Roster.SetEndpoint(ctx, actor, id, typed)
		})
		return
	}
	d.apply(func(ctx context.Context, actor grant.Actor) error {
		return d.services.Roster.EditEndpoint(ctx, actor, id, func(stored *agents.Endpoint) error {
			typed.Key = cmp.Or(typed.Key, stored.Key)
			typed.Listing = stored.Listing
			*stored = typed
			return nil
		})
	})
}

// apply runs a change off the main thread. The dialog stays open if it fails.
func (d *endpointDialog) apply(change func(context.Context, grant.Actor) error) {
	d.cancel()
	d.Connect.SetSensitive(false)
	d.Problem.SetRevealed(false)
	actor := d.views.Actor()
	work := func(ctx context.Context) (struct{}, error) { return struct{}{}, change(ctx, actor) }
	d.cancel = view.Async(d.views, work, func(_ struct{}, err error) {
		d.Connect.SetSensitive(true)
		if err != nil {
			view.ShowProblem(d.Problem, err)
			return
		}
		d.Dialog.Close()
	})
}
