package browser

import (
	"testing"

	"omacrew/build-aux/testbed"
)

func TestAFillThatDoesNotHoldStopsTheBatch(t *testing.T) {
	o, _ := open(
		t,
		`<input id=amount aria-label=Amount maxlength=4><button onclick="window.paid = amount.value">Pay</button>
		<input aria-label=Card oninput="value = value.replace(/\D/g, '').replace(/(.{4})(?=.)/g, '$1 ')">
		<input aria-label=Price oninput="value = (value.replace(/\D/g, '') / 100).toFixed(2)">
		<select aria-label=Plan onchange="selectedIndex = 0"><option>Free<option>Pro</select>
		<label><input type=checkbox onclick="return false">Agree</label>`,
	)
	pay := named("click", "Pay")
	o.fail(`it holds "1234"`, fillNamed("Amount", "123456"), pay)
	o.fail(`it holds "1234"`, Action{Action: "type", Name: "Amount", Text: "9"}, pay)
	o.fail(`it holds "12.50"`, fillNamed("Price", "1250"), pay)
	o.fail(`changed it to "Free"`, Action{Action: "select", Name: "Plan", Values: []string{"Pro"}}, pay)
	o.fail("left it as it was", named("click", "Agree"), pay)
	o.expectState("window.paid ?? null", "null")
	expect(t, o.do(fillNamed("Card", "4111111111111111"), pay), `writes that as "4111 1111 1111 1111"`)
	o.expectState("paid", `"1234"`)
}

func TestWhatCountsAsOnlyAnotherForm(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"4111-1111", "4111 1111"}: true, {"1234.5", "$1,234.50"}: true, {"31122031", "31.12.2031"}: true,
		{"5551234567", "(555) 123-4567"}: true, {"de89 3704", "DE893704"}: true, {"12.5", "12,50 €"}: true,
		{"123456", "1234"}: false, {"1250", "12.50"}: false, {"12.5", "125"}: false, {"-5", "5"}: false,
		{"1250", "1.250"}: false, {"!?", ""}: false, {"abc", "abcd"}: false,
	} {
		if got := isReformatted(pair[0], pair[1]); got != want {
			t.Errorf("%q held as %q: %t", pair[0], pair[1], got)
		}
	}
}

func TestWhatIsReadCanBeFilledBack(t *testing.T) {
	testbed.Slow(t)
	o, _ := open(t, `<div id=note contenteditable role=textbox aria-label=Note><p>One</p><p><br></p><p>Two</p></div>
		<pre id=drawn aria-hidden=true>old text</pre>
		<textarea id=keys aria-label=Editor style="width: 1px; height: 1px"></textarea>
		<script>
		let replaces
		keys.onkeydown = event => { replaces ||= event.ctrlKey && event.key == "a" }
		keys.oninput = () => { drawn.textContent = keys.value + (replaces ? "" : drawn.textContent); replaces = keys.value = "" }
		</script>`)
	expect(t, o.seen, `"Note" = "One\n\nTwo"`, `"old text"`)
	expect(t, o.do(fillNamed("Note", "One\n\nTwo")), "Nothing changed.")
	o.expectState("note.children.length", "3")
	expect(t, o.do(Action{Action: "read"}), "> old text")
	o.do(fillNamed("Editor", "new\n  text"))
	o.expectState("drawn.textContent", `"new\n  text"`)
}

func TestKeys(t *testing.T) {
	testbed.Slow(t)
	o, _ := open(
		t,
		`<input aria-label=From onkeyup="hint.innerHTML = value ? '<button>Austin, TX</button>' : ''"><p id=hint></p>
		<textarea id=area aria-label=Text>one two three</textarea><div id=rich contenteditable aria-label=Rich>a <i>bold</i> move</div>
		<script>const keys = []; onkeydown = e => keys.push((e.ctrlKey ? "^" : "") + e.key + ":" + e.code)</script>`,
	)
	expect(t, o.do(fillNamed("From", "Aus")), `button "Austin, TX"`)
	o.evaluate("keys.length = 0")
	o.do(Action{Action: "type", Name: "Text", Text: " É!\n🙂"}, press("ctrl+Return"), press("F2"), press("Ctrl++"))
	o.expectState("area.value", `"one two three É!\n🙂"`)
	o.expectState(
		"keys.join(' ')",
		`" :Space É: !:Digit1 Enter:Enter 🙂: ^Control:ControlLeft ^Enter:Enter F2:F2 ^Control:ControlLeft ^Shift:ShiftLeft ^+:Equal"`,
	)

	t.Log("the clipboard is the Bot's own")
	o.fail("copied nothing", press("Ctrl+V"))
	o.do(
		Action{Action: "select_text", Name: "Text", Text: "two"},
		press("Ctrl+X"),
		Action{
			Action: "select_text",
			Name:   "Rich",
			Text:   "bold mo",
		},
		press("Ctrl+B"),
		press("End"),
		press("Shift+Insert"),
	)
	o.expectState("[area.value.slice(0, 10), rich.innerText, rich.querySelectorAll('b').length]",
		`["one  three","a bold movetwo",1]`)
	o.fail("has 3 places", Action{Action: "select_text", Name: "Text", Text: "e"})
}

func TestTypingThatNothingTakesStopsTheBatch(t *testing.T) {
	o, _ := open(t, `<input aria-label=Name><iframe srcdoc="<p contenteditable>We met on Monday"></iframe>`)
	o.fail("no field has the focus", Action{Action: "type", Text: "lost"})
	o.do(Action{Action: "select_text", Text: "Monday"}, Action{Action: "type", Text: "Friday"})
	o.expectState("frames[0].document.body.innerText", `"We met on Friday"`)
}

func TestTypingThatThePageCutsOrChangesIsNotSent(t *testing.T) {
	o, _ := open(t, `<form onsubmit="window.sent = true; return false"><input aria-label=Short maxlength=4>
		<input aria-label=Cents oninput="value = (value.replace('.', '') / 100).toFixed(2)"><button>Pay</button></form>`)
	o.fail(`it holds "1,23"`, Action{Action: "type", Name: "Short", Text: "1,234.56\n"})
	o.fail(`it holds "1,23"`, Action{Action: "type", Name: "Short", Text: "3"})
	o.fail(`it holds "12.50"`, Action{Action: "type", Name: "Cents", Text: "1250\n"})
	o.expectState("!!window.sent", "false")
}

func TestAValueThatIsCorrectedAsTheFocusLeavesIsNotSent(t *testing.T) {
	o, _ := open(t, `<input aria-label=Sum onchange="value = Math.min(value, 500).toFixed(2)"><input aria-label=Note>
		<button onclick="(window.paid ??= []).push(document.querySelector('input').value)">Pay</button>`)
	o.fail(`changed "900" to "500.00"`, fillNamed("Sum", "900"), named("click", "Pay"))
	o.fail(`changed "800" to "500.00"`, fillNamed("Sum", "800"), fillNamed("Note", "rent"), named("click", "Pay"))
	o.do(fillNamed("Sum", "40"), named("click", "Pay"))
	o.expectState("paid", `["40.00"]`)
}

func TestAnAmountMustKeepItsValueInAnySpelling(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"123456", "1.234,56"}: false, {"1250", "12.50%"}: false, {"01234", "1234"}: false,
		{"1234.56", "1.234,56 €"}: true, {"12.5", "12.50 %"}: true, {"0301234", "030 1234"}: true,
	} {
		if got := isReformatted(pair[0], pair[1]); got != want {
			t.Errorf("%q as %q gave %t", pair[0], pair[1], got)
		}
	}
}
