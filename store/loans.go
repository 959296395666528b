package store

import "database/sql"

// Loan is a Native Session that was opened in a terminal. It lasts until what was said there has been recorded.
type Loan struct {
	Thread string
	// Turn is the one that stands for the time in the terminal.
	Turn                 int64
	Agent, NativeSession string
	// Known has a digest of each Message that the Native Session had before.
	Known List[string]
}

const selectLoans = `SELECT thread, turn, agent, native_session, known FROM loans `

func (l *Loan) columns() []any {
	return []any{&l.Thread, &l.Turn, &l.Agent, &l.NativeSession, &l.Known}
}

// BeginLentTurn starts the Turn for a terminal, and returns its id. It begins a Chain of its own, under an empty Message.
// In that of the last Turn, what is said there could be posted to Slack as an answer.
func (s *Store) BeginLentTurn(thread string) (id int64, err error) {
	err = s.write(func(tx *sql.Tx) error {
		message := Message{Thread: thread}
		if err := enqueue(tx, &message); err != nil {
			return err
		}
		id, err = beginTurn(tx, thread, message.Chain)
		if err != nil {
			return err
		}
		return exec(tx, `UPDATE messages SET turn = ? WHERE id = ?`, id, message.ID)
	})
	return id, err
}

// BeginLoan stores one.
func (s *Store) BeginLoan(loan Loan) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		return exec(tx, `INSERT INTO loans (thread, turn, agent, native_session, known) VALUES (?, ?, ?, ?, ?)`,
			loan.Thread, loan.Turn, loan.Agent, loan.NativeSession, loan.Known)
	})
}

// Loan finds that of a Thread, or [ErrNotFound].
func (r *Reader) Loan(thread string) (Loan, error) {
	return first(all(r, (*Loan).columns, selectLoans+`WHERE thread = ?`, thread))
}

// Loans lists all that have not ended.
func (r *Reader) Loans() ([]Loan, error) { return all(r, (*Loan).columns, selectLoans) }

// EndLoan adds what was said in the terminal to the Loan's Turn, and returns the ids of those Entries. It returns
// [ErrNotFound] for a Loan that has ended, so nothing is added twice.
func (s *Store) EndLoan(loan Loan, said []WholeEntry) (added []int64, err error) {
	err = s.writeDurably(func(tx *sql.Tx) error {
		if err := exec(tx, `DELETE FROM loans WHERE thread = ? AND turn = ?`, loan.Thread, loan.Turn); err != nil {
			return err
		}
		added, err = insertWhole(tx, loan.Thread, loan.Turn, said)
		return err
	})
	return added, err
}
