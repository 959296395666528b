package crew

import (
	"errors"
	"slices"
	"strings"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// ParseToolGroups takes names in any case, and skips empty ones.
func ParseToolGroups(names []string) (groups store.ToolGroups, err error) {
	for _, name := range names {
		switch i := slices.Index(store.ToolGroupNames, strings.ToLower(oneLine(name))); {
		case i >= 0:
			groups |= 1 << i
		case oneLine(name) != "":
			return 0, i18n.Errorf("There are no tools “%s”. The groups are: %s", name, strings.Join(store.ToolGroupNames, ", "))
		}
	}
	return groups, nil
}

// ToolsOff is the groups of our tools that a Bot is not offered. A Worker lacks all that any Bot above it lacks now,
// and has no Schedules, which would outlive it.
func (c *Crew) ToolsOff(botID string) (off store.ToolGroups, err error) {
	for {
		bot, err := c.Bot(botID)
		if off |= bot.ToolsOff; err != nil || !bot.Worker {
			return off, err
		}
		worker, err := c.Worker(botID)
		if err != nil {
			return off, err
		}
		off, botID = off|store.ScheduleTools, worker.Parent
	}
}

// Allowed refuses a call to a tool that has been switched off since the Caller's process started.
func (c *Crew) Allowed(caller Caller, group store.ToolGroups) error {
	off, err := c.ToolsOff(caller.Bot)
	if err == nil && off&group != 0 {
		err = errors.New("Nothing was done: the person has switched this tool off for you.")
	}
	return err
}

// allowed is Allowed, and returns the Caller's Bot.
func (c *Crew) allowed(caller Caller, group store.ToolGroups) (store.Bot, error) {
	if err := c.Allowed(caller, group); err != nil {
		return store.Bot{}, err
	}
	return c.Bot(caller.Bot)
}
