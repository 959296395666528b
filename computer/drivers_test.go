package computer_test

import (
	"errors"
	"image"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"omacrew/build-aux/testbed"
	"omacrew/computer"
	"omacrew/computer/a11y"
	"omacrew/computer/browser"
	"omacrew/computer/computertest"
	"omacrew/computer/outline"
)

func navigate(address string) browser.Action { return browser.Action{Action: "navigate", URL: address} }

func (r *rig) browse(t testing.TB, caller computer.Caller, actions ...browser.Action) computer.Result {
	t.Helper()
	result, err := r.Browse(bounded(t), caller, actions)
	if err != nil {
		t.Fatalf("%s: %v\n%s", caller.Bot, err, result.Text)
	}
	return result
}

// refOf returns the first reference in an outline that is followed by these words.
func refOf(t testing.TB, lines, words string) string {
	t.Helper()
	found := regexp.MustCompile(`\[(e\d+)\] ` + regexp.QuoteMeta(words)).FindStringSubmatch(lines)
	if found == nil {
		t.Fatalf("no %s in:\n%s", words, lines)
	}
	return found[1]
}

func expectStale(t *testing.T, err error) {
	t.Helper()
	if _, stale := errors.AsType[*outline.StaleError](err); !stale {
		t.Fatalf("got the error %v, want a stale reference", err)
	}
}

func TestBotsBrowseSideBySide(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.Configure(computer.Settings{Size: image.Pt(1440, 810), MaxScreens: 16, Record: true})
	pages := map[string]string{
		"/": `<title>Form</title><form method=post action=/done><input name=who aria-label=Who><input type=file name=file aria-label=File>
			<button type=button onclick="window.open('/popup' + location.search, '', 'popup')">More</button>
			<button aria-label=Send style="display:block;margin:300px;border:0;width:9px;height:9px;padding:0;background:#ff00ff"></button></form>`,
		"/popup": `<title>Popup</title><body><script>document.body.style.background = "#" + location.search.slice(1)</script>
			<button onclick="window.close()">Finish</button>`,
	}
	type bot struct {
		computer.Caller
		colour, form string
		site         *computertest.Site
	}
	ada, bob := &bot{colour: "aa2200"}, &bot{colour: "00aa22"}
	ada.Caller, _ = newTurn(t, "ada", "a")
	var endBobsTurn func()
	bob.Caller, endBobsTurn = newTurn(t, "bob", "b")
	ada.site, bob.site = computertest.NewSite(t, pages), computertest.NewSite(t, pages)
	atOnce := func(name string, work func(t *testing.T, b, other *bot)) {
		var both sync.WaitGroup
		both.Go(func() { t.Run("Ada "+name, func(t *testing.T) { work(t, ada, bob) }) })
		both.Go(func() { t.Run("Bob "+name, func(t *testing.T) { work(t, bob, ada) }) })
		both.Wait()
		if t.Failed() {
			t.FailNow()
		}
	}

	atOnce("opens a page", func(t *testing.T, b, _ *bot) {
		b.form = r.browse(t, b.Caller, navigate(b.site.URL+"/?"+b.colour)).Text
	})
	atOnce("gets its popup", func(t *testing.T, b, _ *bot) {
		text := r.browse(t, b.Caller, browser.Action{Action: "click", Ref: refOf(t, b.form, `button "More"`)}).Text
		expectText(t, text, `Tab 2: "Popup" "`+b.site.URL)
		b.form += text
		if text := r.awaitColour(t, b.Bot, b.colour); strings.Count(text, "Popup") != 1 {
			t.Errorf("want one popup: %s", text)
		}
	})
	atOnce("has only its own", func(t *testing.T, b, other *bot) {
		tabs := r.browse(t, b.Caller, browser.Action{Action: "tabs"}).Text
		expectText(t, tabs, ` 1: "Form"`, ` 2: "Popup"`)
		expectNoText(t, tabs, other.site.URL+"/", " 3: ")
		_, err := r.Browse(
			bounded(t), b.Caller, []browser.Action{{Action: "click", Ref: refOf(t, other.form, `button "Finish"`)}},
		)
		expectStale(t, err)
	})
	atOnce("sends its form", func(t *testing.T, b, _ *bot) {
		writeFile(t, filepath.Join(r.config.Workspace, b.Bot+".txt"), "")
		send := browser.Action{Action: "click", Ref: refOf(t, b.form, `button "Send"`)}
		frames := r.browse(t, b.Caller,
			browser.Action{Action: "click", Ref: refOf(t, b.form, `button "Finish"`)},
			browser.Action{Action: "fill", Ref: refOf(t, b.form, `textbox "Who"`), Text: b.Bot},
			browser.Action{Action: "upload", Ref: refOf(t, b.form, `file "File"`), Files: []string{b.Bot + ".txt"}},
			send).Frames
		b.site.Expect(t, "who="+b.Bot+"&"+url.Values{"file": {b.Bot + ".txt"}}.Encode())
		if len(frames) < 2 || len(frames[len(frames)-2].Marks) != 1 || frames[len(frames)-1].Marks != nil {
			t.Fatalf("%d frames, which should end with the click and its result", len(frames))
		}
		clicked := frames[len(frames)-2]
		computertest.Decode(t, clicked.PNG).Expect(t, clicked.Marks[0].X, clicked.Marks[0].Y, "ff00ff")
		_, err := r.Browse(bounded(t), b.Caller, []browser.Action{send})
		expectStale(t, err)
	})

	// The next Turn keeps the references, but its model may not have the outline.
	who := refOf(t, r.browse(t, bob.Caller, navigate(bob.site.URL)).Text, `textbox "Who"`)
	endBobsTurn()
	next, _ := newTurn(t, "bob", "next")
	expectText(
		t,
		r.browse(t, next, browser.Action{Action: "fill", Ref: who, Text: "again"}).Text,
		`= "again"`,
		`button "More"`,
	)
}

func TestAppsThatAreAlreadyOpen(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	testbed.Require(t, "zenity")
	r := newRig(t)
	use := func(bot string, actions ...a11y.Action) (string, error) {
		result, err := r.UseApps(bounded(t), computer.Caller{Bot: bot}, actions)
		return result.Text, err
	}
	answers := map[string]<-chan string{}
	for _, bot := range []string{"ada", "bob"} {
		var path string
		path, answers[bot] = fifo(t)
		r.act(t, bot, openApp("sh", "-c", "exec zenity --entry --title=Question --text=For-"+bot+" > "+path))
	}
	ofAda, err := use("ada", a11y.Action{Action: "outline"})
	must(t, err)
	ofBob, err := use("bob", a11y.Action{Action: "outline"})
	must(t, err)
	expectText(t, ofAda, "For-ada")
	expectNoText(t, ofAda, "For-bob")
	_, err = use("bob", a11y.Action{Action: "click", Ref: refOf(t, ofAda, `button "OK"`)})
	expectStale(t, err)

	r.takeControl(t, t.Context(), "bob")
	_, err = use("bob", a11y.Action{Action: "click", Ref: refOf(t, ofBob, `button "OK"`)})
	expectError(t, err, "the person has taken control")
	_, err = use("ada", a11y.Action{Action: "fill", Ref: refOf(t, ofAda, "textbox"), Text: "Zoë 🙂"},
		a11y.Action{Action: "click", Ref: refOf(t, ofAda, `button "OK"`)})
	must(t, err)
	expectNext(t, answers["ada"], "Zoë 🙂\n")
	expectNone(t, answers["bob"], "Bob's app was answered")
}
