package crew

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"omacrew/store"
)

const (
	// MaxMailLength is the most characters of a mail, a task or a Message to a Worker.
	MaxMailLength = 32_000
	// maxDelegated is how many Workers, and Messages to them, a Chain may have.
	maxDelegated = 500
)

func mailText(typed string) (string, error) {
	switch text := tidyText(typed); {
	case text == "":
		return "", errors.New("Nothing was done: the text is empty.")
	case utf8.RuneCountInString(text) > MaxMailLength:
		return "", fmt.Errorf("Nothing was done: the text has more than %d characters. Put it into a file and send the path.", MaxMailLength)
	default:
		return text, nil
	}
}

// SendMail queues mail for another Bot: in the Thread with which the Caller's has corresponded, or else in a new one.
func (c *Crew) SendMail(caller Caller, to, typed string) (store.Receipt, error) {
	text, err := mailText(typed)
	if err != nil {
		return store.Receipt{}, err
	}
	thread, err := c.addressee(caller, to)
	if err != nil {
		return store.Receipt{}, err
	}
	thread.Title = titleOf(text)
	return c.act(caller, store.MailTools, []string{"mail", thread.Bot, text}, func(_ *runner, act store.Act) (store.Receipt, error) {
		if thread.ID == "" { // a call made at the same time may have opened it
			if again, err := c.addressee(caller, to); err == nil {
				thread.ID = again.ID
			}
		}
		return c.config.Store.Mail(act, thread, text)
	})
}

// addressee returns the Thread that mail goes to, which has no id if it is new. A Worker can only be replied to.
func (c *Crew) addressee(caller Caller, to string) (store.Thread, error) {
	known, err := c.Correspondents(caller.Thread)
	if err != nil {
		return store.Thread{}, err
	}
	if worker, err := c.Worker(caller.Bot); err == nil {
		known = append(known, store.Thread{ID: worker.ParentThread, Bot: worker.Parent})
	}
	bot, missing := c.Bot(strings.TrimSpace(to))
	for _, thread := range known {
		if peer, err := c.Bot(thread.Bot); err == nil && (peer.ID == bot.ID || strings.EqualFold(peer.Name, oneLine(to))) {
			return thread, nil
		}
	}
	switch {
	case missing != nil || bot.Worker:
		return store.Thread{}, fmt.Errorf("Nothing was done: there is no Bot “%s”. list_bots names them, and message_worker is for your Workers.", to)
	case bot.ID == caller.Bot:
		return store.Thread{}, errors.New("Nothing was done: that is you.")
	}
	return store.Thread{Bot: bot.ID, Folder: c.DefaultFolder(bot)}, nil
}
