package main

import (
	"slices"
	"strings"
	"testing"

	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

func TestMCPServersInThePluginsDialog(t *testing.T) {
	testbed.Slow(t)
	r := startWithBot(t)
	r.fill("Message", "Half a thought")
	r.Key("ctrl+p")
	r.FindText("No Servers Yet")
	r.FindText("There is no keyring")
	r.inspect("plugins-empty")

	r.Find("button", "Add…").Press()
	r.awaitFocus("Name")
	r.Type("R&D <kit>")
	r.Key("Return")
	r.FindText("It needs a command.")
	r.fill("Command Line", testbed.Everything(t)+" stdio")
	r.Find("button", "Add Variable").Press()
	r.awaitFocus("Name of the value")
	r.Type("API_KEY")
	r.Key("Tab")
	r.Type("hunter2")
	r.inspect("plugin-form")
	for range 4 {
		r.Key("Tab")
	}
	r.awaitFocus("Tools to Withhold")
	r.Type("get-env, toggle-*")
	r.inspect("plugin-form-tools")
	r.Find("button", "Add").Press()
	r.Find("button", "Continue").Press()
	r.Find("button", "Import…")
	r.Await("its tools", func() bool {
		return call(r, client.ShowPlugin, client.PluginRef{Plugin: "R&D <kit>"}).State == "ready"
	})

	r.Find("button", "Import…").Press()
	r.awaitFocus("Servers to Import")
	r.Type(`"far": {"url": "http://127.0.0.1:9/mcp?key=hunter2", "timeout": 5}, "odd": {"args": []}`)
	r.Find("button", "Import").Press()
	r.Find("button", "Continue").Press()
	r.FindText("“odd” was not imported. It has neither")
	r.FindText("These settings have no effect here: timeout.")
	r.inspect("plugin-import")
	r.fill("Servers to Import", "gemini mcp add --trust far http://127.0.0.1:9/mcp")
	r.Find("button", "Import").Press()
	r.FindText("These settings have no effect here: --trust.")
	r.Key("Escape")
	r.AwaitGone("text box", "Servers to Import")
	r.FindText("127.0.0.1:9 cannot be reached.")

	r.Find("label", "R&D <kit>").Click()
	r.FindText("get-sum")
	r.FindText("Withheld: get-env, toggle-")
	r.inspect("plugins")
	r.Find("button", "Edit…").Press()
	r.awaitFocus("Name")
	if strings.Contains(r.Tree(), "hunter2") {
		t.Errorf("the secret shows in\n%s", r.Tree())
	}
	r.fill("Name", "kit")
	r.Key("Return")
	r.Find("switch", "Offer kit to Bots").Press()
	r.Await("it to be off", func() bool {
		kit := call(r, client.ListPlugins, client.None{})[0]
		return kit.State == "off" && slices.Equal(kit.Env, []string{"API_KEY"}) &&
			slices.Equal(kit.ExcludeTools, []string{"get-env", "toggle-*"})
	})
	r.Find("button", "Remove…").Press()
	r.Find("button", "Remove").Press()
	r.Find("button", "Import…")
	r.AwaitGone("switch", "Offer kit to Bots")

	r.Key("Escape")
	r.AwaitGone("button", "Import…")
	r.awaitText("Message", "Half a thought")
}
