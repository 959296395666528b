package main_test

import (
	"omacrew/build-aux/testbed"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents/agenttest/apptest"
)

func TestARetrySaysHowToUndoAndAnEditUndoesOnRequest(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t).withAda()
	original := r.runScript("echo made > made")
	made := filepath.Join(r.Home, "omacrew", "data", "workspace", "made")
	isThere := func() bool {
		_, err := os.Stat(made)
		return err == nil
	}
	awaitDone := func(id string) {
		r.Await("the Turn", func() bool { return apptest.JSON[thread](r.App, "thread", "show", id).State == "done" })
	}

	retried := r.Run("thread", "retry", original)
	awaitDone(strings.TrimSpace(retried.Stdout))
	_, advice, _ := strings.Cut(retried.Stderr, "omacrewctl ")
	if plan := r.Must(strings.Fields(advice)...); !strings.Contains(plan, "Would restore:\n  made") || !isThere() {
		t.Fatalf("the retry gave %+v, and its advice %q", retried, plan)
	}

	first := apptest.JSON[struct{ Entries []struct{ ID string } }](r.App, "thread", "show", original).Entries[0].ID
	edited := apptest.JSON[struct {
		ID, Method string
		ForkedFrom string `json:"forked_from"`
		Undone     struct{ Restored []string }
	}](r.App, "thread", "edit", original, first, "Do nothing", "--undo")
	awaitDone(edited.ID)
	if edited.ForkedFrom != original || edited.Method != "afresh" || len(edited.Undone.Restored) != 1 || isThere() {
		t.Errorf("the edit gave %+v", edited)
	}
	if shown := r.Must("thread", "show", original); !strings.Contains(shown, edited.ID) {
		t.Errorf("the earlier course does not lead to the new one:\n%s", shown)
	}

	piped := strings.TrimSpace(r.Pipe("Words from a pipe", "thread", "edit", original, first, "-").Stdout)
	awaitDone(piped)
	if shown := r.Must("thread", "show", piped); !strings.Contains(shown, "Words from a pipe") {
		t.Errorf("the edit from standard input gave:\n%s", shown)
	}

	for want, args := range map[string][]string{
		"has no Entry “9999”": {"fork", original, "--at", "9999"},
		"has no Entry “last”": {"edit", original, "last", "Hi"},
		"has no Entry “”":     {"edit", original, "", "Hi"},
		"--at is empty":       {"fork", original, "--at", ""},
		"needs a terminal":    {"terminal", original},
	} {
		if result := r.Run(
			append([]string{"thread"}, args...)...); result.Status == 0 ||
			!strings.Contains(result.Stderr, want) {
			t.Errorf("%q gave %+v, want %q", args, result, want)
		}
	}
}
