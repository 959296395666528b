package team

import (
	"errors"
	"fmt"
	"strings"

	"omacrew/agents"
	"omacrew/agents/bots"
	"omacrew/resources/plain"
	"omacrew/store"
)

// Mail carries Messages from one Bot to another.
type Mail struct{ config Config }

// NewMail returns a Mail.
func NewMail(config Config) *Mail {
	m := &Mail{config: config}
	config.Inbox.Handle(store.MailPermit, m.decidePermit)
	return m
}

// SendMail queues mail for another Bot: in the Thread with which the Caller's has corresponded, or else in a new one.
func (m *Mail) SendMail(caller agents.Caller, to, typed string) (store.Receipt, error) {
	text, err := mailText(typed)
	if err != nil {
		return store.Receipt{}, err
	}
	thread, err := m.addressee(caller, to)
	if err != nil {
		return store.Receipt{}, err
	}
	thread.Title = bots.TitleOf(text)
	permit, err := m.permitNeeded(caller.Bot, thread.Bot)
	if err != nil {
		return store.Receipt{}, err
	}
	key := callKey("mail", thread.Bot, text)
	return m.config.act(caller, store.MailTools, key, func(act store.Act) (store.Receipt, error) {
		if thread.ID == "" { // a call made at the same time may have opened it
			again, err := m.addressee(caller, to)
			if err != nil {
				return store.Receipt{}, err
			}
			thread.ID = again.ID
		}
		return m.config.Store.Mail(act, thread, text, permit)
	})
}

// addressee returns the Thread that mail goes to, which has no id if it is new. A Worker can only be replied to.
func (m *Mail) addressee(caller agents.Caller, to string) (store.Thread, error) {
	known, err := m.correspondents(caller)
	if err != nil {
		return store.Thread{}, err
	}
	bot, err := m.config.Store.Bot(strings.TrimSpace(to))
	exists := err == nil
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return store.Thread{}, err
	}
	for _, thread := range known {
		peer, err := m.config.Store.Bot(thread.Bot)
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err != nil || peer.ID == bot.ID || strings.EqualFold(peer.Name, plain.OneLine(to)) {
			return thread, err
		}
	}
	if !exists || bot.Worker || bot.IsGroup() {
		return store.Thread{}, fmt.Errorf(
			"Nothing was done: there is no Bot “%s”. list_bots names them, and message_worker is for your Workers.", to)
	}
	if bot.ID == caller.Bot {
		return store.Thread{}, errors.New("Nothing was done: that is you.")
	}
	return store.Thread{Bot: bot.ID, Folder: m.config.Workspace.DefaultFolder(bot)}, nil
}

// correspondents lists the Threads with which the Caller's has exchanged mail, and a Worker's parent.
func (m *Mail) correspondents(caller agents.Caller) ([]store.Thread, error) {
	known, err := m.config.Store.Correspondents(caller.Thread)
	if err != nil {
		return nil, err
	}
	worker, isWorker, err := m.config.Store.AsWorker(caller.Bot)
	if isWorker {
		known = append(known, store.Thread{ID: worker.ParentThread, Bot: worker.Parent})
	}
	return known, err
}
