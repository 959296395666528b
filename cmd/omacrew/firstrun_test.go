package main

import (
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
	r.Find("button", "Install").Press()
	r.FindText("No model yet")
	r.inspect("no-model")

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
	r.Find("button", "Create a Bot").Press()
	r.fill("Name", "Ada")
	r.Key("Return")
	r.AwaitGone("text box", "Name")
	r.declineParts()
	r.model.When("look", agenttest.Answer{agenttest.Call("computer", `{"actions": [{"action": "screenshot"}]}`)},
		agenttest.Answer{agenttest.Say("I have no Screen, but I can talk.")})
	r.send("Have a look")
	r.awaitRest("but I can talk")
	r.Find("toggle button", "Screen").Press()
	r.FindText("Install “sway” with your package manager")
	r.inspect("no-sway")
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
