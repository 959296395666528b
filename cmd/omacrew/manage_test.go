package main

import (
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

func TestDeletingABotAsksStopsItAndLeavesItsFiles(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	r.model.When(
		"work",
		agenttest.Answer{
			agenttest.Call("bash", `{"command": "echo $PPID >pi.pid"}`),
			agenttest.Call("computer", `{"actions": [{"action": "open_app", "app": "foot"}]}`),
		},
		agenttest.Answer{agenttest.Say("Still at it "), agenttest.NewGate().Hold()},
	)
	r.send("Get to work")
	r.FindText("Still at it")
	r.Find("image", "Ada’s Screen")
	thread := r.latestThread("Ada")
	var owned []int // the supervisors of its Agent and of its apps
	for pid, command := range testbed.Processes() {
		if strings.HasPrefix(command, "crew-supervisor "+thread.Bot) {
			owned = append(owned, pid)
		}
	}

	r.menu("Delete Bot…")
	r.FindText("those that its Workers changed, and the shared browser profile stay.")
	r.Settle()
	r.Key("Return") // the default is to cancel
	r.AwaitGone("button", "Delete")
	r.Find("button", "Stop")

	r.menu("Delete Bot…")
	r.Find("button", "Delete")
	r.inspect("delete-bot")
	r.Find("button", "Delete").Press()
	r.Find("button", "Create a Bot")
	if len(owned) < 2 {
		t.Errorf("the Bot had %d processes, want its Agent and its terminal", len(owned))
	}
	for _, pid := range owned {
		testbed.AwaitExit(t, pid, "a process of the deleted Bot")
	}
	if hits := call(r, client.Search, client.Query{Text: "work", Limit: 9}); len(hits) > 0 {
		t.Errorf("still found: %+v", hits)
	}
	if _, err := os.Stat(filepath.Join(r.workspace(), "pi.pid")); err != nil {
		t.Error(err)
	}
	r.Await("its home and its Native Sessions to go", func() bool {
		left, _ := filepath.Glob(filepath.Join(r.paths.Data, "*", thread.Bot))
		return len(left) == 0
	})
}

func TestAThreadIsRenamedExportedDetachedAndDeleted(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.seed(func(h *history) {
		ada := h.bot("Ada")
		h.thread(ada, "About apples", "Apples are fine.")
		h.thread(ada, "About pears", "Pears are **better**.")
	})
	r.start()
	r.FindText("Pears are better.")
	r.Key("F2")
	r.awaitFocus("Title")
	r.Type("R&D <b>")
	r.Key("Return")
	r.Find("list item", "R&D <b>")

	exported := r.inHome("pears.md")
	r.menu("Export as Markdown…")
	r.choosePath("Export as Markdown", "Save", exported)
	r.FindText("Exported")
	markdown, err := os.ReadFile(exported)
	if err != nil || !strings.Contains(string(markdown), "Pears are **better**.") {
		t.Errorf("the export holds %q (%v)", markdown, err)
	}

	r.fill("Message", "A draft")
	r.menu("Open in New Window")
	own := r.Find("window", "R&D <b>")
	own.Find("label", "Pears are better.")
	r.Await("the draft to move along", func() bool { return own.Find("text box", "Message").Text() == "A draft" })
	r.FindText("New Thread with Ada")
	r.Save("detached")

	own.Find("toggle button", "Thread Menu").Press()
	r.Find("", "Delete Thread…").Press()
	r.FindText("“R&D <b>” is stopped")
	r.Find("button", "Delete").Press()
	r.AwaitGone("window", "R&D <b>")
	r.AwaitGone("list item", "R&D <b>")
	left := call(r, client.ListThreads, client.Target{Bot: "Ada"})
	if len(left) != 1 || left[0].Title != "About apples" {
		t.Errorf("left: %+v", left)
	}
}

func TestBotsAreCreatedFromRolesEditedPinnedAndDuplicated(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.seed(func(h *history) {
		h.thread(h.bot("Grace"), "Check the invoices", "Two of them were paid twice.")
		h.thread(h.bot("Linus"), "Bisect the crash", "It began with the commit that moved the lock.")
	})
	r.start()
	bots := func() []client.Bot { return call(r, client.ListBots, client.None{}) }
	r.Find("list item", "Grace").Find("label", "Two of them were paid twice.")

	r.Key("ctrl+shift+n")
	r.Find("button", "Researcher").Press()
	r.awaitText("Name", "Researcher")
	r.inspect("roles")
	r.Find("button", "Cancel").Press()
	r.Find("group", "Discard the Instructions?").Find("button", "Cancel").Press()
	r.AwaitGone("button", "Discard")
	r.Find("button", "Create").Press()
	r.FindText("New Thread with Researcher")
	created := bots()[0]
	if !strings.Contains(created.Instructions, "first-hand sources") {
		t.Errorf("created %+v", created)
	}

	r.Key("ctrl+e")
	r.fill("Name", "grace")
	r.Find("button", "Shuffle Avatar").Press()
	r.Find("button", "Save").Press()
	r.FindText("There is already a Bot named “grace”.")
	r.fill("Name", "Marie")
	r.Key("Return")
	r.Find("list item", "Marie")
	if edited := bots()[0]; edited.ID != created.ID || edited.Avatar == created.Avatar {
		t.Errorf("edited %+v", edited)
	}

	r.Key("ctrl+e")
	r.Find("button", "Choose a Picture").Press()
	r.choosePath("Choose a Picture", "Open", r.homeFile("me.png", tealPicture(t, 600, 400)))
	r.findPixel("the new avatar", teal)
	r.Find("button", "Save").Press()
	r.AwaitGone("button", "Save")
	r.menu("Duplicate Bot…")
	r.awaitText("Name", "Marie (Copy)")
	r.Find("button", "Create").Press()
	r.FindText("New Thread with Marie (Copy)")
	if duplicate := bots()[0]; !duplicate.HasPicture || duplicate.Instructions != created.Instructions {
		t.Errorf("duplicate %+v", duplicate)
	}

	r.Key("alt+Up") // round to the last
	r.FindText("Check the invoices")
	r.Find("list item", "Grace").RightClick()
	r.Find("", "Pin Bot")
	r.Save("row-menu")
	r.Find("", "Pin Bot").Press()
	r.Find("list item", "Grace").Find("image", "Pinned")
	if first := bots()[0]; first.Name != "Grace" {
		t.Errorf("%s comes first", first.Name)
	}
	r.inspect("bots")
	r.resize(360, 720)
	r.Key("F9")
	r.Find("list item", "Linus").Press()
	r.Find("list item", "Bisect the crash")
	r.Save("bots-overlay")
	r.Find("list item", "Bisect the crash").Press()
	r.AwaitGone("list item", "Linus")
	r.awaitFocus("Message")
	r.resize(wideWidth, wideHeight)
	r.Key("ctrl+question")
	r.FindText("Go to the Composer")
	r.Save("shortcuts")
}

func TestAThreadWorksInAChosenRepository(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	repository := r.inHome("Work/garden planner")
	output, err := exec.Command("git", "init", "--initial-branch", "spring", repository).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	opened := r.standIn("xdg-open")
	terminal := r.standIn("xdg-terminal-exec")
	editor := r.standIn("omarchy-launch-editor")
	r.start()
	r.addBot("Ada")
	r.model.When(
		"plan",
		agenttest.Answer{agenttest.Call("bash", `{"command": "echo beans >beds.txt"}`)},
		agenttest.Answer{agenttest.Say("Planned.")},
	)

	r.Key("ctrl+shift+o")
	r.Find("list item", "garden planner")
	r.inspect("folders")
	r.awaitFocus("Folder Name or Path")
	r.Type("GARD")
	r.Key("Return")
	r.Find("label", "spring")
	r.send("Make a plan")
	r.awaitRest("Planned.")

	for _, step := range []struct {
		button string
		called func() string
		want   string
	}{
		{"Open beds.txt", opened, "/: " + filepath.Join(repository, "beds.txt")},
		{"Open in Files", opened, "/: " + repository},
		{"Open in Terminal", terminal, repository + ":"},
		{"Open in Editor", editor, repository + ": " + repository},
	} {
		if !r.Has("button", step.button) {
			r.Find("toggle button", "Folder garden planner").Press()
			r.Find("button", "Open beds.txt")
			r.Save("files")
		}
		r.Find("button", step.button).Press()
		if got := step.called(); got != step.want {
			t.Errorf("%s ran %q, want %q", step.button, got, step.want)
		}
	}
}

func TestTheOmarchyThemeIsFollowedLive(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.seed(func(h *history) { h.thread(h.bot("Ada"), "Tidy the greeting", showcase) })
	r.switchTheme("tokyo-night", tokyoNight)
	r.start()
	r.fill("Message", "So that Send has the accent")
	expect := func(name string, background, accent color.RGBA) {
		t.Helper()
		r.AwaitPicture(name, func(picture image.Image) bool {
			return share(picture, background) > 0.4 && share(picture, accent) > 0.0003
		})
		r.inspect("theme-" + name)
	}
	expect("dark", color.RGBA{R: 0x1a, G: 0x1b, B: 0x26}, color.RGBA{R: 0x7a, G: 0xa2, B: 0xf7})
	r.switchTheme("paper", "accent = \"#b4637a\"\nbackground = \"#faf4ed\"\nforeground = \"#575279\"\n")
	expect("light", color.RGBA{R: 0xfa, G: 0xf4, B: 0xed}, color.RGBA{R: 0xb4, G: 0x63, B: 0x7a})
	r.switchTheme("tokyo-night", tokyoNight)
	expect("dark", color.RGBA{R: 0x1a, G: 0x1b, B: 0x26}, color.RGBA{R: 0x7a, G: 0xa2, B: 0xf7})
}
