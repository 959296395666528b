package main

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

func (r *rig) reach() client.Reach { return call(r, client.ListBots, client.None{})[0].Reach }

func TestWhatABotCanReachIsSetInItsDialog(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	notes := filepath.Dir(r.homeFile("Notes & <more>/today", "Water the beds"))
	r.Key("ctrl+e")
	r.awaitFocus("Name")
	r.tabTo("switch", "Use My SSH Agent")
	r.Key("space")
	r.tabTo("text box", "Names of Variables to Pass On")
	r.Type("TIDE_KEY,  MOON")
	r.Key("Tab")
	r.Key("Return")
	r.choosePath("Share a Folder", "Select", notes)
	r.tabTo("button", "Stop Sharing ~/Notes & <more>")
	r.inspect("bot-access")
	r.Find("button", "Save").Press()
	r.AwaitGone("button", "Save")
	want := client.Reach{
		Access: "sandbox", Logins: "shared", SSHAgent: true,
		Share: []string{notes}, Variables: []string{"TIDE_KEY", "MOON"},
	}
	if got := r.reach(); !reflect.DeepEqual(got, want) {
		t.Errorf("the Bot can reach %+v, want %+v", got, want)
	}

	r.Key("ctrl+e")
	r.awaitFocus("Name")
	r.tabTo("switch", "Full Access")
	r.Key("space")
	r.AwaitGone("switch", "Use My SSH Agent")
	r.Find("button", "Save").Press()
	r.Find("list item", "Ada").Find("image", "Full Access")
	r.inspect("full-access")
}

func TestABotAsksForWhatLiesOutsideItsSandbox(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	notes := r.homeFile("Notes/today", "Water the beds")
	share := agenttest.Call("share_folder", `{"path": "`+filepath.Dir(notes)+`", "reason": "Your notes are there."}`)
	outside := agenttest.Call("run_outside", `{"command": "cat `+notes+`", "reason": "To read just that file."}`)
	r.model.When("Read my notes", agenttest.Answer{share, outside}, agenttest.Answer{agenttest.Say("I have asked.")})
	r.send("Read my notes")
	r.FindText("I have asked.")
	r.Key("ctrl+i")
	sharing := r.Find("group", "Share this folder with the Bot, to read and change?")
	running := r.Find("group", "Run this command outside the sandbox?")
	r.inspect("inbox-sandbox")

	sharing.Find("button", "Reject").Press()
	running.Find("button", "Approve").Press()
	r.AwaitGone("button", "Approve")
	r.Find("list item", "Ada").Click()
	r.FindText("Water the beds")
	if shared := r.reach().Share; len(shared) > 0 {
		t.Errorf("the Bot has been given %q", shared)
	}
}

func TestAThreadInTheHomeFolderWaitsForAnother(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	garden := filepath.Dir(r.homeFile("Work/garden/plan", "Beans"))
	setAccess := func(access string) {
		call(r, client.EditBot, client.BotEdit{Bot: "Ada", ReachEdit: client.ReachEdit{Access: &access}})
	}
	setAccess("full")
	call(r, client.Send, client.Outgoing{
		Target: client.Target{Bot: "Ada"}, Text: "Hello", Folder: r.inHome(""), Wait: true,
	})
	setAccess("sandbox")
	r.Find("list item", "Hello").Click()
	r.send("Go on")
	r.FindText("Ada cannot start in its sandbox")
	r.inspect("blocked")
	r.Find("toggle button", "More Ways to Approve").Press()
	r.Find("", "Give Full Access")
	r.Key("Escape")
	r.Find("button", "Choose a Folder…").Press()
	r.choosePath("Choose a Folder", "Select", garden)
	r.FindText("You said: You have no record") // since the Thread has moved
}

func TestSignInsAreAddedChosenAndRemoved(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	terminal := r.standIn("xdg-terminal-exec")
	stored := filepath.Join(r.paths.Data, "sign-ins", "pi", "work", "auth.json")
	writeFile(t, stored, "{}")
	r.start()
	r.addBot("Ada")
	r.Find("list item", "Ada").Click()
	r.Key("ctrl+e")
	r.awaitFocus("Name")
	r.tabTo("combo box", "Sign-in")
	r.Key("space")
	r.Settle()
	r.Key("Down")
	r.Key("Return")
	r.Settle()
	r.Find("button", "Save").Press()
	r.Await("the choice", func() bool { return r.reach().SignIn == "work" })

	r.unfoldPi("Ready · ")
	r.FindText("work")
	r.inspect("sign-ins")
	r.Find("button", "Add a Sign-in").Press()
	r.Find("text box", "Name")
	r.inspect("add-sign-in")
	r.Find("button", "Cancel").Press()
	r.AwaitGone("text box", "Name")
	r.Find("button", "Add a Sign-in").Press()
	r.awaitFocus("Name")
	r.Type(" Club ")
	r.Key("Return")
	if got := terminal(); !strings.HasSuffix(strings.ToLower(got), "agent sign-in pi club") {
		t.Errorf("the terminal runs %q", got)
	}
	r.Find("button", "Sign Out").Press()
	r.FindText("Sign Out of Pi?")
	r.inspect("sign-out")
	r.Find("group", "Sign Out of Pi?").Find("button", "Sign Out").Press()
	r.Find("label", "Each Bot runs on one of these.")
	r.AwaitGone("button", "Add a Sign-in")
	if _, err := os.Stat(stored); err == nil {
		t.Error("the token is still there")
	}
}
