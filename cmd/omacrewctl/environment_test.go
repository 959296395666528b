package main_test

import (
	"fmt"
	"strings"
	"testing"

	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

// A launcher gives the app none of what the person exports in .bashrc.
func TestKeysAndSettingsInBashrcReachProbesTurnsAndPlugins(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	r.Env = append(r.Env, "SHELL=/bin/bash", "REGION=from-launcher")
	r.WriteFile(".bashrc", `export PI_CODING_AGENT_DIR=~/elsewhere PROVIDER_KEY=from-bashrc REGION=from-bashrc CITY=Oslo
		export NOTE=$'two\nlines' DISPLAY=:0 WAYLAND_DISPLAY=host BROWSER=firefox OMACREW_SOCKET=/other`)
	r.WriteFile("elsewhere/models.json", fmt.Sprintf(`{"providers": {"own": {"baseUrl": %q, "api": "openai-completions",
		"apiKey": "$PROVIDER_KEY", "models": [{"id": "scripted"}]}}}`, r.Model.URL()))
	r.Start("--headless")

	pi := apptest.JSON[client.Agent](r.App, "agent", "show", "pi")
	if !pi.Ready {
		t.Fatalf("the probe found %+v", pi)
	}

	r.Must("bot", "create", "Ada", "--agent", "pi", "--env", "REGION", "--env", "NOTE")
	r.Must("plugin", "add", "kit", "--", "/usr/bin/env", "SEEN=${CITY}", testbed.Everything(t))
	shell, thread := r.useTool("", "bash", `{"command": "env"}`)
	if key := r.Model.Last().Key; key != "from-bashrc" {
		t.Errorf("the provider got the key %q", key)
	}
	r.expectContains(shell.Text, "REGION=from-launcher", "NOTE=two\nlines")
	for _, withheld := range []string{"DISPLAY=:0", "WAYLAND_DISPLAY=host", "BROWSER=firefox",
		"OMACREW_SOCKET=/other"} {
		if strings.Contains(shell.Text, withheld) {
			t.Errorf("the Agent has %s", withheld)
		}
	}

	plugin, _ := r.useTool(thread, "kit_get_env", "{}")
	r.expectContains(plugin.Text, `"SEEN": "Oslo"`)
}
