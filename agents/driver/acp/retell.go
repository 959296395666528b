package acp

import (
	"context"

	sdk "github.com/coder/acp-go-sdk"

	"omacrew/agents"
)

// Retell implements [agents.Interactive]. An Agent retells a session before it answers the call to load that.
func (d *driver) Retell(ctx context.Context, launch agents.Launch) ([]agents.Event, error) {
	events, err := d.runErrand(ctx, launch, func(ctx context.Context, s *session) error {
		return callAbout(ctx, s, "session/load", nil, func(result opened) {
			s.readOffers(result)
			s.announceForkPoint()
		})
	})
	return joinMessages(events), err
}

// retold handles an update of a process that runs an errand.
func (s *session) retold(update sdk.SessionUpdate) {
	chunk := update.UserMessageChunk
	if chunk == nil {
		s.worked(update)
		return
	}
	s.reply = ""
	if chunk.MessageId == nil || *chunk.MessageId != s.message {
		s.Emit(agents.Break{})
	}
	if chunk.MessageId != nil {
		s.message = *chunk.MessageId
	}
	words, _ := split(chunk.Content)
	if s.driver.personsWords != nil {
		words = s.driver.personsWords(words)
	}
	if words != "" {
		s.Emit(agents.PersonSaid{Text: words})
	}
}

// joinMessages makes one event of the pieces of a Message, which have no Break between them.
func joinMessages(events []agents.Event) (joined []agents.Event) {
	for _, event := range events {
		piece, isPiece := event.(agents.PersonSaid)
		if isPiece && len(joined) > 0 {
			if earlier, continues := joined[len(joined)-1].(agents.PersonSaid); continues {
				joined[len(joined)-1] = agents.PersonSaid{Text: earlier.Text + "\n" + piece.Text}
				continue
			}
		}
		joined = append(joined, event)
	}
	return joined
}
