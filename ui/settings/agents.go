package settings

import (
	"context"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents"
	"omacrew/agents/crew"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/launcher"
	"omacrew/ui/view"
)

// Missing says what keeps an Agent from working, and is empty when nothing is known to.
func Missing(agent crew.AgentInfo) string {
	switch agent.Readiness {
	case agents.NotInstalled:
		return i18n.Sprintf("%s is not installed", agent.Name)
	case agents.NoModel:
		return i18n.Sprintf("%s has no model yet", agent.Name)
	case agents.Broken:
		return i18n.Sprintf("%s does not run", agent.Name)
	case agents.Ready:
	}
	return ""
}

// AgentSetUp shows each Agent's state with the next step that it needs.
type AgentSetUp struct {
	Root   *gtk.Box
	groups *view.List[string, *agentGroup]
}

// NewAgentSetUp returns an empty view.
func NewAgentSetUp(views *view.Context) *AgentSetUp {
	root := gtk.NewBox(gtk.OrientationVertical, 24)
	return &AgentSetUp{Root: root, groups: view.NewBoxList[string](root, func() *agentGroup { return newAgentGroup(views) })}
}

// Show brings the view up to date.
func (s *AgentSetUp) Show(known []crew.AgentInfo) {
	for i, group := range s.groups.Set(view.Keys(known, func(agent crew.AgentInfo) string { return agent.ID })) {
		group.show(known[i])
	}
}

// ShowAgents opens the set-up in a dialog.
func ShowAgents(views *view.Context, parent gtk.Widgetter) {
	var widgets struct {
		Dialog adw.Dialog
		Bin    adw.Bin
	}
	view.Build("agents-dialog.ui", &widgets)
	setUp := NewAgentSetUp(views)
	widgets.Bin.SetChild(setUp.Root)
	widgets.Dialog.ConnectClosed(WatchAgents(views, setUp.Show))
	widgets.Dialog.Present(parent)
}

// WatchAgents calls show with the Agents, now and whenever they change, until the returned function is called.
func WatchAgents(views *view.Context, show func([]crew.AgentInfo)) (stop func()) {
	loader := view.NewLoader(views, func() func() ([]crew.AgentInfo, error) {
		return func() ([]crew.AgentInfo, error) { return views.Crew.Agents(), nil }
	}, func(known []crew.AgentInfo, _ error) { show(known) })
	loader.Load()
	return views.Watch(func(change crew.Change) {
		if change.Kind == crew.AgentsChanged || change.Kind == crew.Lagged {
			loader.Load()
		}
	})
}

type agentGroup struct {
	Root                                       *gtk.Widget
	Status, InstallRow, SignInRow, EndpointRow adw.ActionRow
	StatusIcon                                 *gtk.Image
	Check, Install, SignIn, Endpoint           *gtk.Button
	Installing                                 *gtk.Spinner
	Problem                                    *gtk.Label
	DetailsExpander                            *gtk.Expander
	Details                                    *gtk.Label

	views *view.Context
	agent crew.AgentInfo
}

func newAgentGroup(views *view.Context) *agentGroup {
	g := &agentGroup{views: views}
	view.Build("agent-group.ui", g)
	g.Install.ConnectClicked(g.install)
	g.Endpoint.ConnectClicked(func() { editEndpoint(views, g.Root, g.agent) })
	g.SignIn.ConnectClicked(func() {
		command := g.agent.SignIn
		views.Do(g.Root, func() error { return launcher.Terminal(views.Crew.Workspace(), command...) })
	})
	g.Check.ConnectClicked(func() {
		g.Check.SetSensitive(false)
		view.Async(views, func(ctx context.Context) ([]crew.AgentInfo, error) { return views.Crew.ProbeAgents(ctx), nil },
			func([]crew.AgentInfo, error) { g.Check.SetSensitive(true) })
	})
	return g
}

func (g *agentGroup) Widget() gtk.Widgetter { return g.Root }

func (g *agentGroup) show(agent crew.AgentInfo) {
	if agent.Details != g.agent.Details {
		g.explain("", agent.Details)
	}
	g.agent = agent
	title, icon, style := Missing(agent), "dialog-warning-symbolic", "warning"
	switch agent.Readiness {
	case agents.Ready:
		title, icon, style = i18n.Sprintf("%s is ready", agent.Name), "object-select-symbolic", "success"
	case "":
		title, icon, style = i18n.Sprintf("Looking for %s…", agent.Name), "content-loading-symbolic", "dimmed"
	default:
	}
	g.Status.SetTitle(title)
	g.Status.SetSubtitle("")
	if agent.Version != "" {
		g.Status.SetSubtitle(view.Plain(i18n.Sprintf("Version %s", agent.Version)))
	}
	g.StatusIcon.SetFromIconName(icon)
	g.StatusIcon.SetCSSClasses([]string{style})

	runs := agent.Readiness == agents.Ready || agent.Readiness == agents.NoModel
	g.InstallRow.SetVisible(agent.Installable && agent.Readiness != "" && !runs)
	g.InstallRow.SetTitle(i18n.Sprintf("Install %s", agent.Name))
	g.SignInRow.SetVisible(runs && len(agent.SignIn) > 0)
	g.SignInRow.SetSubtitle(i18n.Sprintf("Opens %s in a terminal. Type /login there, then come back.", agent.Name))
	g.EndpointRow.SetVisible(agent.TakesEndpoint && (runs || agent.Readiness == agents.Broken))
	g.EndpointRow.SetSubtitle(i18n.T("Ollama, llama.cpp or any OpenAI-compatible endpoint"))
	g.Endpoint.SetLabel(i18n.T("Connect…"))
	if agent.Endpoint.URL != "" {
		g.EndpointRow.SetSubtitle(view.Plain(strings.Join([]string{agent.Endpoint.Model, agent.Endpoint.URL}, " · ")))
		g.Endpoint.SetLabel(i18n.T("Change…"))
	}
}

func (g *agentGroup) explain(problem, details string) {
	view.SetText(g.Problem, problem)
	view.SetText(g.Details, details)
	g.DetailsExpander.SetVisible(details != "")
}

func (g *agentGroup) install() {
	setBusy := func(busy bool) {
		g.Install.SetSensitive(!busy)
		g.Installing.SetVisible(busy)
		g.Installing.SetSpinning(busy && view.MayAnimate())
	}
	setBusy(true)
	g.explain("", "")
	id := g.agent.ID
	view.Async(g.views, func(ctx context.Context) (struct{}, error) { return struct{}{}, g.views.Crew.InstallAgent(ctx, id) },
		func(_ struct{}, err error) {
			setBusy(false)
			g.explain(view.Explain(err))
		})
}
