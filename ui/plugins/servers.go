package plugins

import (
	"context"
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/plugins"
	"omacrew/agents/plugins/accounts"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/adw"
	servicetab "omacrew/ui/plugins/services"
	"omacrew/ui/view"
)

// switching is not the common Queue, because a change to a server may wait behind one that waits for the keyring.
const switching view.Queue = "MCP servers"

type servers struct {
	Root, Empty *gtk.Widget
	List        *gtk.ListBox
	Add, Import *gtk.Button
	Where       *gtk.Label

	views    *view.Context
	services Services
	rows     *view.List[string, *serverRow]
}

func newServers(views *view.Context, services Services) gtk.Widgetter {
	s := &servers{views: views, services: services}
	view.Build(uiFiles, "plugin-servers.ui", s)
	s.rows = view.NewRowList[string](s.List, s.newRow)
	s.Add.ConnectClicked(func() { showForm(views, services, s.Root, store.MCPServer{}) })
	s.Import.ConnectClicked(func() { showImport(views, services, s.Root) })
	s.Root.ConnectMap(func() {
		s.show()
		view.Async(
			views,
			func(ctx context.Context) (string, error) { return services.Plugins.Where(ctx), nil },
			func(where string, _ error) {
				view.SetText(s.Where, where)
			},
		)
	})
	views.Watch(func(change bus.Event) {
		if change.Concerns(bus.PluginsChanged) && s.Root.Mapped() {
			s.show()
		}
	})
	return s.Root
}

func (s *servers) show() {
	known := s.services.Plugins.Servers()
	for i, row := range s.rows.Set(view.Keys(known, func(server plugins.Server) string { return server.ID })) {
		row.show(known[i])
	}
	s.List.SetVisible(len(known) > 0)
	s.Empty.SetVisible(len(known) == 0)
}

type serverRow struct {
	Root                  adw.ExpanderRow
	Icon                  *gtk.Image
	Enabled               *gtk.Switch
	Place, Problem, Tools *gtk.Label
	Withheld              *gtk.Label
	Edit, Remove, SignIn  *gtk.Button

	server plugins.Server
	// showing means that the switch is being set, not turned, and writing counts its changes that are on their way.
	showing bool
	writing int
}

func (r *serverRow) Widget() gtk.Widgetter { return r.Root }

func (s *servers) newRow() *serverRow {
	r := &serverRow{}
	view.Build(uiFiles, "plugin-server.ui", r)
	r.Enabled.NotifyProperty("active", func() { s.toggled(r) })
	actions := gio.NewSimpleActionGroup()
	view.Action(actions, "check", func() {
		id := r.server.ID
		s.views.Do(s.Root, func() error { return s.services.Plugins.Check(id) })
	})
	r.Root.InsertActionGroup("server", actions)
	r.Edit.ConnectClicked(func() { showForm(s.views, s.services, s.Root, r.server.MCPServer) })
	r.SignIn.ConnectClicked(func() {
		servicetab.SignInToServer(s.views, s.services.Accounts, s.Root, r.server.ID, r.server.Name)
	})
	r.Remove.ConnectClicked(func() {
		id := r.server.ID
		view.Ask(s.Root, view.Question{
			Heading:     i18n.Sprintf("Remove “%s”?", r.server.Name),
			Body:        i18n.T("Its keys and its sign-in are deleted too."),
			Accept:      i18n.T("_Remove"),
			Destructive: true,
		}, func() { s.remove(id) })
	})
	return r
}

func (s *servers) remove(id string) {
	servicetab.RemoveAndTell(s.views, s.Root, func(ctx context.Context) (accounts.Revocation, error) {
		return s.services.Plugins.Remove(ctx, id)
	})
}

func (s *servers) toggled(r *serverRow) {
	if r.showing {
		return
	}
	actor, id, on := s.views.Actor(), r.server.ID, r.Enabled.Active()
	r.writing++
	write := func() (struct{}, error) { return struct{}{}, s.services.Plugins.SetEnabled(actor, id, on) }
	view.WriteIn(s.views, switching, write, func(_ struct{}, err error) {
		r.writing--
		view.Failed(s.Root, err)
		s.show()
	})
}

func (r *serverRow) show(server plugins.Server) {
	recycled := server.ID != r.server.ID
	if recycled {
		r.Root.SetExpanded(false)
	}
	if recycled || r.writing == 0 {
		r.showing = true
		r.Enabled.SetActive(!server.Disabled)
		r.showing = false
	}
	r.server = server
	icon, style, state := "object-select-symbolic", "success", i18n.Plural("%d tool", "%d tools", len(server.Tools))
	problem, _, _ := strings.Cut(server.Problem, "\n")
	switch server.State {
	case plugins.Off:
		icon, style, state = "action-unavailable-symbolic", "dimmed", i18n.T("Off")
	case plugins.Checking:
		icon, style, state = "content-loading-symbolic", "dimmed", i18n.T("Checking…")
	case plugins.SignedOut:
		icon, style, state = "dialog-password-symbolic", "warning", i18n.T("Needs a sign-in")
	case plugins.Broken:
		icon, style, state = "dialog-warning-symbolic", "error", problem
	case plugins.Ready:
		if len(server.Withheld) > 0 {
			// Translators: it follows the count of a server's tools, as in “12 tools · 2 withheld”.
			state += " · " + i18n.Plural("%d withheld", "%d withheld", len(server.Withheld))
		}
	}
	r.Root.SetTitle(view.Plain(server.Name))
	r.Root.SetSubtitle(view.Plain(state))
	r.Icon.SetFromIconName(icon)
	r.Icon.SetCSSClasses([]string{style})
	view.SetName(r.Enabled, i18n.Sprintf("Offer %s to Bots", server.Name))
	view.SetText(
		r.Place,
		strings.TrimSpace(
			commandLine(server.Command)+server.URL+"\n"+strings.Join(slices.Concat(server.Env, server.Headers), ", "),
		),
	)
	view.SetText(r.Problem, server.Problem)
	view.SetText(r.Tools, view.Clip(strings.Join(view.Each(server.Tools, func(tool store.MCPTool) string {
		return tool.Name
	}), " · ")))
	view.SetText(r.Withheld, view.Clip(describeWithheld(server)))
	r.Enabled.SetVisible(!server.Service)
	r.Edit.SetVisible(!server.Service)
	r.Remove.SetVisible(!server.Service)
	r.SignIn.SetVisible(!server.Service && server.URL != "")
	view.SetClass(r.SignIn, "suggested-action", server.State == plugins.SignedOut)
}

// describeWithheld has a line for each reason, since hundreds of tools may share one.
func describeWithheld(server plugins.Server) string {
	var reasons []string
	names := map[string][]string{}
	for _, tool := range server.Withheld {
		if names[tool.Reason] == nil {
			reasons = append(reasons, tool.Reason)
		}
		names[tool.Reason] = append(names[tool.Reason], tool.Name)
	}
	lines := []string{server.Warning}
	for _, reason := range reasons {
		// Translators: the names of tools, and then a sentence on why Bots do not get each of them.
		lines = append(lines, i18n.Sprintf("Withheld: %s. %s", strings.Join(names[reason], ", "), reason))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
