package composer

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"

	"omacrew/agents/grant"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/files"
	"omacrew/ui/view"
)

// The store holds every draft, and each edit is written at once. All reads and writes of a draft go through a Queue
// of its own. Its order keeps a keystroke, an attachment and a Message from overtaking one another, and a file that is
// being copied holds up nothing but that draft.

// place is a Thread, or a Bot's next Thread until its first Message creates that.
type place struct {
	// shown belongs to the main thread. Written belongs to the writes, which learn of the new Thread first, so that
	// what was typed right behind the first Message follows it there.
	shown, written store.Place

	// copying has the files that are on their way into the draft, the oldest first.
	copying []*copying
	// sending counts the Messages that are on their way out. Refused has the texts of those that have failed meanwhile.
	sending int
	refused []string
}

// copying is one call of attach. Only the later writes of that draft may read its error.
type copying struct {
	err error
	// sent means that a Message has been sent behind it, and takes its files. It belongs to the main thread.
	sent bool
}

// expectsFiles reports whether files that no Message has taken are on their way.
func (p *place) expectsFiles() bool {
	return slices.ContainsFunc(p.copying, func(pending *copying) bool { return !pending.sent })
}

// queue is the same for every Composer that shows the draft.
func (p *place) queue() view.Queue {
	if p.shown.Quick {
		return "draft of Quick Ask"
	}
	return view.Queue("draft of " + cmp.Or(p.shown.Thread, p.shown.Bot))
}

// begin turns a place into the Thread that its first Message has created. The Queue of that Thread takes up where
// the Bot's leaves off.
func (c *Composer) begin(at *place, thread string) {
	awaitEarlier := c.views.Backlog(at.queue())
	at.shown.Thread = thread
	view.WriteIn(c.views, at.queue(), func() (struct{}, error) {
		awaitEarlier()
		return struct{}{}, nil
	}, func(struct{}, error) {})
}

// Show turns to the draft of a Thread, or to that of the Bot's next Thread for "".
func (c *Composer) Show(bot, thread string) { c.show(store.Place{Bot: bot, Thread: thread}) }

// ShowQuick turns to the draft of Quick Ask. Its next Message goes to a Thread, or begins one with the Bot for "".
func (c *Composer) ShowQuick(bot, thread string) {
	c.show(store.Place{Bot: bot, Thread: thread, Quick: true})
}

func (c *Composer) show(to store.Place) {
	if c.at.shown == to {
		return
	}
	typed := view.BufferText(c.Text)
	switch {
	case typed == "":
	case c.loading:
		c.insertStored(c.at, typed, func(string) {})
	default:
		c.save() // for the cursor
	}
	at := &place{shown: to, written: to}
	c.at, c.stored, c.loading = at, store.Draft{}, true
	c.queue.show("", nil)
	c.recall.end()
	c.fill("", 0)
	view.WriteIn(
		c.views,
		at.queue(),
		func() (store.Draft, error) { return c.services.Drafts.OpenDraft(at.written) },
		func(draft store.Draft, err error) {
			if c.at != at {
				return
			}
			view.Failed(c.Root, err)
			typed := view.BufferText(c.Text) // in the moment that the read took
			c.fill(draft.Text, draft.Cursor)
			c.loading = false
			c.showStored(draft)
			if typed != "" {
				c.Text.Buffer().InsertAtCursor(typed)
			}
		},
	)
}

func (c *Composer) showStored(draft store.Draft) {
	moved := draft.Folder != c.stored.Folder
	c.stored = draft
	c.update()
	if moved {
		c.events.FolderChanged()
	}
}

// fill replaces the text without saving it, and without a step for Undo.
func (c *Composer) fill(text string, cursor int) {
	buffer := c.Text.Buffer()
	c.filling = true
	buffer.BeginIrreversibleAction()
	buffer.SetText(view.Plain(text))
	buffer.EndIrreversibleAction()
	buffer.PlaceCursor(buffer.IterAtOffset(cursor))
	c.filling = false
}

func (c *Composer) save() {
	buffer, at := c.Text.Buffer(), c.at
	text, cursor := view.BufferText(c.Text), buffer.IterAtMark(buffer.GetInsert()).Offset()
	view.WriteIn(c.views, at.queue(), func() (struct{}, error) {
		return struct{}{}, c.services.Drafts.SaveDraft(at.written, text, cursor)
	},
		func(_ struct{}, err error) {
			if !errors.Is(err, store.ErrNotFound) { // its Thread has just been deleted
				view.Failed(c.Root, err)
			}
		})
}

// change changes a draft in the store, and then shows its folder and attachments.
func (c *Composer) change(at *place, work func(store.Place) error) { c.changeThen(at, work, func() {}) }

// changeThen is change, which calls done before it shows the result.
func (c *Composer) changeThen(at *place, work func(store.Place) error, done func()) {
	view.WriteIn(c.views, at.queue(), func() (store.Draft, error) {
		workErr := work(at.written)
		draft, err := c.services.Store.Draft(at.written)
		return draft, errors.Join(workErr, err)
	}, func(draft store.Draft, err error) {
		done()
		view.Failed(c.Root, err)
		if at.sending > 0 { // they are about to leave with that Message
			draft.Attachments = nil
		}
		if c.at.shown == at.shown {
			c.showStored(draft)
		}
	})
}

// Folder is the folder that has been chosen for a new Thread, if any.
func (c *Composer) Folder() string { return c.stored.Folder }

// SetFolder chooses the folder for a new Thread.
func (c *Composer) SetFolder(folder string) {
	actor := c.views.Actor()
	c.change(c.at, func(at store.Place) error { return c.services.Drafts.SetDraftFolder(actor, at, folder) })
}

// SuggestFolder is [Composer.SetFolder] for the folder of another Thread, or for the person's own if that is a copy. It leaves a
// draft that was written for a folder where it is, and does nothing for "".
func (c *Composer) SuggestFolder(folder string) {
	if folder == "" {
		return
	}
	actor := c.views.Actor()
	c.change(c.at, func(at store.Place) error {
		draft, err := c.services.Store.Draft(at)
		if err == nil && (draft.Text == "" || draft.Folder == "") {
			// The Bot's own folder will do if that one is gone or refused.
			_ = c.services.Drafts.SetDraftFolder(actor, at, c.services.Workspace.Origin(folder))
		}
		return err
	})
}

// Attach adds files to the draft. One that is refused does not keep the others out.
func (c *Composer) Attach(incoming files.Incoming) { c.attach(c.at, incoming) }

func (c *Composer) attach(to *place, incoming files.Incoming) {
	pending := &copying{}
	to.copying = append(to.copying, pending)
	c.update()
	c.changeThen(to, func(at store.Place) error {
		pending.err = c.copyIn(at, incoming)
		return pending.err
	}, func() { to.copying = to.copying[1:] })
}

// copyIn runs off the main thread.
func (c *Composer) copyIn(at store.Place, incoming files.Incoming) (err error) {
	drafts := c.services.Drafts
	for _, path := range incoming.Paths {
		err = errors.Join(err, drafts.AttachFile(at, path))
	}
	if incoming.Picture != nil {
		err = errors.Join(err, drafts.Attach(at, i18n.T("Picture")+".png", bytes.NewReader(incoming.Picture())))
	}
	if incoming.Text != "" {
		err = errors.Join(err, drafts.Attach(at, i18n.T("Clipboard")+".txt", strings.NewReader(incoming.Text)))
	}
	return err
}

func (c *Composer) detach(attachment store.Attachment) {
	c.Text.GrabFocus()
	c.change(c.at, func(store.Place) error { return c.services.Drafts.Detach(attachment) })
}

// insert puts words at the cursor of a draft, which need not be the one that is shown.
func (c *Composer) insert(to *place, words string) {
	if c.at.shown != to.shown {
		c.insertStored(to, words, func(string) {})
		return
	}
	buffer := c.Text.Buffer()
	before := buffer.IterAtMark(buffer.GetInsert())
	if before.BackwardChar() && !unicode.IsSpace(rune(before.Char())) {
		words = " " + words
	}
	buffer.InsertAtCursor(view.Plain(words))
}

// AddParagraph adds one at the end of a Thread's draft, which need not be the one that is shown.
func (c *Composer) AddParagraph(bot, thread, paragraph string) {
	to := store.Place{Bot: bot, Thread: thread}
	after := func(text string) string {
		if text == "" {
			return paragraph
		}
		return "\n\n" + paragraph
	}
	if c.at.shown == to {
		buffer := c.Text.Buffer()
		buffer.Insert(buffer.EndIter(), view.Plain(after(view.BufferText(c.Text))))
		return
	}
	c.editStored(&place{shown: to, written: to}, func(draft *store.Draft) {
		draft.Text += after(draft.Text)
		draft.Cursor = len([]rune(draft.Text))
	}, func(string) {})
}

// insertAndSend is insert, after which it sends that draft.
func (c *Composer) insertAndSend(actor grant.Actor, to *place, words string) {
	if c.at.shown != to.shown {
		c.insertStored(to, words, func(text string) { c.sendDraft(actor, to, text) })
		return
	}
	c.insert(to, words)
	c.send(actor)
}

func (c *Composer) insertStored(at *place, words string, done func(text string)) {
	c.editStored(at, func(draft *store.Draft) {
		text := []rune(draft.Text)
		cursor := min(draft.Cursor, len(text))
		if cursor > 0 && !unicode.IsSpace(text[cursor-1]) {
			words = " " + words
		}
		draft.Text, draft.Cursor = string(text[:cursor])+words+string(text[cursor:]), cursor+len([]rune(words))
	}, done)
}

// editStored edits the text of a draft that is not in the buffer. Edit runs off the main thread.
func (c *Composer) editStored(at *place, edit func(*store.Draft), done func(text string)) {
	view.WriteIn(c.views, at.queue(), func() (string, error) {
		draft, err := c.services.Store.Draft(at.written)
		if err != nil {
			return "", err
		}
		edit(&draft)
		return draft.Text, c.services.Drafts.SaveDraft(at.written, draft.Text, draft.Cursor)
	}, func(text string, err error) {
		if !view.Failed(c.Root, err) {
			done(text)
		}
	})
}
