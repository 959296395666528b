package wording

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"omacrew/store"
)

// tool returns a call that ended at that time, or is open for zero. Each Entry begins at the time of its id.
func tool(server, name, subject string, ended store.Time) *store.Entry {
	entry := &store.Entry{
		Kind:    store.ToolEntry,
		State:   store.EntryDone,
		Server:  server,
		Text:    name,
		Subject: subject,
		Ended:   ended,
	}
	if ended == 0 {
		entry.State = store.EntryOpen
	}
	return entry
}

func notice(text string) *store.Entry { return &store.Entry{Kind: store.NoticeEntry, Text: text} }

func toBot(text string) *store.Entry {
	return &store.Entry{Kind: store.UserEntry, Sender: store.Omacrew, Text: text}
}

func TestRelate(t *testing.T) {
	plan := tool("", "plan", "", 2)
	plan.Plan = []store.Step{{Text: "Read"}}
	for name, c := range map[string]struct {
		entries  []*store.Entry
		requests []store.Request
		calls    map[int64]Dealings
		told     []int64
	}{
		"the call that an approval names waits": {
			entries:  []*store.Entry{tool("", "bash", "ls", 1), tool("", "bash", "make", 0), tool("", "bash", "rm a", 0)},
			requests: []store.Request{{Kind: store.Approval, Command: "rm\na"}},
			calls:    map[int64]Dealings{3: {Waiting: true}},
		},
		"no call waits for a Request about the Chain": {
			entries:  []*store.Entry{tool("", "bash", "make", 0)},
			requests: []store.Request{{Kind: store.ChainLimit}},
		},
		"a call for help waits after it has returned": {
			entries:  []*store.Entry{tool("crew", helpTool, "Sign in", 1), tool("", "bash", "make", 0)},
			requests: []store.Request{{Kind: store.Help, Summary: "Sign in"}},
			calls:    map[int64]Dealings{1: {Waiting: true}},
		},
		"a verdict joins the one open call": {
			entries: []*store.Entry{tool("", "bash", "ls", 1), tool("", "edit", "a.go", 9), notice("Rejected: Use edit")},
			calls:   map[int64]Dealings{2: {Verdict: "Rejected", Decided: 3, Refused: true, Notes: []int64{3}}},
			told:    []int64{3},
		},
		"a verdict that fits two calls keeps its row": {
			entries: []*store.Entry{tool("", "bash", "ls", 9), tool("", "bash", "make", 9), notice("Approved: Use bash")},
		},
		"so do other notices, and the answer to a question that the call does not show": {
			entries: []*store.Entry{tool("", "bash", "make", 9), notice("Answered: Which colour?"), notice("Paused.")},
		},
		"help is one card": {
			entries: []*store.Entry{tool("crew", helpTool, "Sign in", 1), notice("Helped: Sign in"), toBot("It is done.")},
			calls:   map[int64]Dealings{1: {Verdict: "Helped", Decided: 2, Notes: []int64{2, 3}}},
			told:    []int64{2, 3},
		},
		"but the person's words stay": {
			entries: []*store.Entry{
				tool("crew", helpTool, "Sign in", 1), notice("Helped: Sign in"), toBot("It is done.\n\nThey say: 1234"),
			},
			calls: map[int64]Dealings{1: {Verdict: "Helped", Decided: 2, Notes: []int64{2}}},
			told:  []int64{2},
		},
		"a plan stands for the call that set it": {
			entries: []*store.Entry{tool("", "todowrite", "", 3), plan},
			told:    []int64{1},
		},
	} {
		for i, entry := range c.entries {
			entry.ID, entry.Created = int64(i+1), store.Time(i+1)
		}
		got := Relate(c.entries, c.requests)
		if diff := cmp.Diff(c.calls, got.Calls); diff != "" && len(c.calls)+len(got.Calls) > 0 {
			t.Errorf("%s: %s", name, diff)
		}
		if told := slices.Sorted(maps.Keys(got.Told)); !slices.Equal(told, c.told) {
			t.Errorf("%s: cards stand for %v", name, told)
		}
	}
}

func TestResultOf(t *testing.T) {
	for text, want := range map[string]Result{
		"Failed: Port it\nIt is kept in /a.\n\nNo **luck**.\n\nSorry.": {store.WorkerFailed, "Port it\nIt is kept in /a.", "No **luck**.\n\nSorry."},
		"Fertig: Port it\n\nDone.":                                     {Words: "Fertig: Port it\n\nDone."},
	} {
		if got := ResultOf(text); got != want {
			t.Errorf("%q gave %+v", text, got)
		}
	}
}
