package main

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

const poString = `("(?:[^"\\]|\\.)*")`

var (
	// poEntry leaves out plurals and messages of several lines.
	poEntry = regexp.MustCompile(`(?m)^msgid ` + poString + `\nmsgstr ` + poString + `$`)
	quoted  = regexp.MustCompile(poString)
	poVerb  = regexp.MustCompile(`%[.0-9]*[a-z]`)
	poWord  = regexp.MustCompile(`[A-Za-z]{4}`)
)

// translated is the app in one of the shipped languages.
type translated struct {
	*rig
	language string
	// words has the translation of each message, as it shows.
	words map[string]string
	// english matches the messages that should have read otherwise.
	english *regexp.Regexp
	// native has every translation, since one may be spelled like another message.
	native map[string]bool
}

func newTranslated(t *testing.T, language string) *translated {
	t.Helper()
	catalogue, err := os.ReadFile("../../po/" + language + ".po")
	if err != nil {
		t.Fatal(err)
	}
	r := &translated{rig: newRig(t), language: language, words: map[string]string{}, native: map[string]bool{}}
	shown := func(literal string) string {
		text, _ := strconv.Unquote(literal)
		return strings.ReplaceAll(text, "_", "")
	}
	r.native["Close"] = true // GTK's own, and the toolchain has no catalogues for GTK
	var patterns []string
	for _, entry := range poEntry.FindAllStringSubmatch(string(catalogue), -1) {
		message, translation := shown(entry[1]), shown(entry[2])
		if !strings.Contains(entry[1], "_") {
			r.words[message] = translation
		}
		r.native[translation] = true
		if message != translation && poWord.MatchString(message) {
			patterns = append(patterns, poVerb.ReplaceAllString(regexp.QuoteMeta(message), `\S+`))
		}
	}
	r.english = regexp.MustCompile("^(?:" + strings.Join(patterns, "|") + ")$")
	locale := language
	if !strings.Contains(locale, "_") {
		locale += "_" + strings.ToUpper(language)
	}
	r.speak(locale)
	return r
}

// view waits for a message to show, and fails if any other shows in English.
func (r *translated) view(name, message string) {
	r.t.Helper()
	r.FindText(r.words[message])
	r.checkLanguage(name)
	r.inspect(r.language + "-" + name)
}

func (r *translated) checkLanguage(name string) {
	r.t.Helper()
	for _, literal := range quoted.FindAllString(r.Tree(), -1) {
		if text, _ := strconv.Unquote(literal); !r.native[text] && r.english.MatchString(text) {
			r.t.Errorf("%s shows %q untranslated", name, text)
		}
	}
}

// dialog is view for a dialog, which it then closes.
func (r *translated) dialog(name, message string) {
	r.t.Helper()
	r.view(name, message)
	r.Settle()
	r.Key("Escape")
	r.Await(name+" to close", func() bool { return !strings.Contains(r.Tree(), r.words[message]) })
}

func (r *translated) press(role, message string) {
	r.t.Helper()
	r.Find(role, r.words[message]).Press()
}

func TestTheMainViewsSpeakEachLanguage(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	linguas, err := os.ReadFile("../../po/LINGUAS")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(linguas)) {
		if language := strings.TrimSpace(line); language != "" && !strings.HasPrefix(language, "#") {
			t.Run(language, func(t *testing.T) { newTranslated(t, language).visitViews() })
		}
	}
}

func (r *translated) visitViews() {
	r.homeFile(
		".pi/agent/extensions/ask.js",
		`export default (pi) => pi.on("tool_call", async (event, ctx) => { await ctx.ui.confirm("make?", event.input.command); })`,
	)
	r.model.When("paint", agenttest.Answer{agenttest.Call("bash", `{"command": "make paint"}`)})
	r.start()
	r.view("welcome", "No model yet")

	r.createBot("Ada")
	r.Find("text box", r.words["Message"])
	r.Key("ctrl+shift+n")
	r.dialog("new-bot", "Shuffle Avatar")
	r.Key("ctrl+comma")
	r.dialog("preferences", "Desktop Integration")
	r.Key("ctrl+question")
	r.dialog("shortcuts", "Previous Bot")
	r.press("toggle button", "Main Menu")
	r.Await("the main menu", func() bool { return strings.Contains(r.Tree(), "menu item") })
	r.checkLanguage("the main menu")
	r.FindText(r.words["Agents"]).Press()
	r.dialog("agents", "Each Bot runs on one of these.")

	r.Key("ctrl+p")
	r.view("servers", "No Servers Yet")
	r.press("tab", "Services")
	r.view("services", "Every Bot can use the accounts that you connect, from its next Turn")
	r.press("tab", "Skills")
	r.view("skills", "No Skills yet. Search skills.sh, or add one from a URL or a folder.")
	r.press("tab", "Slack")
	r.dialog("slack", "Set Up Slack")

	r.Find("text box", r.words["Message"]).Click()
	r.awaitFocus(r.words["Message"])
	r.Type("paint")
	r.Key("Return")
	r.FindText(fmt.Sprintf(r.words["%s needs your approval"], "Ada"))
	r.view("approval", "Approve")
	r.Key("ctrl+i")
	r.view("inbox", "Pause All Bots")
	r.Key("ctrl+t")
	r.view("team", "Ask a Bot to split a large task among Workers, and watch them here.")
	r.Key("ctrl+shift+w")
	r.view("screens", "No Screen in Use")

	call(r.rig, client.AddSchedule, client.NewSchedule{Bot: "Ada", Text: "tides", When: client.When{Every: "2h"}})
	r.Key("ctrl+shift+h")
	r.FindText("tides")
	r.view("schedules", "New Schedule")
	r.press("button", "New Schedule")
	r.dialog("schedule-dialog", "Time Zone (Optional)")

	r.Key("ctrl+shift+d")
	r.view("desktop", "No Activity Yet")
	r.press("tab", "Permissions")
	r.view("permissions", "Announce New Clients")
	r.press("tab", "Connect")
	r.view("connect", "Run this in a terminal")

	r.must("omacrewctl", "ask")
	r.Find("window", r.words["Quick Ask"])
	r.checkLanguage("Quick Ask")
	r.Save(r.language + "-quick-ask")
}
