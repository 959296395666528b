package bots_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"omacrew/agents"
	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/grant/granttest"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func TestDiffsPlansFilesAndUsageComeFromPi(t *testing.T) {
	testbed.Slow(t)
	r := crewtest.NewPi(t)
	sample := filepath.Join(
		os.Getenv("OMACREW_TOOLCHAIN"),
		"agents/node_modules/@earendil-works/pi-coding-agent/examples/extensions/todo.ts",
	)
	r.ConfigurePi("extensions/todo.ts", string(must(os.ReadFile(sample))))
	r.Check(os.Chtimes(r.Write("data/workspace/untouched", ""), time.Time{}, time.Now().Add(-time.Hour)))
	outside := r.Write("also/outside.txt", "same\nold\n")
	must(
		r.Bots.EditBot(
			granttest.Person,
			r.Bot.ID,
			func(bot *store.Bot) { bot.Shared = []string{filepath.Dir(outside)} },
		),
	)
	var script []agenttest.Answer
	for _, call := range [][2]string{
		{"write", `{"path":"docs/a.txt","content":"one\n-- two\nthree\n"}`},
		{"edit", `{"path":"docs/a.txt","edits":[{"oldText":"-- two","newText":"++ 2\n2.5"}]}`},
		{"write", `{"path":"` + outside + `","content":"same\nnew"}`},
		{"edit", `{"path":"untouched","edits":[{"oldText":"absent","newText":"x"}]}`},
		{"bash", `{"command":"echo hi >by-shell; mkdir .cache; touch .cache/x"}`},
		{"todo", `{"action":"add","text":"Read"}`},
		{"todo", `{"action":"add","text":"Write"}`},
		{"todo", `{"action":"toggle","id":1}`},
	} {
		script = append(script, agenttest.Answer{agenttest.Call(call[0], call[1])})
	}
	r.Model.When("Work", append(script, agenttest.Answer{agenttest.Say("Done.")})...)
	thread := r.Converse("", "Work")

	// The model counts an output token for each chunk, and each answer has one.
	u := must(r.Store.Thread(thread)).Usage
	if u.OutputTokens != int64(len(script)+1) || u.ContextTokens == 0 || u.InputTokens <= u.ContextTokens ||
		u.ContextWindow != 128_000 {
		t.Errorf("the usage is %+v", u)
	}
	tools, written := r.Entries(thread)[1:], filepath.Join(r.Workspace.Shared(), "docs/a.txt")
	for i, want := range []struct {
		file, diff     string
		added, removed int
	}{
		{written, "+one\n+-- two\n+three\n", 3, 0},
		{written, " one\n--- two\n+++ 2\n+2.5\n three\n", 2, 1},
		{outside, " same\n-old\n+new\n", 1, 1},
		{},
	} {
		got, diff := tools[i], must(r.Store.Body(tools[i].ID)).Diff
		if got.File != want.file || got.Added != want.added || got.Removed != want.removed ||
			!strings.Contains(diff, want.diff) {
			t.Errorf("call %d is %+v with the diff\n%s", i, got, diff)
		}
	}
	if plan := tools[7].Plan; !slices.Equal(plan, store.List[store.Step]{{Text: "Read", Done: true}, {Text: "Write"}}) {
		t.Errorf("the plan is %+v", plan)
	}

	r.Check(os.Chtimes(r.Write("data/workspace/later", ""), time.Time{}, time.Now().Add(time.Hour)))
	var files []string
	for _, file := range must(r.Changes.Reviews.Files(t.Context(), thread)) {
		files = append(files, file.Path)
	}
	slices.Sort(files)
	if !slices.Equal(files, []string{outside, filepath.Join(r.Workspace.Shared(), "by-shell"), written}) {
		t.Errorf("the files are %q", files)
	}
}

func TestListedCommandsRun(t *testing.T) {
	testbed.Slow(t)
	r := crewtest.NewPi(t)
	r.ConfigurePi("prompts/relire.v2.md", "---\ndescription: Proofread\n---\nProofread $1 closely.")
	r.ConfigurePi("skills/brew/SKILL.md", "---\nname: brew\ndescription: Make tea\n---\nSteep for three minutes.")
	r.ConfigurePi("extensions/greet.js", `export default pi => pi.registerCommand("greet", {
		description: "Say hello", handler: async (name, ctx) => ctx.ui.notify("Hello, " + name.trim())
	})`)
	asking := r.Write(
		".pi/agent/extensions/ask.js",
		`export default pi => pi.on("session_start", (_, ctx) => ctx.ui.confirm("Sure?", ""))`,
	)
	commands := must(r.Drafts.Commands(t.Context(), "Ada", ""))
	r.Check(os.Remove(asking))
	for _, want := range []agents.Command{
		{Name: "relire.v2", Description: "Proofread"}, {Name: "skill:brew", Description: "Make tea"},
		{Name: "greet", Description: "Say hello"},
	} {
		if !slices.Contains(commands, want) {
			t.Errorf("%v is not among %v", want, commands)
		}
	}

	thread := r.Converse("", "/greet\nGrace")
	r.ExpectLines(thread, "user: /greet\nGrace", "notice: Hello, Grace")
	r.Finish(r.Send(thread, "/skill:brew", r.Write("leaves.txt", "sencha")), store.TurnDone)
	r.ExpectContains(r.Model.Last().Prompt().Text, "Steep for three minutes.", "leaves.txt")

	// A recap must not come before the command, or be lost for it.
	r.Check(r.Threads.MoveThread(granttest.Person, thread, filepath.Dir(r.Write("other/notes", ""))))
	r.Converse(thread, "/relire.v2 this")
	r.ExpectPrompts("Proofread this closely.")
	r.Converse(thread, "And now?")
	r.ExpectContains(r.Model.Last().Prompt().Text, "<recap>", "leaves.txt")
}
