package tools_test

import (
	"fmt"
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
	} {
		if text, _ := c.use(t, "search_threads", arguments); !strings.Contains(text, want) ||
			strings.Contains(text, "secret") {
			t.Errorf("%s gave %q, want %q", arguments, text, want)
		}
	}
}
