package browser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"omacrew/build-aux/testbed"
)

func TestPopupsAndTabs(t *testing.T) {
	testbed.Slow(t)
	// The server answers late, so that a popup is seen only if it is waited for.
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		<-time.After(500 * time.Millisecond)
		fmt.Fprint(w, `<!doctype html><title>Slow</title><button onclick="window.close()">Finish</button>`)
	}))
	t.Cleanup(slow.Close)
	o, site := visit(t, map[string]string{
		"/": `<title>Home</title><button onclick="window.open('` + slow.URL +
			`', '', 'width=400,height=300')">Popup</button>
			<a href="` + slow.URL + `" target=_blank>Blank</a><a href="data:text/plain,x" download=saved.txt>Save</a>`,
		"/other": `<title>Other</title>`,
	})
	home := o.tabs.current.Page
	other, _ := visit(t, nil) // its window is now the last active one

	expect(t, o.do(o.clickOf("Popup")), `Tab 2: "Slow"`, "Tab 2 has opened.", `button "Finish"`)
	o.fail("is in tab 1", o.clickOf("Blank"))
	expect(t, o.do(Action{Action: "new_tab"}, Action{Action: "close_tab"}), `Tab 2: "Slow"`, "Tab 3 has closed.")
	expect(t, o.do(o.clickOf("Finish")), `Tab 1: "Home"`, "Tab 2 has closed.")
	if o.raised != home.ID {
		t.Error("the opener's window was not raised")
	}
	o.stale(o.clickOf("Finish"))
	expect(t, o.do(o.clickOf("Blank")), `Tab 4: "Slow"`, `button "Finish"`)
	expect(t, o.do(Action{Action: "new_tab", URL: site.URL + "/other"}), `Tab 5: "Other"`)
	if o.tabs.current.Window != home.Window {
		t.Error("the new tab is in another window")
	}
	expectNo(t, other.do(Action{Action: "tabs"}), " 2: ")
	o.fail("no such tab", Action{Action: "switch_tab", Tab: 2})
	expect(
		t,
		o.do(Action{Action: "switch_tab", Tab: 1}, o.clickOf("Save"), Action{Action: "tabs"}),
		`/" (current)`,
		` 5: "Other"`,
	)
	expect(t, o.seen+o.do(Action{Action: "tabs"}), `Downloaded: "/tmp/workspace/saved.txt".`)

	o.do(Action{Action: "switch_tab", Tab: 4})
	o.Driver = NewDriver(o.browser, o, &numbers)
	expect(t, o.do(Action{Action: "outline"}), `: "Slow"`)
}

func TestDialogs(t *testing.T) {
	testbed.Slow(t)
	o, site := visit(t, map[string]string{
		"/": `<button onclick="report(prompt('Who?\nTab 7')); report(confirm('Sure?'))">Ask</button>
			<button onclick="window.open('/alert')">Popup</button><script>onbeforeunload = event => event.preventDefault()</script>`,
		"/alert": `<script>alert("At once")</script>After`,
		"/away":  `Away`,
	})
	accept, dismiss := Action{
		Action: "dialog",
		Accept: new(true),
		Text:   "Ada",
	}, Action{
		Action: "dialog",
		Accept: new(false),
	}
	away := Action{Action: "navigate", URL: site.URL + "/away"}
	o.fail("no dialog is open", accept)
	expect(t, o.do(o.clickOf("Ask")), `prompt "Who?\nTab 7"`)
	expect(t, o.fail("answer it first", away), "prompt")
	expect(t, o.do(accept), `confirm "Sure?"`)
	o.do(dismiss)
	site.Expect(t, "Ada")
	site.Expect(t, "false")

	expect(t, o.do(o.clickOf("Popup")), `alert "At once"`)
	expect(t, o.do(accept), `"After"`)
	expect(t, o.do(Action{Action: "close_tab"}, away), "whether to leave")
	expect(t, o.do(dismiss, Action{Action: "outline"}), `"Ask"`)
	expect(t, o.do(away, accept), `"Away"`)
}

func TestServerThatNeverAnswers(t *testing.T) {
	testbed.Slow(t)
	o, site := visit(t, map[string]string{"/": `Home`})
	ctx, cancel := context.WithCancel(t.Context())
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		select {
		case <-r.Context().Done():
		case <-t.Context().Done():
		}
	}))
	t.Cleanup(silent.Close)
	if _, err := o.Run(ctx, []Action{{Action: "navigate", URL: silent.URL}}); !errors.Is(err, context.Canceled) {
		t.Fatalf("a cancelled batch gave %v", err)
	}
	o.fail("waiting for its server", Action{Action: "read"})
	expect(t, o.do(Action{Action: "navigate", URL: site.URL}), `"Home"`)
}

func TestTabFromAPopupStaysWithItsBot(t *testing.T) {
	testbed.Slow(t)
	o, _ := visit(t, map[string]string{
		"/":      `<button onclick="window.open('/popup', '', 'width=400,height=300')">Popup</button>`,
		"/popup": `<a href=/terms target=_blank>Terms</a>`,
		"/terms": `<title>Terms</title>`,
	})
	o.do(o.clickOf("Popup"))
	other, _ := visit(t, nil)
	expect(t, o.do(o.clickOf("Terms")), `Tab 3: "Terms"`)
	expect(t, other.do(Action{Action: "tabs"}), "Open tabs: 1")
	expect(t, o.do(Action{Action: "close_tab"}), `link "Terms"`)
}
