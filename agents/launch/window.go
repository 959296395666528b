package launch

import (
	"log/slog"
	"strings"

	"omacrew/agents/choices"
	"omacrew/agents/roster"
	"omacrew/store"
)

// An Agent tells its model's context window only after a first call, and a recap has to be sized before that. So what it
// has told in any Thread is remembered.

type modelWindow struct {
	model  string
	tokens int64
}

// modelOf names the model that an Agent uses with that Selection. It is empty if the Agent does not tell.
func modelOf(agent roster.Info, selection choices.Selection) string {
	for _, selector := range agent.Selectors {
		if selector.Kind == choices.Model && selection.Model == "" {
			return selector.Current
		}
		if selector.Kind == choices.Model {
			return selector.Meant(selection.Model)
		}
	}
	return selection.Model
}

// expectWindow gives a Thread that knows no window the one of this process's model, if that is known.
func (p *Process) expectWindow(thread store.Thread) error {
	if thread.Usage.ContextWindow > 0 {
		return nil
	}
	agent := p.Agent().Info()
	model := modelOf(agent, p.selection)
	var stated int
	for _, served := range agent.Endpoint.Models() {
		_, withoutProvider, _ := strings.Cut(model, "/")
		if served.ID == withoutProvider && served.OwnWindow+served.ServerWindow > 0 {
			stated = served.Window()
		}
	}
	return p.launcher.config.Store.ExpectWindow(thread.ID, agent.ID, model, int64(stated))
}

// rememberWindow takes zero for a window that was not reported.
func (p *Process) rememberWindow(tokens int64) {
	reported := modelWindow{model: p.selection.Model, tokens: tokens}
	if tokens == 0 || reported == p.window {
		return
	}
	p.window = reported
	agent := p.Agent().Info()
	err := p.launcher.config.Store.RememberWindow(agent.ID, modelOf(agent, p.selection), tokens)
	if err != nil {
		slog.Warn("could not keep the context window of a model", "agent", agent.ID, "error", err)
	}
}
