package computer_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"omacrew/build-aux/testbed"
	"omacrew/computer"
	"omacrew/computer/act"
	"omacrew/computer/browser"
	"omacrew/computer/computertest"
)

func clickNamed(name string) browser.Action { return browser.Action{Action: "click", Name: name} }

func TestNoPromptOfChromiumsWaitsUnseen(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r, ada := newRig(t), computer.Caller{Bot: "ada"}
	guarded := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
	}))
	t.Cleanup(guarded.Close)
	site := computertest.NewSite(
		t,
		map[string]string{"/": `<style>@keyframes spin { to { rotate: 1turn; background: blue } }</style>
		<button onclick="textContent = 'Locating'; navigator.geolocation.getCurrentPosition(() => {})">Locate</button>
		<button onclick="print()">Print</button><a href="zoommtg://join">Meet</a> <a href="` + guarded.URL + `">Intranet</a>
		<a href=#here title="A tip">Here</a><p style="width: 400px; height: 400px; background: red; animation: spin 1s infinite">`},
	)
	const told = "computer tool"
	for _, name := range []string{"Here", "Locate", "Meet", "Intranet", "Print"} {
		answer := r.browse(t, ada, navigate(site.URL), clickNamed(name)).Text
		// A prompt may take a moment to fade in, and is then told in a later answer.
		for try := 0; try < 20 && name != "Here" && !strings.Contains(answer, told); try++ {
			answer = r.browse(t, ada, browser.Action{Action: "wait", Seconds: 0.5}).Text
		}
		if strings.Contains(answer, told) != (name != "Here") {
			t.Errorf("after %s, the answer is\n%s", name, answer)
		}
		r.browse(t, ada, browser.Action{Action: "close_tab"})
	}
}

func TestAnotherBotsClickLeavesAMenuOpen(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r, ada := newRig(t), computer.Caller{Bot: "ada"}
	site := computertest.NewSite(
		t,
		map[string]string{"/": `<button onclick="menu.hidden = false" onblur="menu.hidden = true">Open</button>
		<p id=menu hidden>The menu</p><input aria-label=Other><script>onblur = () => menu.hidden = true</script>`},
	)
	click := act.Action{Action: "click", X: new(600), Y: new(600)}
	r.act(t, "bob", openURL(site.URL))
	r.act(t, "ada", openURL(site.URL), click)
	r.browse(t, ada, clickNamed("Open"))
	r.act(t, "bob", click)
	if answer := r.browse(t, ada, browser.Action{Action: "outline"}).Text; !strings.Contains(answer, "The menu") {
		t.Errorf("the menu has closed:\n%s", answer)
	}
	if answer := r.browse(t, ada, clickNamed("Other")).Text; strings.Contains(answer, "The menu") {
		t.Errorf("the menu has stayed open after a click in its own page:\n%s", answer)
	}
}

func TestAStrokeGoesThroughItsPointsAndAZoomEndsTheBatch(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	site := computertest.NewSite(t, map[string]string{"/": `<body style="height: 100vh"><script>
		let path, first
		const at = event => event.clientX + "," + (event.clientY - first)
		onmousedown = event => { first = event.clientY; path = [at(event)] }
		onmousemove = event => event.buttons && path.at(-1) != at(event) && path.push(at(event))
		onmouseup = () => report(path.join(" "))</script>`})
	r.act(t, "ada", openURL(site.URL))
	result := r.actFor(t, computer.Caller{Bot: "ada"},
		act.Action{Action: "stroke", Points: [][]int{{100, 200}, {300, 500}, {500, 200}}},
		act.Action{Action: "zoom", X: new(100), Y: new(200), Width: 50, Height: 50})
	site.Expect(t, "100,0 300,300 500,0")
	if len(result.Zooms) != 1 || result.PNG != nil {
		t.Errorf("got %d zooms and %d bytes of picture", len(result.Zooms), len(result.PNG))
	}
}
