package team

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"omacrew/agents"
	"omacrew/store"
)

// HandOver has another member of the Caller's Group speak after it. That is a mail in all but where it is read: it counts
// against the Chain, and needs a permit to go from a sandbox to a Bot with full access.
func (m *Mail) HandOver(caller agents.Caller, to, typed string) (store.Receipt, error) {
	text, err := mailText(typed)
	if err != nil {
		return store.Receipt{}, err
	}
	member, err := m.fellowMember(caller, to)
	if err != nil {
		return store.Receipt{}, err
	}
	permit, err := m.permitNeeded(caller.Bot, member.ID)
	if err != nil {
		return store.Receipt{}, err
	}
	key := callKey("hand over", member.ID, text)
	return m.config.act(caller, store.MailTools, key, func(act store.Act) (store.Receipt, error) {
		return m.config.Store.HandOver(act, member.ID, text, permit)
	})
}

func (m *Mail) fellowMember(caller agents.Caller, name string) (store.Bot, error) {
	shared, err := m.config.Store.Thread(store.ShownThread(caller.Thread))
	if err != nil {
		return store.Bot{}, err
	}
	group, err := m.config.Store.Bot(shared.Bot)
	if err != nil {
		return store.Bot{}, err
	}
	bot, err := m.config.Store.Bot(strings.TrimPrefix(strings.TrimSpace(name), "@"))
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return bot, err
	}
	if bot.ID == caller.Bot {
		return bot, errors.New("Nothing was done: that is you.")
	}
	if !slices.ContainsFunc(group.Members, hasID(bot.ID)) {
		return bot, fmt.Errorf(
			"Nothing was done: “%s” is not in this Group. It has %s.",
			name,
			store.Names(group.Members),
		)
	}
	return bot, nil
}

func hasID(id string) func(store.Bot) bool {
	return func(bot store.Bot) bool { return bot.ID == id }
}
