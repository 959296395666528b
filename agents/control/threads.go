package control

import (
	"encoding/json"
	"strconv"

	"omacrew/agents/control/client"
	"omacrew/agents/workspace/changes"
	"omacrew/store"
)

func (s *Server) handleThreads() {
	s.handleForks()
	s.handleTerminals()
	reading(s, client.ShowThread, s.showThread)
	reading(s, client.ListThreads, func(_ *call, target client.Target) ([]client.Thread, error) {
		bot, err := s.Store.FindBotOrGroup(target.Bot)
		if err != nil {
			return nil, err
		}
		threads, err := s.Store.Threads(bot.ID)
		return each(threads, s.wireThread), err
	})
	tightening(s, client.RenameThread, func(_ *call, edit client.ThreadEdit) (client.Thread, error) {
		return s.thread(edit.Thread, s.Threads.RenameThread(edit.Thread, edit.Value))
	})
	granting(s, client.MoveThread, func(c *call, edit client.ThreadEdit) (client.Thread, error) {
		return s.thread(edit.Thread, s.Threads.MoveThread(c.actor, edit.Thread, edit.Value))
	})
	tightening(s, client.MarkRead, func(_ *call, target client.Target) (client.None, error) {
		return client.None{}, s.Threads.MarkRead(target.Thread)
	})
	tightening(s, client.MarkThreads, func(_ *call, mark client.ThreadMark) (client.None, error) {
		return client.None{}, s.Threads.SetMark(store.Mark(mark.Mark), mark.On, mark.Threads...)
	})
	tightening(s, client.DeleteThreads, func(_ *call, ids client.ThreadIDs) (client.Deleted, error) {
		deleted, err := s.Bots.DeleteThreads(ids.Threads...)
		return client.Deleted{Threads: deleted}, err
	})
	reading(s, client.ExportThread, func(_ *call, target client.Target) (client.Export, error) {
		markdown, err := s.Threads.Export(target.Thread)
		return client.Export{Markdown: markdown}, err
	})
	reading(s, client.ListFiles, func(c *call, target client.Target) ([]client.File, error) {
		files, err := s.Changes.Reviews.Files(c, target.Thread)
		return each(files, func(file changes.File) client.File { return client.File(file) }), err
	})
	reading(s, client.Search, func(_ *call, query client.Query) ([]client.Hit, error) {
		hits, err := s.Store.Search(query.Text, max(query.Limit, 1))
		return each(hits, wireHit), err
	})
}

// thread describes one after a change, unless that failed.
func (s *Server) thread(id string, err error) (client.Thread, error) {
	if err != nil {
		return client.Thread{}, err
	}
	thread, err := s.Store.FindThread(id)
	return s.wireThread(thread), err
}

func wireHit(h store.Hit) client.Hit {
	hit := client.Hit{
		Thread:  h.Thread,
		Title:   h.Title,
		Bot:     h.BotName,
		BotID:   h.Bot,
		Snippet: h.Snippet.String(),
		Time:    h.Time.Local(),
	}
	if h.Entry != 0 {
		hit.Entry = wireID(h.Entry)
	}
	return hit
}

func (s *Server) showThread(_ *call, target client.Target) (client.Transcript, error) {
	thread, err := s.Store.FindThread(target.Thread)
	if err != nil {
		return client.Transcript{}, err
	}
	snapshot, err := s.Store.Snapshot(thread.ID)
	entries := snapshot.Entries
	transcript := client.Transcript{
		Thread:  s.wireThread(snapshot.Thread),
		Entries: each(entries, wireEntry),
		Queued:  each(snapshot.Queue, wireMessage),
	}
	for i := 0; err == nil && i < len(entries); i++ {
		var body store.Body
		switch entry := &transcript.Entries[i]; {
		case entries[i].Kind == store.ToolEntry:
			body, err = s.Store.Body(entries[i].ID)
			entry.Arguments, entry.Output, entry.Diff = json.RawMessage(body.Arguments), body.Details, body.Diff
		case entries[i].HasDetails:
			body, err = s.Store.Body(entries[i].ID)
			entry.Details = body.Details
		}
	}
	return transcript, err
}

// wireID makes every id a string, which is how a script passes it back.
func wireID(id int64) string { return strconv.FormatInt(id, 10) }

func (s *Server) wireThread(t store.Thread) client.Thread {
	live := s.Crew.Live(t.ID)
	thread := client.Thread{
		ID: t.ID, Bot: t.Bot, Title: t.Title, Folder: t.Folder, State: string(t.State),
		NativeSession: t.NativeSession, Updated: t.Updated.Local(), Unread: t.Unread, Usage: client.Usage(t.Usage),
		MoreFolders: t.MoreFolders, Selection: t.Selection, Pinned: t.Pinned, Archived: t.Archived,
		Progress: live.Progress, SilentSince: live.SilentSince, CarryOn: t.Limit.CarryOn, InTerminal: live.InTerminal,
	}
	thread.StandIn = t.Substitute.Agent
	if t.Substitute.Until != 0 {
		thread.StandInUntil = t.Substitute.Until.Local()
	}
	if t.Limit.Reset != 0 {
		thread.LimitReset = t.Limit.Reset.Local()
	}
	return thread
}

func wireEntry(e store.Entry) client.Entry {
	entry := client.Entry{
		ID:          wireID(e.ID),
		Kind:        string(e.Kind),
		State:       string(e.State),
		Sender:      string(e.Sender),
		SenderName:  e.SenderName,
		Member:      e.Member,
		Text:        e.Text,
		Subject:     e.Subject,
		Offer:       string(e.Offer),
		Attachments: each(e.Attachments, wireAttachment),
		Time:        e.Created.Local(),
		File:        e.File,
		Added:       e.Added,
		Removed:     e.Removed,
		Plan:        each(e.Plan, func(step store.Step) client.Step { return client.Step(step) }),
	}
	if e.Offer == store.OfferOpenThread {
		entry.Link = e.SenderThread
	}
	return entry
}

func wireMessage(m store.Message) client.Message {
	return client.Message{
		ID:          wireID(m.ID),
		Text:        m.Text,
		Sender:      string(m.Sender),
		SenderName:  m.SenderName,
		Member:      m.Member,
		Held:        m.Held,
		Parked:      m.Parked,
		Attachments: each(m.Attachments, wireAttachment),
	}
}

func wireAttachment(a store.Attachment) client.Attachment {
	return client.Attachment{Name: a.Name, MediaType: a.MediaType, Size: a.Size, Path: a.Path}
}
