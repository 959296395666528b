package fork_test

import (
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"omacrew/agents/choices"
	"omacrew/agents/fork"
	"omacrew/agents/grant/granttest"
	"omacrew/store"
)

func TestAForkKnowsAllUpToItsPointAndNothingAfter(t *testing.T) {
	for name, c := range map[string]struct {
		forks              bool
		at, known, unknown string
		method             fork.Method
	}{
		"at a reply":            {true, "Yellow.", "apples Red. bananas Yellow.", "cherries Dark. <recap>", fork.Native},
		"at a Message":          {true, "bananas", "apples Red. bananas <recap>", "Yellow. cherries", fork.Partly},
		"at the first Message":  {true, "apples", "apples <recap>", "Red. bananas", fork.Recap},
		"at the end":            {true, "", "apples Yellow. Dark.", "<recap>", fork.Native},
		"where the Agent can't": {false, "Yellow.", "apples Red. bananas Yellow. <recap>", "cherries Dark.", fork.Recap},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.forks)
			original := r.threeTurns()
			request := fork.Request{Kind: fork.Plain, Thread: original}
			if c.at != "" {
				request.Entry = r.entry(original, c.at)
			}
			forked := r.fork(request, c.method)
			r.Restart()
			r.Converse(forked, "Onward")
			r.expectKnown(c.known, c.unknown)
			if r.NativeSession(forked) == r.NativeSession(original) {
				t.Error("both Threads have one Native Session")
			}
			r.Converse(original, "Still here")
			r.expectKnown("apples bananas cherries", "Onward")
		})
	}
}

func TestAnEditKeepsTheEarlierCourseAndTheTwoLeadToEachOther(t *testing.T) {
	r := newRig(t, true)
	original := r.threeTurns()
	before := r.Lines(original)
	edited := r.fork(
		fork.Request{Kind: fork.Edit, Thread: original, Entry: r.entry(original, "bananas"), Text: "More cherries"},
		fork.Native,
	)
	r.awaitDone(edited)
	r.ExpectPrompts("apples", "More cherries")
	r.ExpectLines(edited, "user: apples", "text: Red.",
		"notice: Edited here, from an earlier course. scripted has forked its own Native Session.",
		"user: More cherries", "text: Dark.")
	r.ExpectLines(original, append(before, "notice: A Message was edited in a new Thread.")...)
	onward, _ := r.LastEntry(original)
	back := r.Entries(edited)[2]
	if onward.SenderThread != edited || back.SenderThread != original || back.Offer != store.OfferOpenThread {
		t.Errorf("the links are %+v and %+v", onward, back)
	}

	again := r.fork(fork.Request{Kind: fork.Retry, Thread: edited}, fork.Native)
	r.awaitDone(again)
	r.ExpectPrompts("apples", "More cherries")
	if title := must(r.Store.Thread(again)).Title; title != "apples (3)" {
		t.Errorf("the title is %q", title)
	}
}

func TestAnEditOfTheFirstMessageStartsAfreshUnderItsOwnTitle(t *testing.T) {
	r := newRig(t, true)
	original := r.threeTurns()
	edited := r.fork(
		fork.Request{Kind: fork.Edit, Thread: original, Entry: r.entry(original, "apples"), Text: "Pears"},
		fork.Afresh,
	)
	r.awaitDone(edited)
	r.ExpectPrompts("Pears")
	if title := must(r.Store.Thread(edited)).Title; title != "Pears" {
		t.Errorf("the title is %q", title)
	}
}

func TestWhenTheAgentsOwnForkFailsTheRecapIsUsedAndTheNoticeSaysWhy(t *testing.T) {
	r := newRig(t, true)
	original := r.threeTurns()
	r.agent.ForkError = errors.New("the disk is full")
	forked := r.fork(fork.Request{Kind: fork.Plain, Thread: original, Entry: r.entry(original, "Red.")}, fork.Recap)
	notice, body := r.LastEntry(forked)
	r.ExpectContains(notice.Text+body.Details, "own fork did not work", "recap", "the disk is full")
	r.Converse(forked, "Onward")
	r.expectKnown("apples Red.", "bananas")
}

func TestAPointHoldsOnlyForItsAgentAndItsFolderAndIfItIsTheOnlyOneOfItsName(t *testing.T) {
	r := newRig(t, true)
	thread := r.threeTurns()
	if _, err := r.Store.LastForkPoint(thread, "another", store.Latest); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("another Agent has a point: %v", err)
	}
	second := must(r.Store.LastForkPoint(thread, "scripted", r.entry(thread, "Yellow.")))
	r.Check(r.Config.Store.AddForkPoint(thread, "scripted", second.Point))
	if last := must(r.Store.LastForkPoint(thread, "scripted", store.Latest)); last.Entry != r.entry(thread, "Red.") {
		t.Errorf("a point that was given twice is used: %+v", last)
	}
	r.Check(r.Threads.MoveThread(granttest.Person, thread, t.TempDir()))
	r.fork(fork.Request{Kind: fork.Plain, Thread: thread}, fork.Recap)
}

func TestAForkOutlivesTheOriginalWithItsAttachmentsAndPictures(t *testing.T) {
	r := newRig(t, true)
	first := r.Send("", "apples", r.Write("list.txt", "Braeburn"))
	r.Finish(first, store.TurnDone)
	r.Converse(first.Thread, "More apples")
	original := must(r.Store.Thread(first.Thread))
	call := must(r.Config.Store.OpenEntry(store.Entry{Thread: original.ID, Kind: store.ToolEntry, Text: "look"}))
	r.Check(r.Config.Store.AddToolPicture(original, call, 1, []byte("a picture")))
	r.Finish(r.Send(original.ID, "bananas", r.Write("more.txt", "Cavendish")), store.TurnDone)
	retried := r.fork(fork.Request{Kind: fork.Retry, Thread: original.ID}, fork.Partly)
	r.awaitDone(retried)
	r.Check(r.Bots.DeleteThread(original.ID))

	var contents []string
	for _, entry := range r.Entries(retried) {
		if entry.Offer != "" {
			t.Errorf("a notice still leads to the deleted Thread: %+v", entry)
		}
		for _, attachment := range entry.Attachments {
			contents = append(contents, string(must(os.ReadFile(attachment.Path))))
		}
	}
	if !slices.Equal(contents, []string{"Braeburn", "a picture", "Cavendish"}) {
		t.Errorf("the fork has %q", contents)
	}
	if hits := must(r.Store.Search("Red", 5)); len(hits) != 1 || hits[0].Thread != retried {
		t.Errorf("a search finds %+v", hits)
	}
	r.fork(fork.Request{Kind: fork.Plain, Thread: retried, Entry: r.entry(retried, "Red.")}, fork.Native)
	for _, thread := range must(r.Store.Threads(r.Bot.ID)) {
		r.Check(r.Bots.DeleteThread(thread.ID))
	}
	if left := r.Copies(); len(left) > 0 {
		t.Errorf("these outlive their last Thread: %q", left)
	}
}

func TestWhatCannotBeForkedGetsAClearMessageAndChangesNothing(t *testing.T) {
	r := newRig(t, true)
	thread, other, deleted := r.threeTurns(), r.Converse("", "apples"), r.Converse("", "apples")
	gone := r.entry(deleted, "Red.")
	r.Check(r.Bots.DeleteThread(deleted))
	before := r.Lines(thread)
	for _, c := range []struct {
		request fork.Request
		want    string
	}{
		{fork.Request{Kind: fork.Plain, Thread: thread, Entry: gone}, "has no Entry"},
		{fork.Request{Kind: fork.Retry, Thread: thread, Entry: gone}, "has no Entry"},
		{fork.Request{Kind: fork.Edit, Thread: thread, Entry: gone, Text: "Pears"}, "Nothing was changed"},
		{fork.Request{Kind: fork.Plain, Thread: thread, Entry: r.entry(other, "Red.")}, "has no Entry"},
		{fork.Request{Kind: fork.Plain, Thread: deleted}, "There is no Thread"},
		{fork.Request{Kind: fork.Edit, Thread: thread, Entry: r.entry(thread, "Red."), Text: "Pears"}, "of your own"},
		{fork.Request{Kind: fork.Edit, Thread: thread, Entry: r.entry(thread, "apples"), Text: " "}, "is empty"},
	} {
		_, err := r.try(c.request)
		r.ExpectError(err, c.want)
	}
	r.ExpectLines(thread, before...)
	if threads := must(r.Store.Threads(r.Bot.ID)); len(threads) != 2 {
		t.Errorf("there are %d Threads", len(threads))
	}
}

func TestAForkLeavesARunningTurnAloneAndARetryStopsIt(t *testing.T) {
	r := newRig(t, true)
	thread := r.Converse("", "apples")
	held, gate := r.Hold(thread)
	forked := r.fork(fork.Request{Kind: fork.Plain, Thread: thread}, fork.Partly)
	r.AwaitLine(forked, "text (interrupted): Half a")
	if !must(r.Forks.Preview(t.Context(), fork.Request{Kind: fork.Retry, Thread: thread})).Stops {
		t.Fatal("the Turn does not run on")
	}
	retried := r.fork(fork.Request{Kind: fork.Retry, Thread: thread}, fork.Native)
	r.Finish(held, store.TurnStopped)
	gate.Open()
	r.awaitDone(retried)
	r.ExpectPrompts("apples", "Take your time")
}

func TestARetryKeepsTheEarlierCourseFromGoingOnByItself(t *testing.T) {
	for name, leave := range map[string]func(r rig, thread string){
		"after a usage limit": func(r rig, thread string) {
			r.Check(r.Config.Store.SetLimitReset(thread, store.Time(time.Now().Add(time.Hour).UnixMilli())))
			r.Check(r.Budget.CarryOnAtReset(thread, true))
		},
		"after a Pause": func(r rig, thread string) {
			r.Check(r.Crew.SetPaused(granttest.Person, true))
			r.Send(thread, "bananas")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, true)
			request := fork.Request{Kind: fork.Retry, Thread: r.Converse("", "apples")}
			leave(r, request.Thread)
			if !must(r.Forks.Preview(t.Context(), request)).Stops {
				t.Error("the person is not asked")
			}
			r.fork(request, fork.Afresh)
			if must(r.Forks.Preview(t.Context(), request)).Stops {
				t.Error("the earlier course would still go on")
			}
		})
	}
}

func TestAForkWithItsOwnModeOrFolderIsAGrant(t *testing.T) {
	r := newRig(t, false)
	plain, moved, loose := r.Converse("", "apples"), r.Converse("", "apples"), r.Converse("", "apples")
	r.Check(r.Threads.MoveThread(granttest.Person, moved, t.TempDir()))
	r.Check(r.Config.Store.SetSelection(loose, choices.Selection{Mode: "yolo"}))
	must(r.Forks.Fork(t.Context(), granttest.Barred, fork.Request{Kind: fork.Plain, Thread: plain}))
	for _, thread := range []string{moved, loose} {
		request := fork.Request{Kind: fork.Plain, Thread: thread}
		_, err := r.Forks.Fork(t.Context(), granttest.Barred, request)
		r.ExpectError(err, granttest.Refusal)
		original, forked := must(r.Store.Thread(thread)), must(r.try(request)).Thread
		if forked.Folder != original.Folder || forked.Selection != original.Selection {
			t.Errorf("the fork is %+v", forked)
		}
	}
}
