package bots

import (
	"slices"
	"strings"

	"omacrew/agents/choices"
	"omacrew/agents/crew"
	"omacrew/agents/grant"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
	"omacrew/store/bus"
)

const (
	// titleLength is the most characters of a title that we make, and maxTitleLength of one that the person gives.
	titleLength    = 60
	maxTitleLength = 200
)

// Threads changes a Thread's title, marks, folders and choices.
type Threads struct {
	approvalFollowers
	config Config
}

// NewThreads returns a Threads.
func NewThreads(config Config) *Threads { return &Threads{config: config} }

// TitleOf is the title of a Thread that begins with that Message.
func TitleOf(text string) string {
	firstLine, _, _ := strings.Cut(text, "\n")
	return plain.Excerpt(firstLine, titleLength)
}

// changeThread finds a Thread, changes it, and announces that.
func (c *Config) changeThread(id string, change func(store.Thread) error) error {
	thread, err := c.Store.FindThread(id)
	if err != nil {
		return err
	}
	if err := change(thread); err != nil {
		return err
	}
	c.Bus.Announce(bus.Event{Kind: bus.ThreadChanged, Bot: thread.Bot, Thread: thread.ID})
	return nil
}

// RenameThread changes a Thread's title.
func (t *Threads) RenameThread(id, typed string) error {
	title := plain.Excerpt(typed, maxTitleLength)
	if plain.IsBlank(title) {
		return i18n.Errorf("A Thread needs a title.")
	}
	return t.config.changeThread(id, func(thread store.Thread) error {
		return t.config.Store.RenameThread(thread.ID, title)
	})
}

// MarkRead records that the person has read a Thread to its end.
func (t *Threads) MarkRead(id string) error { return t.config.markRead(id) }

func (c *Config) markRead(id string) error {
	return c.changeThread(id, func(thread store.Thread) error { return c.Store.MarkRead(thread.ID) })
}

// SetMark puts a Mark on some Threads or takes it off them. If one of them is not there, none is changed.
func (t *Threads) SetMark(mark store.Mark, on bool, ids ...string) error {
	var threads []store.Thread
	var found []string
	for _, id := range ids {
		thread, err := t.config.Store.FindThread(id)
		if err != nil {
			return err
		}
		threads, found = append(threads, thread), append(found, thread.ID)
	}
	if err := t.config.Store.SetMark(mark, on, found...); err != nil {
		return err
	}
	for _, thread := range threads {
		t.config.Bus.Announce(bus.Event{Kind: bus.ThreadChanged, Bot: thread.Bot, Thread: thread.ID})
	}
	return nil
}

// ForgetMissedRuns records that the person knows of those of some Schedules.
func (t *Threads) ForgetMissedRuns(schedules ...int64) error {
	defer t.config.Bus.Announce(bus.Event{Kind: bus.SchedulesChanged})
	return t.config.Store.ForgetMissedRuns(schedules...)
}

// MarkAllRead clears every unread mark.
func (t *Threads) MarkAllRead() error {
	defer t.config.Bus.Announce(bus.Event{Kind: bus.BotChanged})
	return t.config.Store.MarkAllRead()
}

// MoveThread gives a resting Thread another folder. An Agent ties its Native Session to the folder, so the next
// Turn starts afresh with a recap.
func (t *Threads) MoveThread(actor grant.Actor, id, typed string) error {
	folder, err := t.config.Workspace.ResolveFolder(typed)
	if err != nil {
		return err
	}
	return t.config.changeThread(id, func(thread store.Thread) error {
		if folder == thread.Folder {
			return nil
		}
		if store.IsMemberThread(thread.ID) { // all members work in one folder
			return t.MoveThread(actor, store.ShownThread(thread.ID), typed)
		}
		if err := t.config.mayGiveFolders(actor, thread, folder); err != nil {
			return err
		}
		return t.config.Crew.Do(thread, func(r *crew.Runner) error {
			line, err := t.config.Store.Line(thread.ID)
			if err != nil {
				return err
			}
			if !r.CloseIfResting() || line.Speaking != "" {
				return i18n.Errorf("The Bot is working in this Thread. Stop it or wait, then change the folder.")
			}
			if err := t.config.Store.MoveThread(thread.ID, folder); err != nil {
				return err
			}
			r.Notice(
				store.Notice{Text: i18n.Sprintf("This Thread now works in %s. The Bot goes on from a recap.", folder)},
			)
			return nil
		})
	})
}

// SetMoreFolders replaces the folders that a Thread works in besides its own, from its next Turn.
func (t *Threads) SetMoreFolders(actor grant.Actor, threadID string, typed []string) error {
	return t.config.changeThread(threadID, func(thread store.Thread) error {
		folders, err := t.config.tidyMoreFolders(actor, thread, typed)
		if err != nil {
			return err
		}
		return t.config.Store.SetMoreFolders(thread.ID, folders)
	})
}

// mayGiveFolders applies the rule for grants to resolved folders that a Thread is about to work in. An Agent writes
// in them without asking, so each is a grant unless the Thread or its Bot has it already. It also refuses
// what a sandbox cannot have. Those that pass get their first snapshot, so that no Turn need wait for that.
func (c *Config) mayGiveFolders(actor grant.Actor, thread store.Thread, folders ...string) error {
	bot, err := c.Store.Bot(thread.Bot)
	if err != nil {
		return err
	}
	working := bot.Members
	if !bot.IsGroup() {
		working = []store.Bot{bot}
	}
	for _, folder := range folders {
		for _, each := range working {
			if err := c.Boxes.CheckFolder(each, folder); err != nil {
				return err
			}
		}
	}
	had := slices.Concat([]string{c.Workspace.Shared(), bot.Folder, thread.Folder}, thread.MoreFolders, bot.Shared)
	isNew := func(folder string) bool { return !slices.Contains(had, folder) }
	if err := actor.MayGrantIf(slices.ContainsFunc(folders, isNew)); err != nil {
		return err
	}
	for _, folder := range folders {
		c.Snapshots.Prepare(folder)
	}
	return nil
}

// tidyMoreFolders checks only those that are new to the Thread.
func (c *Config) tidyMoreFolders(actor grant.Actor, thread store.Thread, typed []string) ([]string, error) {
	if len(typed) == 0 {
		return nil, nil
	}
	if store.IsGroup(thread.Bot) {
		return nil, errOnlyForBots()
	}
	agent, err := c.agentOf(thread.Bot)
	if err != nil {
		return nil, err
	}
	var folders []string
	for _, folder := range typed {
		if !slices.Contains(thread.MoreFolders, folder) {
			folder, err = c.Workspace.ResolveFolder(folder)
			if err != nil {
				return nil, err
			}
		}
		if folder != thread.Folder && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	if err := c.mayGiveFolders(actor, thread, folders...); err != nil {
		return nil, err
	}
	// A Thread keeps those that it had on another Agent, and can give them up one by one.
	isNew := func(folder string) bool { return !slices.Contains(thread.MoreFolders, folder) }
	if !agent.Probed().Capabilities.MoreFolders && slices.ContainsFunc(folders, isNew) {
		return nil, i18n.Errorf("%s works in one folder at a time.", agent.Name())
	}
	return folders, nil
}

// Select applies edit to a Thread's own Selection, where an empty value follows the Bot. A running Turn takes the
// change as soon as its Agent allows.
func (t *Threads) Select(actor grant.Actor, threadID string, edit func(*choices.Selection)) error {
	return t.config.changeThread(threadID, func(thread store.Thread) error {
		if store.IsGroup(thread.Bot) {
			return errOnlyForBots()
		}
		// The Agent can change the Selection too, so it is read again on the Runner.
		err := t.config.Crew.Do(thread, func(r *crew.Runner) error {
			if err := t.editSelection(actor, thread.ID, edit); err != nil {
				return err
			}
			return r.Reselect()
		})
		if err != nil {
			return err
		}
		changed, err := t.config.Store.Thread(thread.ID)
		if err != nil || changed.Selection.SameApprovals(thread.Selection) {
			return err
		}
		return t.approvalsChanged(thread.ID)
	})
}

func (t *Threads) editSelection(actor grant.Actor, threadID string, edit func(*choices.Selection)) error {
	thread, err := t.config.Store.Thread(threadID)
	if err != nil {
		return err
	}
	bot, err := t.config.Store.Bot(thread.Bot)
	if err != nil {
		return err
	}
	selection := thread.Selection
	edit(&selection)
	if err := actor.MayGrantIf(!selection.SameApprovals(thread.Selection)); err != nil {
		return err
	}
	selection, err = t.config.tidySelection(bot, thread.ID, selection)
	if err != nil {
		return err
	}
	return t.config.Store.SetSelection(thread.ID, selection)
}
