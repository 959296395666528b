package control

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"omacrew/agents/control/client"
	"omacrew/agents/plugins"
	"omacrew/agents/plugins/mcpconfig"
	"omacrew/store"
)

// checkTimeout is how long a verb waits for a server's check, so that a Message sent right after finds its tools.
const checkTimeout = 15 * time.Second

func (s *Server) handlePlugins() {
	reading(s, client.ListPlugins, func(*call, client.None) ([]client.Plugin, error) {
		return each(s.Plugins.Servers(), wirePlugin), nil
	})
	granting(s, client.ImportPlugins, s.importPlugins)
	granting(s, client.AddPlugin, func(c *call, edit client.PluginEdit) (client.Plugin, error) {
		server := mcpconfig.Server{Env: map[string]string{}, Headers: map[string]string{}}
		editPlugin(&server, edit)
		id, err := s.Plugins.Add(c, c.actor, server)
		return s.checkedPlugin(c, id, err)
	})
	granting(s, client.EditPlugin, func(c *call, edit client.PluginEdit) (client.Plugin, error) {
		err := s.Plugins.Edit(c, c.actor, edit.Plugin, func(server *mcpconfig.Server) { editPlugin(server, edit) })
		return s.checkedPlugin(c, cmp.Or(edit.Name, edit.Plugin), err)
	})
	granting(s, client.EnablePlugin, func(c *call, ref client.PluginRef) (client.Plugin, error) {
		return s.checkedPlugin(c, ref.Plugin, s.Plugins.SetEnabled(c.actor, ref.Plugin, true))
	})
	tightening(s, client.DisablePlugin, func(c *call, ref client.PluginRef) (client.Plugin, error) {
		return s.checkedPlugin(c, ref.Plugin, s.Plugins.SetEnabled(c.actor, ref.Plugin, false))
	})
	tightening(s, client.CheckPlugin, func(c *call, ref client.PluginRef) (client.Plugin, error) {
		return s.checkedPlugin(c, ref.Plugin, s.Plugins.Check(ref.Plugin))
	})
	reading(s, client.ShowPlugin, func(c *call, ref client.PluginRef) (client.Plugin, error) {
		return s.checkedPlugin(c, ref.Plugin, nil)
	})
	tightening(s, client.RemovePlugin, func(c *call, ref client.PluginRef) (client.Revocation, error) {
		revocation, err := s.Plugins.Remove(c, ref.Plugin)
		return client.Revocation(revocation), err
	})
}

func (s *Server) checkedPlugin(ctx context.Context, name string, err error) (client.Plugin, error) {
	if err != nil {
		return client.Plugin{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	server, err := s.Plugins.Await(ctx, name)
	return wirePlugin(server), err
}

func (s *Server) importPlugins(c *call, source client.PluginJSON) ([]client.ImportedPlugin, error) {
	outcomes, err := s.Plugins.Import(c, c.actor, source.Text)
	ctx, cancel := context.WithTimeout(c, checkTimeout)
	defer cancel()
	return each(outcomes, func(imported plugins.Imported) client.ImportedPlugin {
		if imported.Err != nil {
			return client.ImportedPlugin{Name: imported.Name, Outcome: "refused", Error: imported.Err.Error()}
		}
		server, _ := s.Plugins.Await(ctx, imported.Name) // it may have been removed since
		outcome := "added"
		if imported.Replaced {
			outcome = "replaced"
		}
		return client.ImportedPlugin{
			Name: imported.Name, Outcome: outcome, State: string(server.State), Error: server.Problem,
			Notes: imported.Notes,
		}
	}), err
}

func editPlugin(server *mcpconfig.Server, edit client.PluginEdit) {
	switch {
	case len(edit.Command) > 0:
		server.Transport, server.Command = mcpconfig.Stdio, edit.Command
	case edit.URL != "":
		server.Transport, server.URL = mcpconfig.Remote, edit.URL
	}
	server.Name, server.Folder = cmp.Or(edit.Name, server.Name), cmp.Or(edit.Folder, server.Folder)
	server.Transport = cmp.Or(mcpconfig.Transport(strings.ToLower(edit.Transport)), server.Transport)
	maps.DeleteFunc(server.Env, func(name, _ string) bool { return slices.Contains(edit.Unset, name) })
	maps.DeleteFunc(server.Headers, func(name, _ string) bool {
		return slices.ContainsFunc(
			slices.AppendSeq(slices.Clone(edit.Unset), maps.Keys(edit.Headers)),
			func(other string) bool { return strings.EqualFold(name, other) },
		)
	})
	maps.Copy(server.Env, edit.Env)
	maps.Copy(server.Headers, edit.Headers)
	if edit.IncludeTools != nil {
		server.IncludeTools = edit.IncludeTools
	}
	if edit.ExcludeTools != nil {
		server.ExcludeTools = edit.ExcludeTools
	}
}

func wirePlugin(server plugins.Server) client.Plugin {
	return client.Plugin{
		ID:           server.ID,
		Name:         server.Name,
		Transport:    server.Transport,
		Command:      server.Command,
		Folder:       server.Folder,
		URL:          server.URL,
		Env:          append([]string{}, server.Env...),
		Headers:      append([]string{}, server.Headers...),
		Enabled:      !server.Disabled,
		Service:      server.Service,
		State:        string(server.State),
		Error:        server.Problem,
		Warning:      server.Warning,
		IncludeTools: server.IncludeTools,
		ExcludeTools: server.ExcludeTools,
		Withheld: each(server.Withheld, func(tool plugins.Withheld) client.WithheldTool {
			return client.WithheldTool(tool)
		}),
		Tools: each(server.Tools, func(tool store.MCPTool) client.PluginTool {
			return client.PluginTool{Name: tool.Name, Description: tool.Description}
		}),
	}
}
