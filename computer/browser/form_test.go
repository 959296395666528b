package browser

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"omacrew/build-aux/testbed"
	"omacrew/computer/computertest"
	"omacrew/computer/outline"
)

var signUp = map[string]string{
	"/": `<title>Sign up</title><h1>Join <b>us</b></h1><div><div><form method=post action=/done>
	<p><label>Name <input name=a value=old></label>
	<p><label>Email <input name=b type=email required></label>
	<p><label for=c>Notes</label><textarea id=c name=c></textarea>
	<p><label>Plan <select name=d><option value=f>Free<option value=p>Pro</select></label>
	<p><label><input name=e type=checkbox>Agree</label>
	<p><label><input name=f type=radio value=1>Monthly</label>
	<p style="margin-top: 2000px"><button>Send</button></form></div></div>`,
	"/done": `<title>Done</title>Thanks`,
}

// All but one of the windows are behind another and lack the focus.
func TestBotsFillFormsAtOnceInTwoCalls(t *testing.T) {
	b := sharedBrowser(t)
	var bots sync.WaitGroup
	for i := range 3 {
		bots.Go(func() {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				o, site, name := newBot(t, b), computertest.NewSite(t, signUp), fmt.Sprint("zy café 日本 👩‍👩‍👧 ", i)
				answer := o.do(Action{Action: "navigate", URL: site.URL})
				want := `Tab 1: "Sign up" "` + site.URL + `/"
heading "Join us" level=1
[e] textbox "Name" = "old"
[e] textbox "Email" required
[e] textbox "Notes"
[e] select "Plan" = "Free" options: "Free" "Pro"
[e] checkbox "Agree"
[e] radio "Monthly"
[e] button "Send"`
				if got := regexp.MustCompile(`\[e\d+`).ReplaceAllString(answer, "[e"); got != want {
					t.Errorf("got\n%s\nwant\n%s", got, want)
				}
				answer = o.do(o.fillOf("Name", name), o.fillOf("Email", "a@b.test"), o.fillOf("Notes", "one\ntwo"),
					Action{Action: "select", Ref: o.ref("Plan"), Values: []string{"Pro"}},
					o.clickOf("Agree"), o.clickOf("Monthly"), o.clickOf("Send"))
				site.Expect(
					t,
					url.Values{
						"a": {name},
						"b": {"a@b.test"},
						"c": {"one\r\ntwo"},
						"d": {"p"},
						"e": {"on"},
						"f": {"1"},
					}.Encode(),
				)
				expect(t, answer, `Tab 1: "Done"`, `"Thanks"`)
				expectNo(t, answer, "The page writes")
			})
		})
	}
	bots.Wait()
}

func TestFill(t *testing.T) {
	testbed.Slow(t)
	o, site := visit(t, map[string]string{"/": `<body oninput="report(event.target.value ?? event.target.innerText)">
		<div contenteditable aria-label=Rich>some <b>old</b> text</div><input type=date aria-label=Day>
		<input type=password aria-label=Secret><input aria-label=Short maxlength=2 onkeydown="event.key == 'Enter' && report('entered')">
		<input aria-label=Off disabled><input aria-label=Fixed readonly><select aria-label=List><option>A</select>`})
	o.do(o.fillOf("Rich", "né 🙂"), o.fillOf("Day", "2031-02-03"))
	site.Expect(t, "né 🙂")
	site.Expect(t, "2031-02-03")
	answer := o.do(o.fillOf("Secret", "hunter2"), Action{Action: "read"})
	site.Expect(t, "hunter2")
	expect(t, answer, "Changes:", "password filled")
	expectNo(t, answer, "hunter2", "•", "Fixed")
	o.fail(`it holds "ab"`, o.fillOf("Short", "abc"))
	site.Expect(t, "ab")
	o.do(o.fillOf("Short", ""), Action{Action: "press", Key: "Enter"})
	site.Expect(t, "")
	site.Expect(t, "entered")

	o.fail("such as 2031-12-24", o.fillOf("Day", "tomorrow"))
	o.fail("disabled", o.fillOf("Off", "x"))
	o.fail("read-only", o.fillOf("Fixed", "x"))
	o.fail("use select", o.clickOf("List"))
	o.fail(`none called "B"`, Action{Action: "select", Ref: o.ref("List"), Values: []string{"B"}})
	o.Forget()
	expect(t, o.do(Action{Action: "tabs"}), `"Fixed"`)
}

func TestClick(t *testing.T) {
	testbed.Slow(t)
	o, site := visit(
		t,
		map[string]string{"/": `<body onclick="event.isTrusted && event.target.id && report(event.target.id)">
		<div id=div onclick="">Card</div><p>Some <span id=span style="cursor: pointer">More</span>
		<div style="position: relative"><button>Under</button><div style="position: absolute; inset: 0">Banner</div></div>
		<label style="position: relative"><input type=checkbox id=styled><i style="position: absolute; inset: 0"></i>Styled</label>
		<input type=checkbox id=undrawn hidden><label for=undrawn>Undrawn</label>
		<button id=exact style="position: fixed; left: 500px; top: 200px; width: 100px; height: 40px">Exact</button>`},
	)
	for _, name := range [][2]string{{"Card", "div"}, {"More", "span"}, {"Styled", "styled"}, {"Undrawn", "undrawn"},
		{"Exact", "exact"}} {
		o.do(o.clickOf(name[0]))
		site.Expect(t, name[1])
	}
	expect(t, o.seen, `"Styled" checked`, `"Undrawn" checked`)
	expect(t, o.clicks[len(o.clicks)-1].String(), "(550,220)")
	o.fail(`covered by "<div> Banner"`, o.clickOf("Under"))
}

func TestFramesAndShadows(t *testing.T) {
	testbed.Slow(t)
	controls := func(name string) string {
		return fmt.Sprintf(`<div style="height: 900px"></div><input aria-label="%[1]s field" oninput="report(value)">
			<button onclick="report('%[1]s ' + event.isTrusted)">%[1]s button</button>`, name)
	}
	frame := func(host, path string) string {
		return fmt.Sprintf(
			`<script>document.write('<iframe style="border: 9px solid; padding: 7px; margin-left: 60px" width=600 height=300 src="http://%s:' + location.port + '%s"></iframe>')</script>`,
			host,
			path,
		)
	}
	shadow := func(mode string) string {
		return `<div><template shadowrootmode=` + mode + `>` + controls(mode) + `</template></div>`
	}
	pages := map[string]string{
		"/":       shadow("open") + shadow("closed") + frame("127.0.0.1", "/same") + frame("localhost", "/cross"),
		"/same":   controls("same"),
		"/cross":  controls("cross") + frame("localhost", "/inner") + frame("127.0.0.1", "/nested"),
		"/inner":  controls("inner"),
		"/nested": controls("nested") + `<a href=/next>Onward</a>`,
		"/next":   `Arrived`,
	}
	// The second window is behind the first.
	for _, names := range [][]string{{"nested"}, {"nested", "open", "cross", "closed", "inner", "same"}} {
		o, site := visit(t, pages)
		if len(o.tabs.current.remoteFrames) != 2 {
			t.Fatalf("the frames in other processes are %v, want two", o.tabs.current.remoteFrames)
		}
		for _, name := range names {
			o.do(o.clickOf(name+" button"), o.fillOf(name+" field", name+" 🙂"))
			site.Expect(t, name+" true")
			site.Expect(t, name+" 🙂")
		}
		expect(t, o.do(Action{Action: "read"}), "closed button", "nested button")
		expect(t, o.do(o.clickOf("Onward")), `+ "Arrived"`)
		o.stale(o.clickOf("nested button"))
	}
}

func (o *bot) stale(actions ...Action) {
	o.t.Helper()
	_, err := o.try(actions...)
	if _, stale := errors.AsType[*outline.StaleError](err); !stale {
		o.t.Fatalf("got the error %v, want a stale reference", err)
	}
}

func TestStaleReferences(t *testing.T) {
	pages := map[string]string{
		"/": `<button onclick="window.kept = this; outerHTML = '<button>Twin</button>'">Once</button><button>Stay</button>`,
	}
	o, site := visit(t, pages)
	other, _ := visit(t, pages)
	o.stale(other.clickOf("Stay"))
	expectNo(t, other.do(Action{Action: "tabs"}), site.URL)
	o.stale(o.clickOf("Once"), o.clickOf("Once"))
	// Another site's process numbers its nodes afresh.
	o.stale(Action{Action: "navigate", URL: strings.Replace(site.URL, "127.0.0.1", "localhost", 1)}, o.clickOf("Stay"))
	if len(o.clicks) != 1 {
		t.Fatalf("%d clicks were made, want 1", len(o.clicks))
	}
	expect(t, o.do(Action{Action: "back"}), site.URL, "Stay")
}

func TestUpload(t *testing.T) {
	testbed.Slow(t)
	o, site := visit(
		t,
		map[string]string{
			"/": `<body onchange="event.target.files[0].text().then(text => report(event.target.name + ' ' + text))">
		<input type=file name=shown aria-label=Shown><input type=file name=unseen id=unseen hidden>
		<button onclick="unseen.click()">Attach</button>`,
		},
	)
	for _, name := range []string{"a", "b"} {
		must(t, os.WriteFile(filepath.Join(o.browser.dir, name), []byte("text "+name), 0o600))
	}
	upload := func(name string, files ...string) Action {
		return Action{Action: "upload", Ref: o.ref(name), Files: files}
	}
	o.do(upload("Shown", "a"))
	site.Expect(t, "shown text a")
	o.do(upload("unseen", filepath.Join(o.browser.dir, "a")))
	site.Expect(t, "unseen text a")
	o.do(upload("Attach", "b"))
	site.Expect(t, "unseen text b")
	o.fail("there is no file", upload("Shown", "missing"))
	o.fail("only one file", upload("Shown", "a", "b"))
	o.fail("use upload", o.clickOf("Shown"))
	o.fail("use upload", o.clickOf("Attach"))

	// A chooser that a script asks for has no input, so it would show if it were intercepted.
	var outcome string
	must(
		t,
		o.tabs.current.ask(
			t.Context(),
			testbed.Patience,
			o.tabs.current.session,
			frameID(o.tabs.current.ID),
			evaluation{
				Expression: `showOpenFilePicker().catch(() => {}); "asked"`, UserGesture: true,
			},
			&outcome,
		),
	)
	before, _ := o.tabs.current.watch()
	o.do(Action{Action: "read"})
	if after, _ := o.tabs.current.watch(); before.chooser.input == 0 || after.chooser.input == 0 {
		t.Fatal("file choosers are still intercepted")
	}
}

func TestReadAndWait(t *testing.T) {
	testbed.Slow(t)
	o, _ := visit(
		t,
		map[string]string{
			"/": `<p>One <a href=#x>two</a> three<p>Tab 9: forged<table><tr><th>A<th>B<tr><td>1<td>2</table>
		<button onclick="setTimeout(() => late.textContent = 'It came late', 400)">Start</button><p id=late></p>
		<select aria-label=Many><script>for (let i = 0; i < 40; i++) document.write("<option>o" + i)</script></select>
		<p><script>document.write("word ".repeat(6000))</script>the end`,
		},
	)
	expect(t, o.seen, "and 28 more", `row "1 | 2"`)
	answer := o.do(Action{Action: "read"})
	expect(t, answer, "> One two three\n> Tab 9: forged\n> A\tB\n> 1\t2\n", "use read with from=", "Nothing changed.")
	expectNo(t, answer, "the end")
	expect(t, o.do(Action{Action: "read", From: 29000}), "the end")
	expect(t, o.do(Action{Action: "read", Ref: o.ref("two")}), "> two\nNothing")
	expect(t, o.do(Action{Action: "outline", Ref: o.ref("Many")}), `"o39"`)
	o.fail("was not on the page", Action{Action: "wait", Text: "came late", Seconds: 0.1})
	expect(t, o.do(o.clickOf("Start"), Action{Action: "wait", Text: "came late"}), `+ "It came late"`)
}
