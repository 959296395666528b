package tools_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/grant/granttest"
	"omacrew/store"
)

func (c *client) use(t *testing.T, tool, arguments string) (text string, failed bool) {
	t.Helper()
	var r result
	c.send(t, "tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments))
	c.receive(t, &r)
	return r.Content[0].Text, r.IsError
}

func TestToolsThatAreSwitchedOffAreNeitherOfferedNorRun(t *testing.T) {
	server := newServer(t, "")
	earlier := connect(t, server)
	_, err := server.Bots.EditBot(granttest.Person, "Ada", func(bot *store.Bot) {
		bot.ToolsOff = 1<<len(store.ToolGroupNames) - 1
	})
	if err != nil {
		t.Fatal(err)
	}
	if text, failed := earlier.use(t, "list_bots", `{}`); !failed || !strings.Contains(text, "switched this tool off") {
		t.Errorf("a process from before the change got %q", text)
	}
	type named struct{ Name string }
	var list struct{ Tools []named }
	later := connect(t, server)
	later.send(t, "tools/list", "{}")
	later.receive(t, &list)
	if !slices.Equal(
		list.Tools,
		[]named{{"get_rest"}, {"memory"}, {"run_outside"}, {"search_threads"}, {"share_folder"}},
	) {
		t.Errorf("it is offered %v", list.Tools)
	}
}

func TestABotSearchesOnlyItsOwnThreads(t *testing.T) {
	server := newServer(t, "")
	bob, err := server.database.CreateBot(store.Bot{Name: "Bob"})
	if err != nil {
		t.Fatal(err)
	}
	say := func(bot, text string) int64 {
		message, err := server.database.Enqueue(store.Thread{Bot: bot, Title: text}, text, nil, store.Place{})
		if err != nil {
			t.Fatal(err)
		}
		entry, err := server.database.Deliver(message.ID, 0)
		if err != nil {
			t.Fatal(err)
		}
		return entry.ID
	}
	own, other := say(server.caller.Bot, "The ferry leaves at six"), say(bob.ID, "The ferry has a secret")
	c := connect(t, server)
	for arguments, want := range map[string]string{
		`{"query":"ferry"}`: "leaves at six", `{"query":"secret"}`: "Nothing was found",
		fmt.Sprintf(`{"entry":%d}`, own):   "[from the person] The ferry leaves at six",
		fmt.Sprintf(`{"entry":%d}`, other): "None of your Threads",
		fmt.Sprintf(`{"from":%d}`, other):  "None of your Threads",
	} {
		if text, _ := c.use(t, "search_threads", arguments); !strings.Contains(text, want) ||
			strings.Contains(text, "secret") {
			t.Errorf("%s gave %q, want %q", arguments, text, want)
		}
	}
}

func TestABotCanReadAllOfItsThreadFromWhereARecapBegins(t *testing.T) {
	server := newServer(t, "")
	long := strings.Repeat("北京 ", 4000) + "the end"
	past := []store.WholeEntry{
		{Entry: store.Entry{Kind: store.UserEntry, Text: long}},
		{
			Entry: store.Entry{Kind: store.ToolEntry, Text: "bash"},
			Body:  store.Body{Arguments: `"ls"`, Details: "a.txt"},
		},
	}
	for i := range 40 {
		past = append(
			past,
			store.WholeEntry{Entry: store.Entry{Kind: store.TextEntry, Text: fmt.Sprintf("Reply %d.", i)}},
		)
	}
	if _, err := server.database.Adopt(store.Thread{Bot: server.caller.Bot}, past); err != nil {
		t.Fatal(err)
	}
	c := connect(t, server)
	// readAll follows the hints that a pattern finds, and returns the answers without them.
	readAll := func(arguments string, hint *regexp.Regexp, next string) (all string) {
		for {
			text, _ := c.use(t, "search_threads", arguments)
			all += hint.ReplaceAllString(text, "")
			if !hint.MatchString(text) {
				return all
			}
			arguments = hint.ReplaceAllString(hint.FindString(text), next)
		}
	}
	thread := readAll(`{"from":1}`, regexp.MustCompile(`More with from=(\d+)\.`), `{"from":$1}`)
	for i := range 40 {
		if count := strings.Count(thread, fmt.Sprintf("Reply %d.", i)); count != 1 {
			t.Errorf("reply %d is read %d times", i, count)
		}
	}
	more := regexp.MustCompile(`\n\[More with entry=(\d+) offset=(\d+)\.\]`)
	if whole := readAll(`{"entry":1,"offset":0}`, more, `{"entry":$1,"offset":$2}`); whole != long {
		t.Errorf("%d bytes of %d are read", len(whole), len(long))
	}
	for arguments, want := range map[string]string{
		`{"entry":2,"offset":0}`:     "Arguments: \"ls\"\nOutput: a.txt",
		`{"entry":3,"offset":99999}`: "ends at offset 8",
		`{"entry":3,"offset":-5}`:    "Reply 0.",
		`{"from":9999}`:              "None of your Threads",
	} {
		if text, _ := c.use(t, "search_threads", arguments); !strings.Contains(text, want) {
			t.Errorf("%s gave %.200q, want %q", arguments, text, want)
		}
	}
}
