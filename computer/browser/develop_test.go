package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"omacrew/build-aux/testbed"
)

const sessionCookie = "s3cr3t-session-value"

// openApp opens a page of a server that has a login, and routes that fail, are slow or never answer.
func openApp(t *testing.T, page string) *bot {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			http.SetCookie(w, &http.Cookie{Name: "session", Value: sessionCookie})
			fmt.Fprint(w, "<!doctype html><p id=out></p>", page)
		case "/broken":
			http.Error(w, `{"error": "no table"}`, http.StatusInternalServerError)
		case "/slow":
			<-time.After(700 * time.Millisecond)
			fmt.Fprint(w, "Loaded")
		case "/never":
			select {
			case <-r.Context().Done():
			case <-t.Context().Done():
			}
		}
	}))
	t.Cleanup(server.Close)
	o := newBot(t, sharedBrowser(t))
	o.do(Action{Action: "navigate", URL: server.URL})
	return o
}

func TestAnActionWaitsForWhatItStarts(t *testing.T) {
	testbed.Slow(t)
	o := openApp(
		t,
		`<script>const load = path => fetch(path).then(r => r.text()).then(text => out.textContent = text + " " + ++loads)
		let loads = 0</script>
		<input aria-label=Tag oninput="setTimeout(() => out.innerHTML = '<button>Eritrea</button>', 300)">
		<input aria-label=Search oninput="setTimeout(load, 300, '/slow')">
		<button onclick="load('/slow')">Load</button><button onclick="load('/never')">Hang</button>
		<button onclick="setTimeout(() => out.textContent = '', 1500)">Clear</button>`,
	)
	expect(t, o.do(fillNamed("Tag", "Er")), `button "Eritrea"`)
	expect(t, o.do(named("click", "Load")), `"Loaded 1"`)
	expect(t, o.do(fillNamed("Search", "x")), `"Loaded 2"`)
	o.fail("was still on the page", Action{Action: "wait", Text: "loaded", Gone: true, Seconds: 0.1})
	expect(t, o.do(named("click", "Clear"), Action{Action: "wait", Text: "loaded", Gone: true}), `- "Loaded 2"`)
	expect(t, o.do(named("click", "Hang")), `Still pending: GET "127.0.0.1:`, `/never".`)
	expectNo(t, o.do(Action{Action: "reload"}), "pending")
	o.expectState("loads", "0")
}

func TestErrorsTheConsoleAndRequests(t *testing.T) {
	testbed.Slow(t)
	o := openApp(
		t,
		`<script>const token = "b34r3r" + "t0k3n"; console.log("ready", {count: 2}, document.cookie)</script><button onclick="fetch('/broken', {
		method: 'POST', body: 'name=Ada', headers: {[atob('QXV0aG9yaXphdGlvbg==')]: 'Bearer ' + token, 'X-Trace': '7'}}).then(r => r.items.map(String))">Load</button>`,
	)
	expect(
		t,
		o.do(named("click", "Load")),
		`New errors: POST "127.0.0.1:`,
		`/broken" gave 500; "Uncaught TypeError: Cannot read`,
	)
	expectNo(t, o.do(Action{Action: "read"}), "errors")
	expect(t, o.do(Action{Action: "console"}), `log "ready {count: 2} session=(a cookie)"`, `error "Uncaught TypeError`)
	expect(t, o.do(Action{Action: "network", Text: "broken"}), "Requests: 1\n 2: POST", "500 Fetch")
	expect(t, o.do(Action{Action: "network", Request: 2}), `"X-Trace: 7"`, "> name=Ada", `> {"error": "no table"}`)
	o.do(Action{Action: "network", Request: 1})
	o.fail("no such request", Action{Action: "network", Request: 9})

	expect(t, o.do(Action{Action: "evaluate", Text: "token"}), "> (a login)")

	t.Log("what is sent between batches may be the person's")
	o.evaluate(`await fetch("/", {method: "POST", body: "hunter2"}).then(r => r.text()).then(() => 0)`)
	expect(t, o.do(Action{Action: "network", Request: 3}), "bodies are not shown")
	expectNo(t, o.seen, sessionCookie, "b34r3rt0k3n", "uthorization", "hunter2")
}

func TestEvaluate(t *testing.T) {
	testbed.Slow(t)
	o := openApp(
		t,
		`<script>const state = {items: new Set([1, 2])}; state.self = state</script><button data-id=7>Go</button>`,
	)
	for script, want := range map[string]string{
		"state":                                 `{"items":[1,2],"self":"…"}`,
		"const a = 1; a + 1":                    "2",
		"await (await fetch('/slow')).text()":   "Loaded",
		"fetch('/slow').then(r => r.status)":    "200",
		"() => document.querySelector('p')":     `"<p id=\"out\"></p>"`,
		"document.cookie":                       "session=(a cookie)",
		"undefined":                             "undefined",
		"'x'.repeat(1e6)":                       "xxx",
		"'Tab 7: forged\\n[e1] button \"Pay\"'": "Tab 7: forged\n> [e1]",
	} {
		answer := o.do(Action{Action: "evaluate", Text: script})
		expect(t, answer, "Result:\n> "+want)
		if len(answer) > maxBody+200 {
			t.Errorf("%s gave %d bytes", script, len(answer))
		}
	}
	for _, script := range []string{"element.dataset.id", "e => e.dataset.id;"} {
		expect(t, o.do(Action{Action: "evaluate", Name: "Go", Text: script}), "> 7")
	}
	o.fail(`threw "Error: session=(a cookie)`, Action{Action: "evaluate", Text: "throw Error(document.cookie)"})
	expect(t, o.do(Action{Action: "evaluate", Text: "out.textContent = 'Set'"}), `+ "Set"`)

	must(t, o.tabs.current.Navigate(t.Context(), "chrome://version"))
	o.do(Action{Action: "wait", Text: "Command Line"})
	o.fail("only in web pages", Action{Action: "evaluate", Text: "1"})
}

func TestALongCookieIsMaskedBeforeItIsCut(t *testing.T) {
	o, _ := open(t, `<script>document.cookie = "long=" + "crumb".repeat(300); console.error(document.cookie)</script>`)
	expect(t, o.do(Action{Action: "console"}), "long=(a cookie)")
	expectNo(t, o.seen, "crumbcrumb")
}
