package conformance

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/computer/computertest"
)

// flatTokens is what each model call is charged.
const flatTokens = 10_000

// job is a rig with the pages that its Bot works on.
type job struct {
	*rig
	site *computertest.Site
}

var longText = func() string {
	var text strings.Builder
	for i := range 900 {
		fmt.Fprintf(&text, "Paragraph %03d of the long page.\n", i)
	}
	return text.String()
}()

var jobPages = map[string]string{
	"/target": `<button style="position:fixed;right:8px;bottom:8px;width:14px;height:14px;border:0;background:#f0f"
		onclick="report('hit'); document.body.style.background = '#cfc'"></button>`,
	"/form": `<form method=post><label>Name <input name=name></label> <label>Guests <select name=guests><option>2<option>4</select></label>
		<button>Book</button></form>`,
	"/long": "<pre>" + longText + "</pre>",
}

// TestTheMainJobAtDefaults runs each Agent with its own model, tool search, approvals and sandbox.
func TestTheMainJobAtDefaults(t *testing.T) {
	onEach(t, realAgents, func(t *testing.T, s subject) {
		j := job{newRig(t, s), computertest.NewSite(t, jobPages)}
		j.Model.ChargeFlat(flatTokens)
		seeing := []step{{"click by the picture", j.clicksTheFarCorner}, {"failed batch", j.recoversFromAFailedBatch}}
		reading := []step{
			{"form", j.fillsInAForm},
			{"first request", j.hasOurToolsFromTheStart},
			{"long results", j.getsLongResultsWhole},
			{"restart", j.goesOnWithTheSamePromptAndTheRightCost},
		}
		if s.dropsPictures {
			j.runSteps(reading)
			return
		}
		j.runSteps(slices.Concat(seeing, reading, []step{{"limit on pictures", j.outlastsTheLimitOnPictures}}))
	})
}

// script has the model answer a Message by a function for each round, and then say that it is done.
func (r *rig) script(phrase string, rounds ...func(agenttest.Request) agenttest.Step) {
	r.Model.Add(func(request agenttest.Request) agenttest.Answer {
		prompt := request.Prompt().Text
		switch round := request.Round(); {
		case !strings.Contains(prompt[strings.LastIndex(prompt, "</recap>")+1:], phrase):
			return nil
		case round < len(rounds):
			return agenttest.Answer{rounds[round](request)}
		}
		return agenttest.Answer{agenttest.Say("That is done.")}
	})
}

func batch(tool, format string, args ...any) agenttest.Step {
	return agenttest.Call(tool, `{"actions": [`+fmt.Sprintf(format, args...)+`]}`)
}

func always(step agenttest.Step) func(agenttest.Request) agenttest.Step {
	return func(agenttest.Request) agenttest.Step { return step }
}

// latestPicture is that of the tool result which the model is to answer, or nil.
func latestPicture(request agenttest.Request) image.Image {
	pictures := request.LastMessage().Pictures
	if len(pictures) == 0 {
		return nil
	}
	picture, _, _ := image.Decode(bytes.NewReader(pictures[len(pictures)-1])) // the provider has checked it
	return picture
}

// clickMagenta clicks the middle of the target, as the model's picture has it.
func clickMagenta(request agenttest.Request) agenttest.Step {
	picture := latestPicture(request)
	if picture == nil {
		return agenttest.Say("I got no picture.")
	}
	var target image.Rectangle
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if red, green, blue, _ := picture.At(x, y).RGBA(); min(red, blue) > 0xe000 && green < 0x3000 {
				target = target.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	middle := target.Min.Add(target.Max).Div(2)
	return batch("computer", `{"action": "click", "x": %d, "y": %d}`, middle.X, middle.Y)
}

func (j job) clicksTheFarCorner() {
	j.script(
		"Hit the target",
		always(batch("computer", `{"action": "open_url", "url": "%s/target"}`, j.site.URL)),
		clickMagenta,
	)
	j.send("Hit the target")
	j.finish("done")
	j.expect("text", "That is done.")
	j.site.Expect(j.t, "hit")
	if picture := latestPicture(j.Model.Last()); picture == nil || picture.Bounds().Size() != image.Pt(1440, 810) {
		j.t.Error("the model's picture is missing, or not 1440×810")
	}
	// A review by a model, as Codex has for each call, is no card of its own.
	if calls := slices.DeleteFunc(j.entries(), func(e client.Entry) bool { return e.Kind != "tool" }); len(calls) != 2 {
		j.t.Errorf("the calls are\n%s", j.describe(calls))
	}
}

func (j job) hasOurToolsFromTheStart() {
	first := j.Model.Requests()[0]
	for _, name := range []string{"computer", "browser", "app", "ask_for_help", "get_rest", "send_bot_message",
		"schedule", "memory"} {
		if !slices.ContainsFunc(first.Tools, regexp.MustCompile(`crew[_-]+`+name+`$`).MatchString) {
			j.t.Errorf("the model cannot call %s at once: it has %q", name, first.Tools)
		}
	}
	if first.Prompt().Time == "" ||
		!strings.Contains(j.shown(), "Shared Workspace, a folder for all Bots, is "+j.inWorkspace("")) {
		j.t.Errorf("the model was told the time %q, or not where the Shared Workspace is", first.Prompt().Time)
	}
}

func (j job) recoversFromAFailedBatch() {
	var failure agenttest.Message
	j.script(
		"Try again",
		always(
			batch(
				"computer",
				`{"action": "open_url", "url": "%s/target?again"}, {"action": "focus_window", "title": "no such"}`,
				j.site.URL,
			),
		),
		func(request agenttest.Request) agenttest.Step {
			failure = request.LastMessage()
			return clickMagenta(request)
		},
	)
	j.send("Try again")
	j.finish("done")
	j.expect("text", "That is done.")
	j.site.Expect(j.t, "hit")
	if !strings.Contains(failure.Text, "Action 2 of 2 (focus_window) failed") || len(failure.Text) > 2000 {
		j.t.Errorf("the model was told, in %d bytes: %.500s", len(failure.Text), failure.Text)
	}
	if card := j.expect("tool", "computer"); card.State != "failed" {
		j.t.Errorf("the failed batch's card is %s", card.State)
	}
}

func (j job) fillsInAForm() {
	j.script("Book for four", always(batch("browser", `{"action": "navigate", "url": "%s/form"}`, j.site.URL)),
		func(request agenttest.Request) agenttest.Step {
			ref := func(role string) string {
				found := regexp.MustCompile(`\[(e\d+)\] ` + role).FindStringSubmatch(request.LastMessage().Text)
				if found == nil {
					return "none"
				}
				return found[1]
			}
			return batch(
				"browser",
				`{"action": "fill", "ref": %q, "text": "Ada"}, {"action": "select", "ref": %q, "values": ["4"]},
				{"action": "click", "ref": %q}`,
				ref("textbox"),
				ref("select"),
				ref("button"),
			)
		})
	j.send("Book for four")
	j.finish("done")
	j.site.Expect(j.t, "name=Ada&guests=4")
}

var (
	readOn  = regexp.MustCompile(`use read with from=(\d+)`)
	getRest = regexp.MustCompile(`call get_rest with id \\?"(\w+)`)
)

// getsLongResultsWhole reads a page, which says itself where to go on, and then the clipboard, which does not.
func (j job) getsLongResultsWhole() {
	goOn := func(request agenttest.Request) agenttest.Step {
		last := request.LastMessage().Text
		if found := readOn.FindStringSubmatch(last); found != nil {
			return batch("browser", `{"action": "read", "from": %s}`, found[1])
		}
		if found := getRest.FindStringSubmatch(last); found != nil {
			return agenttest.Call("get_rest", fmt.Sprintf(`{"id": %q}`, found[1]))
		}
		return agenttest.Say("That is all of it.")
	}
	for phrase, first := range map[string]agenttest.Step{
		"Read the page": batch("browser", `{"action": "navigate", "url": "%s/long"}, {"action": "read"}`, j.site.URL),
		"Read the clipboard": batch("computer",
			`{"action": "write_clipboard", "text": %q}, {"action": "read_clipboard"}`,
			strings.ReplaceAll(longText, "page", "clip")),
	} {
		j.script(phrase, always(first), goOn, goOn, goOn, goOn)
		j.send(phrase)
		j.finish("done")
	}
	// A page may end anywhere in a line.
	results := strings.Join(j.Model.Last().Texts(agenttest.Tool), "\n")
	for _, source := range []string{"page", "clip"} {
		var missing []int
		for i := range 900 {
			if !strings.Contains(results, fmt.Sprintf("Paragraph %03d of the long %s", i, source)) {
				missing = append(missing, i)
			}
		}
		if len(missing) > 1 {
			j.t.Errorf("of the %s, the model lacks %d paragraphs from number %d", source, len(missing), missing[0])
		}
	}
}

func (j job) goesOnWithTheSamePromptAndTheRightCost() {
	price := j.transcript().Usage.Cost / float64(len(j.Model.Requests()))
	if (price > 0) != j.hasPrices {
		j.t.Errorf("a call costs $%v", price)
	}
	firstMessage := j.transcript().Entries[0].Text
	for _, restart := range []func(){func() { j.Must("quit") }, j.Kill} {
		before, used := j.Model.Last(), j.transcript().Usage
		restart()
		j.send("Hello again")
		j.finish("done")
		j.expectCached(before, j.Model.Last())
		if !strings.Contains(j.shown(), firstMessage) {
			j.t.Error("the model no longer has the first Message")
		}
		if now := j.transcript().Usage; now.InputTokens-used.InputTokens != flatTokens {
			j.t.Errorf("one call took the tokens from %d to %d", used.InputTokens, now.InputTokens)
		}
	}
	calls, usage := len(j.Model.Requests()), j.transcript().Usage
	if want := price * float64(calls); math.Abs(usage.Cost-want) > 1e-6 {
		j.t.Errorf("%d calls cost $%v, want $%v", calls, usage.Cost, want)
	}
	if usage.InputTokens != int64(calls*flatTokens) && !j.countsLastCall {
		j.t.Errorf("%d calls read %d tokens", calls, usage.InputTokens)
	}
	if refusals := j.Model.Refusals(); len(refusals) > 0 {
		j.t.Errorf("the provider refused: %q", refusals)
	}
}

// skillsOfGemini matches those that come with Gemini, which lists them in the order in which it happens to find them.
var skillsOfGemini = regexp.MustCompile(
	`(?s)<skill>\s*<name>(skill-creator|antigravity-support)<.*?</skill>|skill-creator|antigravity-support`,
)

// expectCached checks that a request begins with the bytes of an earlier one, which is all that a provider's cache
// takes.
func (r *rig) expectCached(before, after agenttest.Request) {
	r.t.Helper()
	for part, texts := range map[string][2]string{
		"tools":       {before.ToolText, after.ToolText},
		"system text": {before.System, after.System},
	} {
		was, is := skillsOfGemini.ReplaceAllString(texts[0], ""), skillsOfGemini.ReplaceAllString(texts[1], "")
		same := 0
		for same < min(len(was), len(is)) && was[same] == is[same] {
			same++
		}
		if same < len(was) {
			from := max(same-80, 0)
			r.t.Errorf(
				"after a resume the %s changed at byte %d, from\n%.300q to\n%.300q", part, same, was[from:], is[from:],
			)
		}
	}
}

var asksForSummary = regexp.MustCompile(`(?i)(create|write|provide) an? .{0,30}summary`)

// outlastsTheLimitOnPictures has a limit that the Thread's pictures so far come close to.
func (j job) outlastsTheLimitOnPictures() {
	const limit = 6
	j.Model.Limit(agenttest.Limits{Pictures: limit})
	j.keepLooking(8)
	if !slices.ContainsFunc(j.Model.Requests(), func(r agenttest.Request) bool { return r.PictureCount() == limit }) {
		j.t.Error("the Bot never came to the limit")
	}
}

// keepLooking has the Bot take that many screenshots in one Turn, whatever the Agent prompts the model with meanwhile.
func (r *rig) keepLooking(wanted int32) {
	var looks atomic.Int32
	r.Model.Add(func(request agenttest.Request) agenttest.Answer {
		switch {
		case asksForSummary.MatchString(request.Prompt().Text):
			return agenttest.Answer{agenttest.Say("The Bot was told to keep looking.")}
		case looks.Load() == wanted:
			return agenttest.Answer{agenttest.Say("I have seen enough.")}
		}
		// The waits differ, or an Agent would take the calls for a loop.
		return agenttest.Answer{
			batch(
				"computer",
				`{"action": "screenshot", "fresh": true}, {"action": "wait", "seconds": 0.0%d}`,
				looks.Add(1),
			),
		}
	})
	r.send("Keep looking")
	r.finish("done")
	r.expect("text", "I have seen enough.")
}
