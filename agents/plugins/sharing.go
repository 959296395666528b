package plugins

import (
	"errors"

	"omacrew/agents/grant"
	"omacrew/store"
)

// Recipients says, by the id of each Bot that the person was asked about, whether it gets what is being added. Any
// other Bot gets that only if it has all.
type Recipients map[string]bool

// Sharing adds a server, a service or a Skill for some Bots and not for others. Its methods wait for the disk.
type Sharing struct {
	Plugins *Service
	Bots    interface {
		EditBot(actor grant.Actor, nameOrID string, edit func(*store.Bot)) (store.Bot, error)
	}
}

// Add calls add, which returns the keys of what it has added, and gives that to its Recipients.
//
// A Bot that has all and is left out first gets the list of all that it had, so that it never has the new one, even
// after a crash. It has all again if nothing was added.
func (s *Sharing) Add(actor grant.Actor, to Recipients, add func() (keys []string, err error)) error {
	if err := actor.MayGrant(); err != nil {
		return err
	}
	before := s.Plugins.Offerings().SpellOut(nil)
	narrowed, err := s.narrow(actor, to, before)
	var keys []string
	if err == nil {
		keys, err = add()
	}
	if len(keys) > 0 {
		return errors.Join(err, s.hand(actor, to, keys))
	}
	if s.Plugins.Offerings().SpellOut(nil).Exceeds(before) { // an error may have come after the adding
		return err
	}
	return errors.Join(err, s.restore(actor, narrowed, before))
}

// narrow returns the Bots that it has changed, even with an error.
func (s *Sharing) narrow(actor grant.Actor, to Recipients, list store.PluginChoice) (narrowed []string, _ error) {
	for id, gets := range to {
		if gets {
			continue
		}
		err := s.edit(actor, id, func(bot *store.Bot) {
			if bot.Plugins == nil {
				bot.Plugins = list
				narrowed = append(narrowed, id)
			}
		})
		if err != nil {
			return narrowed, err
		}
	}
	return narrowed, nil
}

// restore leaves a Bot whose choice the person has changed since.
func (s *Sharing) restore(actor grant.Actor, narrowed []string, list store.PluginChoice) (err error) {
	for _, id := range narrowed {
		err = errors.Join(err, s.edit(actor, id, func(bot *store.Bot) {
			if bot.Plugins.Equal(list) {
				bot.Plugins = nil
			}
		}))
	}
	return err
}

// hand also covers a key that is not new, as when a sign-in turns out to be to an account that was there. A Bot that
// had only some of its tools then gets no more.
func (s *Sharing) hand(actor grant.Actor, to Recipients, keys []string) (err error) {
	all := s.Plugins.Offerings()
	for id, gets := range to {
		err = errors.Join(err, s.edit(actor, id, func(bot *store.Bot) {
			for _, key := range keys {
				if bot.Plugins.HasAny(key) != gets {
					bot.Plugins = all.Set(bot.Plugins, key, gets)
				}
			}
		}))
	}
	return err
}

// edit passes over a Bot that has been deleted since the person was asked.
func (s *Sharing) edit(actor grant.Actor, id string, change func(*store.Bot)) error {
	if _, err := s.Plugins.config.Store.Bot(id); errors.Is(err, store.ErrNotFound) {
		return nil
	}
	_, err := s.Bots.EditBot(actor, id, change)
	return err
}
