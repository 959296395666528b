package tools

import (
	"cmp"
	"context"

	"omacrew/agents"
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
			"Search your Threads for all the words, or read: around an entry, on from one, or all of one at an offset.",
			object(fields{
				"query": text(""), "entry": {Type: "integer"}, "from": {Type: "integer"}, "offset": {Type: "integer"},
			}), s.searchThreads),
	}
}
