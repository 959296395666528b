package crew

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"omacrew/resources/i18n"
	"omacrew/store"
)

const (
	// MaxMailLength is the most characters of a mail, a task or a Message to a Worker.
	MaxMailLength = 32_000
	// maxDelegated is how many Workers, and Messages to them, a Chain may have.
	maxDelegated = 500
)

// The errors of this file and of delegation are for the model.

// act runs work on the Caller's runner, so that it comes wholly before or after a Stop. Same makes two acts one.
func (c *Crew) act(caller Caller, group store.ToolGroups, same []string, work func(*runner, store.Act) (store.Receipt, error)) (receipt store.Receipt, err error) {
	bot, err := c.allowed(caller, group)
	if err != nil {
		return receipt, err
	}
	settings, err := c.Settings()
	if err != nil {
		return receipt, err
	}
	err = c.ask(caller.thread(), func(r *runner) (err error) {
		if r.turn == nil || r.turn.deadline != nil {
			return errTurnOver
		}
		receipt, err = work(r, store.Act{
			Turn: r.turn.id, Thread: caller.Thread, BotName: bot.Name, Key: keyOf(same),
			MailLimit: settings.ChainMails, DelegationLimit: maxDelegated, Paused: pausedChain(settings.ChainMails),
		})
		return err
	})
	switch {
	case errors.Is(err, store.ErrChainStopped):
		return receipt, errors.New("Nothing was done: the person has stopped this line of work.")
	case errors.Is(err, store.ErrOverLimit):
		return receipt, fmt.Errorf("Nothing was done: this line of work has had its %d Workers and messages to them.", maxDelegated)
	case err != nil:
		return receipt, err
	case receipt.Parked:
		c.Announce(Change{Kind: RequestsChanged})
	}
	c.Announce(Change{Kind: TeamChanged})
	c.Queued(receipt.Thread)
	return receipt, nil
}

func keyOf(same []string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(same, "\x00"))))
}

// Queued tells of a Message that has been put into a Thread's queue through the store.
func (c *Crew) Queued(threadID string) {
	if thread, err := c.Thread(threadID); err == nil { // it may have been deleted since
		c.Announce(Change{Kind: ThreadChanged, Bot: thread.Bot, Thread: thread.ID})
		c.wake(thread)
	}
}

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

func titleOf(text string) string {
	firstLine, _, _ := strings.Cut(text, "\n")
	return excerpt(firstLine, titleLength)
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

func pausedChain(limit int) store.Request {
	return store.Request{
		Summary: i18n.Plural("Your Bots have sent each other %d mail about this. Let them go on?",
			"Your Bots have sent each other %d mails about this. Let them go on?", limit),
		Details: i18n.T("Further mail is kept until you decide."),
	}
}
