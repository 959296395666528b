package browser

import (
	"fmt"
	"strings"
	"testing"

	"omacrew/build-aux/testbed"
)

func TestALongPage(t *testing.T) {
	testbed.Slow(t)
	o, _ := open(t, `<a href=#s900>Part 900</a><script>
		for (let i = 1; i <= 1000; i++) document.write("<section style='content-visibility: " + (i > 950 ? "auto" : "visible") +
			"'><h2 id=s" + i + ">Part " + i + "</h2><p>" + "Some words. ".repeat(18) + "Default: " + i * 7 + ".</p></section>")
		</script>`)
	expect(t, o.seen, `heading "Part 1" `, " left out)", "use find, scroll, or outline with from")
	if len(o.seen) > 5000 {
		t.Errorf("the first answer has %d bytes", len(o.seen))
	}
	found := o.do(Action{Action: "find", Text: "part 990"})
	expect(t, found, "Found 1 ", `heading "Part 990"`, "Default: 6930.")
	expect(t, o.do(Action{Action: "find", Text: "Default: 35."}), `heading "Part 5"`)
	expect(t, o.do(Action{Action: "find", Text: "some words"}), "Found 1000 ", "use find with from=")
	expect(t, o.do(named("read", "Part 7")), "> Part 7\n> Some", "Default: 49.\nNothing")

	_, section, _ := strings.Cut(o.do(named("click", "Part 900")), "Now in view:")
	_, below, _ := strings.Cut(section, `heading "Part 900" level=2`+"\n[")
	cut, _, _ := strings.Cut(below, "]")
	expect(t, o.do(Action{Action: "read", Ref: cut}), "Default: 6300.")
}

func TestChangesAreShortAndSayWhereTheyAre(t *testing.T) {
	testbed.Slow(t)
	o, _ := open(t, `<p>Milk <button onclick="nextSibling.textContent++">+</button><span>0</span></p>
		<p>Tea <button onclick="nextSibling.textContent++">+</button><span>0</span></p>
		<a href="/target?id=7">Near</a><a href="https://example.org/a">Far</a><a href=#>Nowhere</a>
		<button onclick="draw('May')">Next</button><div id=days></div>
		<script>
		const draw = month => {
			days.innerHTML = Array.from({length: 30}, (_, i) => "<button" + (i == 14 ? " disabled" : "") + ">" + month + " " + (i + 1) + "</button>").join("")
		}
		draw("April")
		</script><ul><script>for (const c of "abcdefghijklmnopqrstuvwxyzABCDEFGHIJ") document.write("<li>" + c)</script></ul>`)
	expect(t, o.seen, `link "Near" to "/target?id=7"`, `to "https://example.org/a"`, `link "Nowhere"`+"\n")
	expect(t, o.do(Action{Action: "click", Name: "+", Within: "Tea"}), `- "0" in "Tea"`+"\n"+`+ "1" in "Tea"`)
	answer := o.do(named("click", "Next"))
	expect(t, answer, `"May 1"`, "more like these", `"May 15" disabled`, `"May 30"`, "- (and 27 more)")
	expectNo(t, answer, `"May 7"`)
	o.do(named("click", "May 7"))
	expect(t, o.do(Action{Action: "outline"}), `"May 7"`)
}

func TestOnlyWhatAPersonCouldUseIsOffered(t *testing.T) {
	testbed.Slow(t)
	o, _ := open(t, `<div role=combobox aria-label=Country tabindex=0 style="position: relative">
		<select aria-label=Decoy style="position: absolute; inset: 0; opacity: 0; pointer-events: none"><option>Chile<option>Norway</select>Chile</div>
		<select aria-label=Styled style="opacity: 0"><option>One</select><button style="visibility: hidden">Unseen</button>
		<div inert><button>Inert</button></div><details><summary>More</summary><button>Folded</button></details>
		<fieldset disabled><input aria-label=Locked></fieldset>
		<button onclick="ask.showModal()">Ask</button><dialog id=ask><button>Sure</button></dialog>`)
	expect(t, o.seen, `combobox "Country"`, `select "Styled"`, `button "More"`, `"Locked" disabled`)
	expectNo(t, o.seen, "Decoy", "Norway", "Unseen", "Inert", "Folded", "Sure")
	expect(t, o.do(named("click", "More")), `button "Folded"`)
	expect(t, o.do(named("click", "Ask"), Action{Action: "outline"}), "dialog\n [")
	o.fail("nothing has that name", named("click", "More"))
}

func TestAHeadingGoesByItsWordsWithoutItsPermalink(t *testing.T) {
	o, _ := open(t, `<a href=#i>Install</a><h2 id=i>Install <a href=#i>#</a></h2><p>Run make.`)
	expect(t, o.do(named("read", "Install")), "> Run make.")
}

func TestRowsWithTheSameControlsAreFoldedUpToOneThatDiffers(t *testing.T) {
	row := func(i int, state string) string {
		return fmt.Sprintf("<tr><td>Order %d<td><input type=checkbox aria-label=Paid %s>", i, state)
	}
	rows := ""
	for i := range 12 {
		rows += row(i, "")
	}
	o, _ := open(t, "<table>"+rows+row(12, "checked")+"</table>")
	expect(t, o.seen, `row "Order 11"`, "use name and within", `checkbox "Paid" checked`)
	if shown := strings.Count(o.seen, "checkbox"); shown != 2 {
		t.Errorf("%d checkboxes are shown", shown)
	}
}
