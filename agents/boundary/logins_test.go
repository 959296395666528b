package boundary_test

import (
	"testing"

	"omacrew/agents"
	"omacrew/agents/grant/granttest"
	"omacrew/store"
)

// failSignedOut ends the Bot's next Turn as an Agent does that has no login.
func (r rig) failSignedOut(parts ...string) {
	r.T.Helper()
	failure := &agents.Failure{Summary: "It is signed out.", NeedsSetUp: true, SignedOut: true}
	r.EndWith(r.Next(r.Bot.ID, parts...), "", failure)
}

func TestWorkWaitsOnOneRequestForALoginThatLiesOutside(t *testing.T) {
	begin := func(t *testing.T) (r rig, thread string, request store.Request) {
		r = newRig(t)
		thread = r.Send("", "Pay the invoice").Thread
		r.failSignedOut()
		request = r.AwaitRequest(store.Blocked)
		r.ExpectResting(r.Bot.ID, thread)
		return r, thread, request
	}
	t.Run("until the Bot is given more, also after a restart", func(t *testing.T) {
		r, _, _ := begin(t)
		r.Restart()
		r.ExpectResting(r.Bot.ID, r.Send("", "Water the plants").Thread)
		if open := must(r.Inbox.Requests()); len(open) != 1 {
			t.Fatalf("the Requests are %+v", open)
		}
		r.edit(func(bot *store.Bot) { bot.Variables = []string{"ITS_KEY"} })
		r.ExpectContains(r.Next(r.Bot.ID).Text+r.Next(r.Bot.ID).Text, "Deal with it now", "Water the plants")
		r.expectNoRequest()
	})
	t.Run("and asks again if that was in vain", func(t *testing.T) {
		r, thread, request := begin(t)
		r.Check(r.Inbox.Approve(granttest.Person, request))
		r.failSignedOut("Deal with it now")
		request = r.AwaitRequest(store.Blocked)
		r.ExpectResting(r.Bot.ID, thread)
		r.Check(r.Inbox.ApproveAs(granttest.Person, request, "give full access"))
		r.failSignedOut("Deal with it now")
		r.expectNoRequest()
		r.ExpectResting(r.Bot.ID, thread)
	})
	t.Run("or until a command has signed it in", func(t *testing.T) {
		r, _, _ := begin(t)
		r.Send("", "/login")
		r.End(r.Next(r.Bot.ID, "/login"), "Welcome.")
		r.Next(r.Bot.ID, "Deal with it now")
		r.expectNoRequest()
	})
	t.Run("which may be sent in the same Thread", func(t *testing.T) {
		r, thread, _ := begin(t)
		r.Send(thread, "/login")
		r.failSignedOut("Deal with it now")
		r.End(r.Next(r.Bot.ID, "/login"), "Welcome.")
		r.Next(r.Bot.ID, "Deal with it now")
		r.expectNoRequest()
	})
	t.Run("and is held when the person stops it", func(t *testing.T) {
		r, thread, request := begin(t)
		r.Check(r.Inbox.Reject(request))
		r.ExpectResting(r.Bot.ID, thread)
		r.expectNoRequest()
	})
}
