package webtasks_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omacrew/build-aux/testbed"
	"omacrew/computer"
	"omacrew/computer/browser"
)

// trial is one go at a task.
type trial struct {
	testing.TB
	task
	url   string
	calls int
	// seen is every answer so far.
	seen string
}

func (t *trial) record(answer string) {
	t.Helper()
	t.Logf("%.3000s", answer)
	t.calls++
	t.seen += answer
}

// expectKnown keeps a script honest: it names only what the wish or an earlier answer has.
func (t *trial) expectKnown(words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(t.seen, word) && !strings.Contains(t.wish, word) {
			t.Fatalf("the script cannot know of %q", word)
		}
	}
}

// judge looks at what the site got and what the tool told.
func (t *trial) judge(s *site) {
	t.Helper()
	if t.saved != "" {
		if got := testbed.Receive(t, s.saved, "the page's state"); got != t.saved {
			t.Errorf("the site got\n%s, want\n%s", got, t.saved)
		}
	}
	for _, part := range t.told {
		if !strings.Contains(t.seen, part) {
			t.Errorf("no answer has %q", part)
		}
	}
}

// ours is the browser tool on a Bot's Screen, at its default settings.
type ours struct{ *computer.Computer }

func startOurs(t testing.TB) ours {
	testbed.Require(t, "sway", "dbus-daemon", "chromium")
	testbed.Heavy(t)
	dir := testbed.Dir(t)
	o := ours{computer.New(computer.Config{
		RuntimeDir: filepath.Join(dir, "run"),
		ProfileDir: filepath.Join(dir, "profile"),
		Workspace:  filepath.Join(dir, "work"),
		Path:       os.Getenv("PATH"),
	})}
	t.Cleanup(o.Close)
	return o
}

func (o ours) perform(t *trial) {
	turn, end := context.WithCancel(t.Context())
	defer end()
	caller := computer.Caller{Bot: "ada", Thread: "errand", TurnOver: turn.Done()}
	for _, batch := range t.ours {
		var actions []browser.Action
		must(t, json.Unmarshal([]byte("["+strings.ReplaceAll(batch, "PAGE", t.url)+"]"), &actions))
		for _, action := range actions {
			t.expectKnown(action.Name, action.Within, action.To)
		}
		result, err := o.Browse(t.Context(), caller, actions)
		t.record(result.Text)
		must(t, err)
		if result.PNG != nil || len(result.Zooms) > 0 {
			t.Error("the answer has a picture")
		}
	}
}

func TestTasksOnRealWidgets(t *testing.T) {
	s := newSite(t)
	o := startOurs(t)
	for _, task := range slices.Concat(tasks, traps) {
		t.Run(task.name, func(t *testing.T) {
			trial := &trial{TB: t, task: task, url: s.url + "/pages/" + task.page}
			o.perform(trial)
			trial.judge(s)
		})
	}
}
