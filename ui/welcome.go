package ui

import (
	"context"
	"slices"

	"omacrew/agents"
	"omacrew/agents/crew"
	"omacrew/ui/adw"
	"omacrew/ui/settings"
	"omacrew/ui/view"
)

// watchAgents keeps the welcome page on the next step: waiting for a probe, setting up an Agent, or a first Bot.
func (w *window) watchAgents() {
	var setUp *settings.AgentSetUp // made on first need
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
		case some("") && setUp == nil:
			w.Welcome.SetVisibleChildName("looking")
		default:
			if setUp == nil {
				setUp = settings.NewAgentSetUp(w.views, "")
				w.SetUpBin.SetChild(setUp.Root)
				view.Async(w.views, func(context.Context) (string, error) { return w.views.Crew.DefaultAgent(), nil }, func(id string, _ error) { setUp.Unfold(id) })
			}
			setUp.Show(known)
			w.Welcome.SetVisibleChildName("set-up")
		}
	})
	// The person may have been away installing an Agent or signing in.
	w.Window.NotifyProperty("is-active", func() {
		if w.Window.IsActive() {
			w.views.Go(w.views.Crew.ProbeNeeded)
		}
	})
	w.views.Go(w.views.Crew.ProbeNeeded)
}
