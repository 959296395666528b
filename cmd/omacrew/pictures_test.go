package main

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
	"omacrew/computer/computertest"
)

// The window is small enough for its text to stay legible in a page of the manual.
const pictureWidth, pictureHeight = 1120, 700

const crewWidth, crewHeight = 1320, 760

// TestTheManualsPictures sets up the scenes that build-aux/pictures saves. Each asserts what its picture shows.
func TestTheManualsPictures(t *testing.T) {
	testbed.Slow(t)
	for name, scene := range map[string]func(*rig){
		"crew":            crewScene,
		"get-started":     newBotScene,
		"work-on-code":    codeScene,
		"review":          reviewScene,
		"steer":           groupScene,
		"work-on-the-web": webScene,
		"overnight":       teamScene,
		"schedules":       schedulesScene,
		"morning":         morningScene,
		"agents":          agentsScene,
		"plugins":         pluginsScene,
		"your-desktop":    desktopScene,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.start()
			r.resize(pictureWidth, pictureHeight)
			for _, bot := range []string{"Assistant", "Researcher", "Coder"} {
				r.addBot(bot)
			}
			scene(r)
			corner := r.Find("window", "Omacrew").Bounds().Max
			r.Scroll(corner.X-1, corner.Y-1, 0) // takes the pointer out of the picture
			r.Save(name)
		})
	}
}

// showBot opens a Bot's latest Thread.
func (r *rig) showBot(name string) {
	r.t.Helper()
	r.Find("list item", name).Click()
	r.Settle()
}

func newBotScene(r *rig) {
	r.Key("ctrl+shift+n")
	r.fill("Name", "Reviewer")
	r.Find("", "Reviewer").Click()
	r.FindText("You review code and change nothing.")
	r.Find("button", "Create")
}

func groupScene(r *rig) {
	call(r, client.CreateGroup, client.NewGroup{Name: "Tide App", Members: []string{"Coder", "Researcher"}})
	r.scriptBot("Researcher",
		agenttest.Answer{agenttest.Call("hand_over", `{"to": "Coder", "text": "Use 745 minutes as the period."}`)},
		agenttest.Answer{agenttest.Say("A tide takes **12 h 25 min**, so we drift by 50 minutes a day.")})
	r.scriptBot("Coder", agenttest.Answer{agenttest.Say("Friday’s high water is then at 09:05, as in the almanac.")})
	call(r, client.Send, client.Outgoing{
		Target: client.Target{Bot: "Tide App"}, Text: "@Researcher why are our times wrong?", Wait: true,
	})
	r.showBot("Tide App")
	r.awaitRest("as in the almanac")
	r.FindText("Researcher hands over to Coder")
}

func reviewScene(r *rig) {
	codeScene(r)
	r.Key("ctrl+g")
	r.Find("list", "Lines")
	r.Settle()
	r.Key("c")
	r.awaitFocus("Comment")
	r.Type("Add a test for midnight")
	r.Key("Return")
	r.Find("button", "Send 1 Comment…")
}

func codeScene(r *rig) {
	project := r.inHome("Work/tides")
	writeFile(r.t, filepath.Join(project, "clock.py"),
		"def clock(minutes):\n    hours, minutes = divmod(minutes, 60)\n    return f\"{hours}:{minutes}\"\n")
	r.inFolder(project, "chmod -x clock.py; git init --quiet --initial-branch=main")
	r.model.When("9:5",
		agenttest.Answer{agenttest.Call("read", `{"path": "clock.py"}`)},
		agenttest.Answer{agenttest.Call("edit",
			`{"path": "clock.py", "edits": [{"oldText": "{hours}:{minutes}", "newText": "{hours:02}:{minutes:02}"}]}`)},
		agenttest.Answer{agenttest.Say("`clock` did not pad its numbers. It now gives **09:05**. " +
			"The project has no tests, so I have run none.")})
	call(r, client.Send, client.Outgoing{
		Target: client.Target{
			Bot: "Coder",
		},
		Text:   "High water shows as 9:5. Please fix it.",
		Folder: project,
		Wait:   true,
	})
	r.showBot("Coder")
	r.awaitRest("I have run none.")
	r.Find("toggle button", "Edited clock.py").Press()
	r.FindText(`    return f"{hours:02}:{minutes:02}"`)
}

const bookingPage = `<title>The Example Kitchen</title><style>
	body { margin: 0; display: grid; place-items: center; height: 100vh; background: #16423c; font: 40px sans-serif }
	main { padding: 30px 90px; border-radius: 28px; background: #fdf8ee; color: #1d2b28 }
	input, button { font: inherit }</style>
	<main><h1>The Example Kitchen</h1><form onsubmit="book(this); return false">
	<p><input name=when aria-label=When> <button>Book</button></form></main>
	<script>function book(form) {
		const when = form.when.value
		form.innerHTML = "<p>Your table for two is booked.<p><b>" + when + "</b>, in the quiet corner"
		report(when)
	}</script>`

func webScene(r *rig) {
	r.showBot("Assistant")
	bookTable(r)
}

func bookTable(r *rig) {
	site := computertest.NewSite(r.t, map[string]string{"/book": bookingPage})
	r.model.When("Book a table",
		agenttest.Answer{
			agenttest.Say("I’ll open the booking form."),
			batch("browser", fmt.Sprintf(`{"action": "navigate", "url": %q}`, site.URL+"/book")),
		},
		agenttest.Answer{batch("browser",
			`{"action": "fill", "ref": "e1", "text": "Friday, 19:30"}`, `{"action": "click", "ref": "e2"}`)},
		agenttest.Answer{agenttest.Say("Your table is booked:\n\n- **When:** Friday, 19:30\n" +
			"- **Where:** the quiet corner\n\nThe confirmation is still on my Screen.")})
	r.send("Book a table for two on Friday")
	site.Expect(r.t, "Friday, 19:30")
	r.awaitRest("still on my Screen.")
	r.awaitInViewer("Assistant", color.RGBA{R: 0x16, G: 0x42, B: 0x3c})
	r.Find("button", "Take Control")
}

// crewScene is the README's: one Bot at work on its Screen, beside what the others have to say.
func crewScene(r *rig) {
	r.switchTheme("tokyo-night", tokyoNight)
	r.quit()
	r.start()
	r.resize(crewWidth, crewHeight)
	r.model.When("Keep an eye", agenttest.Answer{agenttest.Say("The night train to Oslo has dropped to 79.")})
	r.model.When("Review the pull", agenttest.Answer{agenttest.Say("All 214 tests pass again.")})
	r.model.When("Write my morning", agenttest.Answer{agenttest.Say("Two meetings, and the parcel comes at noon.")})
	r.model.When("Renew the parking", agenttest.Answer{agenttest.Say("The permit is renewed until June.")})
	r.showBot("Assistant")
	for _, task := range [][2]string{
		{"Researcher", "Keep an eye on the fares"}, {"Coder", "Review the pull request"},
		{"Assistant", "Renew the parking permit"}, {"Assistant", "Write my morning brief"},
	} {
		call(r, client.Send, client.Outgoing{Target: client.Target{Bot: task[0]}, Text: task[1], Wait: true})
	}
	r.Key("ctrl+n")
	bookTable(r)
}

func teamScene(r *rig) {
	r.model.When("Compare three ways",
		agenttest.Answer{agenttest.Call("spawn_workers", `{"workers": [
			{"name": "Trains", "task": "Find the night trains", "project": "Trip to Oslo"},
			{"name": "Ferries", "task": "Find the ferry crossings", "project": "Trip to Oslo"},
			{"name": "Coaches", "task": "Find the coach routes", "project": "Trip to Oslo"}]}`)},
		agenttest.Answer{agenttest.Say("Three Workers are on it.")})
	statuses := map[string]string{
		"Find the night trains":    "Reading the winter timetable",
		"Find the ferry crossings": "Comparing cabins on two lines",
	}
	for task, status := range statuses {
		r.model.When(task,
			agenttest.Answer{agenttest.Call("set_status", fmt.Sprintf(`{"status": %q}`, status))},
			agenttest.Answer{agenttest.NewGate().Hold()})
	}
	r.model.When("Find the coach routes", agenttest.Answer{agenttest.Say("One coach leaves every evening.")})
	r.model.When("From your Worker", agenttest.Answer{agenttest.Say("The coach is in. Two to go.")})
	r.must("omacrewctl", "settings", "--max-agents", "4")
	r.showBot("Researcher")
	r.send("Compare three ways to get to Oslo")
	r.FindText("Two to go.")
	r.Key("ctrl+t")
	for _, status := range statuses {
		r.Find("list", "Bots and Workers").Find("label", status)
	}
	r.Find("list", "Bots and Workers").Find("list item", "Coaches")
}

func schedulesScene(r *rig) {
	downloads := r.inHome("Downloads")
	if err := os.MkdirAll(downloads, 0o700); err != nil {
		r.t.Fatal(err)
	}
	r.Key("ctrl+shift+h")
	for _, schedule := range []client.NewSchedule{
		{Bot: "Assistant", Name: "Morning mail", Text: "Sum up my unread mail", When: client.When{Cron: "0 9 * * 1-5"}},
		{Bot: "Coder", Name: "Nightly tests", Text: "Run the slow tests", When: client.When{Cron: "0 2 * * *"}},
		{Bot: "Assistant", Name: "Downloads", Text: "File what is new", When: client.When{Every: "2h"},
			CheckFolder: downloads},
	} {
		call(r, client.AddSchedule, schedule)
		r.Find("switch", "Run "+schedule.Name+" on schedule")
	}
	r.FindText("Every day at 02:00")
}

func morningScene(r *rig) {
	r.model.When("Write the brief", agenttest.Answer{agenttest.Say(redBrief)})
	r.model.When("Check the fares", agenttest.Answer{agenttest.Say("The night train to Oslo has dropped to 79.")})
	r.model.When("Run the slow tests", agenttest.Answer{agenttest.Refuse(agenttest.WrongKey)})
	r.model.When("Renew the parking",
		agenttest.Answer{agenttest.Call("ask_for_help", `{"reason": "The town hall wants the code from its letter."}`)})
	r.Key("ctrl+i")
	for _, task := range [][2]string{
		{"Researcher", "Check the fares"}, {"Assistant", "Write the brief"}, {"Coder", "Run the slow tests"},
	} {
		call(r, client.Send, client.Outgoing{Target: client.Target{Bot: task[0]}, Text: task[1], Wait: true})
	}
	call(r, client.Send, client.Outgoing{Target: client.Target{Bot: "Assistant"}, Text: "Renew the parking permit"})
	r.FindText("3 tasks ran · 1 needs you · 1 failed")
}

func agentsScene(r *rig) {
	r.Find("toggle button", "Main Menu").Press()
	r.Find("menu item", "Agents").Press()
	r.FindText("Each Bot runs on one of these.")
	call(r, client.ListAgents, client.AgentRef{})
	r.FindText("Ready")
	r.Await("the probes to end", func() bool { return r.Find("button", "Check Again").Enabled() })
}

func pluginsScene(r *rig) {
	writeFile(r.t, filepath.Join(r.bin, "example-server"), "#!/bin/sh\nexec "+testbed.Everything(r.t)+" stdio\n")
	call(r, client.AddPlugin, client.PluginEdit{
		Name: "example", Command: []string{"example-server"}, ExcludeTools: []string{"get-env"},
	})
	r.Await("its tools", func() bool {
		return call(r, client.ShowPlugin, client.PluginRef{Plugin: "example"}).State == "ready"
	})
	// Without a keyring, the dialog would name a file in the test's folder.
	r.Start(nil, "gnome-keyring-daemon", "--foreground", "--components=secrets")
	r.must("gdbus", "wait", "--session", "--timeout=60", "org.freedesktop.secrets")
	r.Key("ctrl+p")
	r.FindText("kept in your keyring")
	r.Find("label", "example").Click()
	r.FindText("get-sum")
	r.FindText("Withheld: get-env")
	r.Find("switch", "Offer example to Bots")
}

func desktopScene(r *rig) {
	r.Key("ctrl+shift+d")
	r.FindText("No Activity Yet")
	begin := r.attach("Editor")
	r.expectReply(begin("list_windows", nil), `"count":1`)
	r.expectReply(begin("list_monitors", nil), `"count":1`)
	begin("write_clipboard", map[string]string{"text": "The ferry leaves at 14:00."})
	r.FindText("The ferry leaves at 14:00.")
	r.Find("button", "Allow Once")
}
