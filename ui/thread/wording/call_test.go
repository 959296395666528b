package wording

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"omacrew/store"
)

func TestCall(t *testing.T) {
	for _, c := range []struct {
		server, tool, subject string
		want                  Line
	}{
		{"", "bash", "git status", Line{"", "git status", true}},
		{"", "Bash", "cd a && go test ./... 2>&1 | tail -5", Line{"Ran the tests", "cd a && go test ./... 2>&1 | tail -5", true}},
		{"", "execute", "python -m pytest -q", Line{"Ran the tests", "python -m pytest -q", true}},
		{"", "bash", "go test ./... && git push", Line{"", "go test ./... && git push", true}},
		{"", "read_file", "shop/limiter.py", Line{"Read limiter.py", "shop", false}},
		{"", "read", "Read file 'a.go'", Line{"Read a.go", "", false}},
		{"", "read", "", Line{"Read", "", false}},
		{"", "Edit", "Editor.tsx", Line{"Edited Editor.tsx", "", false}},
		{"", "Grep", "func \\w+", Line{"Searched the files", "func \\w+", true}},
		{"", "WebFetch", "https://www.example.org/a?b", Line{"Read example.org", "/a", false}},
		{"", "TodoWrite", "3 todos", Line{"Updated the plan", "", false}},
		{"github", "create_issue", "Crash", Line{"Create issue", "github · Crash", false}},
		{"notes", "bash", "x", Line{"Bash", "notes · x", false}},
		{"", "lspDiagnostics", "", Line{"Lsp diagnostics", "", false}},
		{"crew", "browser", "https://example.org/, fill, click, wait, press", Line{"Opened example.org", "typing, clicking", false}},
		{"crew", "browser", "outline, scr…", Line{"Used the browser", "reading", false}},
		{"crew", "computer", "foot, type", Line{"Opened foot", "typing", false}},
		{"crew", "spawn_workers", "Copy, Tests, Docs", Line{"Started 3 Workers", "Copy, Tests, Docs", false}},
		{"crew", "spawn_workers", "A, B…", Line{"Started Workers", "A, B…", false}},
		{"crew", "send_bot_message", "Bob: Hello: there", Line{"Wrote to Bob", "Hello: there", false}},
		{"crew", "ask_for_help", "Sign in", Line{"Asked for your help", "Sign in", false}},
		{"crew", "set_theme", "nord", Line{"Used your desktop", "Set theme · nord", false}},
	} {
		if got := Call(
			store.Entry{State: store.EntryDone, Server: c.server, Text: c.tool, Subject: c.subject},
		); got != c.want {
			t.Errorf("%s %q gave %#v, want %#v", c.tool, c.subject, got, c.want)
		}
	}
}

func TestOnlyACallThatSucceededClaimsItsDeed(t *testing.T) {
	for _, state := range []store.EntryState{store.EntryOpen, store.EntryFailed, store.EntryCutOff} {
		if got := Call(store.Entry{State: state, Text: "write", Subject: "a.go"}).Title; got != "Writing a.go" {
			t.Errorf("%s: %q", state, got)
		}
	}
}

// The reference is written from the tools themselves, so a new tool or action fails here until it has words.
func TestEveryToolAndActionOfOursHasWords(t *testing.T) {
	page, err := os.ReadFile("../../../docs/reference/tools.md")
	if err != nil {
		t.Fatal(err)
	}
	forBots, _, _ := strings.Cut(string(page), "\n## Host tools")
	tools := regexp.MustCompile("(?m)^### `(\\w+)`").FindAllStringSubmatch(forBots, -1)
	for _, tool := range tools {
		line := Call(store.Entry{State: store.EntryDone, Server: ownServer, Text: tool[1], Subject: "Bob"})
		if strings.Contains(line.String(), "_") || strings.Contains(line.Title, "desktop") {
			t.Errorf("%s shows as %q", tool[1], line)
		}
	}
	lists := regexp.MustCompile("`actions\\[\\]\\.action` \\| (.*?) \\|").FindAllStringSubmatch(forBots, -1)
	for _, list := range lists {
		for action := range strings.SplitSeq(strings.ReplaceAll(list[1], "`", ""), ", ") {
			if _, known := actionOf(action); !known {
				t.Errorf("the action %s would be taken for an app", action)
			}
		}
	}
	if len(tools) == 0 || len(lists) == 0 {
		t.Error("the reference was not understood")
	}
}

func TestArguments(t *testing.T) {
	for _, c := range []struct{ tool, arguments, want string }{
		{"bash", `{"command": "printf \"\\033[31mred\"\nls > a", "timeout": 5}`, "$ printf \"\\033[31mred\"\nls > a\ntimeout: 5"},
		{"execute", `{"command": ["ssh", "nuc", "rm a"], "workdir": "/srv"}`, "$ ssh nuc 'rm a'\nworkdir: /srv"},
		{"execute", `{"command": ["/bin/bash", "-lc", "make all"]}`, "$ make all"},
		{"note", `{"z": "a \"b\"\nc", "n": 10000000, "none": null}`, "z: a \"b\"\n  c\nn: 10000000"},
		{"browser", `{"actions": [{"action": "fill", "text": "x"}, {"action": "back"}]}`,
			"actions:\n  - action: fill\n    text: x\n  - action: back"},
		{"note", `{"cut`, `{"cut`},
		{"note", "", ""},
	} {
		if got := Arguments(store.Entry{Text: c.tool}, c.arguments); got != c.want {
			t.Errorf("%s gave %q, want %q", c.arguments, got, c.want)
		}
	}
}

func TestLastLineAndDuration(t *testing.T) {
	if got := LastLine("\xa9 one\n\x1b[32m10%\r20%\x1b[0m\n\n"); got != "20%" {
		t.Errorf("the last line is %q", got)
	}
	for took, want := range map[time.Duration]string{
		100 * time.Millisecond: "", 2500 * time.Millisecond: "2 s", 61 * time.Second: "1 min 1 s", 125 * time.Minute: "2 h 5 min",
	} {
		if got := Duration(took); got != want {
			t.Errorf("%v is %q", took, got)
		}
	}
}

func TestOnlyACommandThatDoesNoMoreIsCalledTheTests(t *testing.T) {
	for command, want := range map[string]bool{
		"make test -j4": true, "CI=1 npm test": true, "go test ./... ⏎ git push --force": false,
		"go test ./... > ~/.bashrc": false, "mvn test deploy": false, "X=$(./evil) go test": false,
		"cd $(./evil) && pytest": false, "pytest | tail -1 > out": false,
	} {
		line := Call(store.Entry{Text: "bash", Subject: command, State: store.EntryDone})
		if got := line.Title == "Ran the tests"; got != want || line.Detail != command {
			t.Errorf("%q is headed %+v", command, line)
		}
	}
}
