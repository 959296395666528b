package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/build-aux/testbed"
)

// agentVersions spells out the JSON that scripts depend on.
type agentVersions struct{ Version, Tested, Update, Program string }

// withOlderPi lays out a copy as an earlier release of Omacrew would have installed it, and returns its program. Only
// one version of Pi is at hand, so the copy's manifest is older than the Pi that it runs.
func (r rig) withOlderPi(pi string) string {
	const dir = "omacrew/data/agents/pi/program/"
	r.WriteFile(dir+"package.json", `{"dependencies": {"@earendil-works/pi-coding-agent": "1.2.0"}}`)
	r.WriteFile(dir+"node_modules/late-module", "of the older copy")
	return r.WriteFile(
		dir+"node_modules/.bin/pi",
		fmt.Sprintf("#!/bin/sh\nexport COPY=~/%s\nexec %q \"$@\"\n", dir, pi),
	)
}

func TestAnUpdateLetsARunningTurnEndOnTheOlderCopy(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	pi, err := exec.LookPath("pi")
	if err != nil {
		t.Fatal(err)
	}
	older := r.withOlderPi(pi)
	r.Env = append(r.Env, "PATH="+filepath.Join(r.Home, "bin")+":"+os.Getenv("PATH"))
	r.WriteFile(".npmrc", "offline=true") // with an empty cache
	r.withAda()

	before := apptest.JSON[agentVersions](r.App, "agent", "show", "pi")
	if before.Update != before.Tested || before.Program != older {
		t.Fatalf("Pi is %+v", before)
	}
	offer := "To update to " + before.Update + ", run: omacrewctl agent update pi"
	r.expectContains(r.Must("doctor"), offer)
	failed := r.Run("agent", "update", "pi")
	r.expectFailure(failed, 1, "Pi could not be downloaded")
	r.expectContains(r.Must("agent", "list"), offer, "ready")

	gate := agenttest.NewGate()
	loadLate := agenttest.Call("bash", `{"command": "cat ${COPY}node_modules/late-module || echo of the newer copy"}`)
	r.Model.When("Load", agenttest.Answer{gate.Hold(), loadLate}, agenttest.Answer{agenttest.Say("Loaded.")})
	thread := r.send("Ada", "Load").Thread
	testbed.Receive(t, gate.Reached(), "the Turn")

	// The real npm takes half a minute, and Pi's own tests install with it.
	r.WriteFile("bin/npm", fmt.Sprintf("#!/bin/sh\nmkdir -p node_modules/.bin\nln -s %q node_modules/.bin\n", pi))
	after := apptest.JSON[agentVersions](r.App, "agent", "update", "pi")
	if after.Update != "" || after.Program == older || after.Version != before.Update {
		t.Errorf("Pi is %+v", after)
	}
	gate.Open()
	r.awaitLine(thread, "text: Loaded.")
	r.expectContains(r.Model.Last().LastMessage().Text, "of the older copy")
	r.Must("send", "Ada", "Load again", "--thread", thread, "--wait")
	r.expectContains(r.Model.Last().LastMessage().Text, "of the newer copy")

	r.Must("quit")
	r.Start("--headless")
	r.Await("the older copy to be removed", func() bool {
		_, err := os.Stat(older)
		return os.IsNotExist(err)
	})
}

func TestACopyThatThePersonInstalledIsNotUpdated(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	r.Start("--headless")
	r.expectFailure(r.Run("agent", "update", "pi"), 1, "Omacrew did not install Pi")
	r.expectFailure(r.Run("agent", "update", "cursor"), 1, "Omacrew did not install Cursor")

	r.WriteFile("omacrew/data/agents/codex/program/package.json", `{"dependencies": {"codex-acp": "0.1.0"}}`)
	r.WriteFile("omacrew/data/agents/codex/program/node_modules/.bin/codex-acp", "#!/bin/sh\n")
	own := apptest.JSON[agentVersions](r.App, "agent", "show", "codex")
	theirs := apptest.JSON[agentVersions](r.App, "agent", "path", "codex", r.WriteFile("bin/codex-acp", "#!/bin/sh\n"))
	if own.Update != own.Tested || theirs.Update != "" {
		t.Errorf("Omacrew's copy is %+v, and the person's %+v", own, theirs)
	}
}
