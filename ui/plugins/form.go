package plugins

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"
	"github.com/google/shlex"

	"omacrew/agents/plugins"
	"omacrew/agents/plugins/mcpconfig"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/plugins/recipients"
	"omacrew/ui/view"
)

// transports are in the order of the choices in plugin-form.ui.
var transports = []mcpconfig.Transport{mcpconfig.Stdio, mcpconfig.Remote, mcpconfig.HTTP, mcpconfig.SSE}

// form adds or edits an MCP server.
type form struct {
	Dialog                     view.Sheet
	Problem                    adw.Banner
	Name, Command, Folder, URL adw.EntryRow
	Include, Exclude           adw.EntryRow
	Kind                       adw.ComboRow
	ValuesTitle, Where         *gtk.Label
	Values                     *gtk.Box
	More, Save                 *gtk.Button

	views    *view.Context
	services Services
	old      store.MCPServer
	pairs    []*pairRow
}

type pairRow struct {
	Root   *gtk.Box
	Name   *gtk.Entry
	Value  *gtk.PasswordEntry
	Remove *gtk.Button
}

// showForm adds a server if old has no id.
func showForm(views *view.Context, services Services, parent gtk.Widgetter, old store.MCPServer) {
	f := &form{views: views, services: services, old: old}
	view.Build(uiFiles, "plugin-form.ui", f)
	shown := plugins.Shown(old)
	if old.ID != "" {
		f.Dialog.SetTitle(i18n.T("Edit MCP Server"))
		f.Save.SetLabel(i18n.T("_Save"))
		f.Name.SetText(view.Plain(shown.Name))
		f.Kind.SetSelected(uint(slices.Index(transports, shown.Transport)))
		f.Command.SetText(view.Plain(commandLine(shown.Command)))
		f.Folder.SetText(view.Plain(shown.Folder))
		f.URL.SetText(view.Plain(shown.URL))
		f.Include.SetText(view.Plain(strings.Join(shown.IncludeTools, ", ")))
		f.Exclude.SetText(view.Plain(strings.Join(shown.ExcludeTools, ", ")))
		for _, name := range slices.Concat(old.Env, old.Headers) {
			f.addPair(name)
		}
	}
	f.Kind.ConnectSelected(f.showKind)
	f.showKind()
	for _, entry := range []adw.EntryRow{f.Name, f.Command, f.URL} {
		entry.ConnectChanged(func() { f.Problem.SetRevealed(false) })
	}
	f.More.ConnectClicked(func() { f.addPair("").Name.GrabFocus() })
	f.Save.ConnectClicked(f.save)
	view.Async(
		views,
		func(ctx context.Context) (string, error) { return services.Plugins.Where(ctx), nil },
		func(where string, _ error) { view.SetText(f.Where, where) },
	)
	f.Dialog.Present(parent)
}

func (f *form) local() bool { return transports[f.Kind.Selected()] == mcpconfig.Stdio }

func (f *form) showKind() {
	f.Command.SetVisible(f.local())
	f.Folder.SetVisible(f.local())
	f.URL.SetVisible(!f.local())
	title, more := i18n.T("Headers"), i18n.T("Add Header")
	if f.local() {
		title, more = i18n.T("Environment"), i18n.T("Add Variable")
	}
	f.ValuesTitle.SetText(title)
	f.More.SetLabel(more)
}

func (f *form) addPair(name string) *pairRow {
	row := &pairRow{}
	view.Build(uiFiles, "plugin-pair.ui", row)
	if name != "" {
		row.Name.SetText(view.Plain(name))
		row.Name.SetEditable(false) // its value is kept by that name
		row.Value.SetObjectProperty("placeholder-text", i18n.T("Unchanged"))
	}
	row.Remove.ConnectClicked(func() {
		f.pairs = slices.DeleteFunc(f.pairs, func(other *pairRow) bool { return other == row })
		f.More.GrabFocus()
		f.Values.Remove(row.Root)
	})
	f.pairs = append(f.pairs, row)
	f.Values.Append(row.Root)
	return row
}

func (f *form) read() (server mcpconfig.Server, err error) {
	values := map[string]string{}
	for _, pair := range f.pairs {
		name := strings.TrimSpace(pair.Name.Text())
		if _, twice := values[name]; twice {
			return server, i18n.Errorf("“%s” is there twice.", name)
		}
		if name != "" || pair.Value.Text() != "" {
			values[name] = pair.Value.Text()
		}
	}
	server = mcpconfig.Server{
		Name:         f.Name.Text(),
		Transport:    transports[f.Kind.Selected()],
		URL:          f.URL.Text(),
		Folder:       strings.TrimSpace(f.Folder.Text()),
		Disabled:     f.old.Disabled,
		IncludeTools: strings.Split(f.Include.Text(), ","),
		ExcludeTools: strings.Split(f.Exclude.Text(), ","),
	}
	if !f.local() {
		server.Headers = values
		return server, nil
	}
	server.Env, server.URL = maps.Clone(values), ""
	if f.Command.Text() == commandLine(f.old.Command) {
		server.Command = f.old.Command
		return server, nil
	}
	server.Command, err = shlex.Split(f.Command.Text())
	if err != nil {
		return server, i18n.Errorf("The command has a quote that is not closed.")
	}
	return server, nil
}

func (f *form) save() {
	server, err := f.read()
	if err != nil {
		view.ShowProblem(f.Problem, err)
		return
	}
	if f.old.ID == "" {
		f.add(server)
		return
	}
	actor := f.views.Actor()
	f.write(func(ctx context.Context) error {
		return f.services.Plugins.Edit(ctx, actor, f.old.ID, func(stored *mcpconfig.Server) { *stored = server })
	})
}

// add asks which Bots get a server, once nothing is wrong with it.
func (f *form) add(server mcpconfig.Server) {
	check := func() ([]string, error) {
		return []string{strings.TrimSpace(server.Name)}, f.services.Plugins.Vet(server)
	}
	recipients.Ask(f.views, f.services.Recipients, f.Dialog, check, func(answer recipients.Answer, err error) {
		if err != nil {
			view.ShowProblem(f.Problem, err)
			return
		}
		f.write(func(ctx context.Context) error {
			return answer.Add(func() ([]string, error) {
				id, err := f.services.Plugins.Add(ctx, answer.Actor, server)
				if err != nil {
					return nil, err
				}
				return []string{id}, nil
			})
		})
	})
}

// write closes the form if work succeeds, which runs off the main thread.
func (f *form) write(work func(context.Context) error) {
	f.Save.SetSensitive(false)
	view.Async(f.views, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, work(ctx)
	}, func(_ struct{}, err error) {
		f.Save.SetSensitive(true)
		if err != nil {
			view.ShowProblem(f.Problem, err)
			return
		}
		f.Dialog.Close()
	})
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./~${}-]+$`)

// commandLine is the reverse of splitting one.
func commandLine(words []string) string {
	return strings.Join(view.Each(words, func(word string) string {
		if plainWord.MatchString(word) {
			return word
		}
		return "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'"
	}), " ")
}
