package computer_test

import (
	"fmt"
	"image"
	"math"
	"testing"
	"time"

	"omacrew/agents/grant/granttest"
	"omacrew/build-aux/testbed"
	"omacrew/computer"
	"omacrew/computer/act"
	"omacrew/computer/browser"
	"omacrew/computer/computertest"
)

// reportClick has a terminal write the cell of a click, in six bytes, to the path that follows.
const reportClick = `stty -icanon -echo; printf '\033[?1000h'; head -c6 > `

func TestNoRoomForAScreen(t *testing.T) {
	t.Parallel()
	short := newRig(t, limited(computer.Limits{FreeMemory: math.MaxInt64}))
	_, err := short.Screenshot(bounded(t), "ada")
	expectStartError(t, err, "too little free memory", "")
	short.expectNothingRunning(t)

	r := newRig(t)
	r.Configure(computer.Settings{Size: image.Pt(640, 480), MaxScreens: 2})
	for _, bot := range []string{"ada", "bob"} {
		r.act(t, bot, screenshot)
		r.expectChange(t, bot, true)
	}
	_, err = r.Screenshot(bounded(t), "cy")
	expectStartError(t, err, "the limit is 2", "")
	expectNone(t, r.changes, "a refusal changed a Screen")
	r.Release("ada")
	r.act(t, "cy", screenshot)
	if screens := r.Screens(); len(screens) != 2 || screens[0].Bot != "bob" || screens[1].Bot != "cy" {
		t.Errorf("the Screens are %v", screens)
	}
}

// The last of them lies two rows down Sway's layout, and its input must arrive all the same.
func TestSixteenScreensByDefault(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	for i := range 15 {
		_, err := r.Screenshot(bounded(t), fmt.Sprint("bot", i))
		must(t, err)
	}
	path, written := fifo(t)
	r.act(t, "last", openTerminal("123456", reportClick+path+"; cat"), click(4, 4))
	expectNext(t, written, "\x1b[M !!")
	_, err := r.Screenshot(bounded(t), "one too many")
	expectStartError(t, err, "the limit is 16", "")
}

func TestIdleScreensAreReleased(t *testing.T) {
	t.Parallel()
	r := newRig(t, limited(computer.Limits{Idle: 300 * time.Millisecond}))
	r.act(t, "ada", openTerminal("aa2200", "cat"))
	expectNext(t, r.changes, "ada")
	bob, endTurn := newTurn(t, "bob", "errand")
	r.actFor(t, bob, screenshot)
	expectNext(t, r.changes, "bob")

	// Cy came last, so the others have been idle for longer.
	r.act(t, "cy", screenshot)
	expectNext(t, r.changes, "cy")
	r.expectChange(t, "cy", false)
	if !r.HasScreen("ada") || !r.HasScreen("bob") {
		t.Fatalf("a window or a Turn did not keep its Screen: %v", r.Screens())
	}
	endTurn()
	r.expectChange(t, "bob", false)

	sway := r.onlyPid(t, "crew-supervisor", "sway")
	r.act(t, "ada", key("ctrl+d"))
	r.expectChange(t, "ada", false)
	testbed.AwaitExit(t, sway, "Sway")
	r.expectNothingRunning(t)
	r.act(t, "ada", screenshot)
}

func TestResizing(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	path, written := fifo(t)
	picture, _ := r.act(t, "ada", openTerminal("123456", reportClick+path+"; cat"))
	// A lone window has no tab bar and no border.
	picture.Expect(t, 1439, 0, "123456")
	picture.Expect(t, 1439, 809, "123456")
	bob, endTurn := newTurn(t, "bob", "errand")
	r.actFor(t, bob, screenshot)

	size := image.Pt(1366, 768)
	resized := func(s computer.State) bool { return s.Size == size }
	r.Configure(computer.Settings{Size: size, MaxScreens: 16})
	r.awaitState(t, "ada", "the new size", resized)
	r.awaitLook(t, "ada", func(p computertest.Picture, _ string) bool {
		return p.Bounds().Size() == size && p.Colour(1365, 767) == "123456"
	})
	_, err := r.try(bounded(t), "ada", []act.Action{click(1366, 0)})
	expectError(t, err, "x is 0 to 1365")
	r.act(t, "ada", click(4, 4))
	expectNext(t, written, "\x1b[M !!")
	if picture, _ := r.act(t, "cy", screenshot); picture.Bounds().Size() != size {
		t.Errorf("a new Screen is %v", picture.Bounds())
	}

	r.actFor(t, bob, click(1439, 809)) // a Turn keeps the coordinates that it knows
	endTurn()
	r.awaitState(t, "bob", "the new size after the Turn", resized)
}

// The cookie has no date, so a browser would as a rule drop it when it closes.
func TestALoginServesAllAndLasts(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	site := computertest.NewSite(t, map[string]string{
		"/in":  `<script>document.cookie = "user=me"; report("webdriver " + navigator.webdriver)</script>`,
		"/who": `<script>report(document.cookie)</script>`,
	})
	first := newRig(t, limited(computer.Limits{Idle: 300 * time.Millisecond}))
	first.takeControl(t, t.Context(), "ada")
	expectNext(t, first.changes, "ada")
	must(t, first.OpenBrowser(bounded(t), "ada", "", ""))
	must(t, first.OpenBrowser(bounded(t), "ada", "", site.URL+"/in"))
	site.Expect(t, "webdriver false")
	must(t, first.HandBack(granttest.Person, "ada"))

	sway := first.onlyPid(t, "crew-supervisor", "sway")
	ask := func(r *rig, bot string) {
		t.Helper()
		expectText(
			t,
			r.browse(t, computer.Caller{Bot: bot}, navigate(site.URL+"/who"), browser.Action{Action: "close_tab"}).Text,
			"No page is open",
		)
		site.Expect(t, "user=me")
	}
	ask(first, "bob")
	ask(first, "ada")
	testbed.AwaitExit(t, sway, "Sway, once both Screens are idle")
	ask(first, "cy")
	first.Close()
	ask(newRig(t, func(c *computer.Config) { c.ProfileDir = first.config.ProfileDir }), "dee")
}
