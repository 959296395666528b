package crew_test

import (
	"strings"
	"testing"

	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func TestBotNames(t *testing.T) {
	r := newRig(t)
	for name, want := range map[string]string{
		"":                      "needs a name",
		" \t\r\n\u00a0":         "needs a name",
		"\u200b":                "needs a name",
		" ADA ":                 "already a Bot",
		"Ａｄａ":                   "already a Bot",
		strings.Repeat("é", 81): "at most 80",
	} {
		_, err := r.CreateBot(store.Bot{Name: name, Agent: "pi"})
		r.expectError(err, want)
	}
	_, err := r.CreateBot(store.Bot{Name: "Eve", Agent: "tau"})
	r.expectError(err, "The Agents are: pi")

	for typed, want := range map[string]string{"R&D <b>": "R&D <b>", "../x'; --": "../x'; --", " Zoë\n 🙂 ": "Zoë 🙂"} {
		created, err := r.CreateBot(store.Bot{Name: typed, Agent: " Pi"})
		r.check(err)
		if found, err := r.FindBot(strings.ToUpper(typed)); err != nil || found != created || found.Name != want {
			t.Errorf("%q became %+v (%v)", typed, found, err)
		}
	}
	_, err = r.EditBot("Zoë 🙂", func(bot *store.Bot) { bot.Name = "ada" })
	r.expectError(err, "already a Bot")
}

func TestDeletingAWorkingBot(t *testing.T) {
	r := newRig(t)
	first, _ := r.hold("")
	queued := r.send(first.Thread, "B")
	_, err := r.DeleteBot("Ada")
	r.check(err)

	if left := r.processes(); len(left) > 0 {
		t.Errorf("still running: %v", left)
	}
	if released := testbed.Receive(t, r.deleted, "the Screen's release"); released != r.bot.ID {
		t.Errorf("released %q", released)
	}
	r.finish(queued, store.TurnStopped)
	_, err = r.FindThread(first.Thread)
	r.expectError(err, "There is no Thread")
	_, err = r.CreateBot(store.Bot{Name: "Ada", Agent: "pi"})
	r.check(err)
}
