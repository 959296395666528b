package main

import (
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

const code = "func greet(name string) string {\n\t// <b>Plain</b> & simple\n\treturn \"Hello, \" + name\n}"

const showcase = "## What I changed\n\nThe greeting is now **one function**, with `name` as its *only* argument. " +
	"See [the style guide](https://example.org/style?a=1&b=2).\n\n```go\n" + code + "\n```\n\n" +
	"1. Renamed the file\n2. Added a test\n   - for an empty name\n   - for 日本語\n\n" +
	"> Make it work, then make it ~~clever~~ plain.\n\n" +
	"| Case | Before | After |\n|---|--:|--:|\n| Short name | 12 ns | 3 ns |\n| Long name | 140 ns | 9 ns |\n\nThat is all."

func TestToolCallsAndMarkdownFromRealPi(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	todo, err := os.ReadFile(
		filepath.Join(
			os.Getenv("OMACREW_TOOLCHAIN"),
			"agents/node_modules/@earendil-works/pi-coding-agent/examples/extensions/todo.ts",
		),
	)
	if err != nil {
		t.Fatal(err)
	}
	r.homeFile(".pi/agent/extensions/todo.ts", string(todo))
	r.start()
	r.addBot("Ada")
	call := agenttest.Call
	r.model.When(
		"greeting",
		agenttest.Answer{
			agenttest.Think("It should be a function of its own."),
			call("todo", `{"action": "add", "text": "Write the function"}`),
		},
		agenttest.Answer{call("todo", `{"action": "add", "text": "Run the <tests>"}`)},
		agenttest.Answer{
			call("write", `{"path": "greet.go", "content": "package greet\n\nconst greeting = \"Hi\"\n"}`),
		},
		agenttest.Answer{call("bash", `{"command": "echo listed"}`)},
		agenttest.Answer{
			call(
				"edit",
				`{"path": "greet.go", "edits": [{"oldText": "\"Hi\"", "newText": "\"Hello\"\nconst comma = \", \""}]}`,
			),
		},
		agenttest.Answer{call("todo", `{"action": "toggle", "id": 1}`)},
		agenttest.Answer{agenttest.Say(showcase)},
	)
	r.send("Tidy the greeting")
	r.awaitRest("That is all.")
	r.Find("label", "What I changed")
	r.Find("label", code)
	r.Find("label", "140 ns")
	r.FindText("% of context")
	r.inspect("markdown")

	r.Key("Page_Up")
	r.Find("label", "Run the <tests>")
	r.Find("image", "Done")
	r.Find("label", "+2")
	r.Find("label", "−1")
	if r.Has("toggle button", "echo listed") {
		t.Error("a routine call in a long run is not folded")
	}
	r.Find("toggle button", "Edited greet.go").Press()
	r.FindText(`const greeting = "Hello"`)
	r.Find("button", "Open greet.go")
	r.FindText("Thought for")
	r.inspect("tools")
	r.Find("toggle button", "3 more tool calls").Press()
	r.Find("toggle button", "echo listed")

	r.Find("button", "Go to the End").Press()
	r.AwaitGone("button", "Go to the End")
	r.fill("Message", "x") // Wayland lets only a window with recent input set the clipboard
	r.Find("button", "Copy Code").Press()
	r.FindText("Code copied")
	if got := r.clipboard(); got != code {
		t.Errorf("the clipboard holds %q", got)
	}

	kept := len(r.latestThread("Ada").Entries)
	r.menu("Show Tool Calls")
	r.AwaitGone("toggle button", "Edited greet.go")
	r.Find("label", "Run the <tests>") // the plan stays
	r.menu("Show Thinking")
	r.Await("the thinking to go", func() bool { return !strings.Contains(r.Tree(), "Thought for") })
	if now := len(r.latestThread("Ada").Entries); now != kept {
		t.Errorf("hiding changed %d Entries to %d", kept, now)
	}
}

func TestLinksAskUnlessTheyAreForTheWebAndPicturesAreNotFetched(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	tracker := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("%s was fetched", r.URL)
	}))
	t.Cleanup(tracker.Close)
	r := newRig(t)
	opened := r.standIn("xdg-open")
	r.seed(func(h *history) {
		ada := h.bot("Ada")
		h.thread(ada, "A program", "[Run it](steam://run/1)")
		h.thread(ada, "A picture", "![A cat]("+tracker.URL+"/cat.png?a=1&b=2)")
	})
	r.start()
	follow := func(text string) {
		t.Helper()
		link := r.Find("log", "Transcript").Find("label", text)
		r.fill("Message", "")
		r.Await("the keyboard to reach the link", func() bool {
			r.Key("shift+Tab")
			r.Settle()
			return link.Focused()
		})
		r.Key("Home")
		r.Key("Return")
	}
	follow("A cat")
	if got := opened(); !strings.HasSuffix(got, tracker.URL+"/cat.png?a=1&b=2") {
		t.Errorf("xdg-open got %q", got)
	}

	r.Find("list item", "A program").Press()
	follow("Run it")
	r.FindText("may start a program")
	r.inspect("link")
	r.Find("button", "Open").Press()
	if got := opened(); !strings.HasSuffix(got, "steam://run/1") {
		t.Errorf("xdg-open got %q", got)
	}
}

// seedLongThread writes 300 numbered exchanges, one of which has something to find.
func seedLongThread(h *history) string {
	var texts []string
	for i := range 300 {
		texts = append(texts, fmt.Sprintf("Question %d.", i), fmt.Sprintf("Answer %d.", i))
	}
	texts[201] = "The Crème Brûlée at 東京タワー was the best."
	return h.thread(h.bot("Ada"), texts...)
}

func TestSearchJumpsToTheEntry(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.seed(func(h *history) {
		seedLongThread(h)
		h.thread(h.bot("Bo"), "Something else", "Nothing here but **crêpes** and `jam`.")
	})
	r.start()
	r.FindText("Nothing here")
	r.Key("ctrl+k")
	r.awaitFocus("Search")
	r.Type(`"(* NEAR/ nowhere`)
	r.FindText("No Results")
	r.Key("ctrl+a")
	r.Type("cre")
	r.Find("list item", "Bo · Something else").Find("label", "Nothing here but crêpes and jam.")
	r.Find("list item", "Ada · Question 0.")
	r.inspect("search")
	r.Key("ctrl+a")
	r.Type("creme BRUL 東京")
	r.Key("Return")

	r.Find("label", "Question 100.")
	if mark := r.findPixel("the mark around the Entry", accent()); mark.Y < 100 || mark.Y > wideHeight/2 {
		t.Errorf("the Entry is at %v", mark)
	}
	if r.Has("label", "Question 299.") {
		t.Error("the end of the Thread was loaded too")
	}
	r.inspect("found")

	pageUntil := func(key, label string) {
		t.Helper()
		r.Await(label, func() bool {
			r.Key(key)
			r.Key(key)
			return r.Has("label", label)
		})
	}
	pageUntil("Page_Down", "Question 135.")
	r.Find("button", "Go to the End").Press()
	r.Find("label", "Question 299.")
	pageUntil("Page_Up", "Question 260.")
}

func TestTheEndIsFollowedOnlyWhileTheReaderIsThere(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	var thread string
	r.seed(func(h *history) { thread = seedLongThread(h) })
	r.start()
	call(r, client.SetEndpoint, client.Endpoint{Agent: "pi", URL: r.model.URL()})
	gate := agenttest.NewGate()
	r.model.When("poem", agenttest.Answer{
		agenttest.Say(strings.Repeat("- A line\n", 60) + "\nHalf way.\n\n"),
		gate.Hold(),
		agenttest.Say(strings.Repeat("- Another\n", 60) + "\n# The end"),
	})
	r.send("A poem")
	halfWay := r.Find("label", "Half way.")
	transcript := func() image.Rectangle { return r.Find("log", "Transcript").Bounds() }
	r.Await("the view to follow", func() bool {
		return halfWay.Bounds().Min.Y-transcript().Min.Y > 1000 && transcript().Max.Y < wideHeight+100
	})

	r.Key("Page_Up")
	r.Find("button", "Go to the End")
	gate.Open()
	r.awaitRest("The end")
	r.Find("list item", "Ada").Find("image", "Unread")
	if bottom := transcript().Max.Y; bottom < wideHeight+1000 {
		t.Errorf("the view moved on under the reader: its end is at %d", bottom)
	}

	r.Find("button", "Go to the End").Press()
	r.AwaitGone("image", "Unread")
	if call(r, client.ShowThread, client.Target{Thread: thread}).Unread {
		t.Error("the Thread is still unread")
	}
}
