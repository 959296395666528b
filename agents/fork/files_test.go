package fork_test

import (
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/bots"
	"omacrew/agents/fork"
	"omacrew/store"
)

func TestFilesChangedSinceThePointAreUndoneOnlyOnRequest(t *testing.T) {
	r := rig{Rig: crewtest.NewTeam(t)}
	folder := r.NewRepository("project", "echo first > notes")
	thread := r.Work(bots.Outgoing{Folder: folder}, "echo kept > early").Thread
	r.Work(bots.Outgoing{Thread: thread}, "echo second > notes")
	r.Work(bots.Outgoing{Thread: thread}, "echo third > notes; echo new > late")
	expectFiles := func(want string) {
		t.Helper()
		if got := strings.Join(strings.Fields(r.Shell(folder, "cat *")), " "); got != want {
			t.Fatalf("the files hold %q, want %q", got, want)
		}
	}
	request := fork.Request{Kind: fork.Plain, Thread: thread, Entry: r.entry(thread, "Done")}
	if steps := must(r.Forks.Preview(t.Context(), request)).Undo.Steps; len(steps) != 2 {
		t.Fatalf("the offer is %+v", steps)
	}

	left := must(r.try(request))
	expectFiles("kept new third")
	turn := r.Begin(bots.Outgoing{Thread: left.Thread.ID})
	if left.Left != 2 || !strings.Contains(turn.Text, "Read a file again") || strings.Contains(turn.Text, "third") {
		t.Errorf("%d files are left, and the Bot is told %q", left.Left, turn.Text)
	}
	request.Undo = true
	_, err := r.try(request)
	r.ExpectError(err, "A Bot is working in")
	r.End(turn, "Looked")

	undone := must(r.try(request))
	expectFiles("kept first")
	if undone.Left != 0 || len(undone.Undone.Steps) != 2 || len(must(r.Store.Notes(undone.Thread.ID))) > 0 {
		t.Errorf("the result is %+v", undone)
	}
	if threads := must(r.Store.Threads(r.Bot.ID)); len(threads) != 3 {
		t.Errorf("there are %d Threads", len(threads))
	}
}

func TestAForkOfAThreadThatWorksApartInheritsItsCheckout(t *testing.T) {
	r := rig{Rig: crewtest.NewTeam(t)}
	folder := r.NewRepository("project", "echo first > notes")
	original := r.Work(bots.Outgoing{Folder: folder, Apart: true}, "echo second > notes").Thread
	forked := r.fork(fork.Request{Kind: fork.Plain, Thread: original}, fork.Recap)
	r.Check(r.Bots.DeleteThread(original))
	checkout := must(r.Merger.CheckoutOf(forked))
	if checkout.Thread != forked || r.Shell(checkout.Path, "cat notes") != "second" {
		t.Errorf("the checkout is %+v", checkout)
	}
	r.ExpectContains(r.Begin(bots.Outgoing{Thread: forked}).Text, "You work in a copy of "+folder)
}

func TestAWorkersThreadIsNotForkedAndItsResultIsRetriedAsItsOwn(t *testing.T) {
	r := rig{Rig: crewtest.NewTeam(t)}
	lead := r.Lead()
	worker := r.Hire(lead, "Count")
	_, err := r.try(fork.Request{Kind: fork.Plain, Thread: worker.Thread})
	r.ExpectError(err, "A Worker has only one Thread")
	r.End(lead, "Waiting")
	r.End(worker, "Seven")
	r.End(r.Next(r.Bot.ID, "Seven"), "So it is seven")

	retried := r.fork(fork.Request{Kind: fork.Retry, Thread: lead.Thread}, fork.Recap)
	r.Next(r.Bot.ID, "[From your Worker Count", "Seven")
	if last, _ := r.LastEntry(retried); last.Sender != store.Result {
		t.Errorf("the Message is %+v", last)
	}
}

func TestOnlyTheCourseThatWorkedLastDiscardsACopyAndBothAreTold(t *testing.T) {
	r := rig{Rig: crewtest.NewTeam(t)}
	folder := r.NewRepository("project", "echo first > notes")
	original := r.Work(bots.Outgoing{Folder: folder, Apart: true}, "echo second > notes").Thread
	forked := r.fork(fork.Request{Kind: fork.Plain, Thread: original}, fork.Recap)
	r.Work(bots.Outgoing{Thread: forked}, "echo new > late")
	r.ExpectError(r.Merger.Discard(original), "has worked in the same copy since")
	r.Shell(must(r.Merger.CheckoutOf(forked)).Path, "test -e late")

	r.Check(r.Merger.Discard(forked))
	for _, thread := range []string{original, forked} {
		r.AwaitLine(thread, "notice: You have discarded this work.")
	}
	again := r.fork(fork.Request{Kind: fork.Plain, Thread: forked}, fork.Recap)
	r.ExpectContains(r.Begin(bots.Outgoing{Thread: again}).Text, "has discarded your copy")
}

func TestAnUndoThatCannotStopAtThePointSaysSoToThePersonAndTheBot(t *testing.T) {
	r := rig{Rig: crewtest.NewTeam(t)}
	folder := r.NewRepository("project", "echo first > notes")
	turn := r.Begin(bots.Outgoing{Folder: folder})
	r.Run(turn, "echo a > before")
	r.Run(turn, "echo b > after")
	r.End(turn, "Done")
	atFirstCall := func(thread string) fork.Request {
		entries := r.Entries(thread)
		first := slices.IndexFunc(entries, func(entry store.Entry) bool { return entry.Kind == store.ToolEntry })
		return fork.Request{Kind: fork.Plain, Thread: thread, Entry: entries[first].ID, Undo: true}
	}
	expectTold := func(request fork.Request, remark string) {
		t.Helper()
		r.ExpectContains(strings.Join(must(r.Forks.Preview(t.Context(), request)).Undo.Remarks, " "), remark)
		result := must(r.try(request))
		r.ExpectContains(strings.Join(result.Undone.Remarks, " "), remark)
		further := r.fork(fork.Request{Kind: fork.Plain, Thread: result.Thread.ID}, fork.Recap)
		next := r.Begin(bots.Outgoing{Thread: further})
		r.ExpectContains(next.Text, "Read a file again")
		r.End(next, "Looked")
	}
	whole := r.fork(fork.Request{Kind: fork.Plain, Thread: turn.Thread}, fork.Recap)
	expectTold(atFirstCall(whole), "only in its earlier course")
	expectTold(atFirstCall(turn.Thread), "inside a Turn")
}

func TestWhatARunningTurnChangesIsNotUndoneButTheForkIsWarned(t *testing.T) {
	r := rig{Rig: crewtest.NewTeam(t)}
	thread := r.Work(bots.Outgoing{Folder: r.NewRepository("project", "echo first > notes")}, "true").Thread
	request := fork.Request{Kind: fork.Plain, Thread: thread, Entry: r.entry(thread, "Done"), Undo: true}
	r.Run(r.Begin(bots.Outgoing{Thread: thread}), "echo second > notes")
	_, err := r.try(request)
	r.ExpectError(err, "A Bot is working in")
	request.Undo = false
	r.ExpectContains(r.Begin(bots.Outgoing{Thread: r.fork(request, fork.Recap)}).Text, "Read a file again")
}
