package main

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
	"omacrew/computer/process"
	"omacrew/data"
)

func TestLinksFilesAndFoldersLeadToTheirPlace(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.homeFile(".pi/agent/extensions/ask.js", askingExtension)
	r.startInBackground("--gapplication-service")
	r.createBot("Ada")
	r.createBot("Bo / Ü")
	project, fresh := filepath.Dir(r.homeFile("my project/x", "")), filepath.Dir(r.homeFile("fresh/x", ""))
	pears := r.must("omacrewctl", "send", "Ada", "About pears", "--folder", project)
	r.model.When("Paint", agenttest.Answer{agenttest.Call("bash", `{"command": "make paint"}`)})
	r.must("omacrewctl", "send", "Ada", "Paint it")

	notes := r.homeFile("R&D 100%.txt", "buy milk")
	r.must("gdbus", "wait", "--session", data.AppID)
	r.must("gapplication", "launch", data.AppID, "omacrew://bot/"+url.PathEscape("bo / ü"), notes)
	r.FindText("New Thread with Bo / Ü")
	r.Find("button", "Remove R&D 100%.txt")
	r.must("omacrew", "OMACREW://Thread/"+pears+"/")
	r.FindText("You said: About pears")
	r.must("omacrew", notes)
	r.Find("button", "Remove R&D 100%.txt")

	r.FindText("Ada needs you")
	request := call(r, client.ListRequests, client.None{})[0].ID
	r.must("omacrew", "omacrew://request/"+request+"?approve=yes")
	r.FindText("Ada needs your approval")
	r.must("omacrewctl", "open", "--folder", project)
	r.Find("button", "Remove R&D 100%.txt")
	r.must("omacrewctl", "open", "Ada", "--folder", fresh)
	r.FindText("New Thread with Ada")
	r.FindText("fresh")
	r.must("gapplication", "action", data.AppID, "inbox")
	r.Find("button", "Approve")

	r.must("omacrewctl", "toggle")
	r.AwaitGone("window", "Omacrew")
	r.must("omacrewctl", "toggle")
	r.Find("window", "Omacrew")
	for _, wrong := range []string{"omacrew://send/Ada?text=Hello", "omacrew://bot/", "https://example.org",
		r.inHome("missing")} {
		output, err := r.command(testbed.Build(t, "cmd/omacrew"), wrong).CombinedOutput()
		if err == nil || !strings.Contains(string(output), wrong) {
			t.Errorf("%s gave %v: %s", wrong, err, output)
		}
	}
}

func TestALauncherReachesAnAppThatIsNotOnTheBus(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.startInBackground()
	second := r.Start(r.env, testbed.Build(t, "cmd/omacrew"), "--gapplication-service")
	r.must("gdbus", "wait", "--session", data.AppID)
	r.must("gapplication", "launch", data.AppID)
	r.FindText("Welcome to Omacrew")
	testbed.Receive(t, second.Done(), "the second app to end")
}

func TestQuickAsk(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	writeFile(t, filepath.Join(r.bin, "slurp"), "#!/bin/sh\necho '10,10 64x48'\n") // nobody is there to drag
	r.startInBackground()
	r.createBot("Ada")
	r.createBot("Bo")
	r.Start(nil, "wl-copy", "--foreground", "Tromsø in May")
	r.must("sh", "-c", "until wl-paste; do :; done")

	r.must("omacrewctl", "ask", "ada", "--clipboard")
	r.Find("button", "Remove Clipboard.txt")
	r.awaitFocus("Message")
	r.Type("What is this?")
	r.Key("Escape")
	r.AwaitGone("window", "Quick Ask")
	r.quit()

	r.startInBackground()
	r.must("omacrewctl", "ask", "--region")
	r.Find("button", "Remove Picture.png")
	r.awaitText("Message", "What is this?")
	r.Save("quick-ask")
	if unnamed := r.Unnamed(); len(unnamed) > 0 {
		t.Errorf("controls without a name: %q", unnamed)
	}
	bo := call(r, client.EditBot, client.BotEdit{Bot: "Bo"}).ID
	r.Key("alt+Down")
	r.FindText("Bo")
	r.Await("the attachments to follow", func() bool {
		files, _ := os.ReadDir(filepath.Join(r.paths.Data, "attachments", bo))
		return len(files) == 2 && r.Find("text box", "Message").Text() != ""
	})
	call(r, client.DeleteBot, client.Target{Bot: "Ada"})
	r.model.When(
		"What is this?",
		agenttest.Answer{agenttest.Say("A harbour under the **midnight sun**:\n\n- boats\n- snow")},
	)
	r.model.When("And in June?", agenttest.Answer{agenttest.Say("Less snow.")})
	r.Key("Return")
	r.awaitRest("A harbour under the midnight sun")
	r.Save("quick-ask-answer")
	r.Type("And in June?")
	r.Key("Return")
	r.awaitRest("Less snow.")
	r.Await("the answer to count as read", func() bool { return !r.latestThread("Bo").Unread })
	r.Key("Escape")
	r.AwaitGone("window", "Quick Ask")
	asked := r.latestThread("Bo").Entries[0]
	text, _ := os.ReadFile(asked.Attachments[0].Path)
	if asked.Text != "What is this?" || string(text) != "Tromsø in May" || len(asked.Attachments) != 2 {
		t.Errorf("Bo got %+v with %q", asked, text)
	}
	r.must("omacrewctl", "ask")
	r.awaitText("Message", "")
	if r.Has("window", "Omacrew") || r.Has("button", "Remove Picture.png") {
		t.Errorf("the desktop has:\n%s", r.Tree())
	}

	r.say("And in June?")
	r.awaitRest("Less snow.")
	r.Key("ctrl+shift+Return")
	r.AwaitGone("window", "Quick Ask")
	r.Find("window", "Omacrew")
	r.FindText("Less snow.")
	if threads := call(r, client.ListThreads, client.Target{Bot: "Bo"}); len(threads) != 2 {
		t.Errorf("two questions with a follow-up have made %d Threads", len(threads))
	}
}

func TestLogoutEndsTheAppCleanly(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	r.model.When("Work", agenttest.Answer{agenttest.Say("Half a"), agenttest.NewGate().Hold()})
	r.send("Work")
	r.FindText("Half a")
	_ = r.command("swaymsg", "exit").Run() // Sway does not stay to answer
	testbed.AwaitExit(t, r.app.Process.Pid, "the app")
	if err := r.app.Wait(); err != nil {
		t.Errorf("the app ended with %v:\n%.3000s", err, &r.output)
	}
	r.app = nil
	// Only a clean end empties the first and folds the write-ahead log into the database.
	left, _ := os.ReadDir(r.paths.Runtime)
	stored, _ := os.ReadDir(r.paths.Data)
	if len(left) > 0 ||
		slices.ContainsFunc(stored, func(file os.DirEntry) bool { return strings.HasSuffix(file.Name(), "-wal") }) {
		t.Error("it left", fmt.Sprint(left, stored))
	}
}

func TestTheBotsOutliveTheSessionBus(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	socket := filepath.Join(testbed.Dir(t), "bus")
	r.env = append(r.env, "DBUS_SESSION_BUS_ADDRESS=unix:path="+socket)
	startBus := func() *process.Process {
		_ = os.Remove(socket)
		bus := r.Start(nil, "dbus-daemon", "--session", "--address=unix:path="+socket)
		r.must("sh", "-c", "until gdbus wait --session org.freedesktop.DBus; do :; done")
		return bus
	}
	bus := startBus()
	r.start()
	r.addBot("Ada")
	bus.Stop()
	r.send("Without a bus")
	r.awaitRest("You said: Without a bus")

	startBus()
	r.startWaybar()
	r.send("With a new one")
	r.awaitIcon("idle", idleGrey)
}
