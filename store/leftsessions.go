package store

import "database/sql"

// A Thread's own columns describe the Native Session of the Agent that answers now. That of an Agent which has left is
// put aside, so that on its return it needs a recap only of what it has missed.

// sessionOwner names whose Native Session a Thread has. That of a stand-in is apart from the Bot's own even on the same
// Agent, since a provider may refuse what was said under another account.
func sessionOwner(own string, substitute Substitute) string {
	switch {
	case substitute.Agent == "":
		return own
	case substitute.Former:
		return substitute.Agent
	default:
		return "stand-in\n" + substitute.Agent + "\n" + substitute.SignIn
	}
}

const reportedColumns = `reported_input, reported_output, reported_cached, reported_cost`

// swapSession puts a Thread's Native Session aside, and takes up that of another owner if the folder is still the same.
// All of a running Turn counts as untold, since an Agent that has failed may have kept none of it.
func swapSession(tx *sql.Tx, thread, from, to string) error {
	const putAside = `REPLACE INTO left_sessions
			(thread, owner, folder, native_session, native_in_sandbox, untold, ` + reportedColumns + `)
		SELECT id, ?2, folder, native_session, native_in_sandbox, coalesce(
			nullif(untold, 0),
			(SELECT min(id) FROM entries WHERE turn = (SELECT id FROM turns WHERE thread = ?1 AND state = 'running')),
			(SELECT max(id) + 1 FROM entries WHERE thread = ?1),
			1), ` + reportedColumns + `
		FROM threads WHERE id = ?1 AND native_session != ''`
	const takeUp = `UPDATE threads SET (native_session, native_in_sandbox, untold, ` + reportedColumns + `) =
			(SELECT native_session, native_in_sandbox, untold, ` + reportedColumns + `
			FROM left_sessions WHERE thread = ?1 AND owner = ?2)
		WHERE id = ?1 AND folder = (SELECT folder FROM left_sessions WHERE thread = ?1 AND owner = ?2)`
	if _, err := tx.Exec(putAside, thread, from); err != nil {
		return err
	}
	err := exec(tx, `UPDATE threads SET context_window = 0, cramped = 0, `+noNativeSession+` WHERE id = ?`, thread)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(takeUp, thread, to); err != nil {
		return err
	}
	if err := deriveHeard(tx, thread); err != nil {
		return err
	}
	_, err = tx.Exec(`DELETE FROM left_sessions WHERE thread = ? AND owner = ?`, thread, to)
	return err
}
