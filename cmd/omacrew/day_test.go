package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
	"omacrew/computer/computertest"
)

// TestADayByKeyboardAlone never touches the pointer, nor presses anything through the accessibility bus.
func TestADayByKeyboardAlone(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.start()
	for _, bot := range []string{"Watcher", "Assistant", "Coder"} {
		r.addBot(bot)
	}
	r.writeCode()
	r.doAChoreBehindALogin()
	r.letTheNightPass()
	r.readTheMorning()
}

// goTo runs a command, or opens a Bot or a Thread, by the search.
func (r *rig) goTo(words, firstResult string) {
	r.t.Helper()
	r.Key("ctrl+k")
	r.awaitFocus("Search")
	r.Type(words)
	r.Find("list", "Results").Find("list item", firstResult)
	r.Key("Return")
	r.AwaitGone("list", "Results")
}

func (r *rig) say(text string) {
	r.t.Helper()
	r.awaitFocus("Message")
	r.Type(text)
	r.Key("Return")
}

func (r *rig) writeCode() {
	project := r.inHome("Work/shop")
	writeFile(r.t, filepath.Join(project, "src/limiter.py"), "def allow(count):\n    return count <= 10\n")
	writeFile(r.t, filepath.Join(project, "build/limiter.py"), "")
	writeFile(r.t, filepath.Join(project, ".gitignore"), "build/\n")
	r.inFolder(project, "git init --quiet --initial-branch=main")
	r.must("omacrewctl", "open", "Coder", "--folder", project)
	r.Find("toggle button", "Folder shop")

	r.model.When(
		"lets one too many through",
		agenttest.Answer{
			agenttest.Call("edit", `{"path": "src/limiter.py", "edits": [{"oldText": "<=", "newText": "<"}]}`),
		},
		agenttest.Answer{agenttest.Say("The limit in `src/limiter.py:2` was off by one, and is right now.")},
	)
	r.awaitFocus("Message")
	r.Type("Fix @lmtr")
	r.Find("list", "Files and Folders").Find("list item", "limiter.py")
	r.inspect("mention")
	r.Key("Tab")
	r.awaitText("Message", "Fix @src/limiter.py ")
	r.say("which lets one too many through")
	r.awaitRest("is right now.")

	gate := agenttest.NewGate()
	r.model.When("Rewrite it in Rust", agenttest.Answer{gate.Hold()})
	r.Key("ctrl+n")
	r.FindText("New Thread with Coder")
	r.Find("toggle button", "Folder shop")
	r.awaitFocus("Message")
	r.Key("Up")
	r.awaitText("Message", "Fix @src/limiter.py which lets one too many through")
	r.Key("Down")
	r.awaitText("Message", "")
	r.say("Rewrite it in Rust")
	<-gate.Reached()
	r.Find("button", "Stop")

	r.Key("ctrl+q")
	r.FindText("1 Turn is running")
	r.inspect("quit")
	r.Key("Escape")
	r.AwaitGone("button", "Quit")
	r.awaitFocus("Message")
	r.Key("Escape")
	r.Key("Escape")
	r.AwaitGone("button", "Stop")
	if thread := r.latestThread("Coder"); thread.State != "stopped" || thread.Folder != project {
		r.t.Errorf("the second Thread is %s, in %s", thread.State, thread.Folder)
	}

	r.Key("ctrl+shift+a")
	r.Find("list item", "Archived Threads")
	r.Key("alt+Left")
	r.FindText("is right now.")
	r.goTo("> pin", "Pin or Unpin Thread")
	r.Find("image", "Pinned")
}

const loginPage = `<title>Example Energy</title><body style="background: #16423c; color: white; font: 40px sans-serif">
	<form onsubmit="report('signed in with ' + this.word.value); return false">
	<input name=word type=password aria-label=Password autofocus></form>`

func (r *rig) doAChoreBehindALogin() {
	site := computertest.NewSite(r.t, map[string]string{"/": loginPage})
	askForTheCode := agenttest.Answer{agenttest.Call("ask_for_help", `{"reason": "What is the one-time code?"}`)}
	r.model.When("Fetch the energy bill",
		agenttest.Answer{batch("browser", fmt.Sprintf(`{"action": "navigate", "url": %q}`, site.URL),
			`{"action": "click", "name": "Password"}`)},
		agenttest.Answer{agenttest.Call("ask_for_help", `{"reason": "Please sign in."}`)})
	r.model.Add(func(request agenttest.Request) agenttest.Answer {
		switch last := request.LastMessage().Text; {
		case strings.Contains(last, "They say: 481516"):
			return agenttest.Answer{agenttest.Say("The January bill is 62.10, and is saved.")}
		case strings.Contains(last, "has helped"):
			return askForTheCode
		case strings.Contains(last, "is not done yet"): // on a slow machine the call for help runs out
			return agenttest.Answer{agenttest.Say("I am waiting.")}
		}
		return nil
	})
	r.goTo("assist", "Assistant")
	r.say("Fetch the energy bill")
	r.Find("group", "Please sign in.")
	r.Key("ctrl+alt+Return")
	r.awaitControlled(true)
	r.FindText("You have control")
	r.Find("group", "Please sign in.").Find("button", "Hand Back")
	r.Type("tide")
	r.Key("Return")
	site.Expect(r.t, "signed in with tide")
	r.Key("ctrl+alt+Escape")

	r.Find("group", "What is the one-time code?")
	r.inspect("code")
	r.Key("ctrl+shift+j")
	r.awaitFocus("Your Answer")
	r.Key("Return") // which answers nothing while the field is empty
	r.Type("481516")
	r.Key("Return")
	r.awaitRest("and is saved.")
}

const redBrief = "## Morning brief\n\nGood morning!\n\n- Two pull requests wait for review\n" +
	"- **CI on main is red** since 02:14\n\nNothing else needs you."

func (r *rig) letTheNightPass() {
	r.model.When("Write the brief", agenttest.Answer{agenttest.Say(redBrief)})
	r.model.When("Check the fares", agenttest.Answer{agenttest.Say("The night train still costs 89.")})
	r.model.When("Read the meter", agenttest.Answer{agenttest.Refuse(agenttest.WrongKey)})
	r.model.When("Renew the permit",
		agenttest.Answer{agenttest.Call("ask_for_help", `{"reason": "The town hall wants the code from its letter."}`)})
	r.model.Add(func(request agenttest.Request) agenttest.Answer {
		if strings.Contains(request.LastMessage().Text, "is not done yet") {
			return agenttest.Answer{agenttest.Say("I am waiting.")}
		}
		return nil
	})
	r.model.When(
		"Update the libraries",
		agenttest.Answer{
			agenttest.Call("spawn_workers", `{"workers": [{"name": "Lockfiles", "task": "Refresh the locks"}]}`),
		},
		agenttest.Answer{agenttest.Say("Handed out.")},
	)
	r.model.When("Refresh the locks", agenttest.Answer{agenttest.Fail(400, "prompt is too long")})
	r.model.When("From your Worker", agenttest.Answer{agenttest.Say("All is taken care of.")})

	r.goTo("schedules", "Schedules")
	for _, run := range []struct{ bot, name, text, result string }{
		{"Watcher", "Fares", "Check the fares", "Done: The night train still costs 89."},
		{"Watcher", "Fares", "", "Done: "},
		{"Watcher", "Fares", "", "Done: "},
		{"Coder", "Libraries", "Update the libraries", "Done: All is taken care of."},
		{"Watcher", "Morning brief", "Write the brief", "Done: CI on main is red"},
		{"Assistant", "Parking permit", "Renew the permit", "Waiting for you"},
		{"Assistant", "Meter", "Read the meter", "Failed: "},
	} {
		if run.text != "" {
			nightly := client.When{Cron: "0 2 1 1 *", Zone: "Pacific/Kiritimati"}
			call(r, client.AddSchedule, client.NewSchedule{Bot: run.bot, Name: run.name, Text: run.text, When: nightly})
		}
		call(r, client.RunSchedule, client.ScheduleRef{Schedule: run.name})
		r.Await(run.name+" to end with "+run.result, func() bool {
			return slices.ContainsFunc(call(r, client.ListSchedules, client.Target{}), func(s client.Schedule) bool {
				return s.Name == run.name && strings.HasPrefix(s.LastResult, run.result)
			})
		})
		r.FindText(run.result)
	}
	r.FindText("Next try: ")
	r.inspect("schedules-results")
}

func (r *rig) readTheMorning() {
	r.Await("the call for help to outlast its Turn", func() bool {
		return slices.ContainsFunc(
			call(r, client.ListNews, client.Switch{}),
			func(n client.News) bool { return n.Kind == "waiting" },
		)
	})
	r.FindText("Waiting for you")
	r.Key("ctrl+i")
	r.FindText("7 tasks ran · 1 needs you · 2 failed · ")
	r.Find("list item", "Inbox").Find("label", "3")
	wrong, finished := r.Find("list", "Went Wrong"), r.Find("list", "Finished")
	wrong.Find("list item", "Meter")
	wrong.Find("label", "Lockfiles · Worker of Coder")
	finished.Find("label", "Watcher · 3 runs")
	r.inspect("morning")

	r.model.When("Revert last night", agenttest.Answer{agenttest.Say("It is reverted.")})
	r.tabTo("list item", "Morning brief")
	r.Key("Return")
	r.FindText("Two pull requests wait for review")
	r.Find("button", "Mark as Read")
	r.inspect("morning-unfolded")
	answer := r.Find("list item", "Morning brief").Find("text box", "Your Answer")
	r.Await("the field to have the focus", func() bool {
		if !answer.Focused() {
			r.Key("Tab")
			r.Settle()
		}
		return answer.Focused()
	})
	r.Type("Revert last night’s merge")
	r.Key("Return")
	r.FindText("It is reverted.")

	r.model.When("The code is 2342", agenttest.Answer{agenttest.Say("The permit is renewed.")})
	r.Key("ctrl+j")
	r.FindText("Renew the permit")
	r.say("The code is 2342")
	r.awaitRest("The permit is renewed.")
	if open := call(r, client.ListRequests, client.None{}); len(open) > 0 {
		r.t.Errorf("a reply in the composer has left open %+v", open)
	}
	r.Key("ctrl+j")
	r.Find("button", "Sign In…")
	r.Key("ctrl+j")
	r.FindText("Refresh the locks")
}
