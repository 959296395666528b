package tools_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/slack"
	"omacrew/build-aux/testbed"
	"omacrew/computer/host/desktop"
	"omacrew/computer/host/input"
	"omacrew/store"
)

const toolsIntroduction = "# Tools\n\n" +
	"Each description is the text that a model reads. [The Bot Computer](bot-computer.md), [the crew](crew.md) and\n" +
	"[the Host](host.md) have the rules behind the tools, and [Plugins](plugins.md) has the tools that Plugins add.\n"

// argument is the schema of a tool's input, or of a part of that.
type argument struct {
	Type, Description string
	Enum, Required    []string
	Minimum, Maximum  *int
	Items             *argument
	Properties        map[string]argument
}

func TestReferenceOfTools(t *testing.T) {
	var page strings.Builder
	page.WriteString(toolsIntroduction)

	page.WriteString("\n## Bots' tools\n\nBots reach these on the MCP server `crew`.\n")
	var listed struct {
		Tools []struct {
			Name, Description string
			InputSchema       argument
		}
	}
	server := serverWithSlack(t)
	server.caller.Thread += ".member" // so that it also has the tool of a Group's members
	agent := connect(t, server)
	agent.send(t, "tools/list", "{}")
	agent.receive(t, &listed)
	for _, tool := range listed.Tools {
		description := strings.TrimSpace(tool.Description)
		if strings.Contains(description, "\n") { // it lists actions, one to a line
			description = "```text\n" + description + "\n```"
		}
		writeTool(&page, tool.Name, description, tool.InputSchema)
	}

	page.WriteString("\n## Host tools\n\nThese work on [your own desktop](../your-desktop.md).\n")
	for _, tool := range slices.Concat(desktop.Desktop{}.Tools(), new(input.Input).Tools()) {
		encoded, err := json.Marshal(tool.Input)
		if err != nil {
			t.Fatal(err)
		}
		var schema argument
		if err := json.Unmarshal(encoded, &schema); err != nil {
			t.Fatal(err)
		}
		description := fmt.Sprintf("On the Desktop page: **%s**.\n\n%s", tool.Title, tool.Description)
		writeTool(&page, tool.Name, description, schema)
	}
	testbed.Reference(t, "tools.md", page.String())
}

// serverWithSlack serves the Bot that answers in Slack, which has every tool. The link is stored after the bridge
// has started, so nothing connects.
func serverWithSlack(t *testing.T) *server {
	s := newServer(t, "")
	bridge, err := slack.Start(slack.Config{Store: s.database, Bus: s.Bus})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(bridge.Close)
	if err := s.database.PutSlackLink(store.SlackLink{Bot: s.caller.Bot}); err != nil {
		t.Fatal(err)
	}
	s.Slack = bridge
	return s
}

func writeTool(page *strings.Builder, name, description string, input argument) {
	fmt.Fprintf(page, "\n### `%s`\n\n%s\n", name, description)
	if len(input.Properties) > 0 {
		page.WriteString("\n| Argument | Type | Required | Meaning |\n|---|---|---|---|\n")
		writeArguments(page, "", input)
	}
}

// writeArguments gives each field of an object a row, and names those within a list as in actions[].x.
func writeArguments(page *strings.Builder, prefix string, object argument) {
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		field := object.Properties[name]
		required := "no"
		if slices.Contains(object.Required, name) {
			required = "yes"
		}
		page.WriteString(testbed.TableRow("`"+prefix+name+"`", field.kind(), required, field.Description))
		writeArguments(page, prefix+name+".", field)
		if field.Items != nil {
			writeArguments(page, prefix+name+"[].", *field.Items)
		}
	}
}

func (a argument) kind() string {
	switch {
	case len(a.Enum) > 0:
		return "`" + strings.Join(a.Enum, "`, `") + "`"
	case a.Items != nil:
		return "list of " + a.Items.kind()
	case a.Minimum != nil && a.Maximum != nil:
		return fmt.Sprintf("%s, %d to %d", a.Type, *a.Minimum, *a.Maximum)
	}
	return a.Type
}
