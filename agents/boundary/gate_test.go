package boundary_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"omacrew/agents"
	"omacrew/agents/agenttest"
	"omacrew/agents/app/core"
	"omacrew/agents/bots"
	"omacrew/agents/grant"
	"omacrew/agents/grant/granttest"
	"omacrew/store"
)

func TestFoldersThatWouldOpenTheSandboxAreRefusedWithTheWayForward(t *testing.T) {
	r := newRig(t)
	data := r.Config.DataDir
	r.Check(os.MkdirAll(filepath.Join(data, "worktrees"), 0o700))
	project := r.folder("Work/app")
	r.edit(func(bot *store.Bot) { bot.Shared = []string{project} })
	r.Check(os.Symlink(r.folder(".ssh"), filepath.Join(project, "keys")))
	r.Check(os.Symlink(r.Home, filepath.Join(r.Home, "everything")))
	for _, folder := range []string{
		r.Home, "/", "/tmp", "/proc", data, filepath.Join(data, "worktrees"), filepath.Join(project, "keys"),
		filepath.Join(r.Home, "everything"),
	} {
		_, err := r.Messages.Send(granttest.Person, bots.Outgoing{Bot: r.Bot.ID, Text: "Hello", Folder: folder})
		r.ExpectError(err, "or give the Bot full access")
		_, err = r.Bots.EditBot(granttest.Person, r.Bot.ID, func(bot *store.Bot) { bot.Shared = []string{folder} })
		r.ExpectError(err, "or give the Bot full access")
	}
	r.edit(func(bot *store.Bot) { bot.Folder = r.folder("data/workspace/site") })
	r.edit(func(bot *store.Bot) { bot.FullAccess, bot.Folder = true, r.Home })
	_, err := r.Bots.EditBot(granttest.Person, r.Bot.ID, func(bot *store.Bot) { bot.FullAccess = false })
	r.ExpectError(err, "whole home")
}

// leaveInHome stores the Bot and two Threads as an earlier release could have: working in the home folder.
func (r rig) leaveInHome() (threads []string) {
	r.Bot.Folder = r.Home
	r.Check(r.Config.Store.UpdateBot(r.Bot))
	for _, text := range []string{"Sort my files", "Tidy up"} {
		thread := store.Thread{Bot: r.Bot.ID, Title: text, Folder: r.Home}
		threads = append(threads, must(r.Config.Store.Enqueue(thread, text, nil, store.Place{})).Thread)
	}
	r.Restart()
	r.CatchUp(threads...)
	return threads
}

func TestWorkInTheHomeFolderWaitsOnOneRequest(t *testing.T) {
	t.Run("for another folder", func(t *testing.T) {
		r := newRig(t)
		threads := r.leaveInHome()
		request := r.AwaitRequest(store.Blocked)
		r.ExpectError(r.Inbox.Approve(granttest.Person, request), "--access full")
		r.ExpectError(r.Inbox.Answer(granttest.Person, request, "/"), "whole home")
		r.ExpectResting(r.Bot.ID, threads[0])

		folder := r.folder("Documents")
		r.Check(r.Inbox.Answer(granttest.Person, request, folder))
		for range threads {
			if turn := r.Next(r.Bot.ID); must(r.Store.Thread(turn.Thread)).Folder != folder {
				t.Error("a Thread has gone on in the home folder")
			}
		}
		if bot := must(r.Store.Bot(r.Bot.ID)); bot.Folder != folder || bot.FullAccess {
			t.Errorf("the Bot is %+v", bot)
		}
		r.expectNoRequest()
	})
	t.Run("with a new Thread too", func(t *testing.T) {
		r := newRig(t)
		r.leaveInHome()
		message := r.Send("", "Begin anew")
		r.CatchUp(message.Thread)
		if open, queue := must(
			r.Inbox.Requests(),
		), must(
			r.Store.Queue(message.Thread),
		); len(open) != 1 ||
			len(queue) != 1 {
			t.Errorf("the Requests are %+v, and the queue is %+v", open, queue)
		}
	})
	t.Run("for full access", func(t *testing.T) {
		r := newRig(t)
		r.leaveInHome()
		request := r.AwaitRequest(store.Blocked)
		r.ExpectError(r.Inbox.ApproveAs(grant.Actor{}, request, "give full access"), "Only the person")
		r.Check(r.Inbox.ApproveAs(granttest.Person, request, "give full access"))
		r.Next(r.Bot.ID)
		r.Next(r.Bot.ID)
		r.expectNoRequest()
	})
	t.Run("which moves on when its Thread goes", func(t *testing.T) {
		r := newRig(t)
		threads := r.leaveInHome()
		r.Check(r.Bots.DeleteThread(r.AwaitRequest(store.Blocked).Thread))
		request := r.AwaitRequest(store.Blocked)
		r.Check(r.Inbox.Reject(request))
		r.expectNoRequest()
		if queue := must(r.Store.Queue(request.Thread)); len(queue) != 1 || !queue[0].Held {
			t.Errorf("of %q, the last has the queue %+v", threads, queue)
		}
	})
}

func TestAnAgentOnASubscriptionWaitsForItsSignIn(t *testing.T) {
	var folder string
	r := newRig(t, func(config *core.Config) {
		folder = filepath.Join(config.Home, ".agent")
		config.InTerminal = func(command []string) ([]string, error) { return command, nil }
		agent := config.BuiltIn[1].(*agenttest.Agent)
		agent.Status.SignIn = []string{"sh", "-c", `echo "$ACCOUNT" > "$AGENT_HOME/token"`}
		agent.Needs = agents.Footprint{
			Folders: []agents.StateFolder{{Path: folder}},
			SignIn: &agents.SignInFootprint{
				Files: []string{"token"}, Needed: true,
				Elsewhere: func(dir string) ([]string, string) { return []string{"AGENT_HOME=" + dir}, dir },
			},
		}
	})
	r.Write(".agent/token", "the person's")
	signIn := func(name, account string) error {
		command := must(r.Roster.BeginSignIn(granttest.Person, "free", name))
		terminal := exec.Command(command[0], command[1:]...)
		terminal.Env = append(os.Environ(), "ACCOUNT="+account)
		r.Check(terminal.Run())
		_, err := r.Roster.FinishSignIn(t.Context(), granttest.Person, "free", name)
		return err
	}
	thread := r.Send("", "Hello").Thread
	r.ExpectError(r.Inbox.Approve(granttest.Person, r.AwaitRequest(store.Blocked)), "agent sign-in free")
	r.ExpectError(signIn("", ""), "has not signed in")
	r.ExpectResting(r.Bot.ID, thread)

	r.Check(signIn("", "private"))
	r.End(r.Next(r.Bot.ID, "Hello"), "Hi.")
	r.expectNoRequest()
	r.Check(signIn(" Work ", "of work"))
	for name, want := range map[string]string{"WORK": "of work", "default": "private"} {
		r.edit(func(bot *store.Bot) { bot.SignIn = name })
		if got := r.mustInSandbox(r.Bot.ID, thread, "cat ~/.agent/token"); got != want {
			t.Errorf("with the Sign-in %s, the Agent finds %q", name, got)
		}
	}
	if own := string(must(os.ReadFile(filepath.Join(folder, "token")))); own != "the person's" {
		t.Errorf("the person's own token is now %q", own)
	}
	r.edit(func(bot *store.Bot) { bot.SignIn = "" })
	must(r.Roster.RemoveSignIn(t.Context(), "free", ""))
	r.Send(thread, "Again")
	r.AwaitRequest(store.Blocked)
}

func TestLosingFullAccessEndsTheProcessesThatHadIt(t *testing.T) {
	r := newRig(t)
	r.edit(func(bot *store.Bot) { bot.FullAccess = true })
	lead := r.Lead()
	worker := r.Hire(lead, "Count")
	r.End(lead, "Handed out.")
	if !must(r.Store.Bot(worker.Bot)).FullAccess {
		t.Fatal("the Worker lacks its lead's Access")
	}
	r.edit(func(bot *store.Bot) { bot.FullAccess = false })
	r.Next(worker.Bot, "changed what you can reach")
	r.ExpectResting(lead.Bot, lead.Thread)
	if must(r.Store.Bot(worker.Bot)).FullAccess || !worker.IsClosed() || !lead.IsClosed() {
		t.Error("something is left with full access")
	}
}
