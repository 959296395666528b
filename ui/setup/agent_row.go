package setup

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents"
	"omacrew/agents/roster"
	"omacrew/agents/signin"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/launcher"
	"omacrew/ui/view"
)

type agentRow struct {
	Root                                         adw.ExpanderRow
	StatusIcon                                   *gtk.Image
	InstallRow, GetRow, SignInRow, EndpointRow   adw.ActionRow
	ProblemRow, AbilitiesRow, TestedRow, PathRow adw.ActionRow
	Install, SignIn, Endpoint, Edit, Remove      *gtk.Button
	SignInsRow, OwnSignInRow                     adw.ActionRow
	AddSignIn, SignOut, OwnSignIn                *gtk.Button
	Progress                                     *gtk.ProgressBar
	ProgressRow                                  *gtk.Widget

	views    *view.Context
	services Services
	agent    roster.Info
	// firstRun leaves out what does not help to get the Agent ready.
	firstRun bool
	// failure is why the last installation failed.
	failure error
}

func newAgentRow(views *view.Context, services Services, firstRun bool) *agentRow {
	r := &agentRow{views: views, services: services, firstRun: firstRun}
	view.Build(uiFiles, "agent-row.ui", r)
	r.Install.ConnectClicked(r.installOrCancel)
	r.Endpoint.ConnectClicked(func() { editEndpoint(views, services, r.Root, r.agent) })
	r.SignIn.ConnectClicked(r.signIn)
	r.OwnSignIn.ConnectClicked(r.signInOutside)
	r.AddSignIn.ConnectClicked(func() { addSignIn(views, services, r.Root, r.agent) })
	r.SignOut.ConnectClicked(func() { removeSignIn(views, services, r.Root, r.agent) })
	r.Edit.ConnectClicked(func() {
		if r.agent.Relocatable {
			editPath(views, services, r.Root, r.agent)
		} else {
			editCommand(views, services, r.Root, r.agent, func(string) {})
		}
	})
	r.Remove.ConnectClicked(func() {
		id := r.agent.ID
		views.Do(r.Root, func() error { return services.Roster.RemoveAgent(id) })
	})
	return r
}

func (r *agentRow) Widget() gtk.Widgetter { return r.Root.Widget }

func (r *agentRow) show(agent roster.Info) {
	if agent.ID != r.agent.ID {
		r.failure = nil
		r.Root.SetExpanded(false)
	}
	r.agent = agent
	r.showState()
	r.showSteps()

	// Translators: this stands between the items of a list.
	separator := i18n.T(", ")
	names := view.Each(agent.Abilities(), func(ability roster.Ability) string { return ability.Name })
	abilities := strings.Join(names, separator)
	r.AbilitiesRow.SetSubtitle(abilities)
	r.AbilitiesRow.SetVisible(abilities != "" && !r.firstRun)
	otherVersion := agent.Version != "" && agent.Version != agent.Tested && agent.Update == ""
	r.TestedRow.SetVisible(agent.Readiness != "" && (agent.Tested == "" || otherVersion))
	if agent.Tested == "" {
		r.TestedRow.SetSubtitle(i18n.T("Omacrew has not been tested against the real program"))
	} else {
		r.TestedRow.SetSubtitle(i18n.Sprintf("Version %s", agent.Tested))
	}
	program := cmp.Or(joinCommand(agent.Command), view.ShortPath(agent.Program), i18n.T("Not found"))
	r.PathRow.SetSubtitle(view.Plain(program))
	// A program that the person has added is mended or removed in this row.
	r.PathRow.SetVisible(!r.firstRun || agent.Command != nil)
	r.Remove.SetVisible(agent.Command != nil)
}

func (r *agentRow) showState() {
	agent := r.agent
	state, icon, style := "", "dialog-warning-symbolic", "warning"
	switch agent.Readiness {
	case agents.Ready:
		state, icon, style = i18n.T("Ready"), "object-select-symbolic", "success"
	case agents.NotInstalled:
		state, icon, style = i18n.T("Not installed"), "folder-download-symbolic", "dimmed"
	case agents.NoAdapter:
		state = i18n.T("Needs its ACP adapter")
	case agents.SignedOut:
		state = i18n.T("Signed out")
	case agents.NoModel:
		state = i18n.T("No model yet")
	case agents.Broken:
		state = i18n.T("Does not run")
	default:
		state = i18n.T("Looking…")
	}
	if agent.Installing {
		state = i18n.T("Installing…")
	}
	if agent.Update != "" && agent.Readiness == agents.Ready {
		icon, style = "software-update-available-symbolic", "accent"
	}
	if agent.Probing || agent.Installing || agent.Readiness == "" {
		icon, style = "content-loading-symbolic", "dimmed"
	}
	words := []string{state, agent.Version}
	if agent.Tested == "" && agent.Readiness != "" {
		words = append(words, i18n.T("Unverified"))
	}
	if agent.Update != "" && !agent.Installing {
		words = append(words, i18n.T("Update available"))
	}
	r.Root.SetTitle(view.Plain(agent.Name))
	r.Root.SetSubtitle(view.Plain(view.Dotted(words...)))
	r.StatusIcon.SetFromIconName(icon)
	r.StatusIcon.SetCSSClasses([]string{style})

	problem, details := view.Explain(r.failure)
	if r.failure == nil && agent.Readiness == agents.Broken {
		problem, details = Missing(agent), agent.Details
	}
	r.ProblemRow.SetTitle(view.Plain(problem))
	r.ProblemRow.SetSubtitle(view.Plain(view.Clip(details)))
	r.ProblemRow.SetVisible(problem != "")
}

func (r *agentRow) showSteps() {
	agent := r.agent
	runs := agent.Readiness == agents.Ready || agent.Readiness == agents.NoModel || agent.Readiness == agents.SignedOut
	r.showInstall(runs)
	r.GetRow.SetVisible(
		agent.HowToGet != "" && (agent.Readiness == agents.NotInstalled || agent.Readiness == agents.NoAdapter),
	)
	r.GetRow.SetSubtitle(view.Plain(agent.HowToGet))

	r.SignInRow.SetVisible(runs && (len(agent.SignIn) > 0 || agent.HowToSignIn != ""))
	r.SignInRow.SetSubtitle(
		view.Plain(cmp.Or(agent.HowToSignIn, i18n.Sprintf("Opens the sign-in of %s in a terminal", agent.Name))),
	)
	r.SignIn.SetVisible(len(agent.SignIn) > 0)
	view.SetClass(r.SignIn, "suggested-action", agent.Readiness == agents.SignedOut)
	r.SignInsRow.SetVisible(len(agent.SignIns) > 0)
	r.SignInsRow.SetSubtitle(view.Plain(strings.Join(agent.SignIns, ", ")))
	r.OwnSignInRow.SetVisible(runs && agent.TakesSignIns && len(agent.SignIn) > 0)

	r.EndpointRow.SetVisible(agent.TakesEndpoint && (runs || agent.Readiness == agents.Broken))
	r.EndpointRow.SetSubtitle(i18n.T("Ollama, llama.cpp or any OpenAI-compatible endpoint"))
	r.Endpoint.SetLabel(i18n.T("Connect…"))
	if agent.Endpoint.URL != "" {
		r.EndpointRow.SetSubtitle(view.Plain(describeEndpoint(agent.Endpoint)))
		r.Endpoint.SetLabel(i18n.T("Change…"))
	}
}

// showInstall offers an update of Omacrew's own copy, or such a copy for an Agent that does not run.
func (r *agentRow) showInstall(runs bool) {
	agent := r.agent
	title := i18n.Sprintf("Install %s", agent.Name)
	subtitle := i18n.Sprintf("About %d MiB, in Omacrew’s own folder", agent.InstallMB)
	button := i18n.T("Install")
	switch {
	case agent.Update != "":
		title = i18n.Sprintf("Version %s Is Available", agent.Update)
		subtitle = i18n.T("Bots that are working are not interrupted")
		button = i18n.T("Update")
	case agent.Readiness == agents.NoAdapter:
		title = i18n.T("Install the Adapter")
	}
	if agent.Installing {
		subtitle = i18n.Sprintf("%d of about %d MiB", int(agent.Installed*float64(agent.InstallMB)), agent.InstallMB)
		button = i18n.T("Cancel")
	}
	r.InstallRow.SetVisible(
		agent.Installing || agent.Update != "" || agent.Installable && agent.Readiness != "" && !runs,
	)
	r.InstallRow.SetTitle(title)
	r.InstallRow.SetSubtitle(subtitle)
	r.Install.SetLabel(button)
	view.SetClass(r.Install, "suggested-action", !agent.Installing)
	r.ProgressRow.SetVisible(agent.Installing)
	r.Progress.SetFraction(agent.Installed)
}

func (r *agentRow) signIn() {
	if !r.agent.TakesSignIns {
		r.signInOutside()
		return
	}
	id := r.agent.ID
	r.views.Do(r.Root, func() error { return SignIn(r.services, id, signin.Default) })
}

// signInOutside signs in the person's own Agent. It starts where no Bot can have left settings for it.
func (r *agentRow) signInOutside() {
	signIn := r.agent.SignIn
	r.views.Do(r.Root, func() error {
		command, err := r.services.Roster.InTerminal(signIn)
		if err != nil {
			return err
		}
		return launcher.Terminal("/", command...)
	})
}

// installOrCancel is one button, so that it keeps the focus.
func (r *agentRow) installOrCancel() {
	id := r.agent.ID
	if r.agent.Installing {
		r.views.Do(r.Root, func() error { return r.services.Roster.CancelInstall(id) })
		return
	}
	r.failure = nil
	install := func(ctx context.Context) (struct{}, error) {
		return struct{}{}, r.services.Roster.InstallAgent(ctx, id)
	}
	view.Async(r.views, install, func(_ struct{}, err error) {
		if r.agent.ID == id && !errors.Is(err, roster.CancelledError{}) { // the row may have been recycled meanwhile
			r.failure = err
			r.showState()
		}
	})
}
