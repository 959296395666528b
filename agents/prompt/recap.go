package prompt

import (
	"slices"
	"strings"

	"omacrew/store"
)

const (
	recapEntries = 200
	recapSize    = 24_000
)

// Store is where a recap and the Notes come from.
type Store interface {
	Thread(id string) (store.Thread, error)
	Notes(thread string) ([]store.Note, error)
	EntriesBefore(thread string, before int64, limit int) ([]store.Entry, error)
}

// Recap retells what the Agent has no record of before an Entry: a Message that never reached it, or the end of the
// Thread when its Native Session is gone. It is empty if the Agent has missed nothing.
func Recap(database Store, threadID string, before int64) (string, error) {
	thread, err := database.Thread(threadID)
	if err != nil || thread.Untold == 0 || thread.Untold == before {
		return "", err
	}
	entries, err := database.EntriesBefore(threadID, before, recapEntries)
	if err != nil {
		return "", err
	}
	size := recapSize
	if window := int(thread.Usage.ContextWindow); window > 0 {
		size = min(size, window) // a quarter of it, at four bytes a token
	}
	var recap string
	for _, entry := range slices.Backward(entries) {
		if entry.ID < thread.Untold {
			break
		}
		recap = retell(entry, size) + recap
		if len(recap) > size {
			recap = "…" + strings.ToValidUTF8(recap[len(recap)-size:], "")
			break
		}
	}
	if recap == "" {
		return "", nil
	}
	return "You have no record of this part of the conversation:\n\n<recap>\n" + recap + "</recap>\n\n", nil
}

// retell gives an Entry its share of a recap of that size, so that one long Entry does not push the others out.
func retell(entry store.Entry, size int) string {
	switch entry.Kind {
	case store.UserEntry:
		text := Signed(entry.Sender, entry.SenderName, withoutMiddle(entry.Text, size/2))
		return "Person: " + WithPaths(text, entry.Attachments) + "\n\n"
	case store.TextEntry:
		return "You: " + withoutMiddle(entry.Text, size/6) + "\n\n"
	case store.ToolEntry:
		return "You used " + entry.Text + ": " + entry.Subject + "\n\n"
	case store.ThinkingEntry, store.NoticeEntry, store.ChangesEntry:
	}
	return ""
}

// withoutMiddle shortens a text to about that many bytes.
func withoutMiddle(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size/2]+" […] "+text[len(text)-size/2:], "")
}
