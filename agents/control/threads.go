package control

import (
	"encoding/json"
	"strconv"

	"omacrew/agents/control/client"
	"omacrew/agents/crew"
	"omacrew/store"
)

func (s *Server) handleThreads() {
	handle(s, client.Send, s.send)
	handle(s, client.ShowThread, s.showThread)
	handle(s, client.ListThreads, func(_ *call, target client.Target) ([]client.Thread, error) {
		bot, err := s.Crew.FindBot(target.Bot)
		if err != nil {
			return nil, err
		}
		threads, err := s.Crew.Threads(bot.ID)
		return each(threads, wireThread), err
	})
	handle(s, client.ReleaseQueue, func(_ *call, target client.Target) (client.None, error) {
		return client.None{}, s.Crew.ReleaseQueue(target.Thread)
	})
}

func (s *Server) send(c *call, outgoing client.Outgoing) (client.Sent, error) {
	message, err := s.Crew.Send(crew.Outgoing{Bot: outgoing.Bot, Thread: outgoing.Thread, Text: outgoing.Text, Files: outgoing.Files})
	sent := client.Sent{Thread: message.Thread, Message: wireID(message.ID)}
	if err != nil || !outgoing.Wait {
		return sent, err
	}
	outcome, err := s.Crew.Wait(c, message)
	if err != nil && s.lifetime.Err() != nil {
		outcome, err = crew.Outcome{State: store.TurnStopped}, nil // it is safe in the queue or the transcript
	}
	sent.Outcome = &client.Outcome{State: string(outcome.State), Text: outcome.Text, Error: outcome.Fault}
	return sent, err
}

func (s *Server) showThread(_ *call, target client.Target) (client.Transcript, error) {
	thread, err := s.Crew.FindThread(target.Thread)
	if err != nil {
		return client.Transcript{}, err
	}
	entries, queue, err := s.Crew.Transcript(thread.ID)
	transcript := client.Transcript{Thread: wireThread(thread), Entries: each(entries, wireEntry), Queued: each(queue, wireMessage)}
	for i := 0; err == nil && i < len(entries); i++ {
		var body store.Body
		switch entry := &transcript.Entries[i]; {
		case entries[i].Kind == store.ToolEntry:
			body, err = s.Crew.Body(entries[i].ID)
			entry.Arguments, entry.Output = json.RawMessage(body.Arguments), body.Details
		case entries[i].HasDetails:
			body, err = s.Crew.Body(entries[i].ID)
			entry.Details = body.Details
		}
	}
	return transcript, err
}

// wireID makes every id a string, which is how a script passes it back.
func wireID(id int64) string { return strconv.FormatInt(id, 10) }

func wireThread(t store.Thread) client.Thread {
	return client.Thread{
		ID: t.ID, Bot: t.Bot, Title: t.Title, Folder: t.Folder, State: string(t.State),
		NativeSession: t.NativeSession, Updated: t.Updated.Local(),
	}
}

func wireEntry(e store.Entry) client.Entry {
	return client.Entry{
		ID: wireID(e.ID), Kind: string(e.Kind), State: string(e.State), Text: e.Text, Subject: e.Subject,
		Attachments: each(e.Attachments, wireAttachment), Time: e.Created.Local(),
	}
}

func wireMessage(m store.Message) client.Message {
	return client.Message{ID: wireID(m.ID), Text: m.Text, Held: m.Held, Attachments: each(m.Attachments, wireAttachment)}
}

func wireAttachment(a store.Attachment) client.Attachment {
	return client.Attachment{Name: a.Name, MediaType: a.MediaType, Size: a.Size, Path: a.Path}
}
