// Package composer is where the person writes a Message, with the Thread's queue above it.
package composer

import (
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/crew"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

// Composer is the pane.
type Composer struct {
	Root        *gtk.Box
	Text        *gtk.TextView
	Placeholder *gtk.Label
	Send, Stop  *gtk.Button

	views   *view.Context
	queue   *queue
	sent    func(thread string)
	at      *draft
	drafts  map[place]*draft
	working bool
}

// place is a Thread, or the Bot's next Thread while thread is empty.
type place struct{ bot, thread string }

// draft is what has been written for a place. Its thread is filled in by the first Message, so that those sent
// right behind that one follow it into the new Thread.
type draft struct {
	place
	text string
	// created is that Thread as the writing goroutine knows it, ahead of the main thread.
	created string
}

// New returns a Composer. Sent is called when a Message has been queued in the Thread that is shown, which may
// have been created by that.
func New(views *view.Context, sent func(thread string)) *Composer {
	c := &Composer{views: views, sent: sent, at: &draft{}, drafts: map[place]*draft{}}
	view.Build("composer.ui", c)
	c.queue = newQueue(views)
	c.Root.Prepend(c.queue.Root)
	c.Send.ConnectClicked(c.send)
	c.Text.Buffer().ConnectChanged(c.update)
	onEnter(c.Text, c.send)
	c.update()
	return c
}

// Show turns to a Thread, or to the Bot's next one for "".
func (c *Composer) Show(bot, thread string) {
	to := place{bot, thread}
	if c.at.place == to {
		return
	}
	if c.at.text = view.BufferText(c.Text); c.at.text != "" {
		c.drafts[c.at.place] = c.at
	}
	if c.at = c.drafts[to]; c.at == nil {
		c.at = &draft{place: to, created: thread}
	}
	delete(c.drafts, to)
	c.Text.Buffer().SetText(c.at.text)
}

// Update shows the state of the Thread.
func (c *Composer) Update(bot store.Bot, thread store.Thread, queued []store.Message) {
	c.working = thread.State == store.TurnRunning
	view.SetText(c.Placeholder, i18n.Sprintf("Message %s", bot.Name))
	c.queue.show(thread.ID, queued)
	c.update()
}

func (c *Composer) update() {
	empty := c.Text.Buffer().CharCount() == 0
	c.Placeholder.SetVisible(empty)
	c.Send.SetSensitive(!empty)
	c.Send.SetVisible(!empty || !c.working)
	c.Stop.SetVisible(c.working)
}

func (c *Composer) send() {
	text, from := view.BufferText(c.Text), c.at
	if strings.TrimSpace(text) == "" || from.bot == "" {
		return
	}
	c.Text.Buffer().SetText("")
	view.Write(c.views, func() (store.Message, error) {
		message, err := c.views.Crew.Send(crew.Outgoing{Bot: from.bot, Thread: from.created, Text: text})
		if err == nil {
			from.created = message.Thread
		}
		return message, err
	}, func(message store.Message, err error) {
		switch {
		case view.Failed(c.Root, err):
			c.restore(from, text)
		case c.at == from:
			from.thread = message.Thread
			c.sent(message.Thread)
		}
	})
}

// restore puts the text of a Message that was not sent back into its draft.
func (c *Composer) restore(to *draft, text string) {
	if to.place == c.at.place {
		c.Text.Buffer().Insert(c.Text.Buffer().StartIter(), text)
		return
	}
	to.text = text + to.text
	c.drafts[to.place] = to
}
