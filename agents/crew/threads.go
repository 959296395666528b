package crew

import (
	"errors"
	"strings"

	"omacrew/resources/i18n"
	"omacrew/store"
)

const maxTitleLength = 200

// FindThread finds a Thread by its id.
func (c *Crew) FindThread(id string) (store.Thread, error) {
	thread, err := c.Thread(strings.ToLower(strings.TrimSpace(id)))
	if errors.Is(err, store.ErrNotFound) {
		err = i18n.Errorf("There is no Thread “%s”.", id)
	}
	return thread, err
}

// changeThread finds a Thread, changes it, and announces that.
func (c *Crew) changeThread(id string, change func(store.Thread) error) error {
	thread, err := c.FindThread(id)
	if err == nil {
		err = change(thread)
	}
	if err == nil {
		c.Announce(Change{Kind: ThreadChanged, Bot: thread.Bot, Thread: thread.ID})
	}
	return err
}

// RenameThread changes a Thread's title.
func (c *Crew) RenameThread(id, title string) error {
	if title = excerpt(title, maxTitleLength); !strings.ContainsFunc(title, isVisible) {
		return i18n.Errorf("A Thread needs a title.")
	}
	return c.changeThread(id, func(thread store.Thread) error { return c.config.Store.RenameThread(thread.ID, title) })
}

// MarkRead records that the person has read a Thread to its end.
func (c *Crew) MarkRead(id string) error {
	return c.changeThread(id, func(thread store.Thread) error { return c.config.Store.MarkRead(thread.ID) })
}

// MarkAllRead clears every unread mark.
func (c *Crew) MarkAllRead() error {
	defer c.Announce(Change{Kind: BotChanged})
	return c.config.Store.MarkAllRead()
}

// MoveThread gives a resting Thread another folder. An Agent ties its Native Session to the folder, so the next
// Turn starts afresh with a recap.
func (c *Crew) MoveThread(id, typed string) error {
	folder, err := c.resolveFolder(typed)
	if err != nil {
		return err
	}
	return c.changeThread(id, func(thread store.Thread) error {
		if folder == thread.Folder {
			return nil
		}
		return c.ask(thread, func(r *runner) error {
			if r.turn != nil {
				return i18n.Errorf("The Bot is working in this Thread. Stop it or wait, then change the folder.")
			}
			r.closeAgent()
			if err := c.config.Store.MoveThread(thread.ID, folder); err != nil {
				return err
			}
			r.transcript.notice(store.Notice{Text: i18n.Sprintf("This Thread now works in %s. The Bot goes on from a recap.", folder)})
			return nil
		})
	})
}
