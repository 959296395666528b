package main

import (
	"image"
	"image/color"
	"strings"
	"syscall"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
	"omacrew/computer/computertest"
)

// watchful reports what a page is not told through its fields.
const watchful = `<script>
	addEventListener("keydown", e => { if (e.ctrlKey && e.key == "k") { e.preventDefault(); report("ctrl+k") } })
	addEventListener("wheel", e => report("wheel " + Math.sign(e.deltaY)), {once: true})
	addEventListener("mousedown", e => window.from = e.clientX)
	addEventListener("mouseup", e => { if (e.clientX - from > 300) report("dragged") })
</script>`

// ownChildren lists the processes with that command which work for this rig's app.
func (r *rig) ownChildren(program string) (pids []int) {
	for pid, command := range testbed.Processes() {
		if strings.HasPrefix(command, program) && strings.Contains(command, r.paths.Runtime) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestThePersonHelpsABotSignIn(t *testing.T) {
	site := computertest.NewSite(t, map[string]string{"/": formPage(pink, "") + watchful})
	r := newRig(t)
	// Without an input method on the Host, Ctrl+Shift+U would go on to Chromium, which drops a number that is begun
	// before a busy page has reported the click that moved its focus.
	r.env = append(r.env, "GTK_IM_MODULE=simple")
	r.start()
	r.addBot("Ada")
	r.model.When("Sign in",
		agenttest.Answer{batch("computer", openURL(site.URL), clickAt(500, 300), typeText("ada@example.org"))},
		agenttest.Answer{agenttest.Call("ask_for_help", `{"reason": "Please type the password."}`)},
		agenttest.Answer{batch("computer", `{"action": "read_clipboard"}`)},
		agenttest.Answer{agenttest.Say("Thank you.")})
	// On a slow machine the call for help runs out, and its outcome comes as a Message. The replay of that second Turn
	// begins as the first one's does.
	r.model.When(
		"has helped",
		agenttest.Answer{batch("computer", `{"action": "click", "x": 500, "y": 300}, {"action": "read_clipboard"}`)},
		agenttest.Answer{agenttest.Say("Thank you.")},
	)
	r.model.Add(func(request agenttest.Request) agenttest.Answer {
		if strings.Contains(request.LastMessage().Text, "is not done yet") {
			return agenttest.Answer{agenttest.Say("I am waiting.")}
		}
		return nil
	})
	r.send("Sign in")
	r.awaitInViewer("Ada", pink)
	r.FindText("Ada needs your help")
	r.inspect("help")
	viewer := func() int { return r.Find("image", "Ada’s Screen").Bounds().Dx() }
	usualWidth := viewer()

	// Closing the viewer frees the seat, and the Bot still needs help.
	r.Find("group", "Please type the password.").Find("button", "Take Control").Press()
	r.awaitControlled(true)
	r.Find("toggle button", "Screen").Press()
	r.awaitControlled(false)
	r.Find("group", "Please type the password.").Find("button", "Take Control").Press()
	r.FindText("You have control")
	r.awaitInViewer("Ada", pink)

	r.Await("the Screen to have most of the window", func() bool { return viewer() > wideWidth*2/3 })
	r.AwaitGone("label", "Recent Frames")
	r.Save("takeover")
	r.Key("ctrl+k") // which would otherwise open Search
	site.Expect(t, "ctrl+k")
	at := r.onViewer(pink, 900, 750)
	r.Scroll(at.X, at.Y, 1)
	site.Expect(t, "wheel 1")
	r.Drag(at, r.onViewer(pink, 1275, 750))
	site.Expect(t, "dragged")

	r.clickScreen(pink, 900, 300)
	r.Key("ctrl+a")
	r.Key("ctrl+c")
	r.Await("the copy to reach the Host", func() bool {
		text, _ := r.command("wl-paste", "-n").Output() // it fails while there is nothing
		return string(text) == "ada@example.org"
	})
	offer := r.command("wl-copy", "--foreground", "s3cret")
	if err := offer.Start(); err != nil {
		t.Fatal(err)
	}
	defer offer.Wait()         //nolint:errcheck // it is killed
	defer offer.Process.Kill() //nolint:errcheck // it may have ended
	r.Await("the Host's new clipboard", func() bool { return r.onHost("wl-paste", "-n") == "s3cret" })

	// The takeover goes on in full screen, and outlives WayVNC.
	r.Key("F11")
	r.Find("button", "Leave Full Screen")
	r.AwaitPicture("the page to fill the monitor", func(picture image.Image) bool { return share(picture, pink) > 0.5 })
	r.Save("full-screen")
	for _, pid := range r.ownChildren("wayvnc") {
		_ = syscall.Kill(pid, syscall.SIGKILL)
		testbed.AwaitExit(t, pid, "WayVNC")
	}
	r.Await("a new WayVNC", func() bool { return len(r.ownChildren("wayvnc")) == 1 })
	r.clickScreen(pink, 400, 600)
	r.Key("ctrl+v")
	r.Key("ctrl+shift+u") // the Host's input method makes the next character
	r.Type("1f511 xy")
	r.Key("BackSpace")
	r.Key("Return")
	site.Expect(t, "a=ada%40example.org&b=s3cret%F0%9F%94%91x")
	r.Key("F11")
	r.Find("button", "Full Screen")
	r.Find("button", "Hand Back").Press()

	r.awaitRest("Thank you.")
	r.Find("list item", "Ada")
	r.Await("the Screen to give the room back", func() bool { return viewer() == usualWidth })
	results := strings.Join(append(r.model.Last().Texts(agenttest.Tool), r.model.Last().Prompt().Text), "\n")
	if !strings.Contains(results, "The person has helped") || strings.Contains(results, "s3cret") {
		t.Errorf("the Bot was told:\n%s", results)
	}

	// The replay opens at its call, and leads back to it.
	r.Find("button", "Replay").Press()
	r.Find("image", "The Screen before a click at 500, 300")
	r.findPixel("the click's mark", color.RGBA{R: 0xe0, G: 0x1b, B: 0x24})
	r.inspect("replay")
	r.Key("Right")
	r.Find("image", "The Screen")
	r.FindText("2 of ")
	r.Find("button", "Show the Tool Call").Press()
	r.AwaitGone("button", "Show the Tool Call")
	r.findPixel("the mark on the tool call", accent())

	// The newest of the recent frames opens the replay at its end. Space plays it from wherever it is.
	r.inspect("recent-frames")
	r.FindText("Replay from ").Click()
	r.Find("button", "Play")
	if r.Find("button", "Next Picture").Enabled() {
		t.Error("the newest frame is not the last of the replay")
	}
	r.Await("the slider to have the focus", r.Find("slider", "Picture").Focused)
	r.Key("Home")
	r.Find("image", "The Screen before a click at 500, 300")
	r.Key("space")
	r.Await("the replay to stop at its end", func() bool {
		return r.Has("button", "Play") && !r.Find("button", "Next Picture").Enabled()
	})
}

func TestThePersonOpensAndReleasesAScreenOfTheirChosenSize(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	r.Find("list item", "Screens").Click()
	r.FindText("No Screen in Use")
	r.inspect("wall-empty")
	r.Find("list item", "Ada").Click()

	r.openPreferences("Computer")
	r.tabTo("combo box", "Size")
	r.Find("combo box", "Size").Click()
	r.Find("label", "Custom").Click()
	r.Find("spin button", "Width")
	r.Settle()
	r.Key("Tab")
	r.Settle()
	r.Key("ctrl+a")
	r.Type("1366\t")
	r.inspect("preferences-screens")
	r.Key("Escape")
	r.AwaitGone("combo box", "Size")

	r.Key("ctrl+shift+s")
	r.FindText("Nothing on the Screen")
	r.inspect("screen-idle")
	r.Find("button", "Open the Browser").Press()
	r.FindText("You have control")
	r.AwaitPicture("the browser's empty page", func(image.Image) bool {
		return share(r.shoot("Ada"), color.RGBA{R: 255, G: 255, B: 255}) > 0.5
	})
	if got := r.screens(); len(got) != 1 || got[0].Width != 1366 || got[0].Height != 810 || !got[0].Controlled {
		t.Errorf("the Screens are %+v", got)
	}
	r.Key("ctrl+alt+Escape")
	r.awaitControlled(false)
	r.Await("the composer to have the focus again", r.Find("text box", "Message").Focused)

	// A takeover that ends from elsewhere sends the keys that follow nowhere.
	r.Key("ctrl+alt+Return")
	r.FindText("Ctrl+Alt+Escape hands it back")
	call(r, client.HandBack, client.Target{Bot: "Ada"})
	r.FindText("You no longer have control")
	r.Type("ssword")
	r.Settle()
	if r.Find("text box", "Message").Text() != "" {
		t.Error("keys that were meant for the Screen went into the composer")
	}

	r.Find("toggle button", "Screen Menu").Press()
	r.Find("", "Release the Screen…").Press()
	r.Find("button", "Release").Press()
	r.FindText("Nothing on the Screen")
	if got := r.screens(); len(got) > 0 {
		t.Errorf("the Screens are %+v", got)
	}
}
