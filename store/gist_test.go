package store

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

const brief = "## Morning brief\n\nGood morning! Here is your brief.\n\n- 3 pull requests wait for review\n" +
	"- **CI on `main` is red** since 02:14\n- Nothing failed in the backups\n\nNothing else needs you.\n"

func TestTheGistOfAReplyIsItsSubstance(t *testing.T) {
	for text, want := range map[string]string{
		brief: "CI on main is red since 02:14 · Good morning! Here is your brief. 3 pull requests wait for review · " +
			"Nothing failed in the backups · Nothing else needs you.",
		"All 12 tests pass. There were no errors.":            "All 12 tests pass. There were no errors.",
		"早上好。构建失败了。":                                          "构建失败了。 早上好。",
		"Run:\n```sh\nmake test\n```\n\n---\nThen push.":      "Run: Then push.",
		"```sh\nmake test\n```":                               "make test",
		"| Job | State |\n|---|---|\n| lint | failed |":       "lint, failed · Job, State",
		"> - [x] See **[the docs](http://a/b)** and `go vet`": "See the docs and go vet",
		"## Result ![chart](c.png)":                           "Result chart",
		"-5 °C, a[0] is 2**3":                                 "-5 °C, a[0] is 2**3",
		"#1 priority":                                         "#1 priority",
		"???":                                                 "???",
		strings.Repeat("日", 1000):                             strings.Repeat("日", gistLength/3) + "…",
	} {
		for _, spelling := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
			if got := gistOfReply(spelling); got != want {
				t.Errorf("%.60q gives %q, want %q", spelling, got, want)
			}
		}
	}
}

func TestAGistIsOneShortLineAndNeverLosesTrouble(t *testing.T) {
	pieces := []string{"# ", "- ", "> ", "| ", "**", "`", "\n", "\r\n", ". ", "word ", "日本", "\xff", "1. ", "[a](b)"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var before strings.Builder
		for range random.IntN(300) {
			before.WriteString(pieces[random.IntN(len(pieces))] + " ")
		}
		text := before.String() + "\n\nThe deploy failed.\n\nHave a nice day."
		got := gistOfReply(text)
		isTidy := utf8.ValidString(got) && !strings.ContainsAny(got, "\r\n") && len(got) <= gistLength+len("…")
		if !isTidy || !strings.HasPrefix(got, "The deploy failed.") {
			t.Fatalf("%q gives %q", text, got)
		}
	}
}

func TestASignOffAfterAToolCallDoesNotHideTheReport(t *testing.T) {
	s := open(t, t.TempDir())
	ada := startTurn(s, "Ada", "Brief me")
	say(t, s, ada, brief)
	say(t, s, ada, "That is all.")
	must(s.EndTurn(ada.Turn, TurnDone, nil))
	if line := must(s.News(1))[0].Line; !strings.HasPrefix(line, "CI on main is red") {
		t.Errorf("the news is %q", line)
	}
	bo := startTurn(s, "Bo", "And CI?")
	for _, text := range []string{"Let me look.", "CI is red.", "Noted.", "Nothing else needs you."} {
		say(t, s, bo, text)
	}
	must(s.EndTurn(bo.Turn, TurnDone, nil))
	if line := must(s.News(1))[0].Line; line != "CI is red. Nothing else needs you." {
		t.Errorf("the news of a short report is %q", line)
	}
	if reply := must(s.Reply(ada.Turn)); reply != brief+"\n\nThat is all." {
		t.Errorf("the whole reply is %q", reply)
	}
}

func TestAMessageThatWaitsIsTheGistOfItsBot(t *testing.T) {
	s := open(t, t.TempDir())
	bot := must(s.CreateBot(Bot{Name: "Ada"}))
	must(s.Enqueue(Thread{Bot: bot.ID, Title: "Plan"}, "Plan the **trip**", nil, Place{}))
	if got := must(s.BotSummaries())[0].Gist; got != "Plan the trip" {
		t.Errorf("the gist is %q", got)
	}
}
