package browser

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"omacrew/build-aux/testbed"
	"omacrew/computer/computertest"
)

const secret = "c0rrect-h0rse"

const loginPage = `<form method=post action=/in><input name=user aria-label=User>
	<input id=pw name=pw type=password aria-label=Password oninput="console.log(value); setAttribute('value', value)">
	<button>Sign in</button></form><button onclick="pw.type = 'text'; plain.textContent = pw.value">Show</button><p id=plain></p>
	<a href=/in target=_blank rel=opener>Help</a>`

func openLogin(t *testing.T, value string) (*bot, *computertest.Site) {
	site := computertest.NewSite(t, map[string]string{"/": loginPage, "/in": "Welcome"})
	o := newBot(t, sharedBrowser(t))
	o.stored = []Password{{StoredPassword{"Shop", site.URL, "ada"}, value, strings.NewReplacer(value, "••••")}}
	o.do(Action{Action: "navigate", URL: site.URL})
	return o, site
}

var fillStored = Action{Action: "fill", Name: "Password", Password: "Shop"}

func TestAStoredPasswordReachesItsSiteAndNoAnswer(t *testing.T) {
	o, site := openLogin(t, secret)
	expect(t, o.seen, `stored the password "Shop" for this site, for the user "ada"`)
	o.fail("no field for a password", Action{Action: "fill", Name: "User", Password: "Shop"})
	answer := o.do(fillStored, named("click", "Show"), Action{Action: "read"}, Action{Action: "find", Text: secret[:5]},
		Action{Action: "console", Text: secret[:5]}, Action{Action: "console"})
	expect(t, answer, "Nothing has", "console: 0", `log "••••"`, "taken out of its field")
	o.expectState("pw.value", `""`)

	o.do(fillNamed("User", "ada"), fillStored, named("click", "Sign in"))
	site.Expect(t, "user=ada&pw="+secret)
	expect(t, o.do(Action{Action: "network", Request: 2}), "POST", "no bodies are shown")
	o.fail("no script runs", Action{Action: "evaluate", Text: "1"})
	o.fail(
		"no script runs",
		Action{Action: "back"},
		named("click", "Help"),
		Action{Action: "evaluate", Text: "opener.pw.value"},
	)
	expectNo(t, o.seen, secret)

	t.Log("another origin gets none, and scripts run there")
	elsewhere := Action{Action: "navigate", URL: strings.Replace(site.URL, "127.0.0.1", "localhost", 1)}
	expectNo(t, o.fail("only for "+site.URL, elsewhere, fillStored), "has stored")
	o.do(Action{Action: "evaluate", Text: "1"})
}

func TestNoPasswordFollowsAScript(t *testing.T) {
	testbed.Slow(t)
	o, site := openLogin(t, secret)
	o.fail(
		"a script of yours has run",
		Action{Action: "evaluate", Text: "pw.oninput = () => document.title = btoa(pw.value)"},
		fillStored,
	)
	o.do(Action{Action: "close_tab"}, Action{Action: "navigate", URL: site.URL}, fillStored)
}

func TestAPictureDoesNotDependOnThePassword(t *testing.T) {
	testbed.Slow(t)
	var pictures [][]byte
	for _, value := range []string{secret, strings.ToUpper(secret)} {
		o, _ := openLogin(t, value)
		o.do(fillStored, named("click", "Show"), named("screenshot", "Password"), named("screenshot", "••••"))
		pictures = append(pictures, bytes.Join(o.pictures, nil))
	}
	if !bytes.Equal(pictures[0], pictures[1]) {
		t.Error("the pictures of two passwords differ")
	}
}

func TestAStoredPasswordCannotBeEditedIntoView(t *testing.T) {
	o, _ := openLogin(t, secret)
	o.do(fillStored, press("Backspace"), named("click", "Show"))
	o.fail("shows a stored password", Action{Action: "select_text", Text: secret[:3]})
	expectNo(t, o.seen, secret[:len(secret)-1])
}

func TestNoPasswordFollowsAScriptFromAClosedPopupOrTheSeat(t *testing.T) {
	testbed.Slow(t)
	o, site := openLogin(t, secret)
	o.seatUsed = time.Now()
	o.fail("used the computer tool", fillStored)
	o.do(Action{Action: "new_tab", URL: site.URL}, named("click", "Help"), Action{Action: "evaluate", Text: "1"})
	o.fail("a script of yours has run", Action{Action: "close_tab"}, fillStored)
}

func TestAPasswordThatALaterPageShowsIsInNoPicture(t *testing.T) {
	testbed.Slow(t)
	var pictures [][]byte
	for _, value := range []string{"abcdefgh", "stuvwxyz"} {
		site := computertest.NewSite(t, map[string]string{"/": loginPage, "/in": "<pre>You sent " + value + "</pre>"})
		o := newBot(t, sharedBrowser(t))
		o.stored = []Password{{StoredPassword{"Shop", site.URL, "ada"}, value, strings.NewReplacer(value, "••••")}}
		o.do(
			Action{Action: "navigate", URL: site.URL},
			fillStored,
			named("click", "Sign in"),
			Action{Action: "screenshot"},
		)
		pictures = append(pictures, o.pictures[0])
	}
	if !bytes.Equal(pictures[0], pictures[1]) {
		t.Error("the pictures differ")
	}
}
