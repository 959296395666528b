package main

import (
	"omacrew/agents/control/client"
	"omacrew/agents/roles"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/build-aux/testbed"
)

func TestFirstRunLeadsFromNothingToAReply(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	terminal := r.standIn("xdg-terminal-exec")
	r.env = append(r.env, "PATH="+r.bin+":"+pathWithout(t, "pi", "sway"),
		"npm_config_userconfig="+filepath.Join(os.Getenv("OMACREW_TOOLCHAIN"), "agents", "offline.npmrc"))
	r.start()

	r.FindText("Install Pi")
	r.inspect("no-agent")
	if r.Has("label", "Program") {
		t.Error("the first run shows the Agent's program")
	}

	// An npm that never ends stands for a slow download.
	slowNPM := filepath.Join(r.bin, "npm")
	if err := os.WriteFile(
		slowNPM,
		[]byte("#!/bin/sh\nhead -c 30M /dev/zero >part\nexec sleep 600\n"),
		0o700,
	); err != nil {
		t.Fatal(err)
	}
	r.Find("button", "Install").Press()
	r.FindText("30 of about ")
	r.inspect("installing")
	r.Find("button", "Cancel").Press()
	r.FindText("Not installed")
	r.AwaitGone("button", "Cancel")
	if err := os.Remove(slowNPM); err != nil {
		t.Fatal(err)
	}

	r.Find("button", "Install").Press()
	r.FindText("No model yet")
	r.inspect("no-model")
	if r.Has("label", "Abilities") {
		t.Error("the first run shows the Agent's abilities")
	}

	r.Find("button", "Sign In…").Press()
	if got := terminal(); !strings.HasSuffix(got, "omacrewctl agent sign-in pi default") {
		t.Errorf("the terminal runs %q", got)
	}
	r.Find("button", "Sign In Outside the Sandbox").Press()
	if got := terminal(); !strings.Contains(got, " "+r.paths.Data+"/agents/pi/program/") {
		t.Errorf("the terminal runs %q, not our copy of Pi", got)
	}

	r.Find("button", "Connect…").Press()
	r.fill("Address", "127.0.0.1:9")
	r.Key("Return")
	r.FindText("Nothing answers at http://127.0.0.1:9/v1")
	r.inspect("endpoint")
	r.fill("Address", r.model.URL())
	r.Key("Return")

	r.AwaitGone("text box", "Address")
	r.Find("list item", "Researcher").Click()
	r.awaitFocus("Message")
	r.model.When("look", agenttest.Answer{agenttest.Call("computer", `{"actions": [{"action": "screenshot"}]}`)},
		agenttest.Answer{agenttest.Say("I have no Screen, but I can talk.")})
	r.send("Have a look")
	r.awaitRest("but I can talk")
	r.Find("toggle button", "Screen").Press()
	r.FindText("Install “sway” with your package manager")
	r.inspect("no-sway")
}

func TestTheFirstAnswerIsTwoStepsAway(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	coder := roles.Suggested()[0]
	thinking := agenttest.NewGate()
	r.model.When(coder.Starters[0], agenttest.Answer{thinking.Hold(), agenttest.Say("It is empty so far.")})
	r.start()
	call(r, client.SetEndpoint, client.Endpoint{Agent: "pi", URL: r.model.URL()})
	r.Await("the first suggestion to have the focus", r.Find("list item", "Coder").Focused)
	r.inspect("suggestions")

	r.Key("Return")
	r.awaitFocus("Message")
	r.inspect("starters")
	r.Find("button", coder.Starters[0]).Click()
	testbed.Receive(t, thinking.Reached(), "the starter")
	if r.Has("button", "Not Now") {
		t.Error("an offer came before the first answer")
	}
	thinking.Open()
	r.awaitRest("It is empty so far.")
	if !strings.Contains(r.model.Last().System, coder.Instructions) {
		t.Errorf("the role is not in the system prompt:\n%s", r.model.Last().System)
	}

	notNow := r.Find("button", "Not Now")
	r.awaitFocus("Message")
	notNow.Press()
	r.AwaitGone("button", "Not Now")

	// A starter does not send what the person has begun to write.
	r.Key("ctrl+n")
	r.Find("button", coder.Starters[1])
	r.fill("Message", "In Go, please.")
	r.Find("button", coder.Starters[1]).Click()
	r.awaitText("Message", "In Go, please.\n\n"+coder.Starters[1])
}

func TestADamagedDatabaseIsExplainedInAWindow(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	database := filepath.Join(r.paths.Data, "omacrew.db")
	writeFile(t, database, "not a database")
	r.start()
	r.FindText(database + " is damaged")
	r.inspect("damaged")
	r.Find("button", "Close").Press()
	if err := r.app.Wait(); r.app.ProcessState.ExitCode() != 1 {
		t.Errorf("the app ended with %v", err)
	}
	r.app = nil
	if content, _ := os.ReadFile(database); string(content) != "not a database" {
		t.Errorf("the database now holds %.30q", content)
	}
}

func TestWithoutADisplayTheAppSaysSoAndEnds(t *testing.T) {
	t.Parallel()
	testbed.Build(t, "cmd/omacrewctl")
	app := exec.Command(testbed.Build(t, "cmd/omacrew"))
	app.Env = []string{"OMACREW_HOME=" + testbed.Dir(t)}
	output, _ := app.CombinedOutput()
	if app.ProcessState.ExitCode() != 1 || !strings.Contains(string(output), "without a display") {
		t.Errorf("the app ended with %v:\n%s", app.ProcessState, output)
	}
}
