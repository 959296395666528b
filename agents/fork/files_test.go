package fork_test

import (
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
