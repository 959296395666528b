package control

import (
	"omacrew/store"
	"strconv"
	"strings"

	"omacrew/agents/control/client"
	"omacrew/agents/fork"
	"omacrew/agents/workspace/changes"
)

func (s *Server) handleForks() {
	granting(s, client.ForkThread, s.forker(fork.Plain))
	granting(s, client.RetryThread, s.forker(fork.Retry))
	granting(s, client.EditThread, s.forker(fork.Edit))
}

func (s *Server) forker(kind fork.Kind) func(*call, client.ForkRequest) (client.Forked, error) {
	return func(c *call, asked client.ForkRequest) (client.Forked, error) {
		request := fork.Request{
			Kind:   kind,
			Thread: asked.Thread,
			Text:   asked.Text,
			Undo:   asked.Undo,
			Files:  asked.Files,
		}
		if asked.Entry != "" || kind == fork.Edit {
			var err error
			request.Entry, err = strconv.ParseInt(strings.TrimSpace(asked.Entry), 10, 64)
			if err != nil || request.Entry <= 0 {
				return client.Forked{}, fork.ErrNoEntry(asked.Thread, asked.Entry)
			}
		}
		result, err := s.Forks.Fork(c, c.actor, request)
		if err != nil {
			return client.Forked{}, err
		}
		forked := client.Forked{
			Thread: s.wireThread(result.Thread), ForkedFrom: result.Later.Thread, Method: string(result.Method),
			ChangedFiles: result.Left,
		}
		if result.Later.Since != 0 {
			forked.Since = wireID(result.Later.Since)
		}
		if asked.Undo {
			forked.Undone = new(wireUndone(result.Undone))
		}
		return forked, nil
	}
}

// wireUndone describes an undo that has been carried out.
func wireUndone(done changes.Plan) client.Undone {
	return client.Undone{
		Restored:  pathsOf(each(done.Steps, func(step changes.Step) store.ChangedFile { return step.ChangedFile })),
		Conflicts: pathsOf(done.Conflicts),
		Doubtful:  pathsOf(done.Doubtful),
		Remarks:   done.Remarks,
	}
}
