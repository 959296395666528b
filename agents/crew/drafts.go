package crew

import (
	"io"

	"omacrew/store"
)

// SaveDraft records the text of a draft. The cursor counts characters.
func (c *Crew) SaveDraft(at store.Place, text string, cursor int) error {
	return c.config.Store.SaveDraft(at, text, cursor)
}

// OpenDraft returns the draft at a place. That of Quick Ask thereby passes to the Bot, with copies of its attachments,
// since those go with the Bot that they were made for.
func (c *Crew) OpenDraft(at store.Place) (store.Draft, error) {
	draft, err := c.Draft(at)
	if err != nil || draft.Bot == "" || draft.Bot == at.Bot || !at.Quick {
		return draft, err
	}
	for _, old := range draft.Attachments {
		attachment, err := c.copyIn(at.Bot, old.Path)
		if attachment.Name = old.Name; err == nil {
			err = c.config.Store.AddToDraft(at, attachment)
		}
		if err == nil {
			err = c.Detach(old)
		}
		if err != nil {
			return draft, err
		}
	}
	if err := c.SaveDraft(at, draft.Text, draft.Cursor); err != nil {
		return draft, err
	}
	return c.Draft(at)
}

// SetDraftFolder chooses the folder of a Thread that has not begun.
func (c *Crew) SetDraftFolder(at store.Place, typed string) error {
	folder, err := c.resolveFolder(typed)
	if err != nil {
		return err
	}
	return c.config.Store.SetDraftFolder(at, folder)
}

// AttachFile adds our own copy of a file to a draft, so that later changes to the original do not matter.
func (c *Crew) AttachFile(at store.Place, path string) error {
	return c.addToDraft(at, func() (store.Attachment, error) { return c.copyIn(at.Bot, path) })
}

// Attach adds content that has no file, such as a pasted picture, to a draft.
func (c *Crew) Attach(at store.Place, name string, content io.Reader) error {
	return c.addToDraft(at, func() (store.Attachment, error) { return c.keep(at.Bot, name, content) })
}

func (c *Crew) addToDraft(at store.Place, save func() (store.Attachment, error)) error {
	draft, err := c.Draft(at)
	if err == nil && len(draft.Attachments) >= maxAttachments {
		err = tooMany()
	}
	if err != nil {
		return err
	}
	attachment, err := save()
	if err != nil {
		return err
	}
	if err = c.config.Store.AddToDraft(at, attachment); err != nil {
		store.DiscardAttachments(attachment)
	}
	return err
}

// Detach removes an attachment from its draft.
func (c *Crew) Detach(attachment store.Attachment) error {
	return c.config.Store.RemoveFromDraft(attachment.ID)
}
