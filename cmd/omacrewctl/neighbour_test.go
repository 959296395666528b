package main_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/build-aux/testbed"
	"omacrew/computer/host/hosttest"
)

func TestHyprctlTakesFullAccessAndTheHostTools(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	bin := filepath.Dir(r.WriteFile("bin/hyprctl", "#!/bin/sh\necho \"$* on $HYPRLAND_INSTANCE_SIGNATURE\""))
	r.Env = slices.Concat(
		hosttest.NewHyprland(t, hosttest.Lua).Env(),
		r.Env,
		[]string{"PATH=" + bin + ":" + os.Getenv("PATH")},
	)
	r.withAda()
	const refusal = "takes full access and the Host tools"
	for _, step := range []struct{ access, hostTools, want string }{
		{"sandbox", "true", refusal},
		{"full", "false", refusal},
		{"full", "true", "reload on standin_1"},
	} {
		r.Must("bot", "edit", "Ada", "--access", step.access, "--host-tools="+step.hostTools)
		output, _ := r.inShell("", "hyprctl reload")
		r.expectContains(output, step.want)
	}
}

func TestRunningOutOfMemoryFailsOnlyThatTurnAndSaysWhy(t *testing.T) {
	r := newRig(t)
	host := hosttest.NewHost(t)
	systemd := hosttest.NewSystemd(t, host.Bus(), 258)
	inhibitors := hosttest.NewLogind(t, host.Bus())
	r.Env = append(r.Env, "DBUS_SESSION_BUS_ADDRESS="+host.Bus(), "DBUS_SYSTEM_BUS_ADDRESS="+host.Bus())
	r.withAda()
	r.expectContains(testbed.Receive(t, systemd.Units, "the app's scope").Name, "app-org.omacrew.Omacrew-")
	r.Must("settings", "--bot-memory-gb", "4")

	// work returns the scope of a Turn that has reached the model.
	work := func(text string, gate *agenttest.Gate) (thread string, scope hosttest.Unit) {
		r.Model.When(text, agenttest.Answer{gate.Hold(), agenttest.Say("Built.")})
		thread = r.send("Ada", text).Thread
		testbed.Receive(t, gate.Reached(), text)
		for len(systemd.Units) > 0 {
			unit := <-systemd.Units
			if strings.HasPrefix(testbed.Processes()[unit.Pid], "crew-supervisor bot_") {
				scope = unit
			}
		}
		if scope.Properties["MemoryMax"] != "3221225472" {
			t.Fatalf("the Agent has the scope %+v", scope)
		}
		return thread, scope
	}
	gate, runawayGate := agenttest.NewGate(), agenttest.NewGate()
	modest, _ := work("Build a little", gate)
	runaway, scope := work("Build all", runawayGate)
	lock := testbed.Receive(t, inhibitors, "the lock on sleep")

	succeed(t, systemd.RunOutOfMemory(scope))
	r.Await("the Turn to fail", func() bool { return r.show(runaway).State == "failed" })
	r.expectContains(strings.Join(r.lines(runaway), "\n"), "ran out of memory and were ended")
	gate.Open()
	r.awaitLine(modest, "text: Built.")
	lock.AwaitRelease(t)
	runawayGate.Open() // the recap has that Message too
	if answer := r.send("Ada", "Go on", "--thread", runaway, "--wait"); answer.State != "done" {
		t.Errorf("the next Turn gave %+v", answer)
	}
}
