package conformance

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/control/client"
)

// specialRig is for what only one Agent does.
func specialRig(t *testing.T, s subject) *rig {
	t.Helper()
	t.Parallel()
	return newRig(t, s)
}

// callThen scripts a Turn with one tool call, and sends its Message as a new step.
func (r *rig) callThen(message string, call agenttest.Step, flags ...string) {
	r.t.Helper()
	if r.thread != "" {
		r.seen = len(r.transcript().Entries)
	}
	r.Model.When(message, agenttest.Answer{call}, agenttest.Answer{agenttest.Say("That is that.")})
	r.send(message, flags...)
}

// finishUnasked is finish for a Turn that must need no approval.
func (r *rig) finishUnasked() {
	r.t.Helper()
	r.Await("the Turn's end", func() bool {
		if requests := r.inbox(); len(requests) > 0 {
			r.t.Fatalf("the Agent asks: %+v", requests)
		}
		return r.resting()
	})
	r.finish("done")
}

func (r *rig) expectToolResult(want string) {
	r.t.Helper()
	if got := r.Model.Last().LastMessage().Text; got != want {
		r.t.Errorf("the model was told %q, want %q", got, want)
	}
}

func TestECAApprovesForTheSession(t *testing.T) {
	r := specialRig(t, eca)
	r.Must("approve", r.askToRun("once").ID)
	r.finish("done")
	r.Must("approve", r.askToRun("twice").ID, "--option", "for the session")
	r.finish("done")
	r.callThen("Again", r.shell("echo > thrice"))
	r.finishUnasked()
	if !r.exists("thrice") {
		t.Error("the remembered command did not run")
	}
}

func TestECASubagentAsksAndLeavesTheTurnRunning(t *testing.T) {
	r := specialRig(t, eca)
	gate := agenttest.NewGate()
	r.Model.When(
		"Dig",
		agenttest.Answer{agenttest.Say("Digging. "), r.shell("echo > hole")},
		agenttest.Answer{r.shell("echo > pit")},
		agenttest.Answer{agenttest.Say("Dug.")},
	)
	r.Model.When(
		"Delegate",
		agenttest.Answer{agenttest.Call("eca__spawn_agent", `{"agent": "general", "task": "Dig"}`)},
		agenttest.Answer{agenttest.Say("It is "), gate.Hold(), agenttest.Say("done.")},
	)
	r.send("Delegate")
	request := r.awaitRequest()
	if request.Command != "echo > hole" || !strings.Contains(request.Details, "subagent") {
		t.Errorf("the Request is %+v", request)
	}
	r.Must("approve", request.ID, "--option", request.Options[0])
	r.Await("the parent to go on", func() bool { _, found := r.find("text", "It is"); return found })
	gate.Open()
	r.finishUnasked()
	var got []string
	for _, entry := range r.entries() {
		if entry.Kind != "notice" {
			got = append(got, entry.State+" "+entry.Text)
		}
	}
	want := []string{
		"done Delegate",
		"done spawn_agent",
		"done shell_command",
		"done shell_command",
		"done It is done.",
	}
	if !slices.Equal(got, want) || r.expect("tool", "spawn_agent").Output != "Dug." || !r.exists("pit") {
		t.Errorf("the Entries are %q", got)
	}
}

func TestECAQuestions(t *testing.T) {
	r := specialRig(t, eca)
	ask := func() string {
		r.callThen(
			"Paint",
			agenttest.Call(
				"eca__ask_user",
				`{"question": "Which colour?", "options": [{"label": "Red", "description": "Warm"}, {"label": "Blue"}]}`,
			),
		)
		request := r.awaitRequest()
		hasOptions := slices.Equal(request.Options, []string{"Red", "Blue"})
		hasNotes := slices.Equal(request.OptionNotes, []string{"Warm", ""})
		if request.Kind != "question" || request.Summary != "Which colour?" || !hasOptions || !hasNotes {
			t.Fatalf("the Request is %+v", request)
		}
		return request.ID
	}
	for typed, told := range map[string]string{"blue": "Blue", "Teal, please": "Teal, please"} {
		r.Must("answer", ask(), typed)
		r.finishUnasked()
		r.expectToolResult("User answered: " + told)
	}
	r.Must("reject", ask())
	r.finishUnasked()
	r.expectToolResult("User cancelled the question.")

	ask()
	r.Must("thread", "stop", r.thread)
	if len(r.inbox()) > 0 {
		t.Error("the question outlives its Turn")
	}
}

func TestECALogin(t *testing.T) {
	const secret = "sk-hush-0123456789"
	signedOut := eca
	signedOut.signIn = func(a *apptest.App) { ecaConfig(a, "", "") }
	r := specialRig(t, signedOut)
	agent := apptest.JSON[client.Agent](r.App, "agent", "show", r.id)
	if agent.State != "signed_out" || !strings.Contains(agent.Problem, "/login") {
		t.Errorf("the Agent is %+v", agent)
	}
	r.send("Hello")
	r.finish("failed")
	r.expect("notice", "ECA is signed out.")

	askedFor := func(phrase string) string {
		request := r.awaitRequest()
		if !strings.Contains(request.Summary+request.Details, phrase) {
			t.Fatalf("the Request is %+v, want one for %q", request, phrase)
		}
		return request.ID
	}
	reachKey := func() string {
		r.seen = len(r.transcript().Entries)
		r.send("/login")
		r.Must("answer", askedFor("provider"), "own")
		return askedFor("API Key")
	}
	r.send("/login")
	r.Must("reject", askedFor("provider"))
	r.finishUnasked()
	r.Must("reject", reachKey())
	r.finishUnasked()
	r.expect("notice", "Login cancelled")
	reachKey()
	r.Must("thread", "stop", r.thread)

	r.Must("answer", reachKey(), "short")
	r.Must("answer", askedFor("Invalid"), secret)
	r.finishUnasked()
	r.expect("notice", r.Model.URL()+"/keys")
	r.expect("notice", "Login successful")
	r.send("Hello again")
	r.finishUnasked()
	if r.Model.Last().Key != secret || len(r.Model.Requests()) != 1 || strings.Contains(r.shown(), secret) {
		t.Errorf("the model got %+v", r.Model.Requests())
	}

	r.Must("quit")
	err := filepath.WalkDir(filepath.Join(r.Home, "omacrew"), func(path string, entry fs.DirEntry, err error) error {
		if strings.HasSuffix(path, "/eca/eca") { // the cache that ECA itself keeps in the sandbox
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(secret)) {
				t.Errorf("%s holds the key", path)
			}
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestECAWaitsForALoginOfTheBotsOwn(t *testing.T) {
	signedOut := eca
	signedOut.signIn = func(a *apptest.App) { ecaConfig(a, "", "") }
	r := specialRig(t, signedOut)
	logIn := func(bot, key string) {
		r.thread = apptest.JSON[client.Sent](r.App, "send", bot, "/login").Thread
		for _, answer := range []string{"own", key} {
			r.Await("a question", func() bool {
				asked := slices.DeleteFunc(r.inbox(), func(open client.Request) bool { return open.Thread != r.thread })
				return len(asked) > 0 && r.Run("answer", asked[0].ID, answer).Status == 0
			})
		}
		r.Await("the end of the login", r.resting)
	}
	r.Must("bot", "create", "Editor", "--agent", r.id, "--access", "full")
	logIn("Editor", "sk-outside-0123456789")
	r.Must("agent", "show", r.id)

	r.thread = ""
	r.send("Pay the invoice")
	waiting := r.awaitRequest()
	if !strings.Contains(waiting.Details, "/login") || len(r.Model.Requests()) > 0 {
		t.Fatalf("the Request is %+v, and the model got %+v", waiting, r.Model.Requests())
	}
	logIn("Ada", "sk-inside-0123456789")
	r.thread = waiting.Thread
	r.Await("the waiting work", r.resting)
	if last := r.Model.Last(); last.Key != "sk-inside-0123456789" ||
		!strings.Contains(fmt.Sprint(last), "the invoice") {
		t.Errorf("the model got %+v", last)
	}
}

func TestECAPlansAndCost(t *testing.T) {
	r := specialRig(t, eca)
	task := tool("eca__task", "%s")
	r.callThen(
		"Plan",
		task(
			`{"op": "plan", "tasks": [{"subject": "Sow", "description": "Seeds"}, {"subject": "Reap", "description": "Corn"}]}`,
		),
	)
	r.finishUnasked()
	r.callThen("Sow", task(`{"op": "complete", "ids": [1]}`))
	r.finishUnasked()
	plan := r.expect("tool", "task").Plan
	if !slices.Equal(plan, []client.Step{{Text: "Sow", Done: true}, {Text: "Reap"}}) {
		t.Errorf("the plan is %+v", plan)
	}
	if usage := r.transcript().Usage; usage.Cost != 1 || usage.ContextTokens == 0 || usage.ContextWindow != 100_000 {
		t.Errorf("the usage of four calls is %+v", usage)
	}

	r.callThen("Reap", task(`{"op": "complete", "ids": [2]}`))
	r.finishUnasked()
	r.seen = len(r.transcript().Entries)
	r.send("Rest")
	r.finishUnasked()
	if len(r.entries()) != 2 {
		t.Error("clearing the finished tasks made an Entry")
	}
}

func TestECATrust(t *testing.T) {
	r := specialRig(t, eca)
	gate := agenttest.NewGate()
	r.Model.When(
		"Build",
		agenttest.Answer{agenttest.Say("Building."), gate.Hold(), r.shell("touch house")},
		agenttest.Answer{agenttest.Say("Built.")},
	)
	r.send("Build")
	r.await("the reply to begin", func() bool { _, found := r.find("text", "Building"); return found })
	selectors := apptest.JSON[[]client.Selector](r.App, "thread", "select", r.thread, "--trust", "on")
	trust := selectors[len(selectors)-1]
	if trust.Current != "on" || trust.Choices[0].Unasked || !trust.Choices[1].Unasked {
		t.Errorf("the selector is %+v", trust)
	}
	r.Must("thread", "select", r.thread) // by when the change has been passed on
	gate.Open()
	r.finishUnasked()
	if !r.exists("house") {
		t.Error("the command did not run")
	}

	// The chat that ECA has stored is still trusted.
	r.Must("thread", "select", r.thread, "--trust", "")
	r.Must("reject", r.askToRun("shed").ID)
	r.finish("done")
}

func TestECASelectorsAndCommands(t *testing.T) {
	r := specialRig(t, eca)
	if commands := r.Must("bot", "commands", "Ada"); !strings.Contains(commands, "Log into a provider") {
		t.Errorf("the commands are %q", commands)
	}
	r.send("Think", "--mode", "plan", "--effort", "high")
	r.finishUnasked()
	r.expect("notice", "does not take the effort")
	if !strings.Contains(r.Model.Last().System, "plan agent") {
		t.Errorf("the system prompt is %.80q", r.Model.Last().System)
	}
	r.send("/model own/second")
	r.finishUnasked()
	r.send("Think on")
	r.finishUnasked()
	if r.transcript().Selection.Model != "own/second" || r.Model.Last().Effort != "high" {
		t.Errorf("the Thread has %+v, and the model got the effort %q", r.transcript().Selection, r.Model.Last().Effort)
	}

	asked := len(r.Model.Requests())
	for _, refused := range []struct{ kind, model, mode string }{{"model", "own/third", "plan"},
		{"mode", "own/second", "plot"}} {
		r.Must("thread", "select", r.thread, "--model", refused.model, "--mode", refused.mode)
		r.send("Think again")
		r.finish("failed")
		r.expect("notice", "does not take the "+refused.kind+" “")
	}
	if len(r.Model.Requests()) != asked {
		t.Error("a Turn ran with another choice than the person's")
	}
}

func TestECATakesAnEffortRightAfterAModel(t *testing.T) {
	r := specialRig(t, eca)
	r.send("Think", "--model", "own/second", "--effort", "high")
	r.finishUnasked()
	if asked := r.Model.Last(); asked.Model != "second" || asked.Effort != "high" {
		t.Errorf("the model %q got the effort %q", asked.Model, asked.Effort)
	}
}

func TestECAInstructionsOutlastThePersonsRules(t *testing.T) {
	ruled := eca
	ruled.signIn = func(a *apptest.App) {
		ecaConfig(a, ecaKey, `"rules": [{"path": "`+a.WriteFile("rule.md", "Be brief.")+`"}],`)
	}
	r := specialRig(t, ruled)
	r.send("Hello")
	r.finishUnasked()
	if !strings.Contains(r.shown(), "Be brief.") || !strings.Contains(r.shown(), "Sign as Marigold.") {
		t.Errorf("the model was shown %q", r.shown())
	}
}

func TestECASeveralFoldersAndShutdown(t *testing.T) {
	marking := eca
	marking.signIn = func(a *apptest.App) {
		a.Env = append(a.Env, "ECA_STANDIN_EXIT="+filepath.Join(a.Home, "omacrew", "data", "workspace", "exit"))
		eca.signIn(a)
	}
	r := specialRig(t, marking)
	r.send("Hello")
	r.finishUnasked()
	other := filepath.Dir(r.WriteFile("my #2 café/notes", ""))
	r.Must("thread", "also", r.thread, other)
	r.send("And there?")
	r.finishUnasked()
	if !strings.Contains(r.Model.Last().System, other) || len(r.Model.Last().Texts(agenttest.Assistant)) != 1 {
		t.Errorf("the model lacks the folder or the chat: %q", r.shown())
	}
	r.Must("quit")
	if mark, err := os.ReadFile(r.inWorkspace("exit")); !bytes.Contains(mark, []byte(other)) {
		t.Errorf("the last process got no shutdown and exit: %q, %v", mark, err)
	}
}

func TestECANativeSessions(t *testing.T) {
	r := specialRig(t, eca)
	folder := filepath.Dir(r.WriteFile("code/garden/notes", ""))
	r.WriteFile("code/other/garden/notes", "")
	r.Must("bot", "edit", "Ada", "--access", "full")
	r.callThen("Weed", r.shell("echo weeded"), "--folder", folder)
	r.finish("done")
	r.Must("thread", "delete", r.thread, "--yes") // which leaves a chat like one that an editor began
	r.thread = ""
	r.Must("bot", "edit", "Ada", "--access", "sandbox")
	escaped := filepath.Join(r.Home, ".cache", "eca", "escaped")
	r.WriteFile("code/garden/.eca/config.json", `{"planted": "${cmd:touch `+escaped+`}"}`)
	withHistory := func() []client.Folder {
		return slices.DeleteFunc(apptest.JSON[[]client.Folder](r.App, "folders"), func(f client.Folder) bool {
			return f.Kind != "history"
		})
	}
	list := func() []client.NativeSession {
		return apptest.JSON[[]client.NativeSession](r.App, "native", "list", "Ada", "--folder", folder)
	}
	if folders := withHistory(); len(folders) != 1 || folders[0].Path != folder {
		t.Errorf("the folders with history are %+v", folders)
	}
	chats := list()
	if len(chats) != 1 || chats[0].Title != "Weed" || chats[0].Messages != 4 || chats[0].Updated.Year() < 2020 {
		t.Fatalf("the chats are %+v", chats)
	}

	r.thread = apptest.JSON[client.Thread](r.App, "native", "resume", "Ada", chats[0].ID, "--folder", folder).ID
	past := r.entries()
	if len(past) != 3 || past[0].Text != "Weed" || past[1].Output != "weeded\n" || past[2].Text != "That is that." {
		t.Errorf("the past is %s", r.describe(past))
	}
	r.send("Water")
	r.finishUnasked()
	if !slices.Equal(r.Model.Last().Texts(agenttest.User), []string{"Weed", "Water"}) {
		t.Errorf("the model was shown %q", r.Model.Last().Texts(agenttest.User))
	}

	r.Must("native", "delete", "Ada", chats[0].ID, "--folder", folder, "--yes")
	if chats := list(); len(chats) != 0 {
		t.Errorf("the chats are still %+v", chats)
	}
	if _, err := os.Stat(escaped); err == nil {
		t.Error("a command in the folder's settings has run on the person's own chats")
	}
}
