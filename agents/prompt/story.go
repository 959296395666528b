package prompt

import (
	"fmt"
	"slices"
	"strings"

	"omacrew/resources/plain"
	"omacrew/store"
)

const (
	// leastText is how short a Message is cut before older ones are left out instead.
	leastText = 400
	// gapSize is kept free with each Entry, for the mark of what is left out before it.
	gapSize = len("[Left out: from=1234567890123]\n\n")
	// callsWithOutput is how many of the last calls of an unfinished Turn come with outputSize bytes of their output.
	callsWithOutput = 8
	outputSize      = 300
)

// story is the part of a recap that retells Entries. It chooses them by their worth, and tells them in their order.
type story struct {
	database Store
	entries  []store.PastEntry
	// told has the words for each Entry that is chosen, by its id.
	told  map[int64]string
	notes []store.ToldNote
	// size is all the room that it has, in bytes, and left what is still free.
	size, left int
}

func newStory(database Store, entries []store.PastEntry, size int) *story {
	return &story{database: database, entries: entries, told: map[int64]string{}, size: size, left: size - gapSize}
}

// addNotes takes the latest of those that the Bot was given.
func (s *story) addNotes(notes []store.ToldNote) {
	floor := s.left - s.size/12
	for _, note := range slices.Backward(notes) {
		note.Text = Signed(store.Omacrew, "", note.Text) + "\n\n"
		if s.left-len(note.Text) < floor {
			return
		}
		s.left -= len(note.Text)
		s.notes = slices.Insert(s.notes, 0, note)
	}
}

// latest lists the Entries of one sort, the latest first.
func (s *story) latest(wanted func(store.PastEntry) bool) (found []store.PastEntry) {
	for _, entry := range slices.Backward(s.entries) {
		if wanted(entry) {
			found = append(found, entry)
		}
	}
	return found
}

// choose spends the room. The person's Messages get the most of it. Before them come only the calls of an unfinished
// Turn, which must not be made twice, and the last reply, which the next Message may refer to.
func (s *story) choose() error {
	unfinished := s.latest(func(e store.PastEntry) bool { return e.Kind == store.ToolEntry && e.Unfinished })
	persons := s.latest(func(e store.PastEntry) bool { return e.Kind == store.UserEntry && e.Sender == "" })
	said := s.latest(func(e store.PastEntry) bool { return e.Kind == store.TextEntry || e.Sender != "" })
	calls := s.latest(func(e store.PastEntry) bool { return e.Kind == store.ToolEntry })
	// The first Message usually has the task, whoever has sent it.
	first := s.entries[:min(len(s.entries), 1)]

	if err := s.take(unfinished[:min(len(unfinished), callsWithOutput)], s.size/8, outputSize); err != nil {
		return err
	}
	if err := s.take(unfinished, s.size/5, 0); err != nil {
		return err
	}
	if err := s.take(said[:min(len(said), 1)], s.left, s.size/8); err != nil {
		return err
	}
	length := fairLength(persons, s.left, s.size/2)
	if len(first) > 0 && first[0].Kind == store.UserEntry {
		if err := s.take(first, s.left, min(length, s.left/2)); err != nil {
			return err
		}
	}
	if err := s.take(persons, s.left, length); err != nil {
		return err
	}
	if err := s.take(said, s.left, max(min(s.size/6, s.left/3), leastText)); err != nil {
		return err
	}
	return s.take(calls, s.left, 0)
}

// fairLength is the greatest, up to most, to which texts can be cut so that all of them fit into that room.
func fairLength(entries []store.PastEntry, room, most int) int {
	const wording = gapSize + 80 // who has said it, and where the rest is
	sizes := make([]int, len(entries))
	for i, entry := range entries {
		sizes[i] = entry.Size
	}
	slices.Sort(sizes)
	room -= wording * len(sizes)
	for i, size := range sizes {
		share := room / (len(sizes) - i)
		if min(size, most) > share {
			return max(share, min(leastText, most))
		}
		room -= min(size, most)
	}
	return most
}

// take chooses Entries until one does not fit into that room. Length is that of each text, or of a call's output.
func (s *story) take(entries []store.PastEntry, room, length int) error {
	floor := max(s.left-room, 0)
	for _, entry := range entries {
		if s.told[entry.ID] != "" {
			continue
		}
		words, err := s.retell(entry.ID, length)
		if err != nil {
			return err
		}
		if s.left-len(words)-gapSize < floor {
			return nil
		}
		s.told[entry.ID] = words
		s.left -= len(words) + gapSize
	}
	return nil
}

func (s *story) retell(id int64, length int) (string, error) {
	entry, err := s.database.Entry(id)
	if err != nil {
		return "", err
	}
	if entry.Kind == store.ToolEntry {
		return s.retellCall(entry, length)
	}
	text := withoutMiddle(entry, length)
	if entry.Kind == store.TextEntry {
		return "You: " + text + "\n\n", nil
	}
	text = WithPaths(Signed(entry.Sender, entry.SenderName, text), entry.Attachments)
	if entry.Sender == "" {
		text = "Person: " + text
	}
	return text + "\n\n", nil
}

func (s *story) retellCall(call store.Entry, length int) (string, error) {
	ending := "done"
	switch call.State {
	case store.EntryFailed:
		ending = "failed"
	case store.EntryOpen, store.EntryCutOff:
		ending = "cut off: check whether it took effect"
	case store.EntryDone:
	}
	words := fmt.Sprintf("You used %s: %s (%s)\n", call.Text, call.Subject, ending)
	if length == 0 || !call.HasDetails {
		return words + "\n", nil
	}
	output, err := s.database.OutputEnd(call.ID, length)
	// Quoted, since it may be from anyone, and must not pass for a line of the person's.
	return words + fmt.Sprintf("Its output ended with %q\n\n", plain.OneLine(strings.ToValidUTF8(output, ""))), err
}

// withoutMiddle shortens an Entry's text to about that many bytes, and says how to read the rest.
func withoutMiddle(entry store.Entry, length int) string {
	text := entry.Text
	if len(text) <= length {
		return text
	}
	mark := fmt.Sprintf(" [… entry=%d offset=%d …] ", entry.ID, length/2)
	return strings.ToValidUTF8(text[:length/2]+mark+text[len(text)-length/2:], "")
}

// String tells what is chosen, with a mark at each gap.
func (s *story) String() string {
	var text strings.Builder
	notes, inGap := s.notes, false
	for _, entry := range s.entries {
		for len(notes) > 0 && notes[0].Entry <= entry.ID {
			text.WriteString(notes[0].Text)
			notes = notes[1:]
		}
		words := s.told[entry.ID]
		if words == "" && !inGap {
			fmt.Fprintf(&text, "[Left out: from=%d]\n\n", entry.ID)
		}
		inGap = words == ""
		text.WriteString(words)
	}
	for _, note := range notes {
		text.WriteString(note.Text)
	}
	return text.String()
}
