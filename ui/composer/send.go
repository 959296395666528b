package composer

import (
	"slices"
	"strings"

	"omacrew/agents/bots"
	"omacrew/agents/grant"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

// send empties the composer at once. If the Message is refused, its text comes back.
func (c *Composer) send(actor grant.Actor) {
	text, from := view.BufferText(c.Text), c.at
	if strings.TrimSpace(text) == "" && !c.hasFiles() || from.shown.Bot == "" || c.loading {
		return
	}
	c.fill("", 0)
	c.stored.Attachments = nil
	c.sendDraft(actor, from, text)
	c.update()
}

// sendDraft sends once the files of the draft have been copied, and not at all if one of them fails meanwhile.
func (c *Composer) sendDraft(actor grant.Actor, from *place, text string) {
	unborn := c.events.NewThread(from.shown.Bot)
	awaitChoices := c.views.Backlog(view.Common) // such as a mode that was chosen for this Message
	copies := slices.Clone(from.copying)
	for _, pending := range copies {
		pending.sent = true
	}
	from.sending++
	view.WriteIn(c.views, from.queue(), func() (store.Message, error) {
		for _, copied := range copies {
			if copied.err != nil {
				return store.Message{}, i18n.Errorf(
					"The Message could not be saved, so it was not sent: %w",
					copied.err,
				)
			}
		}
		awaitChoices()
		to := from.written
		outgoing := bots.Outgoing{Bot: to.Bot, Thread: to.Thread, Text: text, FromDraft: true, Quick: to.Quick}
		if to.Thread == "" {
			outgoing.Selection, outgoing.MoreFolders, outgoing.Apart = unborn.Selection, unborn.MoreFolders, unborn.Apart
		}
		message, err := c.services.Messages.Send(actor, outgoing)
		if err == nil {
			from.written.Thread = message.Thread
		}
		return message, err
	}, func(message store.Message, err error) {
		from.sending--
		if view.Failed(c.Root, err) {
			from.refused = append(from.refused, text)
		} else {
			c.sent(from, message)
		}
		if from.sending == 0 { // so that several texts come back in their order
			c.putBack(from, from.refused)
			from.refused = nil
		}
		c.change(from, func(store.Place) error { return nil }) // to show the attachments that are really left
	})
}

func (c *Composer) sent(from *place, message store.Message) {
	if from.shown.Thread == "" {
		c.begin(from, message.Thread)
	}
	if c.at == from {
		c.events.Sent(message.Thread)
	}
}

// putBack returns the texts of refused Messages to the start of their draft.
func (c *Composer) putBack(to *place, texts []string) {
	if len(texts) == 0 {
		return
	}
	if c.at == to {
		c.prepend(strings.Join(texts, "\n"))
		return
	}
	// The stored draft still has the last of them, unless later typing has replaced it.
	missingFrom := func(draft string) string {
		missing := slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
			return strings.Contains(draft, text)
		})
		if len(missing) > 0 && draft != "" {
			missing = append(missing, "")
		}
		return strings.Join(missing, "\n")
	}
	c.editStored(to, func(draft *store.Draft) { draft.Text = missingFrom(draft.Text) + draft.Text }, func(string) {
		if c.at.shown == to.shown && !c.loading { // the person has come back to it meanwhile
			c.prepend(missingFrom(view.BufferText(c.Text)))
		}
	})
}

func (c *Composer) prepend(text string) { c.Text.Buffer().Insert(c.Text.Buffer().StartIter(), text) }

// NewThread is what a Thread that has yet to begin will have: its choices, its further folders, and whether it works apart.
type NewThread struct {
	store.Thread
	Apart bool
}
