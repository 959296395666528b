package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
	"omacrew/computer/pty"
)

// openMenuOf clicks some words in the transcript, and goes from there to their menu by those keys.
func (r *rig) openMenuOf(words string, keys ...string) {
	r.t.Helper()
	r.Settle()
	r.Find("", "Transcript").Find("label", words).Click()
	for _, key := range append(keys, "Return") {
		r.Settle()
		r.Key(key)
	}
	r.Find("", "Fork from Here")
	r.Settle()
}

func TestThePersonEditsRetriesAndForksFromTheMenuOfAMessage(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	r.model.When("Plan a trip", agenttest.Answer{agenttest.Say("Where would you like to go?")})
	r.whenAskedToRun("Rome", "echo Forum > sights.txt; echo Hat > packing.txt", "I have listed the sights of Rome.")
	r.model.When("Lisbon", agenttest.Answer{agenttest.Say("Lisbon has seven hills.")})
	r.send("Plan a trip")
	r.awaitRest("Where would you like to go?")
	r.send("To Rome, in May")
	r.awaitRest("I have listed the sights of Rome.")
	original := r.latestThread("Ada").ID

	r.openMenuOf("To Rome, in May", "shift+Tab")
	r.Key("e")
	r.awaitFocus("Edited Message")
	r.awaitText("Edited Message", "To Rome, in May")
	r.Key("ctrl+a")
	r.Key("BackSpace")
	r.Key("Return")
	r.FindText("The Message is empty.")
	r.awaitFocus("Edited Message")
	r.Type("To Lisbon, in May")
	r.inspect("fork-edit")
	r.tabTo("checkbox", "Undo the 2 files changed since then")
	r.Key("space")
	r.FindText("Will be deleted")
	r.inspect("fork-edit-undo")
	r.Key("alt+s")
	r.awaitRest("Lisbon has seven hills.")
	r.FindText("Pi has forked its own Native Session.")
	if told := r.model.Last().Texts(agenttest.User); !slices.Equal(told, []string{"Plan a trip", "To Lisbon, in May"}) {
		t.Errorf("the model was told %q", told)
	}
	if _, err := os.Stat(filepath.Join(r.workspace(), "sights.txt")); err == nil {
		t.Error("the file is still there")
	}
	r.inspect("fork-new-course")

	r.Find("button", "Open").Press()
	r.FindText("A Message was edited in a new Thread.")
	r.inspect("fork-earlier-course")
	r.Find("button", "Open").Press()
	r.FindText("Lisbon has seven hills.")

	r.openMenuOf("Lisbon has seven hills.", "Tab", "Tab")
	r.Key("f")
	r.FindText("Forked here from an earlier course.")
	gate := agenttest.NewGate()
	r.model.When("Take your time", agenttest.Answer{agenttest.Say("Half a"), gate.Hold(), agenttest.Say(" thought.")})
	r.send("Take your time")
	r.FindText("Half a")
	r.openMenuOf("Take your time", "shift+Tab")
	r.Key("r")
	r.FindText("Stop the Bot First?")
	r.inspect("fork-stop")
	r.Key("alt+s")
	r.FindText("Retried here, from an earlier course.")
	gate.Open()
	r.awaitRest("Half a thought.")
	if threads := call(
		r,
		client.ListThreads,
		client.Target{Bot: "Ada"},
	); len(threads) != 4 ||
		threads[3].ID != original {
		t.Errorf("the Threads are %+v", threads)
	}
}

func TestThePersonContinuesInATerminalAndTakesTheThreadBack(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	launched := r.standIn("xdg-terminal-exec")
	r.start()
	r.addBot("Ada")
	r.model.When("Plan a trip", agenttest.Answer{agenttest.Say("Where would you like to go?")})
	r.model.When("Lisbon", agenttest.Answer{agenttest.Say("Lisbon has seven hills.")})
	r.model.When("weather", agenttest.Answer{agenttest.Say("May is mild.")})
	r.send("Plan a trip")
	r.awaitRest("Where would you like to go?")

	r.menu("Continue in Terminal")
	_, command, _ := strings.Cut(launched(), "env ")
	outer, inner, err := pty.Open(pty.Size{Columns: 100, Rows: 30})
	if err != nil {
		t.Fatal(err)
	}
	defer outer.Close()
	terminal := r.command("env", strings.Fields(command)...)
	terminal.Stdin, terminal.Stdout, terminal.Stderr = inner, inner, inner
	terminal.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := terminal.Start(); err != nil {
		t.Fatal(err)
	}
	inner.Close()
	var screen agenttest.Screen
	go func() { _, _ = io.Copy(&screen, outer) }() // until the terminal closes
	screen.Await(t, "Where would you like to go?")
	_, _ = outer.WriteString("To Lisbon\r") // what is awaited next fails
	screen.Await(t, "Lisbon has seven hills.")

	r.FindText("Open in a terminal. Messages wait until it is back")
	r.send("And the weather?")
	r.Find("button", "Remove And the weather?")
	r.inspect("terminal-lent")
	r.Find("button", "Take Back").Press()
	r.FindText("Lisbon has seven hills.")
	r.awaitRest("May is mild.")
	r.inspect("terminal-back")
	if err := terminal.Wait(); err != nil {
		t.Errorf("%v: %q", err, screen.Raw())
	}
}
