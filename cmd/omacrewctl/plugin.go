package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) plugin() *cobra.Command {
	list := verb("list", i18n.T("List the MCP servers"), 0, 0, func([]string) error {
		return perform(c, client.ListPlugins, client.None{}, table(c, pluginRow))
	})
	on := func(usage, summary string, action client.Verb[client.PluginRef, client.Plugin],
		plain func(client.Plugin)) *cobra.Command {
		return verb(usage, summary, 1, 1, func(args []string) error {
			return perform(c, action, client.PluginRef{Plugin: args[0]}, plain)
		})
	}
	remove := verb("remove NAME", i18n.T("Remove a server with its secrets"), 1, 1, func(args []string) error {
		return perform(c, client.RemovePlugin, client.PluginRef{Plugin: args[0]}, remarkOnRevocation)
	})
	return group("plugin", i18n.T("Give Bots the tools of MCP servers"), list, c.pluginImport(), remove,
		c.pluginForm("add NAME (--url URL | -- COMMAND…)", i18n.T("Add a server"), client.AddPlugin),
		c.pluginForm("edit NAME [-- COMMAND…]", i18n.T("Change a server, from the next Turn"), client.EditPlugin),
		on("show NAME", i18n.T("Print a server’s state, tools and last error"), client.ShowPlugin, c.printPlugin),
		on("check NAME", i18n.T("Reach a server again"), client.CheckPlugin, c.printPlugin),
		on("enable NAME", i18n.T("Offer a server’s tools again"), client.EnablePlugin, nil),
		on("disable NAME", i18n.T("Keep a server, and offer none of its tools"), client.DisablePlugin, nil))
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func pluginRow(p client.Plugin) []string {
	return []string{p.Name, p.Transport, p.State, i18n.Plural("%d tool", "%d tools", len(p.Tools)), firstLine(p.Error)}
}

func (c *cli) printPlugin(p client.Plugin) {
	table(c, pluginRow)([]client.Plugin{p})
	_, more, _ := strings.Cut(p.Error, "\n")
	names := strings.Join(slices.Concat(p.Env, p.Headers), ", ")
	for _, part := range []string{strings.Join(p.Command, " "), p.URL, names, more, p.Warning} {
		if part != "" {
			c.println(part)
		}
	}
	table(c, func(tool client.PluginTool) []string {
		return []string{"  " + tool.Name, firstLine(tool.Description)}
	})(p.Tools)
	if len(p.Withheld) > 0 {
		c.println(i18n.T("Withheld from Bots:"))
		table(c, func(tool client.WithheldTool) []string { return []string{"  " + tool.Name, tool.Reason} })(p.Withheld)
	}
}

func (c *cli) pluginImport() *cobra.Command {
	summary := i18n.T("Add servers from JSON, TOML or an “mcp add” command; - is standard input")
	return verb("import FILE", summary, 1, 1, func(args []string) error {
		source := *c
		if args[0] != "-" {
			file, err := os.Open(absolute(args[0]))
			if err != nil {
				return err
			}
			defer file.Close()
			source.in = file
		}
		text, err := source.text("-", importedText)
		if err != nil {
			return err
		}
		outcomes, err := call(client.ImportPlugins, client.PluginJSON{Text: text})
		err = show(c, outcomes, err, table(c, func(o client.ImportedPlugin) []string {
			remarks := append([]string{firstLine(o.Error)}, o.Notes...)
			return []string{o.Name, o.Outcome, o.State, strings.TrimSpace(strings.Join(remarks, " "))}
		}))
		var refused []string
		for _, outcome := range outcomes {
			if outcome.Outcome == "refused" {
				refused = append(refused, i18n.Sprintf("“%s” was not imported. %s", outcome.Name, outcome.Error))
			}
		}
		if err == nil && len(refused) > 0 {
			return i18n.Errorf("%s", strings.Join(refused, "\n"))
		}
		return err
	})
}

// pluginForm takes no secret as an argument, which other programs could read.
func (c *cli) pluginForm(usage, summary string, action client.Verb[client.PluginEdit, client.Plugin]) *cobra.Command {
	var edit client.PluginEdit
	var env, headers []string
	command := verb(usage, summary, 1, 1000, func(args []string) (err error) {
		edit.Plugin, edit.Command, edit.Folder = args[0], args[1:], absolute(edit.Folder)
		if action == client.AddPlugin {
			edit.Name = args[0]
		}
		edit.URL, err = c.text(edit.URL, addressText)
		if err != nil {
			return err
		}
		edit.Env, edit.Headers, err = c.values(env, headers)
		if err != nil {
			return err
		}
		return perform(c, action, edit, c.printPlugin)
	})
	command.PreRunE = func(_ *cobra.Command, args []string) error {
		switch {
		case slices.ContainsFunc(slices.Concat(env, headers),
			func(name string) bool { return strings.ContainsAny(name, "=:") }):
			return i18n.Errorf(
				"Give only the name. The value comes from standard input, where other programs cannot see it.",
			)
		case len(args) > 1 && (edit.URL != "" || len(headers) > 0) || edit.URL != "" && len(env) > 0:
			return i18n.Errorf("A server has either a command and --env, or --url and --header.")
		case len(args) == 1 && edit.URL == "" && action == client.AddPlugin:
			return i18n.Errorf("Usage: %s", command.UseLine())
		}
		return nil
	}
	flags := command.Flags()
	flags.StringVar(&edit.URL, "url", "", i18n.T("the address of a remote server; - reads it from standard input"))
	flags.StringVar(&edit.Transport, "transport", "", i18n.T("http or sse, if it is not to be found out"))
	flags.StringVar(&edit.Folder, "folder", "", i18n.T("where the command runs, if not in the Thread’s folder"))
	flags.StringArrayVar(
		&env, "env", nil, i18n.T("the name of a variable, whose value is the next line of standard input"),
	)
	flags.StringArrayVar(&headers, "header", nil, i18n.T("the name of a header, likewise"))
	flags.StringSliceVar(&edit.IncludeTools, "include-tools", nil,
		i18n.T("the only tools to offer, with commas between them; * stands for any characters"))
	flags.StringSliceVar(&edit.ExcludeTools, "exclude-tools", nil, i18n.T("the tools to withhold, likewise"))
	if action == client.EditPlugin {
		flags.StringVar(&edit.Name, "name", "", i18n.T("a new name"))
		flags.StringArrayVar(&edit.Unset, "unset", nil, i18n.T("the name of a variable or a header to remove"))
	}
	return command
}

// values reads a line of standard input for each name.
func (c *cli) values(envNames, headerNames []string) (env, headers map[string]string, err error) {
	names := slices.Concat(envNames, headerNames)
	if len(names) == 0 {
		return nil, nil, nil
	}
	text, err := c.text("-", secretText)
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	if err == nil && len(lines) != len(names) {
		err = i18n.Errorf("Standard input must have one line for each of: %s", strings.Join(names, ", "))
	}
	env, headers = map[string]string{}, map[string]string{}
	for i := 0; err == nil && i < len(names); i++ {
		if i < len(envNames) {
			env[names[i]] = lines[i]
		} else {
			headers[names[i]] = lines[i]
		}
	}
	return env, headers, err
}
