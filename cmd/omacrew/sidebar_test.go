package main

import (
	"slices"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

func (r *rig) awaitThreads(bot, what string, want int, is func(client.Thread) bool) {
	r.t.Helper()
	r.Await(what, func() bool {
		threads := call(r, client.ListThreads, client.Target{Bot: bot})
		return len(slices.DeleteFunc(threads, func(thread client.Thread) bool { return !is(thread) })) == want
	})
}

func TestAReplyBehindAPageStaysUnreadAndRowsHoldStill(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	gate := agenttest.NewGate()
	r.model.When("Think it over", agenttest.Answer{gate.Hold(), agenttest.Say("I have.")})
	r.send("Think it over")
	<-gate.Reached()
	r.addBot("Bob")
	r.Find("list item", "Inbox").Click()
	r.FindText("All Caught Up")
	bob := centre(r.Find("list item", "Bob"))
	r.Scroll(bob.X, bob.Y, 0)
	r.Settle()
	gate.Open()
	r.Find("list", "Finished")
	r.Find("list item", "Ada").Find("image", "Unread")
	if moved := centre(r.Find("list item", "Bob")); moved != bob {
		t.Errorf("the row under the pointer has moved from %v to %v", bob, moved)
	}

	r.Click(bob.X, bob.Y)
	r.FindText("New Thread with Bob")
	r.Scroll(wideWidth-1, wideHeight-1, 0)
	r.Await("Ada to take the lead", func() bool { return centre(r.Find("list item", "Ada")) == bob })
	if !r.latestThread("Ada").Unread {
		t.Error("the reply that was never seen is marked as read")
	}
}

func TestThreadsAreMarkedOneByOneAndInBulk(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.seed(func(h *history) {
		ada := h.bot("Ada")
		for _, title := range []string{"Seeds", "Compost", "Hedges", "Ponds"} {
			h.thread(ada, title, "About "+title+".")
		}
	})
	r.start()
	r.FindText("About Ponds.")
	const oneLine = 30 // pixels, with the margins
	if height := r.Find("text box", "Message").Bounds().Dy(); height < oneLine {
		t.Errorf("after a start the composer's text is %d pixels high, which clips the caret", height)
	}
	r.Key("ctrl+Next")
	r.FindText("About Hedges.")
	r.menu("Mark as Unread")
	r.Find("list item", "Hedges").Find("image", "Unread")
	r.Key("ctrl+Prior")
	r.FindText("About Ponds.")
	r.awaitThreads("Ada", "the mark to stay", 1, func(thread client.Thread) bool { return thread.Unread })

	r.Find("list item", "Seeds").RightClick()
	r.Find("", "Select Several").Press()
	r.FindText("1 selected")
	r.Find("list item", "Compost").Click()
	r.FindText("2 selected")
	r.inspect("selection")
	r.Find("button", "Archive").Press()
	r.AwaitGone("list item", "Seeds")
	r.awaitThreads("Ada", "two in the archive", 2, func(thread client.Thread) bool { return thread.Archived })

	r.Find("list item", "Archived Threads").Click()
	r.Find("list item", "Compost")
	r.Key("Up")
	r.Key("ctrl+space")
	r.FindText("1 selected")
	r.Key("ctrl+a")
	r.FindText("4 selected")
	r.Find("toggle button", "More for the Selected Threads").Press()
	r.Find("menu item", "Delete…").Press()
	r.FindText("Delete 4 Threads?")
	r.Find("button", "Delete").Press()
	r.FindText("No Threads yet")

	call(r, client.SetPaused, client.Switch{On: true})
	r.send("Plan the beds")
	r.Find("list item", "Ada").Find("label", "Plan the beds")
}
