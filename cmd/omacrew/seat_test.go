package main

import (
	"fmt"
	"image"
	"image/color"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
	"omacrew/computer/computertest"
)

// reference finds a control in the outlines that the model has been shown.
func reference(request agenttest.Request, name string) string {
	found := regexp.MustCompile(
		`\[(e\d+)\] [a-z ]+ "`+name+`"`,
	).FindAllStringSubmatch(strings.Join(request.Texts(agenttest.Tool), "\n"), -1)
	if len(found) == 0 {
		return "none for " + name
	}
	return found[len(found)-1][1]
}

// browse scripts a Bot that opens a page, and then makes one call to the browser tool for each round. A control's
// name in angle brackets stands for its reference.
func (r *rig) browse(phrase, address string, gates []*agenttest.Gate, rounds ...string) {
	r.model.Add(func(request agenttest.Request) agenttest.Answer {
		switch round := request.Round(); {
		case !strings.Contains(request.Prompt().Text, phrase):
			return nil
		case round == 0:
			return agenttest.Answer{batch("browser", fmt.Sprintf(`{"action": "navigate", "url": %q}`, address))}
		case round <= len(rounds):
			return agenttest.Answer{
				gates[round-1].Hold(),
				batch(
					"browser",
					regexp.MustCompile(`<\w+>`).ReplaceAllStringFunc(rounds[round-1], func(name string) string {
						return reference(request, strings.Trim(name, "<>"))
					}),
				),
			}
		}
		return agenttest.Answer{agenttest.Say("Sent.")}
	})
}

func TestFourBotsFillFourFormsAndThePersonStepsIn(t *testing.T) {
	testbed.Slow(t)
	adaText, beaText := strings.Repeat("Ada é🙂 ", 12), strings.Repeat("bea 日本! ", 12)
	ada := computertest.NewSite(t, map[string]string{"/": formPage(pink, "")})
	bea := computertest.NewSite(t, map[string]string{"/": formPage(green, "")})
	cy := computertest.NewSite(t, map[string]string{
		"/": formPage(
			yellow,
			`<button type=button onclick="open('/popup', '', 'width=600,height=500')">Verify</button>`,
		),
		"/popup": `<body style="background:#` + hex(violet) + `"><input id=code aria-label=Code>
			<button onclick="opener.document.forms[0].b.value = code.value; window.close()">Confirm</button>`,
	})
	dee := computertest.NewSite(
		t,
		map[string]string{"/": formPage(cyan, `<input type=file name=file aria-label=Letter>`)},
	)

	r := newRig(t)
	const bots = 4
	var opened, halfway [bots]*agenttest.Gate
	for i := range bots {
		opened[i], halfway[i] = agenttest.NewGate(), agenttest.NewGate()
	}
	r.model.When("Ada's form",
		agenttest.Answer{batch("computer", openURL(ada.URL))},
		agenttest.Answer{opened[0].Hold(), batch("computer", clickAt(400, 300), typeText(adaText))},
		agenttest.Answer{halfway[0].Hold(), batch("computer", typeText("never"))},
		agenttest.Answer{agenttest.Say("I will wait.")})
	r.model.When(
		"free again",
		agenttest.Answer{batch("computer", clickAt(400, 600), typeText("\n"))},
		agenttest.Answer{agenttest.Say("Sent.")},
	)
	r.model.When("Bea's form",
		agenttest.Answer{batch("computer", openURL(bea.URL))},
		agenttest.Answer{opened[1].Hold(), batch("computer", clickAt(400, 300), typeText(beaText))},
		agenttest.Answer{halfway[1].Hold(), batch("computer", clickAt(400, 600), typeText("after the wait\n"))},
		agenttest.Answer{agenttest.Say("Sent.")})
	r.browse("Cy's form", cy.URL, []*agenttest.Gate{opened[2], halfway[2], halfway[2]},
		`{"action": "fill", "ref": "<First>", "text": "Cy"}, {"action": "click", "ref": "<Verify>"}`,
		`{"action": "fill", "ref": "<Code>", "text": "4711"}, {"action": "click", "ref": "<Confirm>"}`,
		`{"action": "click", "ref": "<Send>"}`)
	r.browse(
		"Dee's form",
		dee.URL,
		[]*agenttest.Gate{opened[3], halfway[3]},
		`{"action": "fill", "ref": "<First>", "text": "Dee"}, {"action": "upload", "ref": "<Letter>", "files": ["letter.txt"]}`,
		`{"action": "click", "ref": "<Send>"}`,
	)

	r.start()
	writeFile(t, filepath.Join(r.workspace(), "letter.txt"), "Dear all")
	names, colours := []string{"Ada", "Bea", "Cy", "Dee"}, [][]color.RGBA{{pink}, {green}, {yellow, violet}, {cyan}}
	for _, name := range names {
		r.addBot(name)
	}
	for _, name := range names {
		call(r, client.Send, client.Outgoing{Target: client.Target{Bot: name}, Text: "Fill in " + name + "'s form"})
	}
	awaitAll := func(gates [bots]*agenttest.Gate) {
		for i, gate := range gates {
			testbed.Receive(t, gate.Reached(), names[i]+"'s next step")
		}
	}
	openAll := func(gates [bots]*agenttest.Gate) {
		for _, gate := range gates {
			gate.Open()
		}
	}
	awaitAll(opened)
	openAll(opened)
	awaitAll(halfway)
	for i, name := range names {
		picture := r.shoot(name)
		for _, colour := range slices.Concat(colours...) {
			there, own := share(picture, colour) > 0.02, slices.Contains(colours[i], colour)
			if there && !own || !there && colour == colours[i][len(colours[i])-1] {
				t.Errorf("%s's Screen shows the page %s: %v", name, hex(colour), there)
			}
		}
	}

	r.Key("ctrl+shift+w")
	r.AwaitPicture("all four Screens on the wall", func(picture image.Image) bool {
		return !slices.ContainsFunc([]color.RGBA{pink, green, violet, cyan}, func(c color.RGBA) bool {
			return share(picture, c) < 0.005
		})
	})
	r.inspect("wall")
	at := r.findPixel("Ada's tile", pink)
	r.Click(at.X+20, at.Y+20)
	r.awaitInViewer("Ada", pink)

	r.Find("button", "Take Control").Press()
	r.FindText("You have control")
	openAll(halfway)
	cy.Expect(t, "a=Cy&b=4711")
	dee.Expect(t, "file=Dear+all&a=Dee&b=")
	r.awaitRest("I will wait.")
	r.FindText("Waiting for the keyboard and the pointer…")
	r.Find("toggle button", "Sidebar").Press() // which the takeover has put away
	r.Find("list item", "Bea").Find("image", "Waiting for the keyboard and the pointer")
	r.clickScreen(pink, 400, 600)
	r.Type("By hand: ")
	r.resize(360, 720) // as a tiling compositor may at any time
	r.resize(wideWidth, wideHeight)
	r.Type("ß")
	r.inspect("takeover")
	r.Key("ctrl+alt+Escape")

	bea.Expect(t, url.Values{"a": {beaText}, "b": {"after the wait"}}.Encode())
	ada.Expect(t, url.Values{"a": {adaText}, "b": {"By hand: ß"}}.Encode())
	r.awaitRest("Sent.")
	r.Find("button", "Take Control")
}
