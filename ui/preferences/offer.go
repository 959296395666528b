package preferences

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/computer/host/integration"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// offer is one page on which the person adds the parts that suit their desktop.
type offer struct {
	Dialog       adw.Dialog
	Scroller     *gtk.ScrolledWindow
	Parts        adw.PreferencesGroup
	Decline, Add *gtk.Button

	views    *view.Context
	services Services
	parent   gtk.Widgetter
	// rows has the parts that are still to be added, by name.
	rows map[string]adw.SwitchRow
}

// PartsToOffer returns those that suit the desktop and have not been added. It is not for the main thread.
func PartsToOffer(services Services) []integration.State {
	return slices.DeleteFunc(services.Integration.List(), func(state integration.State) bool {
		return state.On || !state.Suits && state.Name != integration.Login
	})
}

// OfferIntegration opens that page for some parts.
func OfferIntegration(views *view.Context, services Services, parent gtk.Widgetter, parts []integration.State) {
	o := &offer{views: views, services: services, parent: parent, rows: map[string]adw.SwitchRow{}}
	view.Build(uiFiles, "offer.ui", o)
	for _, part := range parts {
		o.addRow(part)
	}
	o.Decline.ConnectClicked(o.Dialog.Close)
	o.Add.ConnectClicked(o.add)
	o.Scroller.HAdjustment().NotifyProperty("page-size", func() { views.Post(o.fitRows) })
	o.Dialog.Present(parent)
}

// fitRows asks for the height that the rows have once their text has wrapped, which a scrolled window does not.
func (o *offer) fitRows() {
	if o.Scroller.Width() == 0 { // it has closed
		return
	}
	_, height, _, _ := o.Parts.Measure(gtk.OrientationVertical, o.Scroller.Width())
	bars := o.Dialog.Child().Height() - o.Scroller.Height()
	o.Dialog.SetObjectProperty("content-height", height+bars)
}

func (o *offer) addRow(state integration.State) {
	row := newPartRow(state.Name)
	adw.ActionRow(row).SetSubtitle(view.Escape(state.Summary))
	row.SetActive(true)
	row.ConnectToggled(func() { o.Add.SetSensitive(len(o.chosen()) > 0) })
	o.rows[state.Name] = row
	o.Parts.Add(row)
}

func (o *offer) chosen() (names []string) {
	for name, row := range o.rows {
		if row.Active() {
			names = append(names, name)
		}
	}
	return names
}

// outcome is how adding one part went.
type outcome struct {
	name, note string
	err        error
}

func (o *offer) add() {
	actor, names := o.views.Actor(), o.chosen()
	o.Add.SetSensitive(false)
	o.Parts.SetSensitive(false)
	view.Async(o.views, func(ctx context.Context) (outcomes []outcome, _ error) {
		for _, name := range names {
			states, err := o.services.Integration.Add(ctx, actor, name)
			result := outcome{name: name, err: err}
			if len(states) > 0 { // a refused change has none
				result.note = states[0].Note
			}
			outcomes = append(outcomes, result)
		}
		return outcomes, nil
	}, func(outcomes []outcome, _ error) { o.show(outcomes) })
}

// show closes the page, unless a part has failed. Then its row says why, and Add tries it again.
func (o *offer) show(outcomes []outcome) {
	var notes []string
	failed := false
	for _, result := range outcomes {
		row := o.rows[result.name]
		view.SetClass(row, "error", result.err != nil)
		if result.err != nil {
			failed = true
			adw.ActionRow(row).SetSubtitle(view.Escape(result.err.Error()))
			continue
		}
		delete(o.rows, result.name)
		row.SetSensitive(false)
		adw.ActionRow(row).SetSubtitle(view.Escape(cmp.Or(result.note, i18n.T("Added"))))
		if result.note != "" {
			notes = append(notes, result.note)
		}
	}
	o.Parts.SetSensitive(true)
	o.Add.SetSensitive(failed)
	o.fitRows()
	if !failed {
		o.Dialog.Close()
		view.Toast(o.parent, cmp.Or(strings.Join(notes, " "), i18n.T("Omacrew has been added to your desktop")))
	}
}
