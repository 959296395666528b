package settings

import (
	"omacrew/store"
	"omacrew/ui/adw"
)

// bindSwitches ties each switch to its setting.
func (p *preferences) bindSwitches(settings store.Settings) {
	bind := func(row adw.SwitchRow, field func(*store.Settings) *bool) {
		row.SetActive(*field(&settings))
		row.ConnectToggled(func() {
			on := row.Active()
			p.edit(func(s *store.Settings) { *field(s) = on })
		})
	}
	bind(p.SendDictation, func(s *store.Settings) *bool { return &s.SendDictation })
	bind(p.NotifyFinished, func(s *store.Settings) *bool { return &s.NotifyFinished })
	bind(p.NotifyFailed, func(s *store.Settings) *bool { return &s.NotifyFailed })
	bind(p.NotifyRequests, func(s *store.Settings) *bool { return &s.NotifyRequests })
	bind(p.HideIdleTray, func(s *store.Settings) *bool { return &s.HideIdleTray })
}
