package settings

import (
	"context"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents"
	"omacrew/agents/crew"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

type endpointDialog struct {
	Dialog          adw.Dialog
	URL, Model, Key adw.EntryRow
	Pictures        adw.SwitchRow
	Problem         adw.Banner
	Connect, Remove *gtk.Button
}

func editEndpoint(views *view.Context, parent gtk.Widgetter, agent crew.AgentInfo) {
	d := &endpointDialog{}
	view.Build("endpoint-dialog.ui", d)
	if current := agent.Endpoint; current.URL != "" {
		d.URL.SetText(view.Plain(current.URL))
		d.Model.SetText(view.Plain(current.Model))
		d.Pictures.SetActive(!current.TextOnly)
		d.Remove.SetVisible(true)
	}

	cancel := func() {}
	set := func(endpoint agents.Endpoint) {
		cancel()
		d.Connect.SetSensitive(false)
		d.Problem.SetRevealed(false)
		cancel = view.Async(views, func(ctx context.Context) (struct{}, error) {
			return struct{}{}, views.Crew.SetEndpoint(ctx, agent.ID, endpoint)
		}, func(_ struct{}, err error) {
			if d.Connect.SetSensitive(true); err != nil {
				showProblem(d.Problem, err)
				return
			}
			d.Dialog.Close()
		})
	}
	d.URL.ConnectChanged(func() { d.Connect.SetSensitive(strings.TrimSpace(d.URL.Text()) != "") })
	d.Connect.ConnectClicked(func() {
		set(agents.Endpoint{URL: d.URL.Text(), Model: d.Model.Text(), Key: d.Key.Text(), TextOnly: !d.Pictures.Active()})
	})
	d.Remove.ConnectClicked(func() { set(agents.Endpoint{}) })
	d.Dialog.ConnectClosed(func() { cancel() })
	d.Dialog.Present(parent)
}
