package settings

import (
	"context"

	"omacrew/agents/crew"
	"omacrew/agents/integration"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// partSwitch is the row of one part of the desktop integration.
type partSwitch struct {
	row adw.SwitchRow
	// on is what the desktop has. The switch is ahead of it while changing is set.
	on, changing bool
	// remark takes the place of the summary: the error or the note of the last change.
	remark string
}

// bindIntegration ties the switches to the parts, also when the command line changes them.
func (p *preferences) bindIntegration() {
	switches := map[string]*partSwitch{
		integration.Login: {row: p.Login}, integration.Entries: {row: p.Entries}, integration.Walker: {row: p.Walker}, integration.Bar: {row: p.Bar},
	}
	loader := view.NewLoader(p.views, func() func() ([]integration.State, error) {
		return func() ([]integration.State, error) { return p.views.Integration.List(), nil }
	}, func(states []integration.State, _ error) {
		for _, state := range states {
			switches[state.Name].show(state)
		}
	})
	for name, s := range switches {
		s.row.ConnectToggled(func() { s.change(p.views, name, loader) })
	}
	p.Dialog.ConnectClosed(p.views.Watch(func(change crew.Change) {
		if change.Kind == crew.SettingsChanged || change.Kind == crew.Lagged {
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
func (s *partSwitch) change(views *view.Context, name string, loader *view.Loader[[]integration.State]) {
	wanted := s.row.Active()
	if s.changing || wanted == s.on {
		return
	}
	change := views.Integration.Remove
	if s.changing = true; wanted {
		change = views.Integration.Add
	}
	view.Async(views, func(ctx context.Context) ([]integration.State, error) { return change(ctx, name) }, func(states []integration.State, err error) {
		s.changing, s.on, s.remark = false, states[0].On, states[0].Note
		if view.SetClass(s.row, "error", err != nil); err != nil {
			s.remark = err.Error()
		} else if s.row.Active() != wanted {
			s.change(views, name, loader)
		}
		loader.Cancel() // what it is reading is from before
		loader.Load()
	})
}
