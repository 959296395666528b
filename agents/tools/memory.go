package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"omacrew/agents"
	"omacrew/store"
)

func (s *Server) memoryTools() []tool {
	return []tool{
		plainTool(
			0,
			"memory",
			changes,
			"Edit your Memory: up to 16 KiB of lasting facts and preferences, one to a line, which you get in every Thread and "+
				"the person can edit. Adds text, or replaces old with it. Returns the whole Memory.",
			object(fields{"text": text(""), "old": text("must occur exactly once")}),
			func(_ context.Context, caller agents.Caller, input struct{ Text, Old string }) (string, error) {
				memory, err := s.Memories.Remember(caller.Bot, input.Old, input.Text)
				if err == nil {
					memory = cmp.Or(memory, "Your Memory is empty.")
				}
				return memory, err
			},
		),
		plainTool(0, "search_threads", reads,
			"Search your past Threads for all the words, or read around a hit's entry.",
			object(fields{"query": text(""), "entry": {Type: "integer"}}), s.searchThreads),
	}
}

func (s *Server) searchThreads(_ context.Context, caller agents.Caller, input struct {
	Query string
	Entry int64
},
) (string, error) {
	const shown, around = 20, 8
	if input.Entry != 0 {
		entry, err := s.Store.Entry(input.Entry)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return "", err
		}
		if thread, err := s.Store.Thread(entry.Thread); err != nil || thread.Bot != caller.Bot {
			return "", errors.New("None of your Threads has that entry.")
		}
		before, err := s.Store.EntriesBefore(entry.Thread, entry.ID, around)
		after, entriesAfterErr := s.Store.EntriesAfter(entry.Thread, entry.ID-1, around)
		return retell(append(before, after...)), errors.Join(err, entriesAfterErr)
	}
	hits, err := s.Store.SearchBot(caller.Bot, input.Query, shown)
	var list strings.Builder
	for _, hit := range hits {
		if hit.Entry != 0 {
			fmt.Fprintf(
				&list,
				"- entry %d, %s, in “%s”: %s\n",
				hit.Entry,
				hit.Time.Local().Format(time.DateOnly),
				hit.Title,
				hit.Snippet,
			)
		}
	}
	return cmp.Or(list.String(), "Nothing was found."), err
}

// retell gives each Entry but thinking, cut to a length that keeps a dozen within what Agents pass on whole.
func retell(entries []store.Entry) string {
	var told strings.Builder
	for _, entry := range entries {
		switch entry.Kind {
		case store.UserEntry:
			fmt.Fprintf(
				&told, "[from %s] %.1200s\n", cmp.Or(entry.SenderName, string(entry.Sender), "the person"), entry.Text,
			)
		case store.TextEntry, store.NoticeEntry, store.ToolEntry:
			fmt.Fprintf(&told, "[%s] %.1200s %s\n", entry.Kind, entry.Text, entry.Subject)
		case store.ThinkingEntry, store.ChangesEntry:
		}
	}
	return told.String()
}
