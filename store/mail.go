package store

import (
	"database/sql"
	"errors"
)

// Why mail or a Worker was refused.
var (
	ErrChainStopped = errors.New("the Chain is stopped")
	ErrOverLimit    = errors.New("the Chain has delegated all that it may")
)

// Act is something that a Bot does to another in the course of a Turn.
type Act struct {
	Turn            int64
	Thread, BotName string
	// Key is the same for a retry, which changes nothing and returns the first result.
	Key    string
	Limits ChainLimits
}

// Receipt says where an Act went.
type Receipt struct {
	Thread string
	// Repeated means that an earlier Act had done it, and Parked that it waits for the person.
	Repeated, Parked bool
	// AwaitsPermit means that it is mail which waits until the person lets its sender mail that Bot.
	AwaitsPermit bool
}

const findReceipt = `SELECT result FROM receipts JOIN threads ON id = result WHERE thread = ? AND key = ?`

// act does work once for a key, and extends the Turn's Chain.
func (s *Store) act(act Act, work func(*sql.Tx, Chain) (Receipt, error)) (receipt Receipt, err error) {
	err = s.writeDurably(func(tx *sql.Tx) error {
		earlier, err := query(tx, single[string], findReceipt, act.Thread, act.Key)
		if err != nil || len(earlier) > 0 {
			receipt = Receipt{Thread: append(earlier, "")[0], Repeated: true}
			return err
		}
		chain, err := extendChain(tx, act.Turn)
		if err == nil {
			receipt, err = work(tx, chain)
		}
		if err != nil {
			return err
		}
		return exec(
			tx, `REPLACE INTO receipts (thread, key, result) VALUES (?, ?, ?)`, act.Thread, act.Key, receipt.Thread,
		)
	})
	return receipt, err
}

// Receipt returns the Thread that an Act with that key went to, or [ErrNotFound].
func (r *Reader) Receipt(thread, key string) (string, error) {
	return first(all(r, single[string], findReceipt, thread, key))
}

// Mail queues mail in a Thread, which is created if it has no id. Replies then find their way back. If it needs a
// Permit that the person has yet to give, it waits for that.
func (s *Store) Mail(act Act, to Thread, text string, permit *Permit) (Receipt, error) {
	return s.act(act, func(tx *sql.Tx, chain Chain) (_ Receipt, err error) {
		if to.ID == "" {
			to.ID, err = createThread(tx, to)
			if err != nil {
				return Receipt{}, err
			}
		}
		if _, err := tx.Exec(
			`INSERT OR IGNORE INTO correspondents (thread, peer) VALUES (?1, ?2), (?2, ?1)`, act.Thread, to.ID,
		); err != nil {
			return Receipt{}, err
		}
		message := Message{Thread: to.ID, Sender: Mail, SenderName: act.BotName, Text: text}
		receipt, err := post(tx, chain, act.Limits, &message)
		if err == nil && permit != nil {
			receipt.AwaitsPermit, err = awaitPermit(tx, message, *permit)
		}
		return receipt, err
	})
}

// post queues a Message that counts as a mail of its Chain, and parks it if that has had its fill.
func post(tx *sql.Tx, chain Chain, limits ChainLimits, message *Message) (Receipt, error) {
	message.Chain = chain.ID
	message.Parked = chain.State == ChainPaused || chain.Mails-chain.mailsGranted >= limits.Mails
	if err := enqueue(tx, message); err != nil {
		return Receipt{}, err
	}
	if err := exec(tx, `UPDATE chains SET mails = mails + 1 WHERE id = ?`, chain.ID); err != nil {
		return Receipt{}, err
	}
	return Receipt{Thread: message.Thread, Parked: message.Parked}, pauseIfParked(tx, chain.ID, limits)
}

// Correspondents lists the Threads with which one has exchanged mail.
func (r *Reader) Correspondents(thread string) ([]Thread, error) {
	return all(
		r,
		(*Thread).columns,
		`SELECT `+threadColumns+` FROM threads WHERE id IN (SELECT peer FROM correspondents WHERE thread = ?)`,
		thread,
	)
}
