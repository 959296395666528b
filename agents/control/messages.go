package control

import (
	"strconv"
	"strings"

	"omacrew/agents/bots"
	"omacrew/agents/control/client"
	"omacrew/store"
)

func (s *Server) handleMessages() {
	granting(s, client.Send, s.send)
	tightening(s, client.Continue, func(_ *call, target client.Target) (client.None, error) {
		return client.None{}, s.Messages.Continue(target.Thread)
	})
	tightening(s, client.ReleaseQueue, func(_ *call, target client.Target) (client.None, error) {
		return client.None{}, s.Messages.ReleaseQueue(target.Thread)
	})
	tightening(s, client.EditMessage, func(_ *call, edit client.MessageEdit) (client.None, error) {
		return client.None{}, s.Messages.EditMessage(messageID(edit), edit.Text)
	})
	tightening(s, client.RemoveMessage, func(_ *call, edit client.MessageEdit) (client.None, error) {
		return client.None{}, s.Messages.RemoveMessage(messageID(edit))
	})
}

// messageID is zero, which no Message has, for an id that is no number.
func messageID(edit client.MessageEdit) int64 {
	id, _ := strconv.ParseInt(strings.TrimSpace(edit.ID), 10, 64)
	return id
}

func (s *Server) send(c *call, outgoing client.Outgoing) (client.Sent, error) {
	if outgoing.Continue {
		latest, err := s.latestThread(outgoing.Bot, outgoing.Folder, false)
		if err != nil {
			return client.Sent{}, err
		}
		if latest.ID != "" {
			outgoing.Thread, outgoing.Folder = latest.ID, ""
		}
	}
	message, err := s.Messages.Send(c.actor, bots.Outgoing{
		Bot: outgoing.Bot, Thread: outgoing.Thread, Text: outgoing.Text, Files: outgoing.Files, Folder: outgoing.Folder,
		MoreFolders: outgoing.MoreFolders, Selection: outgoing.Selection, Apart: outgoing.Apart,
	})
	return s.sent(c, message, outgoing.Wait, err)
}

// sent describes a Message, unless sending failed, and with wait the end of its Turn.
func (s *Server) sent(c *call, message store.Message, wait bool, err error) (client.Sent, error) {
	sent := client.Sent{Thread: message.Thread, Message: wireID(message.ID)}
	if err != nil || !wait {
		return sent, err
	}
	outcome, err := s.Messages.Wait(c, message)
	if err != nil && s.lifetime.Err() != nil {
		outcome, err = bots.Outcome{State: store.TurnStopped}, nil // it is safe in the queue or the transcript
	}
	sent.Outcome = &client.Outcome{State: string(outcome.State), Text: outcome.Text, Error: outcome.Fault}
	return sent, err
}
