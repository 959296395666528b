package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/choices"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

// offer puts one of the pinned ACP Agents on the app's PATH.
func (r *rig) offer(program string) {
	r.t.Helper()
	if err := os.Symlink(filepath.Join(testbed.ACPAgents(), program), filepath.Join(r.bin, program)); err != nil {
		r.t.Fatal(err)
	}
}

// choose picks a model or a mode, and checks that what is typed next goes to the composer.
func (r *rig) choose(choice string) {
	r.t.Helper()
	r.Key("ctrl+m")
	r.awaitFocus("Search Models and Modes")
	r.Type(choice)
	r.Find("list", "Choices").Find("list item", choice)
	r.Key("Return")
	r.AwaitGone("list", "Choices")
	r.awaitFocus("Message")
}

func TestABotOnClaudeCodeAsksAndIsAnswered(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.offer("claude-agent-acp")
	r.env = append(
		r.env,
		"ANTHROPIC_BASE_URL="+r.model.Origin(),
		"ANTHROPIC_API_KEY=none",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	)
	r.homeFile(".config/omarchy/defaults/agent", "Claude\r\n")
	poem := filepath.Join(r.workspace(), "poem.txt")
	r.model.When(
		"Write",
		agenttest.Answer{agenttest.Call("Bash", `{"command": "touch 'R&D <b>'", "description": "Make a marker"}`)},
		agenttest.Answer{
			agenttest.Call(
				"Write",
				fmt.Sprintf(`{"file_path": %q, "content": "Roses are red,\nviolets are blue.\n"}`, poem),
			),
		},
		agenttest.Answer{agenttest.Call("Write", fmt.Sprintf(`{"file_path": %q, "content": "Unasked"}`, poem+".2"))},
		agenttest.Answer{
			agenttest.Call(
				"AskUserQuestion",
				`{"questions": [{"question": "Which flowers next?", "header": "Flowers", "multiSelect": true,
			"options": [{"label": "Tulips", "description": "In spring"}, {"label": "Asters", "description": "In autumn"}]}]}`,
			),
		},
		agenttest.Answer{agenttest.Say("Written.")},
	)
	r.start()

	r.Find("button", "Create a Bot").Press()
	r.FindText("Claude Code will run commands in a sandbox, without asking. All Bots share the logins")
	r.fill("Name", "Ada")
	r.inspect("new-bot")
	r.Find("button", "Create").Press()
	r.AwaitGone("text box", "Name")
	r.awaitFocus("Message")
	r.Key("ctrl+m")
	r.Find("toggle button", "Mode").Press()
	r.Find("list", "Choices").Find("list item", "Manual")
	r.Save("modes")
	r.Key("Escape")
	r.awaitFocus("Message")
	r.choose("Manual")
	r.choose("Sonnet 5.5")
	r.FindText("Sonnet 5.5 · Manual")
	r.send("Write a poem")

	// No key that is meant for the composer answers.
	r.FindText("touch 'R&D <b>'")
	r.Find("log", "Transcript").Find("label", "Waiting for you")
	r.Type("y \t")
	r.fill("Message", " ")
	r.Key("Return")
	r.inspect("approve-command")
	requests := call(r, client.ListRequests, client.None{})
	if len(requests) != 1 || !strings.Contains(r.model.Last().Model, "sonnet") {
		t.Fatalf("the Requests are %+v, and the model is %s", requests, r.model.Last().Model)
	}
	r.Find("button", "Approve").Press()

	// From another Thread, the next is in a strip, and can be answered there.
	r.FindText("violets are blue.")
	r.Find("toggle button", "touch 'R&D <b>'")
	if tree := r.Tree(); !strings.Contains(tree, `"Approved`) || strings.Contains(tree, "Approved: ") {
		t.Errorf("the verdict is not on the command's card alone:\n%s", tree)
	}
	r.Key("ctrl+n")
	r.FindText("Ada needs you")
	r.AwaitGone("button", "Approve")
	r.inspect("strip")
	r.Find("toggle button", "Requests in Other Threads").Press()
	r.FindText("violets are blue.")
	r.inspect("approve-diff")
	r.Find("toggle button", "More Ways to Approve").Press()
	r.Save("approve-further")
	r.Find("button", call(r, client.ListRequests, client.None{})[0].Options[0]).Press()
	r.FindText("Which flowers next?") // so that way to approve has covered the second file
	if !r.Has("button", "Open Thread") {
		r.Find("toggle button", "Requests in Other Threads").Press()
	}
	r.Find("button", "Open Thread").Press()
	r.AwaitGone("toggle button", "Requests in Other Threads")

	r.Find("checkbox", "Asters").Click()
	r.fill("Your Answer", "Lilies")
	r.inspect("question-several")
	r.Find("button", "Answer").Press()
	r.awaitRest("Written.")
	if results := r.model.Last().Texts(agenttest.Tool); !strings.Contains(results[3], "Asters, Lilies") {
		t.Errorf("the model was told %q", results)
	}

	library := filepath.Dir(r.homeFile("library/book", ""))
	r.Find("toggle button", "Folder Shared Workspace").Press()
	r.Find("button", "Add Another Folder…").Press()
	r.awaitFocus("Folder Name or Path")
	r.Type(library + "\n")
	r.Await("the second folder", func() bool {
		return slices.Equal(r.latestThread("Ada").MoreFolders, []string{library})
	})
	r.Find("toggle button", "Folder Shared Workspace").Press()
	r.Find("button", "Remove ~/library")
	r.Save("more-folders")
	r.Find("button", "Remove ~/library").Press()
	r.AwaitGone("button", "Remove ~/library")
	r.Key("Escape")

	r.Key("ctrl+m")
	r.Find("button", "Compact the Thread")
	r.Save("agent-menu")
	r.Find("button", "Make These the Bot’s Defaults").Press()
	r.Await("the Bot's defaults", func() bool {
		return call(r, client.ListBots, client.None{})[0].Selection == choices.Selection{
			Model: "sonnet",
			Mode:  "default",
		}
	})
	r.Settle()
	r.Key("ctrl+e")
	r.Find("combo box", "Effort")
	if r.Has("combo box", "Trust") || strings.Contains(r.Tree(), "without asking") {
		t.Error("the dialog offers trust, or says that the Bot will not ask")
	}
	r.inspect("edit-bot")
}

func TestCodexIsSetUpAndWaitsOutAUsageLimit(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	terminal := r.standIn("xdg-terminal-exec")
	r.standIn("codex")
	r.env = append(
		r.env,
		"SCRIPTED_KEY=none",
		"npm_config_userconfig="+filepath.Join(testbed.ACPAgents(), "..", "codex", "offline.npmrc"),
	)
	r.start()
	call(r, client.CreateBot, client.NewBot{Name: "Ada", Agent: "codex"})
	r.FindText("Codex needs its ACP adapter")
	r.Find("button", "Set Up…").Press()
	r.FindText("npm install -g @agentclientprotocol/codex-acp")
	r.FindText("Not installed · Unverified")
	r.inspect("agents")
	r.Find("button", "Install").Press()
	r.Find("progress bar", "Installing")
	r.Save("agents-installing")
	r.FindText("Signed out · ")
	r.inspect("agents-signed-out")
	r.Find("button", "Sign In…").Press()
	if got := terminal(); !strings.HasSuffix(got, "omacrewctl agent sign-in codex default") {
		t.Errorf("the terminal runs %q", got)
	}
	r.Find("button", "Sign In Outside the Sandbox").Press()
	if got := terminal(); !strings.Contains(got, r.paths.Data) || !strings.HasSuffix(got, "/codex-acp cli login") {
		t.Errorf("the terminal runs %q", got)
	}
	r.homeFile(".codex/config.toml", fmt.Sprintf(`model = "scripted"
		model_provider = "own"
		model_providers.own = {name = "own", base_url = %q, wire_api = "responses", env_key = "SCRIPTED_KEY"}
		features = {plugins = false, apps = false}`, r.model.URL()))
	r.Find("button", "Check Again").Press()
	r.FindText("Ready · ")

	r.Find("button", "Add ACP Agent").Press()
	r.fill("Name", "Codex")
	r.fill("Command", "'no such' acp")
	r.Key("Return")
	r.FindText("Codex is built in")
	r.inspect("add-agent")
	r.fill("Name", "Goose")
	r.Key("Return")
	r.FindText("There is no program “no such”.")
	r.Find("button", "Remove Agent").Press()
	r.Await("the Agent to go", func() bool { return !strings.Contains(r.Tree(), "Goose") })
	r.Key("Escape")
	r.AwaitGone("button", "Check Again")

	r.model.When("Work", agenttest.Answer{agenttest.Refuse(agenttest.UsageLimit)})
	r.send("Work")
	r.FindText("The usage limit resets at")
	r.inspect("limit")
	for _, button := range []string{"Carry On Then", "Cancel"} {
		r.Find("button", button).Press()
		r.Await("the wait to begin or end", func() bool {
			return r.latestThread("Ada").CarryOn == (button != "Cancel")
		})
	}
	r.Find("button", "Carry On Then")
	queued := r.latestThread("Ada").Queued
	if len(queued) > 0 ||
		slices.ContainsFunc(r.latestThread("Ada").Entries, func(e client.Entry) bool { return e.Sender != "" }) {
		t.Errorf("the Bot carried on early: %+v", queued)
	}
}
