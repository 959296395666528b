package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"omacrew/agents/control/client"
	"omacrew/computer/computertest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/build-aux/testbed"
)

// currentMatch is the colour behind the match that was searched for, and otherMatch that behind the rest.
var currentMatch, otherMatch = color.RGBA{R: 0xff, G: 0xa3, B: 0x48}, color.RGBA{R: 0xf8, G: 0xe4, B: 0x5c}

// startSteady starts the app with a model, so that no banner comes late and moves the text under the pointer.
func (r *rig) startSteady() {
	r.t.Helper()
	r.start()
	call(r, client.SetEndpoint, client.Endpoint{Agent: "pi", URL: r.model.URL()})
	r.FindText("scripted")
	r.Settle()
}

// textAt is where a label of a reply is. AT-SPI leaves out the padding of the transcript and of the label's block.
func (r *rig) textAt(text string) image.Rectangle {
	r.t.Helper()
	return r.Find("log", "Transcript").Find("label", text).Bounds().Add(image.Pt(18, 3))
}

func TestASelectionRunsAcrossBlocksAndCopiesAsText(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.seed(func(h *history) { h.thread(h.bot("Ada"), "Tidy the greeting", showcase) })
	r.startSteady()
	const whole = "What I changed\n\nThe greeting is now one function, with name as its only argument. " +
		"See the style guide.\n\n" + code + "\n\n1. Renamed the file\n2. Added a test\n   - for an empty name\n" +
		"   - for 日本語\n\nMake it work, then make it clever plain.\n\n" +
		"Case\tBefore\tAfter\nShort name\t12 ns\t3 ns\nLong name\t140 ns\t9 ns\n\nThat is all."
	copied := func(what, want string) {
		t.Helper()
		r.Settle()
		r.Key("ctrl+c")
		r.Await(what, func() bool { return r.clipboard() == want })
	}
	r.fill("Message", "x")
	r.Key("ctrl+a")
	copied("the draft", "x")

	start, end := r.textAt(code), r.textAt("12 ns")
	r.Drag(start.Min.Add(image.Pt(1, 14)), image.Pt(end.Max.X-6, end.Max.Y-8))
	part := whole[strings.Index(whole, code):strings.Index(whole, "\t3 ns")]
	copied("what was dragged over", part)
	if got := r.onHost("wl-paste", "--primary", "--no-newline"); got != part {
		t.Errorf("the middle button would paste %q", got)
	}
	r.inspect("selection")

	r.Key("ctrl+a")
	copied("the reply", whole)
	r.Key("ctrl+a")
	r.Find("label", "That is all.").RightClick()
	r.Find("menu item", "Copy").Press()
	r.Await("the Thread", func() bool { return r.clipboard() == "Tidy the greeting\n\n"+whole })

	// A drag within one label is still that label's own, and takes the place of the other.
	item := r.textAt("Added a test")
	r.Drag(item.Min.Add(image.Pt(1, 8)), image.Pt(item.Max.X-5, item.Min.Y+8))
	copied("the item", "Added a test")
}

func TestADragBeyondTheViewScrolls(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.seed(func(h *history) {
		h.thread(h.bot("Ada"), "A list", strings.Repeat("- Next\n", 50)+"- Last")
	})
	r.startSteady()
	r.fill("Message", "x")
	last := r.textAt("Last")
	r.Drag(image.Pt(last.Max.X-5, last.Min.Y+8), image.Pt(last.Min.X, 1))
	r.Find("button", "Go to the End")
	r.Key("ctrl+c")
	r.Await("the selection", func() bool {
		return strings.HasSuffix(r.clipboard(), strings.Repeat("Next\n- ", 24)+"Last")
	})
}

// longReply has a rare word far beyond what is laid out at first.
func longReply() string {
	var reply strings.Builder
	for i := range 1200 {
		fmt.Fprintf(&reply, "## Part %d\n\nThe tide is the same as it was the day before.\n\n", i)
	}
	return reply.String() + "## The **lost** walrus\n\n" + strings.Repeat("More.\n\n", 60)
}

// awaitMatchIn waits until the current match is in view, in the label with that text.
func (r *rig) awaitMatchIn(text string) {
	r.t.Helper()
	label := r.Find("label", text)
	r.AwaitPicture("the match in "+text, func(picture image.Image) bool {
		for at := range pixelsOf(picture, currentMatch) {
			return at.In(label.Bounds().Inset(-20))
		}
		return false
	})
}

func TestFindReachesEntriesThatAreNotLoaded(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.seed(func(h *history) {
		texts := []string{"Where is the lost walrus?", "| Who |\n|-|\n| A *lost* walrus |"}
		for i := range 200 {
			texts = append(texts, fmt.Sprintf("Question %d.", i), fmt.Sprintf("Answer %d.", i))
		}
		h.thread(h.bot("Ada"), append(texts, "And now?", "No **lost** Walrus.")...)
	})
	r.start()
	r.FindText("And now?")
	r.Key("ctrl+f")
	r.awaitFocus("Find in Thread")
	r.Type("ost walr")
	r.FindText("3 of 3")
	r.awaitMatchIn("No lost Walrus.")

	r.Key("Return")
	r.FindText("2 of 3")
	r.awaitMatchIn("A lost walrus")
	r.findPixel("the other match", otherMatch)
	r.inspect("find")
	r.Key("Return")
	r.awaitMatchIn("Where is the lost walrus?")
	r.Key("Return")
	r.awaitMatchIn("No lost Walrus.")
	r.Key("shift+Return")
	r.FindText("1 of 3")

	r.Key("End")
	r.Type("x")
	r.FindText("No matches")
	r.Key("BackSpace")
	r.FindText("3 of 3")
	r.Key("Escape")
	r.awaitFocus("Message")
	r.AwaitPicture("the marks to go", func(picture image.Image) bool { return share(picture, currentMatch) == 0 })
}

func TestASearchHitLateInALongReplyIsMarked(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.seed(func(h *history) {
		h.thread(h.bot("Ada"), "A long one", longReply())
		h.thread(h.bot("Bo"), "Something else", "Nothing here.")
	})
	r.start()
	r.FindText("Nothing here")
	r.Key("ctrl+k")
	r.awaitFocus("Search")
	r.Type("the walr")
	r.Find("list item", "Ada · A long one")
	r.Key("Return")
	r.awaitMatchIn("The lost walrus")
	r.inspect("hit")
}

func TestZoomIsRemembered(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.seed(func(h *history) { h.thread(h.bot("Ada"), "Tidy the greeting", showcase) })
	r.start()
	width := func() int { return r.Find("label", "Tidy the greeting").Bounds().Dx() }
	r.FindText("That is all.")
	usual := width()
	for range 3 {
		r.Key("ctrl+equal")
	}
	r.Await("larger text", func() bool { return width() > usual*13/10 })
	r.inspect("zoom")
	r.quit()
	r.start()
	r.Await("larger text after a restart", func() bool { return width() > usual*13/10 })
	r.Key("ctrl+0")
	r.Await("the usual text", func() bool { return width() == usual })
	r.Key("ctrl+minus")
	r.Await("smaller text", func() bool { return width() < usual })
}

func filledPNG(t *testing.T, fill color.RGBA) string {
	picture := image.NewRGBA(image.Rect(0, 0, 480, 120))
	draw.Draw(picture, picture.Bounds(), image.NewUniform(fill), image.Point{}, draw.Src)
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		t.Fatal(err)
	}
	return encoded.String()
}

func TestPathsOpenTheEditorAndOnlyOwnPicturesShow(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.env = append(r.env, "EDITOR=vi", "VISUAL=vi")
	terminal := r.standIn("xdg-terminal-exec")
	own, foreign := color.RGBA{R: 0x26, G: 0xa2, B: 0x69, A: 0xff}, color.RGBA{R: 0xc0, G: 0x1c, B: 0xc8, A: 0xff}
	app, private := r.homeFile("abs/app.py", "pass\n"), r.homeFile("private.png", filledPNG(t, foreign))
	limiter := filepath.Join(r.workspace(), "shop/limiter.py")
	r.seed(func(h *history) {
		writeFile(t, limiter, "pass\n")
		writeFile(t, filepath.Join(r.workspace(), "out/chart.png"), filledPNG(t, own))
		h.check(os.Symlink(private, filepath.Join(r.workspace(), "link.png")))
		h.check(os.Symlink(app, filepath.Join(r.workspace(), "link.py")))
		above, err := filepath.Rel(r.workspace(), private)
		h.check(err)
		h.thread(h.bot("Ada"), "Where?", fmt.Sprintf(
			"![one](link.png) ![two](%s) ![three](%s)\n\n![The chart](out/chart.png)\n\n"+
				"- [limiter.py](shop/limiter.py)\n- %s:7\n- `limiter.py:12`\n- `gone.py`\n- `link.py`", private, above, app))
	})
	r.startSteady()
	r.Find("button", "Open chart.png")
	r.findPixel("the Bot's picture", own)
	r.inspect("paths")
	follow := func(text string) {
		t.Helper()
		bounds := r.textAt(text)
		r.Click(bounds.Min.X+12, bounds.Min.Y+10)
	}
	for text, want := range map[string]string{
		"limiter.py": "vi +1 " + limiter, app + ":7": "vi +7 " + app, "limiter.py:12": "vi +12 " + limiter,
	} {
		follow(text)
		if got := terminal(); !strings.HasSuffix(got, want) {
			t.Errorf("%s started %q", text, got)
		}
	}
	if share(r.Picture(), foreign) > 0 {
		t.Error("a picture from outside the Bot's folders shows")
	}
	follow("link.py")
	r.FindText("It leads out of the Bot’s folders")
	r.Find("button", "Cancel").Press()
	r.AwaitGone("button", "Cancel")
	follow("gone.py")
	r.FindText("“gone.py” was not found.")
}

func TestARunningCommandShowsItsTimeAndLastLineAndThenCleanOutput(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	const command = `printf "\033[31mcompiling\033[0m \"shop\"\n"; until [ -e go-on ]; do sleep 0.1; done`
	r.model.When("build",
		agenttest.Answer{agenttest.Call("bash", fmt.Sprintf(`{"command": %q}`, command))},
		agenttest.Answer{agenttest.Say("Built.")},
	)
	r.send("build it")
	r.Find("label", `compiling "shop"`)
	r.Await("the clock to run", func() bool { return strings.Contains(r.Tree(), ` s"`) })
	r.inspect("running")
	writeFile(t, filepath.Join(r.workspace(), "go-on"), "")
	r.awaitRest("Built.")
	r.AwaitGone("label", `compiling "shop"`)
	r.Find("toggle button", command).Press()
	r.Find("label", "$ "+command)
	r.Find("label", `compiling "shop"`)
	r.inspect("output")
}

func TestHelpIsOneCardAndScreenWorkHasAThumbnail(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	site := computertest.NewSite(t, map[string]string{"/": formPage(color.RGBA{R: 0x20, G: 0x80, B: 0x60}, "")})
	r.model.When("invoice",
		agenttest.Answer{batch("computer", openURL(site.URL))},
		agenttest.Answer{agenttest.Call("ask_for_help", `{"reason": "Sign in to the shop"}`)},
		agenttest.Answer{agenttest.Say("Paid.")},
	)
	r.send("Pay the invoice")
	r.Find("toggle button", "Asked for your help Sign in to the shop")
	r.Find("label", "Waiting for you")
	r.Find("button", "Replay")
	r.inspect("waiting")
	r.must("omacrewctl", "approve", "1")
	r.awaitRest("Paid.")
	r.AwaitGone("label", "Waiting for you")
	tree := r.Tree()
	if strings.Contains(tree, "ask_for_help") || strings.Contains(tree, "Helped: ") ||
		!strings.Contains(tree, "Helped") {
		t.Errorf("the call for help is not one plain card:\n%s", tree)
	}
	r.inspect("helped")
}

func TestMailResultsAndScheduledMessagesAreRendered(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	r.addBot("Bo")
	repository := r.inHome("site")
	writeFile(t, filepath.Join(repository, "page.md"), "A tpyo\n")
	r.must(
		"sh",
		"-c",
		`cd "$0" && git init -q && git add . && git -c user.name=A -c user.email=a@b commit -qm Begin`,
		repository,
	)
	r.model.When("Proofread",
		agenttest.Answer{agenttest.Call("write", `{"path": "page.md", "content": "the\n"}`)},
		agenttest.Answer{agenttest.Say("Two **typos** in `page.md`:\n\n- tpyo\n- pgae")},
	)
	r.model.When("From your Worker",
		agenttest.Answer{agenttest.Call("send_bot_message", `{"to": "Bo", "text": "The page is **ready**."}`)},
		agenttest.Answer{agenttest.Say("Good.")},
	)
	r.model.When(
		"delegate",
		agenttest.Answer{
			agenttest.Call("spawn_workers", `{"workers": [{"name": "Copy", "task": "Proofread the page"}]}`),
		},
		agenttest.Answer{agenttest.Say("Started.")},
	)
	r.must("omacrewctl", "send", "Ada", "delegate it", "--folder", repository)
	r.Find("list item", "Ada").Click()
	r.Find("toggle button", "Started 1 Worker Copy")
	r.Find("label", "Two typos in page.md:")
	r.FindText("Finished · ")
	r.FindText(" tokens · ")
	r.Find("button", "Merge…")
	r.Find("toggle button", "Wrote to Bo The page is ready.")
	r.inspect("result")
	r.Find("button", "Open").Press()
	r.FindText("Worker of Ada")

	r.Find("list item", "Bo").Click()
	r.Find("label", "Mail from Ada")
	r.Find("log", "Transcript").Find("label", "The page is ready.")

	r.must("omacrewctl", "schedule", "add", "Bo", "Check the *tides*", "--name", "Tides", "--every", "1d")
	r.must("omacrewctl", "schedule", "run", "Tides")
	var run client.Transcript
	r.Await("the run", func() bool {
		run = r.latestThread("Bo")
		return len(run.Entries) > 0 && strings.Contains(run.Entries[0].Text, "tides")
	})
	r.must("omacrewctl", "open", "omacrew://thread/"+run.ID)
	r.Find("label", "From the Schedule “Tides”")
	r.Find("log", "Transcript").Find("label", run.Entries[0].Time.Local().Format("15:04"))
	r.inspect("scheduled")
}
