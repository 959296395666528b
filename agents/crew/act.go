package crew

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"omacrew/store"
)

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

// errTurnOver is for the model, as are all errors of mail and delegation.
var errTurnOver = errors.New("Nothing was done: the Turn is over.")
