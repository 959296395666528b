package crew_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/crew"
	"omacrew/store"
)

func TestRenamingAThread(t *testing.T) {
	r := newRig(t)
	r.check(r.SetPaused(true))
	thread := r.send("", "Hello").Thread
	r.check(r.RenameThread(thread, " R&D\n<b> "))
	r.expectError(r.RenameThread(thread, " \u200b"), "needs a title")
	r.expectError(r.RenameThread("thr_x", "Title"), "no Thread")
	if title := must(r.Thread(thread)).Title; title != "R&D <b>" {
		t.Errorf("the title is %q", title)
	}
}

func TestAThreadMovesWhileRestingAndIsDeletedWhileWorking(t *testing.T) {
	r := newRig(t)
	from, to := filepath.Dir(r.write("from/readme", "")), filepath.Dir(r.write("to/readme", ""))
	must(r.EditBot("Ada", func(bot *store.Bot) { bot.Folder = from }))
	r.model.When("Mark this place", agenttest.Answer{agenttest.Call("bash", `{"command":"touch mark"}`)}, agenttest.Answer{agenttest.Say("Marked.")})
	first := r.send("", "Mark this place, Zebra", r.write("map.txt", "map"))
	r.finish(first, store.TurnDone)
	thread := first.Thread

	r.expectError(r.MoveThread(thread, filepath.Join(to, "readme")), "is a file")
	r.check(r.MoveThread(thread, to))
	r.awaitLine(thread, "notice: This Thread now works in "+to+". The Bot goes on from a recap.")
	r.converse(thread, "Mark this place too")
	if told := r.model.Last().Texts(agenttest.User); len(told) != 1 {
		t.Errorf("the model was told %q", told)
	}
	r.expectContains(r.model.Last().Prompt().Text, "<recap>", "Zebra", "You: Marked.")

	working, _ := r.hold(thread)
	r.expectError(r.MoveThread(thread, from), "The Bot is working")
	queued := r.send(thread, "Later", r.write("later.txt", "later"))
	r.check(r.DeleteThread(thread))
	r.finish(working, store.TurnStopped)
	r.finish(queued, store.TurnStopped)
	if len(r.processes())+len(r.copies())+len(must(r.Threads(r.bot.ID)))+len(must(r.Search("zebra", 5))) > 0 {
		t.Errorf("left %v and %q", r.processes(), r.copies())
	}
	must(os.Stat(filepath.Join(from, "mark")))
	must(os.Stat(filepath.Join(to, "mark")))
}

func TestANewThreadWorksInTheFolderOfItsMessageOrElseItsBot(t *testing.T) {
	r := newRig(t)
	r.check(r.SetPaused(true))
	own, other := filepath.Dir(r.write("own/a", "")), filepath.Dir(r.write("other/a", ""))
	var folders []string
	start := func(folder string) string {
		thread := must(r.Send(crew.Outgoing{Bot: "Ada", Text: "Hello", Folder: folder})).Thread
		folders = append(folders, must(r.Thread(thread)).Folder)
		return thread
	}
	start("")
	must(r.EditBot("Ada", func(bot *store.Bot) { bot.Folder = own + "/" }))
	start("")
	start(r.Workspace())
	_, err := r.Send(crew.Outgoing{Bot: "Ada", Thread: start(other), Text: "Hello", Folder: own})
	r.expectError(err, "Only a new Thread")
	if !slices.Equal(folders, []string{r.Workspace(), own, r.Workspace(), other}) {
		t.Errorf("the Threads work in %q", folders)
	}

	r.check(os.RemoveAll(own))
	must(r.EditBot("Ada", func(bot *store.Bot) { bot.Name = "Still editable" }))
	_, err = r.CreateBot(store.Bot{Name: "Bo", Agent: "pi", Folder: own})
	r.expectError(err, "There is no folder")
}
