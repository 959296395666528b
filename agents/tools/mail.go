package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"omacrew/agents"
	"omacrew/store"
)

func (s *Server) mailTools() []tool {
	return []tool{
		plainTool(store.MailTools, "send_bot_message", adds,
			"Mail another Bot, or reply to its mail. It sees only this text. A reply comes as a later message: "+
				"do not poll, end your turn. Send no thanks or acknowledgements.",
			object(fields{"to": text("name or id"), "text": text("")}, "to", "text"),
			func(_ context.Context, caller agents.Caller, input struct{ To, Text string }) (string, error) {
				return posted(s.Mail.SendMail(caller, input.To, input.Text))
			}),
		plainTool(
			store.MailTools, "list_bots", reads, "List the other Bots and what they do.", object(nil), s.listBots,
		),
	}
}

// handOverTool is only for a member's Thread within a Group's.
func (s *Server) handOverTool() tool {
	return plainTool(store.MailTools, "hand_over", adds,
		"Have another member of this Group speak once you have ended your turn. All see the text. "+
			"Use it only if that member has something to do, never for thanks.",
		object(fields{"to": text("name"), "text": text("what it is to do")}, "to", "text"),
		func(_ context.Context, caller agents.Caller, input struct{ To, Text string }) (string, error) {
			return posted(s.Mail.HandOver(caller, input.To, input.Text))
		})
}

func posted(receipt store.Receipt, err error) (string, error) {
	switch {
	case err != nil:
		return "", err
	case receipt.Repeated:
		return "You have sent that already. It is delivered once.", nil
	case receipt.AwaitsPermit:
		return "Kept, but not yet delivered: that Bot has full access, so the person has been asked. End your turn.", nil
	case receipt.Parked:
		return "Kept, but not yet delivered: this exchange has reached its limit, and the person has been asked whether it may go on. End your turn.", nil
	}
	return "Sent.", nil
}

func (s *Server) listBots(_ context.Context, caller agents.Caller, _ struct{}) (string, error) {
	bots, err := s.Store.BotSummaries()
	var list strings.Builder
	for _, bot := range bots {
		if bot.ID != caller.Bot && !bot.Worker {
			fmt.Fprintf(
				&list,
				"- %s (%s): %.240s\n",
				bot.Name,
				bot.ID,
				cmp.Or(strings.Join(strings.Fields(bot.Instructions), " "), "no Instructions"),
			)
		}
	}
	return cmp.Or(list.String(), "There are no other Bots."), err
}
