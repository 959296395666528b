// Package setup holds the views in which the person gets an Agent working: installing it, signing in, giving it an
// Endpoint, or adding an ACP program.
package setup

import (
	"context"
	"embed"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents"
	"omacrew/agents/roster"
	"omacrew/resources/i18n"
	"omacrew/store/bus"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// Missing says what keeps an Agent from working. It is empty if the Agent is ready or has not been probed yet.
func Missing(agent roster.Info) string {
	switch agent.Readiness {
	case agents.NotInstalled:
		return i18n.Sprintf("%s is not installed", agent.Name)
	case agents.NoAdapter:
		return i18n.Sprintf("%s needs its ACP adapter", agent.Name)
	case agents.SignedOut:
		return i18n.Sprintf("%s is signed out", agent.Name)
	case agents.NoModel:
		return i18n.Sprintf("%s has no model yet", agent.Name)
	case agents.Broken:
		return i18n.Sprintf("%s does not run", agent.Name)
	case agents.Ready:
	}
	return ""
}

// AgentList lists the Agents, each of which unfolds into its details and the next step that it needs.
type AgentList struct {
	Root       *gtk.Widget
	List       *gtk.ListBox
	Add, Check *gtk.Button

	rows *view.List[string, *agentRow]
	// wanted is the Agent to unfold once it is listed.
	wanted string
}

// NewFirstRunList returns an empty view for someone who has no Agent yet, with only what gets one ready.
func NewFirstRunList(views *view.Context, services Services) *AgentList {
	return newAgentList(views, services, true)
}

func newAgentList(views *view.Context, services Services, firstRun bool) *AgentList {
	l := &AgentList{}
	view.Build(uiFiles, "agents.ui", l)
	l.rows = view.NewRowList[string](l.List, func() *agentRow { return newAgentRow(views, services, firstRun) })
	l.Add.ConnectClicked(func() { editCommand(views, services, l.Root, roster.Info{}, l.Unfold) })
	l.Check.ConnectClicked(func() { ProbeAgents(views, services) })
	return l
}

// Show brings the view up to date.
func (l *AgentList) Show(known []roster.Info) {
	for i, row := range l.rows.Set(view.Keys(known, func(agent roster.Info) string { return agent.ID })) {
		row.show(known[i])
	}
	l.Unfold(l.wanted)
}

// Unfold opens an Agent's row, now or once it is listed.
func (l *AgentList) Unfold(id string) {
	l.wanted = id
	for _, row := range l.rows.Rows() {
		if row.agent.ID == id {
			row.Root.SetExpanded(true)
			l.wanted = ""
		}
	}
}

// ProbeAgents checks every Agent again, in the background.
func ProbeAgents(views *view.Context, services Services) {
	views.Go(func(ctx context.Context) { services.Roster.ProbeAgents(ctx) })
}

// ShowAgents opens an [AgentList] in a dialog, and unfolds the Agent with that id, if any.
func ShowAgents(views *view.Context, services Services, parent gtk.Widgetter, id string) {
	var widgets struct {
		Dialog adw.Dialog
		Bin    adw.Bin
	}
	view.Build(uiFiles, "agents-dialog.ui", &widgets)
	list := newAgentList(views, services, false)
	list.Unfold(id)
	widgets.Bin.SetChild(list.Root)
	widgets.Dialog.ConnectClosed(WatchAgents(views, services, list.Show))
	widgets.Dialog.Present(parent)
	ProbeAgents(views, services)
}

// WatchAgents calls show with the Agents, now and whenever they change, until the returned function is called.
func WatchAgents(views *view.Context, services Services, show func([]roster.Info)) (stop func()) {
	loader := view.NewLoader(views, func() func() ([]roster.Info, error) {
		return func() ([]roster.Info, error) { return services.Roster.Agents(), nil }
	}, func(known []roster.Info, _ error) { show(known) })
	loader.Load()
	return views.Watch(func(change bus.Event) {
		if change.Concerns(bus.AgentsChanged) {
			loader.Load()
		}
	})
}
