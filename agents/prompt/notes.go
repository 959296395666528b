package prompt

import "omacrew/store"

// Notes words those that a Thread has waiting, and returns the id of the last. Without any it returns zero values.
func Notes(database Store, thread string) (text string, last int64, err error) {
	notes, err := database.Notes(thread)
	for _, note := range notes {
		text += Signed(store.Omacrew, "", note.Text) + "\n\n"
		last = note.ID
	}
	return text, last, err
}
