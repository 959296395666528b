package main_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest/apptest"
	"omacrew/build-aux/testbed"
)

func TestPluginsAreChosenForEachBot(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t).withAda()
	type bot struct {
		ID      string
		Plugins []string
	}
	expect := func(want string, command ...string) bot {
		t.Helper()
		got := apptest.JSON[bot](r.App, append([]string{"bot"}, command...)...)
		if got.Plugins == nil || strings.Join(got.Plugins, ",") != want {
			t.Errorf("after %q it has %q, want %q", command, got.Plugins, want)
		}
		return got
	}
	r.Must("plugin", "add", "kit", "--", testbed.Everything(t), "stdio")
	expect("all", "create", "Bo", "--agent", "pi")
	expect("", "create", "Cy", "--agent", "pi", "--plugins", "")
	ada := expect("kit/echo,kit/get-tiny-image", "edit", "Ada", "--plugins", " KIT/Echo , kit/get-tiny-image")
	expect("kit/echo,kit/get-tiny-image", "edit", "Ada", "--pin")
	expect("kit/echo,kit/get-tiny-image", "duplicate", "Ada", "Di")
	expect("", "edit", "Di", "--plugins", "")
	expect("all", "edit", "Di", "--plugins", "All")
	r.expectFailure(r.Run("bot", "edit", "Ada", "--plugins", "kat"), 1, "The choices are: all, none, kit")

	r.Must("skill", "install", r.WriteFile("tides/SKILL.md", "---\ndescription: Reads tide tables\n---\n"))
	r.expectContains(r.Must("bot", "commands", "Bo"), "/tides")
	if commands := r.Must("bot", "commands", "Ada"); strings.Contains(commands, "/tides") {
		t.Errorf("Ada has %s", commands)
	}

	r.useTool("", "kit_get_tiny_image", "{}")
	offered := slices.DeleteFunc(slices.Clone(r.Model.Last().Tools), func(tool string) bool {
		return !strings.Contains(tool, "kit_") && !strings.Contains(tool, "read_skill")
	})
	if len(offered) != 2 {
		t.Errorf("the model was offered %q", offered)
	}
	folder := filepath.Join(r.Home, "omacrew", "state", "plugin-files", ada.ID)
	if files, err := os.ReadDir(folder); len(files) != 1 {
		t.Errorf("its folder has %v (%v)", files, err)
	}
	r.Must("bot", "delete", "Ada", "--yes")
	if _, err := os.Stat(folder); err == nil {
		t.Error("the folder has outlived its Bot")
	}
}
