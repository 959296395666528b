package bots

import (
	"slices"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// This file has what a Message or a Thread needs besides when it is a Group's.

// checkMentions refuses a Message to a Group that has no members, or that names one which it lacks. Otherwise the lead would
// answer what was meant for another.
func (c *Config) checkMentions(thread store.Thread, text string) error {
	if !store.IsGroup(thread.Bot) {
		return nil
	}
	group, err := c.Store.Bot(thread.Bot)
	if err != nil {
		return err
	}
	return c.Workspace.CheckMentions(group, thread.Folder, text)
}

// answeringThreads lists the Threads whose Bots a Message goes to: the one that it is in, or those of a Group's members.
func (c *Config) answeringThreads(thread store.Thread, text string) ([]store.Thread, error) {
	if !store.IsGroup(thread.Bot) {
		return []store.Thread{thread}, nil
	}
	group, err := c.Store.Bot(thread.Bot)
	if err != nil {
		return nil, err
	}
	answering := group.Answering(text)
	members, err := c.Store.MemberThreads(thread.ID)
	return slices.DeleteFunc(members, func(member store.Thread) bool {
		return !slices.ContainsFunc(answering, func(bot store.Bot) bool { return bot.ID == member.Bot })
	}), err
}

func errOnlyForBots() error {
	return i18n.Errorf("In a Group, each Bot keeps its own model and mode, and a Thread has one folder.")
}
