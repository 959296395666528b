package main

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
	"omacrew/computer/computertest"
)

func browsers() (pids []int) {
	for pid, command := range testbed.Processes() {
		if strings.Contains(command, "--remote-debugging-pipe") && !strings.Contains(command, "--type=") {
			pids = append(pids, pid)
		}
	}
	slices.Sort(pids)
	return pids
}

func TestABotFillsAFormWhileThePersonWatches(t *testing.T) {
	r := newRig(t)
	r.fillAForm(r.start, r.start)
}

// fillAForm is the main job, from the first start to a Thread that goes on after a restart.
func (r *rig) fillAForm(start, restart func()) {
	t := r.t
	const name, note = "Zoë O'Neil <b>&", "0123456789xyz!end café 日本 🙂"
	site := computertest.NewSite(t, map[string]string{"/": `<body style="background:#` + hex(pink) + `">
		<form onsubmit="report(new URLSearchParams(new FormData(this)).toString()); return false">
		<input name=name style="position:fixed;left:100px;top:100px;width:700px;height:300px;font-size:40px">
		<input name=note style="position:fixed;left:100px;top:420px;width:700px;height:60px;font-size:40px"><button>Send</button></form>`})

	streaming := agenttest.NewGate()
	r.model.When("Fill in",
		agenttest.Answer{
			agenttest.Think("I need the form first."),
			agenttest.Say("Opening the page "),
			streaming.Hold(),
			agenttest.Say("now."),
			agenttest.Call("computer", fmt.Sprintf(`{"actions": [{"action": "open_url", "url": %q}]}`, site.URL)),
		},
		agenttest.Answer{agenttest.Call("computer", fmt.Sprintf(`{"actions": [{"action": "click", "x": 400, "y": 350},
			{"action": "type", "text": %q}, {"action": "key", "key": "Tab"}, {"action": "type", "text": %q},
			{"action": "key", "key": "Return"}]}`, name, note))},
		agenttest.Answer{agenttest.Say("The form is sent.")},
	)
	start()
	call(r, client.SetEndpoint, client.Endpoint{Agent: "pi", URL: r.model.URL()})

	r.Find("button", "Create a Bot")
	r.inspect("welcome")
	r.Find("button", "Create a Bot").Press()
	r.fill("Name", "R&D <b>")
	r.fill("Instructions", "You fill in forms carefully.")
	r.inspect("new-bot")
	r.Find("button", "Create").Press()
	r.Find("list item", "R&D <b>")
	r.AwaitGone("text box", "Instructions")
	r.awaitFocus("Message")
	r.inspect("new-thread")

	r.send("Fill in the form, please")
	r.FindText("Opening the page") // while the model is still speaking
	streaming.Open()
	site.Expect(t, "name="+url.QueryEscape(name)+"&note="+url.QueryEscape(note))
	r.awaitRest("The form is sent.")
	r.awaitInViewer("R&D <b>", pink)
	r.inspect("screen")

	asked := r.model.Last()
	if !strings.Contains(asked.System, "You fill in forms carefully.") {
		t.Errorf("the Instructions are not in the system prompt:\n%s", asked.System)
	}
	if pictures := asked.LastMessage().Pictures; len(pictures) != 1 {
		t.Fatalf("the model got %d pictures", len(pictures))
	}
	computertest.Decode(t, asked.LastMessage().Pictures[0]).Expect(t, 1420, 750, "d02090")

	// The viewer comes and goes, and the browser stays.
	before := browsers()
	r.Find("toggle button", "Screen").Press()
	r.AwaitGone("image", "R&D <b>’s Screen")
	for pid, command := range testbed.Processes() {
		if strings.HasPrefix(command, "wayvnc") {
			testbed.AwaitExit(t, pid, command)
		}
	}
	r.Find("toggle button", "Screen").Press()
	r.awaitInViewer("R&D <b>", pink)
	if after := browsers(); len(before) == 0 || !slices.Equal(before, after) {
		t.Errorf("the browser was %v and is %v", before, after)
	}

	thread := r.latestThread("R&D <b>")
	var kinds []string
	for _, entry := range thread.Entries {
		kinds = append(kinds, entry.Kind)
	}
	if want := strings.Fields("user thinking text tool tool text"); !slices.Equal(kinds, want) {
		t.Errorf("Entries are %v, want %v", kinds, want)
	}

	r.quit()
	if left := browsers(); len(left) > 0 {
		t.Errorf("the browser outlived the app: %v", left)
	}
	restart()
	r.FindText("Opening the page now.")
	r.FindText("The form is sent.")
	if diff := cmp.Diff(thread, r.latestThread("R&D <b>")); diff != "" {
		t.Errorf("the Thread changed over the restart:\n%s", diff)
	}
	r.send("Thank you")
	r.awaitRest("You said: Thank you")
	if got, want := r.model.Last().Texts(agenttest.User), []string{
		"Fill in the form, please",
		"Thank you",
	}; !slices.Equal(got, want) {
		t.Errorf("the model was shown %q, want %q", got, want)
	}
	if now := r.latestThread("R&D <b>").NativeSession; now == "" || now != thread.NativeSession {
		t.Errorf("the Native Session was %q and is %q", thread.NativeSession, now)
	}
}

func TestTheTourBooksATable(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.run(testbed.Build(t, "agents/agenttest/tour"), testbed.Build(t, "cmd/omacrew"))
	r.FindText("The model is scripted")
	r.awaitRest("The confirmation is still on my Screen.")
	viewer := r.Find("image", "Ada’s Screen")
	r.AwaitPicture("the confirmation, which unlike the form has no orange button", func(whole image.Image) bool {
		live := viewer.Bounds() // since the frames beside it still show the form
		picture := image.NewRGBA(image.Rectangle{Max: live.Size()})
		draw.Draw(picture, picture.Rect, whole, live.Min, draw.Src)
		return share(picture, color.RGBA{R: 0xfd, G: 0xf8, B: 0xee}) > 0.03 &&
			share(picture, color.RGBA{R: 0xd9, G: 0x64, B: 0x3a}) == 0
	})
	r.inspect("tour")
}
