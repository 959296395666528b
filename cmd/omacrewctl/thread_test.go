package main_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents/agenttest/apptest"
	"omacrew/build-aux/testbed"
)

func TestAThreadsLifeFromTheCommandLine(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t).withAda()
	r.WriteFile(".pi/agent/prompts/review.md", "---\ndescription: Look it over\n---\nReview.")
	r.expectOutputs("Look it over", `{"name":"review","description":"Look it over"}`, "bot", "commands", "Ada")

	_, id := r.useTool("", "write", `{"path":"a.txt","content":"one\ntwo\n"}`)
	written := filepath.Join(r.Home, "omacrew/data/workspace/a.txt")
	r.expectOutputs("+one\n+two", `"added":2`, "thread", "show", id)
	r.expectContains(
		r.Must("thread", "show", id, "--json"), `"unread":true`, `"output_tokens":2,`, `"context_window":128000`,
	)
	r.expectOutputs(written+"\n", `[{"path":"`+written+`","size":8,`, "thread", "files", id)
	r.expectOutputs("", "{}", "thread", "read", id)
	r.expectOutputs("", `"title":"Café"`, "thread", "rename", id, "Café")
	r.expectOutputs("# Café\n", `{"markdown":"# Café\n`, "thread", "export", id)
	r.WriteFile("my project/readme", "")
	r.expectOutputs("", `"folder":"`+r.Home+`/my project"`, "thread", "move", id, "my project")
	r.expectContains(r.Must("thread", "list", "Ada", "--json"), `"unread":false`)

	r.Must("pause", "on")
	queue := func(args ...string) string {
		return apptest.JSON[struct{ Message string }](
			r.App,
			append([]string{"send", "Ada", "--thread", id}, args...)...).Message
	}
	one, two, three := queue("One", "--attach=~/my project/readme"), queue("Two"), queue("Three")
	r.expectOutputs("", "{}", "queue", "edit", one, "Uno")
	r.expectContains(r.Must("queue", "remove", two)+r.Must("queue", "remove", three, "--json"), "{}")
	r.expectFailure(r.Run("queue", "remove", two), 1, "no longer queued")
	r.expectFailure(r.Run("queue", "edit", "first", "x"), 1, "no longer queued")
	shown := r.Must("thread", "show", id)
	if !strings.Contains(shown, "[queued "+one+"]\nUno\nreadme: ") || strings.Count(shown, "[queued") != 1 {
		t.Errorf("the Thread is\n%s", shown)
	}

	other := r.send("Ada", "Hello", "--folder", "file://"+r.Home+"/my%20project").Thread
	r.expectContains(r.Must("thread", "show", other, "--json"), `"folder":"`+r.Home+`/my project"`)
	r.expectFailure(r.Run("thread", "delete", id), 2, "--yes")
	printed := r.Must("thread", "delete", id, "--yes") + r.Must(
		"thread", "delete", other, "--yes", "--json",
	) + r.Must("thread", "list", "Ada")
	if printed != `{"threads":1}`+"\n" {
		t.Errorf("printed %q", printed)
	}
	if _, err := os.Stat(written); err != nil {
		t.Error(err)
	}
}

func TestSearchTakesAnyText(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t).withAda()
	id := r.send("Ada", "Never use --force in the café", "--wait").Thread
	type hit struct{ Thread, Bot, Snippet string }
	for _, query := range [][]string{{"CAFE"}, {"--force"}, {"-forc", "never"}, {"--limit", "9", "--", "--never"},
		{`"use`, "*"}} {
		hits := apptest.JSON[[]hit](r.App, append([]string{"search"}, query...)...)
		if len(hits) != 2 || hits[1] != (hit{id, "Ada", "Never use --force in the café"}) {
			t.Errorf("%q finds %+v", query, hits)
		}
	}
	printed := r.Must("search", "café", "--limit=1")
	if printed != id+"  Ada  You said: Never use --force in the café\n" {
		t.Errorf("printed %q", printed)
	}
	for _, query := range []string{"absent", "", "-", `"`} {
		if printed := r.Must("search", query, "--json") + r.Must("search", query); printed != "[]\n" {
			t.Errorf("%q prints %q", query, printed)
		}
	}
	r.expectContains(r.Must("search", "--help"), "--limit", "--json")
	for _, usage := range []string{"search", "search --json", "search a --limit 0", "search a --limit",
		"search a --limit many"} {
		r.expectFailure(r.Run(strings.Fields(usage)...), 2, "--help")
	}
}
