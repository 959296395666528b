package main

import (
	"testing"

	"omacrew/store"
)

// history writes Threads straight into the store before the app starts, where their making is not the point.
type history struct {
	*store.Store
	t   *testing.T
	rig *rig
}

func (r *rig) seed(write func(*history)) {
	r.t.Helper()
	database, err := store.Open(r.paths.Data)
	if err != nil {
		r.t.Fatal(err)
	}
	defer database.Close()
	write(&history{Store: database, t: r.t, rig: r})
}

func (h *history) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h *history) bot(name string) store.Bot {
	h.t.Helper()
	bot, err := h.CreateBot(store.Bot{Name: name, Agent: "pi", Avatar: name})
	h.check(err)
	return bot
}

// thread writes a Thread in which the person and the Bot take turns to say these things, and returns its id.
func (h *history) thread(bot store.Bot, texts ...string) string {
	h.t.Helper()
	thread := store.Thread{Bot: bot.ID, Title: texts[0], Folder: h.rig.workspace()}
	for i := 0; i+1 < len(texts); i += 2 {
		message, err := h.Enqueue(thread, texts[i], nil, store.Place{})
		h.check(err)
		thread.ID = message.Thread
		asked, err := h.Deliver(message.ID, 0)
		h.check(err)
		_, err = h.OpenEntry(store.Entry{Thread: thread.ID, Turn: asked.Turn, Kind: store.TextEntry, Text: texts[i+1]})
		h.check(err)
		_, err = h.EndTurn(asked.Turn, store.TurnDone, nil)
		h.check(err)
	}
	h.check(h.MarkRead(thread.ID))
	return thread.ID
}
