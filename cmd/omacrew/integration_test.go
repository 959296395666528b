package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
	"omacrew/computer/host/hosttest"
	"omacrew/computer/host/session"
)

func (r *rig) awaitPart(name string, on bool) {
	r.t.Helper()
	r.Await("the part "+name+" to change", func() bool {
		return slices.ContainsFunc(call(r, client.ListParts, client.None{}), func(p client.Part) bool {
			return p.Name == name && p.On == on
		})
	})
}

func TestTheFirstAnswerIsFollowedByOnePageOfParts(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	// The window is on Sway. Only its configuration and its socket are Hyprland's.
	hyprland := hosttest.NewHyprland(t, hosttest.Lua)
	hyprland.Change(func(s *hosttest.HyprlandState) { s.Bindings = []hosttest.Binding{{Modmask: 72, Key: "P"}} })
	runtime := session.Session{Env: r.Env()}.Runtime("hypr")
	if err := os.Symlink(filepath.Join(hyprland.Runtime, "hypr"), runtime); err != nil {
		t.Fatal(err)
	}
	r.env = append(r.env, "HYPRLAND_INSTANCE_SIGNATURE=standin_1")
	r.homeFile(".config/hypr/hyprland.lua", "-- mine\n")
	r.homeFile(".local/share/omarchy/bin/omarchy-shell", "#!/bin/sh\necho omarchy-shell is not running >&2; exit 1")
	r.start()
	call(r, client.SetEndpoint, client.Endpoint{Agent: "pi", URL: r.model.URL()})
	r.Find("button", "Create a Bot").Press()
	r.fill("Name", "Ada")
	r.Find("button", "Create").Press()

	r.AwaitGone("text box", "Name")
	r.send("Hello")
	r.awaitRest("You said: Hello")
	r.Find("button", "Add to Your Desktop…")
	r.inspect("parts-banner")
	r.Find("button", "Add to Your Desktop…").Press()
	r.Find("switch", "Bots in the Launcher").Click()
	r.inspect("parts-offer")
	r.resize(360, 720)
	last, buttons := r.Find("switch", "Start at Login").Bounds(), r.Find("button", "Add Selected").Bounds()
	if last.Max.Y > buttons.Min.Y {
		t.Errorf("in a narrow window the last row, at %v, runs below the buttons at %v", last, buttons)
	}
	r.resize(wideWidth, wideHeight)
	r.Find("button", "Add Selected").Press()
	r.FindText("omarchy-shell is not running")
	r.FindText("stay as they are: Super+Alt+P")
	r.inspect("parts-offer-failed")
	r.homeFile(".local/share/omarchy/bin/omarchy-shell", `#!/bin/sh`+"\n"+`echo '[{"id":"org.omacrew.status"}]'`)
	r.homeFile(".local/share/omarchy/bin/omarchy", "#!/bin/sh\n")
	r.Find("button", "Add Selected").Press()
	r.FindText("has been added to your desktop")
	for name, on := range map[string]bool{"keys": true, "bar": true, "login": true, "entries": false} {
		r.awaitPart(name, on)
	}
	r.awaitFocus("Message")
}

func TestDesktopIntegration(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	if err := os.Chmod(r.homeFile(".local/share/omarchy/bin/elephant", "#!/bin/sh\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	r.start()
	r.addBot("Ada")
	if r.Has("button", "Start at Login") {
		t.Error("a start at login is offered without a Schedule")
	}
	call(
		r,
		client.AddSchedule,
		client.NewSchedule{Bot: "Ada", Text: "Water the plants", When: client.When{Every: "2h"}},
	)
	r.Find("button", "Do Not Start at Login")
	r.inspect("login-offer")
	r.Find("button", "Start at Login").Press()
	r.awaitPart("login", true)
	r.AwaitGone("button", "Start at Login")

	r.Key("ctrl+comma")
	r.FindText("ask a Bot, in Walker")
	r.inspect("preferences-integration")
	if r.Has("switch", "Bar Widget") {
		t.Error("the bar widget is offered without Omarchy 4")
	}
	r.Find("switch", "Start at Login").Click()
	r.awaitPart("login", false)
	r.Find("switch", "Walker Search").Click()
	r.FindText("Restart Elephant and Walker")
	r.awaitPart("walker", true)
	r.homeFile(".config/walker/config.toml", "<menus:omacrew>")
	r.Find("switch", "Walker Search").Click()
	r.FindText("config.toml was not changed")
	r.inspect("preferences-integration-failed")
	if call(r, client.TakeLoginOffer, client.None{}).On {
		t.Error("a start at login is offered again")
	}
	r.Key("Escape")

	t.Log("a row of Walker opens its Thread")
	r.model.When("Plan the trip", agenttest.Answer{agenttest.Say("The ferry leaves at nine.")})
	call(r, client.Send, client.Outgoing{Target: client.Target{Bot: "Ada"}, Text: "Plan the trip", Wait: true})
	call(r, client.Open, client.Destination{Page: "schedules"})
	r.Find("button", "New Schedule")
	link := call(r, client.ListRows, client.Query{Text: "ferry"})[0].Link
	if said, err := r.command(
		testbed.Build(t, "cmd/omacrewctl"), "walker", "choose", "--", link, "ferry",
	).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	r.awaitRest("The ferry leaves at nine.")
}

func TestLoginOfferCanBeTurnedDown(t *testing.T) {
	testbed.Slow(t)
	r := startWithBot(t)
	call(
		r,
		client.AddSchedule,
		client.NewSchedule{Bot: "Ada", Text: "Water the plants", When: client.When{Every: "2h"}},
	)
	r.Find("button", "Do Not Start at Login").Press()
	r.AwaitGone("button", "Start at Login")
	r.awaitPart("login", false)
	if call(r, client.TakeLoginOffer, client.None{}).On {
		t.Error("it is offered again")
	}
}
