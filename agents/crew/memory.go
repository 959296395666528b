package crew

import (
	"errors"
	"fmt"
	"strings"

	"omacrew/resources/i18n"
)

// MaxMemory is the most bytes that a Bot's Memory holds.
const MaxMemory = 16 << 10

func (c *Crew) editMemory(nameOrID string, edit func(current string) (string, error)) (string, error) {
	bot, err := c.FindBot(nameOrID)
	if err != nil {
		return "", err
	}
	if bot.Worker {
		return "", i18n.Errorf("A Worker has no Memory.")
	}
	defer c.Announce(Change{Kind: MemoryChanged, Bot: bot.ID})
	return c.config.Store.EditMemory(bot.ID, func(current string) (string, error) {
		memory, err := edit(current)
		if memory = tidyText(memory); err == nil && len(memory) > MaxMemory {
			err = i18n.Errorf("The Memory would have %d bytes, and holds at most %d. Shorten something first.", len(memory), MaxMemory)
		}
		return memory, err
	})
}

// Remember replaces the one place in a Bot's Memory that has old, or without old adds to its end. Each edit applies
// to the Memory as it is then, so those of several Threads lose nothing.
func (c *Crew) Remember(bot, old, text string) (string, error) {
	return c.editMemory(bot, func(current string) (string, error) {
		switch old, text = tidyText(old), tidyText(text); {
		case old == "" && strings.Contains("\n"+current+"\n", "\n"+text+"\n"): // as after a retry
			return current, nil
		case old == "":
			return current + "\n" + text, nil
		case strings.Count(current, old) > 1:
			return "", errors.New("Nothing was done: that text is in your Memory more than once. Give more of it.")
		case !strings.Contains(current, old):
			return "", fmt.Errorf("Nothing was done: that text is not in your Memory, which may have changed. It is now:\n\n%s", current)
		case text == "" && strings.Contains("\n"+current+"\n", "\n"+old+"\n"):
			return strings.Replace("\n"+current+"\n", "\n"+old+"\n", "\n", 1), nil
		}
		return strings.Replace(current, old, text, 1), nil
	})
}

// SaveMemory stores what the person has made of base, together with what has changed since they read that.
func (c *Crew) SaveMemory(nameOrID, base, edited string) (string, error) {
	return c.editMemory(nameOrID, func(current string) (string, error) {
		return mergeLines(tidyText(base), tidyText(edited), current), nil
	})
}

// memoryNews tells a process of a Memory that has changed since it was last told. Starting a new one would end what
// the Bot has left running.
func (r *runner) memoryNews() (string, error) {
	memory, err := r.crew.Memory(r.thread.Bot)
	if err != nil || memory == r.agent.memory {
		return "", err
	}
	r.agent.memory = memory
	return "Your Memory has changed. It is now:\n\n<memory>\n" + memory + "\n</memory>\n\n", nil
}
