package ui

import (
	"context"
	"slices"

	"omacrew/agents"
	"omacrew/agents/crew"
	"omacrew/ui/adw"
	"omacrew/ui/settings"
)

// watchAgents keeps the welcome page on the next step: waiting for a probe, setting up an Agent, or a first Bot.
func (w *window) watchAgents() {
	setUp := settings.NewAgentSetUp(w.views)
	w.SetUpBin.SetChild(setUp.Root)
	settings.WatchAgents(w.views, func(known []crew.AgentInfo) {
		some := func(readiness agents.Readiness) bool {
			return slices.ContainsFunc(known, func(agent crew.AgentInfo) bool { return agent.Readiness == readiness })
		}
		switch {
		case some(agents.Ready):
			w.Welcome.SetVisibleChildName("ready")
			if w.FirstBotButton.Mapped() && !adw.HasDialog(w.Window) {
				w.FirstBotButton.GrabFocus()
			}
		case some(""):
			w.Welcome.SetVisibleChildName("looking")
		default:
			setUp.Show(known)
			w.Welcome.SetVisibleChildName("set-up")
		}
	})
	// The person may have been away installing an Agent or signing in.
	w.Window.NotifyProperty("is-active", func() {
		if w.Window.IsActive() && w.Welcome.VisibleChildName() == "set-up" {
			w.probeAgents()
		}
	})
	w.probeAgents()
}

func (w *window) probeAgents() {
	w.views.Go(func(ctx context.Context) { w.views.Crew.ProbeAgents(ctx) })
}
