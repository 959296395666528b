package main

import (
	"slices"
	"strings"
	"testing"

	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

// awaitPlugins waits until a Bot has what a list with commas names.
func (r *rig) awaitPlugins(name, want string) {
	r.t.Helper()
	r.Await(name+" to have "+want, func() bool {
		return slices.ContainsFunc(call(r, client.ListBots, client.None{}), func(bot client.Bot) bool {
			return bot.Name == name && strings.Join(bot.Plugins, ",") == want
		})
	})
}

func TestPluginsAreChosenForEachBotInTheWindow(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	r.homeFile("tides/SKILL.md", "---\ndescription: Reads <b>tide</b> tables\n---\n")
	r.start()
	r.addBot("Ada")
	call(r, client.CreateBot, client.NewBot{Name: "Bo & <Co>", Agent: "pi", Plugins: []string{"none"}})
	call(r, client.AddPlugin, client.PluginEdit{Name: "kit", Command: []string{testbed.Everything(t), "stdio"}})

	r.Key("ctrl+p")
	r.Find("button", "Import…").Press()
	r.awaitFocus("Servers to Import")
	r.Type(`"far": {"command": "true", "disabled": true}`)
	r.Find("button", "Import").Press()
	r.FindText("Which Bots Get “far”?")
	r.tabTo("checkbox", "Ada")
	r.Key("space")
	r.FindText("Keeps what it has")
	r.tabTo("checkbox", "Bo & <Co>")
	r.Key("space")
	r.inspect("plugin-recipients")
	if servers := call(r, client.ListPlugins, client.None{}); len(servers) != 1 {
		t.Errorf("before the answer there are %+v", servers)
	}
	r.Find("button", "Continue").Press()
	r.AwaitGone("text box", "Servers to Import")
	r.awaitPlugins("Ada", "kit")
	r.awaitPlugins("Bo & <Co>", "far")

	r.Find("tab", "Skills").Press()
	r.FindText("No Skills yet")
	r.Find("button", "Add…").Press()
	r.awaitFocus("URL or Folder")
	r.Type("~/tides\n")
	r.Find("button", "Install").Press()
	r.FindText("Which Bots Get “tides”?")
	r.tabTo("checkbox", "Ada")
	r.Key("space")
	r.Find("button", "Continue").Press()
	r.AwaitGone("button", "Install")
	r.awaitPlugins("Ada", "kit,tides")

	r.Find("tab", "Services").Press()
	r.Find("button", "Connect Notion").Press()
	r.Find("button", "Sign In").Press()
	r.FindText("Which Bots Get “Notion”?")
	r.Key("Escape")
	r.AwaitGone("button", "Continue")
	r.Find("button", "Cancel").Press()
	r.AwaitGone("button", "Cancel")
	r.Key("Escape")
	r.AwaitGone("tab", "Services")

	r.Key("ctrl+e")
	r.awaitFocus("Name")
	r.tabTo("button", "Chosen Plugins")
	r.FindText("kit, tides")
	r.inspect("bot-plugins")
	r.Find("button", "Chosen Plugins").Press()
	r.FindText("Reads <b>tide</b> tables")
	r.tabTo("checkbox", "kit")
	r.Key("space")
	r.Key("shift+Tab")
	r.Key("Return")
	r.tabTo("checkbox", "echo")
	r.Key("space")
	r.FindText("Only 1 tool")
	r.inspect("choose-plugins")
	r.Find("button", "Done").Press()
	r.AwaitGone("button", "Done")
	r.Find("button", "Save").Press()
	r.awaitPlugins("Ada", "kit/echo,tides")
}
