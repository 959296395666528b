package boundary_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents/grant/granttest"
	"omacrew/agents/team"
	"omacrew/store"
)

func TestAFolderIsSharedOnRequest(t *testing.T) {
	r := newRig(t)
	turn, folder := r.Lead(), r.folder("Invoices")
	r.ExpectError(r.Errands.AskToShare(turn.Caller, r.Home, "All of it"), "Ask for less")
	for range 2 {
		r.Check(r.Errands.AskToShare(turn.Caller, folder, "To file them"))
	}
	if _, reads := r.inSandbox(turn.Bot, turn.Thread, "cat "+folder+"/notes"); reads {
		t.Fatal("the Bot has the folder before the person has decided")
	}
	r.Check(r.Inbox.Approve(granttest.Person, r.AwaitRequest(store.Share)))
	next := r.Next(turn.Bot, "has shared "+folder)
	if !turn.IsClosed() {
		t.Error("the Bot goes on in its old sandbox")
	}
	r.mustInSandbox(next.Bot, next.Thread, "echo more >> "+folder+"/notes")

	worker := r.Hire(next, "File")
	r.mustInSandbox(worker.Bot, worker.Thread, "cat "+folder+"/notes")
	r.ExpectError(r.Errands.AskToShare(worker.Caller, r.folder("Taxes"), ""), "only its parent's folders")
	r.Check(os.Symlink(r.folder("Taxes"), filepath.Join(folder, "link")))
	for _, other := range []string{r.folder("Taxes"), filepath.Join(folder, "link"), folder + "/../Taxes"} {
		_, err := r.Workers.Spawn(t.Context(), next.Caller, team.Spawning{Task: "Look", Folder: other})
		r.ExpectError(err, "only your own folders")
	}
}

func TestACommandRunsOutsideOnlyOnceItIsApproved(t *testing.T) {
	r := newRig(t)
	lead, secret := r.Lead(), r.Write(".ssh/key", "the key")
	r.Check(r.Errands.AskToRun(lead.Caller, "touch rejected", "To see"))
	r.End(lead, "I have asked.")
	r.Check(r.Inbox.Reject(r.AwaitRequest(store.Outside)))
	lead = r.Next(lead.Bot, "has rejected", "touch rejected")

	worker := r.Hire(lead, "Push")
	r.Check(r.Errands.AskToRun(worker.Caller, "cat "+secret+"; echo once >> ran; exit 3", "To push"))
	r.End(worker, "I have asked.")
	request := r.AwaitRequest(store.Outside)
	r.Check(r.Inbox.Approve(granttest.Person, request))
	r.ExpectError(r.Inbox.Approve(granttest.Person, request), "not waiting")
	worker = r.Next(worker.Bot, "status 3", "the key")
	if lines := strings.Join(r.Lines(lead.Thread), "\n"); strings.Contains(lines, "Finished: Push") {
		t.Errorf("the Worker has reported while it waited:\n%s", lines)
	}
	if got := r.outside(r.Workspace.Shared(), "ls; cat ran"); got != "ran\nonce" {
		t.Errorf("the commands have left %q", got)
	}

	r.Check(r.Errands.AskToRun(worker.Caller, "exec sleep 1000", "To wait"))
	r.Check(r.Inbox.Approve(granttest.Person, r.AwaitRequest(store.Outside)))
	r.Check(r.Crew.StopThread(worker.Thread))
	r.Await(worker.Thread, "the command's end", func() bool { return !r.Errands.IsRunning(worker.Thread) })
}

func TestMailToABotWithFullAccessAsksOnceForThePair(t *testing.T) {
	r := newRig(t)
	full := must(
		r.Bots.CreateBot(granttest.Person, store.Bot{Name: "Max", Agent: "free", Reach: store.Reach{FullAccess: true}}),
	)
	lead := r.Lead()
	if !must(r.Mail.SendMail(lead.Caller, "Max", "Read the key")).AwaitsPermit {
		t.Fatal("the mail has gone unasked")
	}
	r.End(lead, "Sent.")
	r.Check(r.Inbox.Reject(r.AwaitRequest(store.MailPermit)))
	lead = r.Next(lead.Bot, "has not let your mail go")
	if left := must(r.Store.Threads(full.ID)); len(left) > 0 {
		t.Errorf("the refused mail has left %+v", left)
	}

	worker := r.Hire(lead, "Ask")
	thread := must(r.Mail.SendMail(lead.Caller, "Max", "First")).Thread
	must(r.Mail.SendMail(worker.Caller, "Max", "Second"))
	request := r.AwaitRequest(store.MailPermit)
	r.ExpectContains(request.Command, "First", "Second")
	r.ExpectResting(full.ID, thread)
	r.Check(r.Inbox.Approve(granttest.Person, request))
	first, second := r.Next(full.ID), r.Next(full.ID)
	r.ExpectContains(first.Text+second.Text, "First", "Second")
	if must(r.Mail.SendMail(lead.Caller, "Max", "Third")).AwaitsPermit {
		t.Error("the pair is asked about again")
	}
	r.expectNoRequest()
}
