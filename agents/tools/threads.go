package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"omacrew/agents"
	"omacrew/store"
)

// These keep an answer within what Agents pass on whole.
const (
	hitsShown    = 20
	entriesShown = 16
	// excerptSize is how many bytes of an Entry are shown among others, and pageSize how many by itself.
	excerptSize = 1200
	pageSize    = 16_000
)

type threadSearch struct {
	Query       string
	Entry, From int64
	Offset      *int
}

func (s *Server) searchThreads(_ context.Context, caller agents.Caller, input threadSearch) (string, error) {
	if input.Entry == 0 && input.From == 0 {
		return s.findEntries(caller, input.Query)
	}
	entry, err := s.ownEntry(caller, cmp.Or(input.Entry, input.From))
	switch {
	case err != nil:
		return "", err
	case input.Entry == 0:
		return s.readOn(nil, entry)
	case input.Offset != nil && *input.Offset >= 0:
		return s.readWhole(entry, *input.Offset)
	}
	before, err := s.Store.EntriesBefore(entry.Thread, entry.ID, entriesShown/2)
	if err != nil {
		return "", err
	}
	return s.readOn(before, entry)
}

func (s *Server) findEntries(caller agents.Caller, query string) (string, error) {
	hits, err := s.Store.SearchBot(caller.Bot, query, hitsShown)
	var list strings.Builder
	for _, hit := range hits {
		if hit.Entry != 0 {
			day := hit.Time.Local().Format(time.DateOnly)
			fmt.Fprintf(&list, "- entry %d, %s, in “%s”: %s\n", hit.Entry, day, hit.Title, hit.Snippet)
		}
	}
	return cmp.Or(list.String(), "Nothing was found."), err
}

func (s *Server) ownEntry(caller agents.Caller, id int64) (store.Entry, error) {
	entry, err := s.Store.Entry(id)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return store.Entry{}, err
	}
	thread, err := s.Store.Thread(entry.Thread)
	if err != nil || thread.Bot != caller.Bot {
		return store.Entry{}, errors.New("None of your Threads has that entry.")
	}
	return entry, nil
}

// readOn gives the earlier Entries, and fills the answer with those from start on. It says how to go on from there.
func (s *Server) readOn(earlier []store.Entry, start store.Entry) (string, error) {
	later, err := s.Store.EntriesAfter(start.Thread, start.ID-1, entriesShown-len(earlier)+1)
	entries := slices.Concat(earlier, later)
	var told strings.Builder
	for _, entry := range entries[:min(len(entries), entriesShown)] {
		told.WriteString(excerptOf(entry))
	}
	if len(entries) > entriesShown {
		fmt.Fprintf(&told, "More with from=%d.\n", entries[entriesShown].ID)
	} else {
		told.WriteString("The Thread ends here.\n")
	}
	return told.String(), err
}

// excerptOf is empty for an Entry that says nothing to the Bot.
func excerptOf(entry store.Entry) string {
	switch entry.Kind {
	case store.ThinkingEntry, store.ChangesEntry:
		return ""
	case store.ToolEntry:
		return fmt.Sprintf("%d [tool, %s] %s %s (offset=0 has all)\n", entry.ID, entry.State, entry.Text, entry.Subject)
	case store.UserEntry, store.TextEntry, store.NoticeEntry:
	}
	return fmt.Sprintf("%d [%s] %s\n", entry.ID, labelOf(entry), page(entry.ID, withAttachments(entry), 0, excerptSize))
}

// labelOf says who a Message is from, or what any other Entry is.
func labelOf(entry store.Entry) string {
	if entry.Kind == store.UserEntry {
		return "from " + cmp.Or(entry.SenderName, string(entry.Sender), "the person")
	}
	return string(entry.Kind)
}

func withAttachments(entry store.Entry) string {
	text := entry.Text
	for _, attachment := range entry.Attachments {
		text += "\nAttached: " + attachment.Path
	}
	return text
}

// readWhole gives a page of one Entry, with the arguments and the output of a tool call.
func (s *Server) readWhole(entry store.Entry, offset int) (string, error) {
	text := withAttachments(entry)
	if entry.Kind == store.ToolEntry {
		body, err := s.Store.Body(entry.ID)
		if err != nil {
			return "", err
		}
		text = fmt.Sprintf("%s (%s)\nArguments: %s\nOutput: %s", entry.Text, entry.State, body.Arguments, body.Details)
	}
	if offset >= len(text) {
		return fmt.Sprintf("That entry ends at offset %d.", len(text)), nil
	}
	return page(entry.ID, text, offset, pageSize), nil
}

// page cuts about that many bytes out of an Entry's text, between characters, and says how to read on.
func page(entry int64, text string, offset, size int) string {
	startOfCharacter := func(at int) int {
		for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
			at--
		}
		return at
	}
	start := startOfCharacter(offset)
	if len(text)-start <= size {
		return text[start:]
	}
	end := startOfCharacter(start + size)
	return fmt.Sprintf("%s\n[More with entry=%d offset=%d.]", text[start:end], entry, end)
}
