package settings

import (
	"math"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/crew"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// bindLimits fills in the rows about unattended work, and stores what the person sets in them from then on.
func (p *preferences) bindLimits(settings store.Settings) {
	const million = 1e6
	bind := func(spin *gtk.SpinButton, least, greatest, value float64, set func(*store.Settings, float64)) {
		spin.SetRange(least, greatest)
		spin.SetValue(value)
		spin.ConnectValueChanged(func() {
			value := spin.Value()
			p.edit(func(s *store.Settings) { set(s, value) })
		})
	}
	p.MaxAgentsRow.SetSubtitle(i18n.Sprintf("With 0, as many as suit this computer: %d", crew.UsualMaxAgents()))
	bind(p.MaxAgents, 0, crew.MostAgents, float64(settings.MaxAgents), func(s *store.Settings, v float64) { s.MaxAgents = int(v) })
	bind(p.ChainMails, 1, crew.MostChainMails, float64(settings.ChainMails), func(s *store.Settings, v float64) { s.ChainMails = int(v) })
	bind(p.DailyCost, 0, crew.MostDailyCost, settings.DailyCost, func(s *store.Settings, v float64) { s.DailyCost = v })
	bind(p.DailyTokens, 0, million, float64(settings.DailyTokens)/million, func(s *store.Settings, v float64) { s.DailyTokens = int64(math.Round(v * million)) })
}
