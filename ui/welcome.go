package ui

import (
	"slices"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents"
	"omacrew/agents/roster"
	"omacrew/ui/adw"
	"omacrew/ui/manage"
	"omacrew/ui/setup"
	"omacrew/ui/view"
)

// welcome is what the window shows while there is no Bot. Its parts are made on first need.
type welcome struct {
	window *window
	known  []roster.Info
	// usual is the id of the Agent that a new Bot starts at.
	usual string

	agents      *setup.AgentList
	suggestions *manage.Suggestions
}

// watchAgents keeps the welcome page on the next step: waiting for a probe, setting up an Agent, or a first Bot.
func (w *window) watchAgents() {
	page := &welcome{window: w}
	loader := view.NewLoader(w.views, func() func() (string, error) {
		return func() (string, error) { return w.services.Roster.DefaultAgent(), nil }
	}, func(usual string, _ error) {
		page.usual = usual
		page.show()
	})
	setup.WatchAgents(w.views, w.services.Setup, func(known []roster.Info) {
		page.known = known
		loader.Load()
	})
	w.Welcome.ConnectMap(func() { w.views.Post(page.show) })
	w.thread.OfferStarters()

	// The person may have been away installing an Agent or signing in.
	w.Window.NotifyProperty("is-active", func() {
		if w.Window.IsActive() {
			w.views.Go(w.services.Roster.ProbeNeeded)
		}
	})
	w.views.Go(w.services.Roster.ProbeNeeded)
}

func (p *welcome) show() {
	if !p.window.Welcome.Mapped() || p.usual == "" {
		return
	}
	ready, found := readyAgent(p.known, p.usual)
	probing := slices.ContainsFunc(p.known, func(agent roster.Info) bool { return agent.Readiness == "" })
	switch {
	case found:
		p.suggestBots(ready)
	case probing && p.agents == nil:
		p.window.Welcome.SetVisibleChildName("looking")
	default:
		p.listAgents()
	}
}

// readyAgent prefers the usual Agent, but a Bot that cannot answer is no way to begin.
func readyAgent(known []roster.Info, usual string) (agent roster.Info, found bool) {
	for _, other := range known {
		if other.Readiness == agents.Ready && (!found || other.ID == usual) {
			agent, found = other, true
		}
	}
	return agent, found
}

func (p *welcome) suggestBots(agent roster.Info) {
	w := p.window
	if p.suggestions == nil {
		p.suggestions = manage.NewSuggestions(w.views, w.services.Manage, w.botCreated)
		w.FirstBotButton.Parent().(*gtk.Box).Prepend(p.suggestions.Root)
	}
	p.suggestions.SetAgent(agent)
	arrives := w.Welcome.VisibleChildName() != "ready"
	w.Welcome.SetVisibleChildName("ready")
	if arrives && !adw.HasDialog(w.Window) { // a later probe must not move the focus
		p.suggestions.Focus()
	}
}

func (p *welcome) listAgents() {
	w := p.window
	if p.agents == nil {
		p.agents = setup.NewFirstRunList(w.views, w.services.Setup)
		p.agents.Unfold(p.usual)
		w.SetUpBin.SetChild(p.agents.Root)
	}
	p.agents.Show(p.known)
	w.Welcome.SetVisibleChildName("set-up")
}
