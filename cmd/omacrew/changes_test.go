package main

import (
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

// inFolder runs a script as the person.
func (r *rig) inFolder(folder, script string) string {
	r.t.Helper()
	shell := r.command("sh", "-ec", script)
	shell.Dir = folder
	printed, err := shell.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", script, err, printed)
	}
	return strings.TrimSpace(string(printed))
}

// whenAskedToRun has the model answer a phrase by running a script.
func (r *rig) whenAskedToRun(phrase, script, reply string) {
	arguments, _ := json.Marshal(map[string]string{"command": script})
	r.model.When(
		phrase,
		agenttest.Answer{agenttest.Call("bash", string(arguments))},
		agenttest.Answer{agenttest.Say(reply)},
	)
}

// giveProject gives Ada a repository with a remote.
func (r *rig) giveProject() (project string) {
	project = filepath.Join(testbed.Dir(r.t), "tides")
	code := "package tides\n\nimport \"time\"\n"
	for _, name := range []string{"High", "Low", "Next", "Last", "Slack"} {
		code += fmt.Sprintf("\n// %s returns the time of that water.\nfunc %[1]s(port string) time.Time {\n"+
			"\treturn lookUp(port, \"%[1]s\", 12*time.Hour)\n}\n", name)
	}
	writeFile(r.t, filepath.Join(project, "src", "tides.go"), code)
	r.drawChart(filepath.Join(project, "chart.png"), color.RGBA{0x1c, 0x71, 0xd8, 0xff})
	r.drawChart(filepath.Join(project, ".git-chart"), color.RGBA{0x26, 0xa2, 0x69, 0xff})
	r.inFolder(project, `git config --global user.name Someone; git config --global user.email someone@example.org
		chmod 644 chart.png src/*; git init -q -b main; mv .git-chart .git/chart; seq 30 > NOTES; echo 'Remove me' > todo.txt; printf 'test:\n\tgo test\n' > Makefile
		git add .; git commit -qm First; git init -q --bare ../remote; git remote add origin ../remote`)
	call(r, client.EditBot, client.BotEdit{Bot: "Ada", Folder: &project})
	r.Find("label", "main")
	return project
}

func (r *rig) drawChart(path string, ink color.RGBA) {
	chart := image.NewRGBA(image.Rect(0, 0, 320, 200))
	draw.Draw(chart, chart.Bounds(), image.White, image.Point{}, draw.Src)
	for bar := range 7 {
		draw.Draw(
			chart,
			image.Rect(20+40*bar, 30+bar*int(ink.G)%120, 50+40*bar, 190),
			image.NewUniform(ink),
			image.Point{},
			draw.Src,
		)
	}
	var encoded strings.Builder
	if err := png.Encode(&encoded, chart); err != nil {
		r.t.Fatal(err)
	}
	writeFile(r.t, path, encoded.String())
}

func TestThePersonReviewsCommentsUndoesOneFileAndCommitsTheRest(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	edited := filepath.Join(testbed.Dir(t), "edited")
	writeFile(t, filepath.Join(r.bin, "omarchy-launch-editor"), "#!/bin/sh\necho \"$@\" > "+edited+"\n")
	r.inFolder(r.bin, "chmod +x *")
	r.start()
	r.addBot("Ada")
	project := r.giveProject()
	r.whenAskedToRun(
		"Fix the period",
		`sed -i '/"High"\|"Slack"/s/12\*time.Hour/745*time.Minute/' src/tides.go; rm todo.txt
		mkdir docs; mv NOTES docs/NOTES; cp .git/chart chart.png; printf '\tgo vet\n' >> Makefile`,
		"A tide takes 12 h 25 min.",
	)
	r.send("Fix the period")
	r.FindText("5 files, +3 −3")
	r.Find("button", "Open chart.png")
	r.FindText("1 file runs later")
	r.Find("label", "main ±6")
	r.inspect("changes-card")

	r.Find("button", "Review").Press()
	r.FindText("Renamed from NOTES")
	r.Key("j")
	r.FindText("Hunk 2 of 2")
	r.inspect("review")
	r.Find("list", "Lines").Find("button", "Show 13 Unchanged Lines").Press()
	r.FindText("// Next returns")
	r.Key("n")
	r.Key("c")
	r.awaitFocus("Comment")
	r.Type("Name this constant")
	r.Key("Return")
	r.Find("button", "Send 1 Comment…")
	r.Key("e")
	r.Await("the editor", func() bool {
		opened, _ := os.ReadFile(edited)
		return string(opened) == "+27 "+project+"/src/tides.go\n"
	})
	r.inspect("review-comment")
	r.Key("j")
	r.FindText("This file runs later")
	r.Key("j")
	r.Find("image", "Before")
	r.inspect("review-pictures")

	r.Key("j")
	r.FindText("Remove me")
	r.Key("shift+u")
	r.FindText("Will be brought back")
	r.inspect("undo")
	r.Find("button", "Undo").Press()
	r.FindText("Deleted (undone)")

	r.Find("button", "Commit…").Press()
	r.awaitText("Commit Message", "Fix the period")
	r.inspect("commit")
	r.Find("button", "Commit").Press()
	r.FindText("Committed to main")
	r.inspect("push")
	r.Find("button", "Push").Press()
	r.FindText("Pushed to origin")
	const want = "Fix the period\n\nMakefile\nchart.png\ndocs/NOTES\nsrc/tides.go\nRemove me"
	if got := r.inFolder(
		project,
		"git -C ../remote show --name-only --format=%s main; git status --short; cat todo.txt",
	); got != want {
		t.Errorf("the commit and the folder are\n%s", got)
	}

	r.Find("button", "Send 1 Comment…").Press()
	r.awaitFocus("Message")
	r.Find("label", "main")
	r.model.When("Name this constant", agenttest.Answer{agenttest.Say("I will.")})
	r.Key("Return")
	r.FindText("I will.")
	asked := r.model.Last().Texts(agenttest.User)
	for _, part := range []string{`undone your changes to "todo.txt"`, "src/tides.go:27\n> - return", "Name this constant"} {
		if !strings.Contains(asked[len(asked)-1], part) {
			t.Errorf("the Bot was not told %q in %q", part, asked)
		}
	}
}

func TestThePersonMergesWorkThatWasDoneApartAndReadsItsReceipt(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	project := r.giveProject()
	r.whenAskedToRun("Add a hook", "mkdir .husky; echo 'make test' > .husky/pre-commit; echo bot > todo.txt", "Added.")
	r.Find("toggle button", "Folder tides").Press()
	r.Find("checkbox", "Work Apart, in a Copy").Click()
	r.inspect("apart-choice")
	r.Key("Escape")
	r.Key("ctrl+l")
	r.send("Add a hook")
	r.FindText("2 files, +2 −1")
	r.FindText("In a copy of tides")
	r.inspect("apart")

	r.inFolder(project, "test ! -e .husky; echo mine > todo.txt; git commit -qam Mine")
	merge := func() {
		r.Find("button", "Merge…").Press()
		r.Find("button", "Merge").Press()
	}
	merge()
	r.FindText("the same parts of: todo.txt")
	r.inspect("conflict")
	r.whenAskedToRun(
		"conflicts with my branch",
		"git merge -X theirs "+r.inFolder(project, "git rev-parse HEAD"),
		"Resolved.",
	)
	r.Find("button", "Hand to the Bot").Press()
	r.awaitRest("Resolved.")
	merge()
	r.FindText("Run Changed Hooks?")
	r.FindText("    make test")
	r.inspect("hooks")
	r.Find("button", "Run Them").Press()
	r.Find("button", "Not Now").Press()
	r.AwaitGone("button", "Not Now")
	r.inFolder(project, "test -e .husky/pre-commit")

	r.model.When(
		"Split it",
		agenttest.Answer{
			agenttest.Call("spawn_workers", `{"workers": [{"name": "Docs", "task": "Write the manual"}]}`),
		},
		agenttest.Answer{agenttest.Say("A Worker is on it.")},
	)
	r.whenAskedToRun("Write the manual", "echo '# Tides' > manual.md", "Written.")
	r.model.When("From your Worker", agenttest.Answer{agenttest.Say("The manual is ready.")})
	r.Key("ctrl+n")
	r.FindText("New Thread with Ada")
	r.send("Split it")
	r.awaitRest("The manual is ready.")
	r.Find("button", "Review").Press()
	r.FindText("# Tides")
	r.inspect("review-worker")
	r.Key("Escape")
	r.AwaitGone("list", "Lines")
	r.inspect("worker-result")
	r.menu("Receipt")
	r.FindText("Docs changed 1 file, +1 −0")
	r.inspect("receipt")
	r.Key("Escape")
	r.Find("button", "Discard…").Press()
	r.Find("button", "Discard").Press()
	r.AwaitGone("button", "Discard…")
}
