package composer

import (
	"bytes"
	"errors"
	"strings"
	"unicode"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/files"
	"omacrew/ui/view"
)

// The store holds every draft, and each edit is written at once. All reads and writes go through view.Write, whose
// order is what keeps a keystroke, an attachment and a Message from overtaking one another.

// place is a Thread, or a Bot's next Thread until its first Message creates that.
type place struct {
	// shown belongs to the main thread. Written belongs to the writing goroutine, which learns of the new Thread
	// first, so that what was typed right behind the first Message follows it there.
	shown, written store.Place
}

// Show turns to the draft of a Thread, or to that of the Bot's next Thread for "".
func (c *Composer) Show(bot, thread string) { c.show(store.Place{Bot: bot, Thread: thread}) }

// ShowQuick turns to the draft of Quick Ask, each Message from which begins a Thread with the Bot.
func (c *Composer) ShowQuick(bot string) { c.show(store.Place{Bot: bot, Quick: true}) }

func (c *Composer) show(to store.Place) {
	if c.at.shown == to {
		return
	}
	switch typed := view.BufferText(c.Text); {
	case typed == "":
	case c.loading:
		c.insertStored(c.at, typed, func(string) {})
	default:
		c.save() // for the cursor
	}
	at := &place{shown: to, written: to}
	c.at, c.stored, c.loading = at, store.Draft{}, true
	c.queue.show("", nil)
	c.fill("", 0)
	view.Write(c.views, func() (store.Draft, error) { return c.views.Crew.OpenDraft(at.written) }, func(draft store.Draft, err error) {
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
	})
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
	view.Write(c.views, func() (struct{}, error) { return struct{}{}, c.views.Crew.SaveDraft(at.written, text, cursor) },
		func(_ struct{}, err error) {
			if !errors.Is(err, store.ErrNotFound) { // its Thread has just been deleted
				view.Failed(c.Root, err)
			}
		})
}

// change changes a draft in the store, and then shows its folder and attachments.
func (c *Composer) change(at *place, work func(store.Place) error) {
	view.Write(c.views, func() (store.Draft, error) {
		failure := work(at.written)
		draft, err := c.views.Crew.Draft(at.written)
		return draft, errors.Join(failure, err)
	}, func(draft store.Draft, err error) {
		if view.Failed(c.Root, err); c.at.shown == at.shown {
			c.showStored(draft)
		}
	})
}

// Folder is the folder that has been chosen for a new Thread, if any.
func (c *Composer) Folder() string { return c.stored.Folder }

// SetFolder chooses the folder for a new Thread.
func (c *Composer) SetFolder(folder string) {
	c.change(c.at, func(at store.Place) error { return c.views.Crew.SetDraftFolder(at, folder) })
}

// Attach adds files to the draft. One that is refused does not keep the others out.
func (c *Composer) Attach(incoming files.Incoming) { c.attach(c.at, incoming) }

func (c *Composer) attach(to *place, incoming files.Incoming) {
	c.change(to, func(at store.Place) (err error) {
		for _, path := range incoming.Paths {
			err = errors.Join(err, c.views.Crew.AttachFile(at, path))
		}
		if incoming.Picture != nil {
			err = errors.Join(err, c.views.Crew.Attach(at, i18n.T("Picture")+".png", bytes.NewReader(incoming.Picture())))
		}
		if incoming.Text != "" {
			err = errors.Join(err, c.views.Crew.Attach(at, i18n.T("Clipboard")+".txt", strings.NewReader(incoming.Text)))
		}
		return err
	})
}

func (c *Composer) detach(attachment store.Attachment) {
	c.Text.GrabFocus()
	c.change(c.at, func(store.Place) error { return c.views.Crew.Detach(attachment) })
}

// insert puts words at the cursor of a draft, which need not be the one that is shown, and may then send it.
func (c *Composer) insert(to *place, words string, send bool) {
	if c.at.shown == to.shown {
		buffer := c.Text.Buffer()
		before := buffer.IterAtMark(buffer.GetInsert())
		if before.BackwardChar() && !unicode.IsSpace(rune(before.Char())) {
			words = " " + words
		}
		if buffer.InsertAtCursor(view.Plain(words)); send {
			c.send()
		}
		return
	}
	c.insertStored(to, words, func(text string) {
		if send {
			c.sendDraft(to, text)
		}
	})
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
	view.Write(c.views, func() (string, error) {
		draft, err := c.views.Crew.Draft(at.written)
		if err != nil {
			return "", err
		}
		edit(&draft)
		return draft.Text, c.views.Crew.SaveDraft(at.written, draft.Text, draft.Cursor)
	}, func(text string, err error) {
		if !view.Failed(c.Root, err) {
			done(text)
		}
	})
}
