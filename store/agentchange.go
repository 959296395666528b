package store

import (
	"database/sql"
	"slices"

	"omacrew/agents/choices"
)

// AgentChange is what becomes of a Bot's Threads when it gets another Agent.
type AgentChange struct {
	// FormerName is that of the Agent which it had.
	FormerName string
	// Busy lists the Threads that may have a process. They stay with it until they rest, as do those with a Turn.
	Busy []string
	// Carry returns a Thread's own choices on the new Agent. An error leaves all as it was. It is called within the
	// transaction, so it must not use the Store.
	Carry func(Thread) (choices.Selection, error)
	// GoOn is the Message for a Thread that waits for a usage limit of the former Agent.
	GoOn string
}

// ChangeAgent is [Store.UpdateBot] for a Bot that has another Agent. Its Workers keep theirs.
func (s *Store) ChangeAgent(bot Bot, change AgentChange) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		before, err := first(query(tx, (*Bot).columns, `SELECT `+botColumns+` FROM bots WHERE id = ?`, bot.ID))
		if err != nil {
			return err
		}
		threads, err := query(tx, (*Thread).columns, `SELECT `+threadColumns+` FROM threads WHERE bot = ?`, bot.ID)
		if err != nil {
			return err
		}
		for _, thread := range threads {
			if err := change.move(tx, thread, before, bot.Agent); err != nil {
				return err
			}
		}
		if err := exec(tx, `UPDATE bots SET agent = ? WHERE id = ?`, bot.Agent, bot.ID); err != nil {
			return err
		}
		return updateBot(tx, bot)
	})
}

func (c AgentChange) move(tx *sql.Tx, thread Thread, before Bot, agent string) error {
	own, err := c.Carry(thread)
	if err != nil {
		return err
	}
	err = exec(tx, `UPDATE threads SET own_model = ?, own_mode = ?, own_effort = ?, own_trust = ?,
		limit_reset = 0, carry_on = 0 WHERE id = ?`, own.Model, own.Mode, own.Effort, own.Trust, thread.ID)
	if err != nil {
		return err
	}
	if thread.Limit.CarryOn {
		if err := enqueueSequel(tx, &Message{Thread: thread.ID, Sender: Omacrew, Text: c.GoOn}); err != nil {
			return err
		}
	}
	leaving := thread.Substitute
	if !thread.HasSubstitute() {
		former := StandIn{Agent: before.Agent, SignIn: before.SignIn, Selection: thread.Selection.Or(before.Selection)}
		// The highest Freedom has it checked against the Thread, which the same edit may have tightened.
		leaving = Substitute{StandIn: former, Name: c.FormerName, Former: true, Freedom: choices.NeverAsks}
	}
	leaving.Until, leaving.AtReset = 0, false
	if thread.State == TurnRunning || slices.Contains(c.Busy, thread.ID) {
		return putSubstitute(tx, thread.ID, leaving)
	}
	return giveToOwnAgent(tx, thread, sessionOwner(before.Agent, leaving), agent, leaving.Name)
}
