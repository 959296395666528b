package store

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"strings"

	"omacrew/agents/choices"
)

// StandIn is what a Bot goes on with when a usage limit or an outage ends a Turn. Its zero value is none. It is stored
// as JSON, so a field can be added but not renamed.
type StandIn struct {
	Agent string `json:"agent"`
	// SignIn is empty for that Agent's default one.
	SignIn string `json:"sign_in"`
	// Selection has no mode or trust unless the person has chosen one. Each Thread then gets one as strict as its own.
	choices.Selection
	// Waived is the Freedom that the Bot had when the person allowed this stand-in more than that. Otherwise it is zero.
	Waived choices.Freedom `json:"waived,omitempty"`
}

// SetAgent chooses that of the stand-in, or none for "". If that is another, all else is cleared.
func (s *StandIn) SetAgent(id string) {
	id = strings.TrimSpace(id)
	if !strings.EqualFold(id, s.Agent) {
		*s = StandIn{Agent: id}
	}
}

// IsSameAs reports whether it would meet the same limits as a Bot does with that model. Sign-ins count only in the
// sandbox.
func (s StandIn) IsSameAs(bot Bot, model string) bool {
	return s.Agent == bot.Agent && (s.SignIn == bot.SignIn || bot.FullAccess) && (s.Model == "" || s.Model == model)
}

// Substitute is an Agent that answers in one Thread in place of its Bot's own. Its zero value is none.
type Substitute struct {
	// StandIn has the Selection that it runs with.
	StandIn
	// Name is what the person is told.
	Name string `json:"name"`
	// Former means that it is no stand-in, but was the Bot's own Agent and is finishing a Turn.
	Former bool `json:"former,omitempty"`
	// Dismissed means that the person has since changed the Bot's stand-in, or taken it away.
	Dismissed bool `json:"dismissed,omitempty"`
	// Freedom is what the Thread had when this Selection was last found to be allowed.
	Freedom choices.Freedom `json:"freedom"`
	// Follows means that it is on the Bot's own Agent and has the Thread's mode and trust, which were last Followed.
	Follows  bool              `json:"follows,omitempty"`
	Followed choices.Selection `json:"followed,omitzero"`
	// Until is when the Bot's own Agent has its turn again, and zero if that is as soon as the Thread rests. AtReset means
	// that a usage limit is known to be lifted then.
	Until   Time `json:"-"`
	AtReset bool `json:"at_reset,omitempty"`
}

// standInColumn and substituteColumn hold their value as JSON, or as nothing if it has no Agent.
type (
	standInColumn    struct{ *StandIn }
	substituteColumn struct{ *Substitute }
)

func (c standInColumn) Value() (driver.Value, error)    { return encodeIf(c.Agent != "", c.StandIn) }
func (c substituteColumn) Value() (driver.Value, error) { return encodeIf(c.Agent != "", c.Substitute) }
func (c standInColumn) Scan(column any) error           { return decodeUnlessEmpty(column, c.StandIn) }
func (c substituteColumn) Scan(column any) error        { return decodeUnlessEmpty(column, c.Substitute) }

func encodeIf(isSet bool, value any) (driver.Value, error) {
	if !isSet {
		return "", nil
	}
	encoded, err := json.Marshal(value)
	return string(encoded), err
}

func decodeUnlessEmpty(column, value any) error {
	text, ok := column.(string)
	if !ok {
		return fmt.Errorf("JSON cannot be read from %T", column)
	}
	if text == "" {
		return nil
	}
	return json.Unmarshal([]byte(text), value)
}

// HasSubstitute reports whether another Agent than its Bot's own answers in the Thread. The Native Session is then
// that Agent's.
func (t Thread) HasSubstitute() bool { return t.Substitute.Agent != "" }

// AsRun returns a Bot and its Thread as a process is to see them: with the Agent, the Sign-in and the Selection of the
// Thread's Substitute, if it has one. Neither is to be stored.
func AsRun(bot Bot, thread Thread) (Bot, Thread) {
	if thread.HasSubstitute() {
		substitute := thread.Substitute
		bot.Agent, bot.SignIn, bot.Selection = substitute.Agent, substitute.SignIn, substitute.Selection
		thread.Selection = choices.Selection{}
	}
	return bot, thread
}

func threadAndBot(tx *sql.Tx, id string) (Thread, Bot, error) {
	thread, err := first(query(tx, (*Thread).columns, `SELECT `+threadColumns+` FROM threads WHERE id = ?`, id))
	if err != nil {
		return Thread{}, Bot{}, err
	}
	bot, err := first(query(tx, (*Bot).columns, `SELECT `+botColumns+` FROM bots WHERE id = ?`, thread.Bot))
	return thread, bot, err
}

// ThreadAndBot reads both at one moment, so that the Native Session and the Agent belong together.
func (r *Reader) ThreadAndBot(id string) (thread Thread, bot Bot, err error) {
	err = r.read(func(tx *sql.Tx) error {
		thread, bot, err = threadAndBot(tx, id)
		return err
	})
	return thread, bot, err
}

// Substituted lists the Threads that have a Substitute, the one whose time ends first at the top.
func (r *Reader) Substituted() ([]Thread, error) {
	return all(r, (*Thread).columns, `SELECT `+threadColumns+` FROM threads WHERE substitute != ''
		ORDER BY substitute_until`)
}

func putSubstitute(tx *sql.Tx, thread string, substitute Substitute) error {
	return exec(tx, `UPDATE threads SET substitute = ?, substitute_until = ? WHERE id = ?`,
		substituteColumn{&substitute}, substitute.Until, thread)
}

// SetSubstitute gives a Thread to one, or back to its Bot's own Agent for the zero value. The Thread must have no
// process. It no longer waits for a usage limit, and the note goes to the Agent with its next Prompt.
func (s *Store) SetSubstitute(threadID string, substitute Substitute, note string) error {
	return s.write(func(tx *sql.Tx) error {
		thread, bot, err := threadAndBot(tx, threadID)
		if err != nil {
			return err
		}
		from, to := sessionOwner(bot.Agent, thread.Substitute), sessionOwner(bot.Agent, substitute)
		if err := swapSession(tx, threadID, from, to); err != nil {
			return err
		}
		if err := exec(tx, `UPDATE threads SET last_answerer = '', limit_reset = 0, carry_on = 0 WHERE id = ?`,
			threadID); err != nil {
			return err
		}
		if err := addNote(tx, threadID, note); err != nil {
			return err
		}
		return putSubstitute(tx, threadID, substitute)
	})
}

// EndSubstitute gives a Thread that has no process back to its Bot's own Agent, and sets [Thread.LastAnswerer].
func (s *Store) EndSubstitute(threadID string) error {
	return s.write(func(tx *sql.Tx) error {
		thread, bot, err := threadAndBot(tx, threadID)
		if err != nil || !thread.HasSubstitute() {
			return err
		}
		return giveToOwnAgent(tx, thread, sessionOwner(bot.Agent, thread.Substitute), bot.Agent, thread.Substitute.Name)
	})
}

// giveToOwnAgent takes a Thread from the owner of its Native Session, who goes by that name.
func giveToOwnAgent(tx *sql.Tx, thread Thread, from, agent, name string) error {
	if err := swapSession(tx, thread.ID, from, agent); err != nil {
		return err
	}
	if err := putSubstitute(tx, thread.ID, Substitute{}); err != nil {
		return err
	}
	_, err := tx.Exec(`UPDATE threads SET last_answerer = ?2
		WHERE id = ?1 AND last_answerer = '' AND EXISTS (SELECT 1 FROM entries WHERE thread = ?1)`, thread.ID, name)
	return err
}

// ClearLastAnswerer records that a Thread has said who answers now. The note, unless it is empty, goes to the Agent with
// its next Prompt.
func (s *Store) ClearLastAnswerer(thread, note string) error {
	return s.write(func(tx *sql.Tx) error {
		if note != "" {
			if err := addNote(tx, thread, note); err != nil {
				return err
			}
		}
		return exec(tx, `UPDATE threads SET last_answerer = '' WHERE id = ?`, thread)
	})
}

// UpdateSubstitute stores another Selection or Freedom for the one that a Thread has. Its time stays.
func (s *Store) UpdateSubstitute(thread string, substitute Substitute) error {
	return s.write(func(tx *sql.Tx) error {
		return exec(tx, `UPDATE threads SET substitute = ? WHERE id = ?`, substituteColumn{&substitute}, thread)
	})
}

// RecallSubstitute ends the time of a Thread's Substitute, if that is still the one which was to end then.
func (s *Store) RecallSubstitute(thread string, until Time) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(
			`UPDATE threads SET substitute_until = 0 WHERE id = ? AND substitute_until = ?`,
			thread,
			until,
		)
		return err
	})
}

// putStandIn stores that of a Bot. If it is another, the time of the one before ends, for the Bot's Workers too.
func putStandIn(tx *sql.Tx, bot Bot) error {
	standIn := standInColumn{&bot.StandIn}
	_, err := tx.Exec(
		`UPDATE threads SET substitute_until = 0, substitute = json_set(substitute, '$.dismissed', json('true'))
		WHERE substitute != ''
		AND (bot = ?1 OR id IN (SELECT thread FROM workers WHERE lead = ?1))
		AND (SELECT stand_in FROM bots WHERE id = ?1) != ?2`,
		bot.ID,
		standIn,
	)
	if err != nil {
		return err
	}
	return exec(tx, `UPDATE bots SET stand_in = ? WHERE id = ?`, standIn, bot.ID)
}
