package bots_test

import (
	"reflect"
	"strings"
	"testing"

	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/grant/granttest"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func TestBotNames(t *testing.T) {
	r := crewtest.New(t)
	for name, want := range map[string]string{
		"":                      "needs a name",
		" \t\r\n\u00a0":         "needs a name",
		"\u200b":                "needs a name",
		" ADA ":                 "already a Bot",
		"Ａｄａ":                   "already a Bot",
		strings.Repeat("é", 81): "at most 80",
	} {
		_, err := r.Bots.CreateBot(granttest.Person, store.Bot{Name: name, Agent: r.Bot.Agent})
		r.ExpectError(err, want)
	}
	_, err := r.Bots.CreateBot(granttest.Person, store.Bot{Name: "Eve", Agent: "tau"})
	r.ExpectError(err, "The Agents are: scripted, free")

	for typed, want := range map[string]string{"R&D <b>": "R&D <b>", "../x'; --": "../x'; --", " Zoë\n 🙂 ": "Zoë 🙂"} {
		created, err := r.Bots.CreateBot(granttest.Person, store.Bot{Name: typed, Agent: " Scripted"})
		r.Check(err)
		if found, err := r.Store.FindBot(
			strings.ToUpper(typed),
		); err != nil || !reflect.DeepEqual(found, created) ||
			found.Name != want {
			t.Errorf("%q became %+v (%v)", typed, found, err)
		}
	}
	_, err = r.Bots.EditBot(granttest.Person, "Zoë 🙂", func(bot *store.Bot) { bot.Name = "ada" })
	r.ExpectError(err, "already a Bot")
}

func TestDeletingAWorkingBot(t *testing.T) {
	r := crewtest.NewPi(t)
	first, _ := r.Hold("")
	queued := r.Send(first.Thread, "B")
	_, err := r.Bots.DeleteBot("Ada")
	r.Check(err)

	if left := r.Processes(); len(left) > 0 {
		t.Errorf("still running: %v", left)
	}
	if released := testbed.Receive(t, r.Released, "the Screen's release"); released != r.Bot.ID {
		t.Errorf("released %q", released)
	}
	r.Finish(queued, store.TurnStopped)
	_, err = r.Store.FindThread(first.Thread)
	r.ExpectError(err, "There is no Thread")
	_, err = r.Bots.CreateBot(granttest.Person, store.Bot{Name: "Ada", Agent: r.Bot.Agent})
	r.Check(err)
}
