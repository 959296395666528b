package eca

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"omacrew/agents"
	"omacrew/computer/sandbox"
)

// visitChats runs a server on the person's own chats of a folder. Requests for those need no "initialized", which would
// start the person's MCP servers and remove old chats.
//
// ECA runs the commands in a folder's settings as it reads them, and a Bot may have written those. So it gets a sandbox
// in which the folder is empty, on any computer that can make one.
func (a *Agent) visitChats(ctx context.Context, folder string, ask func(context.Context, *server) error) error {
	if sandbox.Check() != nil {
		return a.visit(ctx, nil, folder, ask)
	}
	box := sandbox.New(sandbox.Limits{})
	box.Env = a.Search.Env()
	place, err := box.Place(folder)
	if err != nil {
		return err
	}
	box.Scratch(place)
	if record := sandbox.WorktreeRecord(folder); record != "" { // the worktrees of a repository share their chats
		box.File(filepath.Join(place, ".git"), []byte("gitdir: "+record+"\n"), 0o400)
		box.Show(record)
	}
	cache := filepath.Join(baseFolders(box.Env).Cache, "eca")
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return err
	}
	if _, err := box.Give(cache); err != nil {
		return err
	}
	return a.visit(ctx, box, folder, ask)
}

// NativeSessions implements [agents.Historian].
func (a *Agent) NativeSessions(ctx context.Context, folder string) (sessions []agents.NativeSession, err error) {
	type listing struct {
		Chats []struct {
			ID, Title            string
			CreatedAt, UpdatedAt int64
			MessageCount         int
		}
	}
	err = a.visitChats(ctx, folder, func(ctx context.Context, s *server) error {
		listed, err := request[listing](ctx, s, "chat/list", chatParams{})
		for _, chat := range listed.Chats {
			sessions = append(sessions, agents.NativeSession{
				ID:       chat.ID,
				Title:    chat.Title,
				Updated:  time.UnixMilli(cmp.Or(chat.UpdatedAt, chat.CreatedAt)),
				Messages: chat.MessageCount,
			})
		}
		return err
	})
	return sessions, err
}

// ReadNativeSession implements [agents.Historian].
func (a *Agent) ReadNativeSession(ctx context.Context, folder, id string) ([]agents.Event, error) {
	var items []item
	err := a.visitChats(ctx, folder, func(ctx context.Context, s *server) (err error) {
		items, err = readHistory(ctx, s, id)
		return err
	})
	return retell(items), err
}

func readHistory(ctx context.Context, s *server, chat string) (items []item, err error) {
	type page struct {
		Contents []item
		Meta     struct{ BeforeCursor string }
		Error    *struct{ Code, Message string }
	}
	for params := (chatParams{Chat: chat}); ; {
		earlier, err := request[page](ctx, s, "chat/history", params)
		if earlier.Error != nil {
			err = errors.New(cmp.Or(earlier.Error.Message, earlier.Error.Code))
		}
		items, params.Before = append(earlier.Contents, items...), earlier.Meta.BeforeCursor
		if err != nil || params.Before == "" || len(earlier.Contents) == 0 {
			return items, err
		}
	}
}

func retell(items []item) (events []agents.Event) {
	past := newTranscript(func(event agents.Event) { events = append(events, event) })
	for _, it := range items {
		past.add(it)
		switch {
		case it.Content.Type != "text" || it.ParentChatID != "":
		case it.Role == "user":
			events = append(events, agents.PersonSaid{Text: strings.TrimSpace(it.Content.Text)})
		default:
			events = append(events, agents.Break{}) // here a text is a whole message
		}
	}
	past.flush()
	return events
}

// DeleteNativeSession implements [agents.Historian].
func (a *Agent) DeleteNativeSession(ctx context.Context, folder, id string) error {
	return a.visitChats(ctx, folder, func(ctx context.Context, s *server) error {
		_, err := request[struct{}](ctx, s, "chat/delete", chatParams{Chat: id})
		return err
	})
}
