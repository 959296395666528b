package preferences

import (
	"context"

	"omacrew/agents/grant"
	"omacrew/computer/host/integration"
	"omacrew/resources/i18n"
	"omacrew/store/bus"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// partSwitch is the row of one part of the desktop integration.
type partSwitch struct {
	row adw.SwitchRow
	// on says whether the part is installed. While changing is set, the switch already shows the wanted state.
	on, changing bool
	// remark is the error or the note of the last change. It is shown instead of the summary.
	remark string
	// actor is who last turned the switch.
	actor grant.Actor
}

func newPartRow(name string) adw.SwitchRow {
	titles := map[string]string{
		integration.Login:   i18n.T("Start at Login"),
		integration.Keys:    i18n.T("Key Bindings"),
		integration.Entries: i18n.T("Bots in the Launcher"),
		integration.Walker:  i18n.T("Walker Search"),
		integration.Bar:     i18n.T("Bar Widget"),
	}
	var widgets struct{ Root adw.SwitchRow }
	view.Build(uiFiles, "part-row.ui", &widgets)
	adw.ActionRow(widgets.Root).SetTitle(view.Escape(titles[name]))
	return widgets.Root
}

// bindIntegration ties the switches to the parts, also when the command line changes them.
func (d *dialog) bindIntegration() {
	switches := map[string]*partSwitch{}
	for _, name := range []string{integration.Login, integration.Keys, integration.Entries, integration.Walker, integration.Bar} {
		row := newPartRow(name)
		row.SetVisible(name == integration.Login || name == integration.Entries) // which every desktop has
		d.Parts.Add(row)
		switches[name] = &partSwitch{row: row}
	}
	loader := view.NewLoader(d.views, func() func() ([]integration.State, error) {
		return func() ([]integration.State, error) { return d.services.Integration.List(), nil }
	}, func(states []integration.State, _ error) {
		for _, state := range states {
			switches[state.Name].show(state)
		}
	})
	for name, s := range switches {
		s.row.ConnectToggled(func() {
			s.actor = d.views.Actor()
			s.change(d.views, d.services, name, loader)
		})
	}
	d.Dialog.ConnectClosed(d.views.Watch(func(change bus.Event) {
		if change.Concerns(bus.SettingsChanged) {
			loader.Load()
		}
	}))
	loader.Load()
}

func (s *partSwitch) show(state integration.State) {
	if s.changing {
		return
	}
	if s.on != state.On { // changed elsewhere
		s.on, s.remark = state.On, ""
		view.SetClass(s.row, "error", false)
	}
	s.row.SetActive(state.On)
	if state.On || state.Available {
		s.row.SetVisible(true)
	}
	subtitle := state.Summary
	if s.remark != "" {
		subtitle = s.remark
	}
	adw.ActionRow(s.row).SetSubtitle(view.Escape(subtitle))
}

// change makes the desktop follow the switch, one change at a time. Omarchy's commands may take seconds.
func (s *partSwitch) change(
	views *view.Context,
	services Services,
	name string,
	loader *view.Loader[[]integration.State],
) {
	wanted := s.row.Active()
	if s.changing || wanted == s.on {
		return
	}
	s.changing = true
	actor := s.actor
	work := func(ctx context.Context) ([]integration.State, error) {
		if wanted {
			return services.Integration.Add(ctx, actor, name)
		}
		return services.Integration.Remove(ctx, name)
	}
	view.Async(views, work, func(states []integration.State, err error) {
		s.changing = false
		if len(states) > 0 { // a refused change has none
			s.on, s.remark = states[0].On, states[0].Note
		}
		view.SetClass(s.row, "error", err != nil)
		if err != nil {
			s.remark = err.Error()
		} else if s.row.Active() != wanted {
			s.change(views, services, name, loader)
		}
		loader.Cancel() // a read in flight began before this change
		loader.Load()
	})
}
