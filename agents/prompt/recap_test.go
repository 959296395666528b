package prompt_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"omacrew/agents/prompt"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// past is a Thread of which its Agent knows nothing. Its Entries have no Turn, as those that are copied or adopted.
type past struct {
	*store.Store
	t      *testing.T
	thread string
}

func newStore(t *testing.T) *store.Store {
	database := must(store.Open(t.TempDir()))
	t.Cleanup(func() { database.Close() })
	must(database.CreateBot(store.Bot{Name: "Ada"}))
	return database
}

func newPast(t *testing.T, database *store.Store, window int64, entries ...store.WholeEntry) past {
	thread := must(database.Adopt(store.Thread{Bot: must(database.Bot("Ada")).ID, Folder: "/garden"}, entries))
	p := past{Store: database, t: t, thread: thread}
	p.check(database.ForgetNativeSession(thread))
	p.check(database.ExpectWindow(thread, "agent", "model", window))
	return p
}

func (p past) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p past) recap() string { return must(prompt.Recap(p, p.thread, store.Latest)) }

func entry(kind store.EntryKind, text string) store.WholeEntry {
	return store.WholeEntry{Entry: store.Entry{Kind: kind, State: store.EntryDone, Text: text}}
}

func call(subject string, effect store.Effect) store.WholeEntry {
	whole := entry(store.ToolEntry, "edit")
	whole.Subject, whole.Effect = subject, effect
	return whole
}

func expectInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		_, after, found := strings.Cut(rest, part)
		if !found {
			t.Fatalf("%q is not in its place in %.3000q", part, text)
		}
		rest = after
	}
}

func TestARecapEndsWithThePlanAndTheFilesAndKnowsNothingLater(t *testing.T) {
	p := newPast(t, newStore(t), 0,
		entry(store.UserEntry, "Plant the beds"),
		entry(store.ThinkingEntry, "Musing"),
		call("plan", store.Effect{Plan: []store.Step{{Text: "Dig", Done: true}, {Text: "Sow"}}}),
		call("beds.md", store.Effect{File: "/garden/beds.md"}),
		entry(store.TextEntry, "Dug."),
		entry(store.UserEntry, "Later, water them"),
		call("later", store.Effect{File: "/garden/later.md", Plan: []store.Step{{Text: "Water later"}}}),
	)
	entries, _, err := p.Transcript(p.thread)
	p.check(err)
	recap := must(prompt.Recap(p, p.thread, entries[5].ID))
	expectInOrder(t, recap, fmt.Sprintf("search_threads has all of it, with from=%d.", entries[0].ID),
		"Person: Plant the beds", "You used edit: beds.md (done)", "You: Dug.",
		"Your plan:\n- [x] Dig\n- [ ] Sow", "Files changed", "- /garden/beds.md", "</recap>")
	for _, unwanted := range []string{"ater", "Musing", "Left out"} {
		if strings.Contains(recap, unwanted) {
			t.Errorf("%q is in %q", unwanted, recap)
		}
	}
	p.check(p.MarkTold(p.thread))
	if recap := p.recap(); recap != "" {
		t.Errorf("an Agent that has missed nothing is told %q", recap)
	}
}

func TestThePersonsMessagesOutlastRepliesAndCalls(t *testing.T) {
	var entries []store.WholeEntry
	var wishes []string
	for i := range 60 {
		wishes = append(wishes, fmt.Sprintf("Person: Wish %d.", i))
		entries = append(entries, entry(store.UserEntry, fmt.Sprintf("Wish %d.", i)))
		for range 10 {
			entries = append(entries, call("beds.md", store.Effect{}))
		}
		entries = append(
			entries,
			entry(store.TextEntry, fmt.Sprintf("Reply %d. %s", i, strings.Repeat("Words. ", 200))),
		)
	}
	database := newStore(t)
	small, large := newPast(t, database, 8000, entries...), newPast(t, database, 200_000, entries...)
	expectInOrder(t, small.recap(), append(wishes, "You: Reply 59.")...)
	expectInOrder(t, small.recap(), "Wish 0.", "[Left out: from=2]", "Wish 1.")
	expectInOrder(t, large.recap(), "Wish 0.", "You: Reply 0.", "Wish 59.")

	large.check(large.MarkCramped(large.thread))
	if size := len(large.recap()); size > 25_000 {
		t.Errorf("a model that has refused the conversation gets %d bytes", size)
	}
}

func TestAnyRecapFitsItsWindowAndHasTheTaskAndTheLastReply(t *testing.T) {
	random, database := rand.New(rand.NewPCG(19, 24)), newStore(t)
	text := func() string { return strings.Repeat("é北x", 1+random.IntN([]int{5, 300, 6000}[random.IntN(3)])) }
	for range 25 {
		entries := []store.WholeEntry{entry(store.UserEntry, "Task "+text())}
		for i := range random.IntN(60) {
			mail := entry(store.UserEntry, text())
			mail.Sender, mail.SenderName = store.Mail, "Bob"
			effect := store.Effect{File: fmt.Sprint("/garden/", i), Plan: []store.Step{{Text: text()}}}
			sorts := []store.WholeEntry{
				entry(store.UserEntry, text()),
				entry(store.TextEntry, text()),
				mail,
				call("x", effect),
			}
			entries = append(entries, sorts[random.IntN(len(sorts))])
		}
		window := 4096 << random.IntN(5)
		recap := newPast(t, database, int64(window), append(entries, entry(store.TextEntry, "Last "+text()))...).recap()
		const frame = 200
		if len(recap) > window+frame || !utf8.ValidString(recap) {
			t.Fatalf("a window of %d gets %d bytes, or broken text", window, len(recap))
		}
		expectInOrder(t, recap, "Person: Task", "You: Last")
	}
}
