package crew

import (
	"errors"
	"strings"
	"unicode/utf8"

	"omacrew/resources/i18n"
	"omacrew/store"
)

const (
	maxNameLength         = 80
	maxInstructionsLength = 100_000
)

// FindBot finds a Bot by its name or id.
func (c *Crew) FindBot(nameOrID string) (store.Bot, error) {
	bot, err := c.Bot(nameOrID)
	if errors.Is(err, store.ErrNotFound) {
		err = i18n.Errorf("There is no Bot named “%s”.", nameOrID)
	}
	return bot, err
}

// FindThread finds a Thread by its id.
func (c *Crew) FindThread(id string) (store.Thread, error) {
	thread, err := c.Thread(strings.ToLower(strings.TrimSpace(id)))
	if errors.Is(err, store.ErrNotFound) {
		err = i18n.Errorf("There is no Thread “%s”.", id)
	}
	return thread, err
}

// CreateBot creates a Bot. Its Agent need not be ready yet.
func (c *Crew) CreateBot(bot store.Bot) (store.Bot, error) {
	agent, err := c.agent(bot.Agent)
	if err != nil {
		return bot, err
	}
	bot.Agent = agent.ID()
	if err := tidyBot(&bot); err != nil {
		return bot, err
	}
	bot, err = c.config.Store.CreateBot(bot)
	return bot, c.botWritten(bot, err)
}

// EditBot applies edit to a Bot and stores the result. New Instructions apply from each Thread's next Turn.
func (c *Crew) EditBot(nameOrID string, edit func(*store.Bot)) (store.Bot, error) {
	bot, err := c.FindBot(nameOrID)
	if err != nil {
		return bot, err
	}
	edit(&bot)
	if err := tidyBot(&bot); err != nil {
		return bot, err
	}
	return bot, c.botWritten(bot, c.config.Store.UpdateBot(bot))
}

func (c *Crew) botWritten(bot store.Bot, err error) error {
	if errors.Is(err, store.ErrNameTaken) {
		return i18n.Errorf("There is already a Bot named “%s”.", bot.Name)
	}
	if err == nil {
		c.Announce(Change{Kind: BotChanged, Bot: bot.ID})
	}
	return err
}

func tidyBot(bot *store.Bot) error {
	bot.Name, bot.Model, bot.Instructions = oneLine(bot.Name), strings.TrimSpace(bot.Model), tidyText(bot.Instructions)
	switch {
	case !strings.ContainsFunc(bot.Name, isVisible):
		return i18n.Errorf("A Bot needs a name.")
	case utf8.RuneCountInString(bot.Name) > maxNameLength:
		return i18n.Errorf("A Bot’s name can have at most %d characters.", maxNameLength)
	case utf8.RuneCountInString(bot.Instructions) > maxInstructionsLength:
		return i18n.Errorf("Instructions can have at most %d characters.", maxInstructionsLength)
	}
	return nil
}

// DeleteBot stops a Bot's work and removes its Threads and Screen. Its files in the Shared Workspace, its Native
// Sessions and the browser profile stay.
func (c *Crew) DeleteBot(nameOrID string) (store.Bot, error) {
	bot, err := c.FindBot(nameOrID)
	if err != nil {
		return bot, err
	}
	c.setLeaving(bot.ID, true)
	defer c.setLeaving(bot.ID, false)
	for _, r := range c.activeRunners(bot.ID) {
		c.post(r.thread, func(r *runner) { r.abort(store.TurnStopped, nil) })
		<-r.retired
	}
	if err := c.config.Store.DeleteBot(bot.ID); err != nil {
		return bot, err
	}
	c.Announce(Change{Kind: BotChanged, Bot: bot.ID})
	c.config.BotDeleted(bot.ID)
	return bot, nil
}

func (c *Crew) setLeaving(bot string, leaving bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.leaving[bot] = leaving; !leaving {
		delete(c.leaving, bot)
	}
}
