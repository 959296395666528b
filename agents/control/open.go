package control

import (
	"errors"
	"os"
	"strings"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
	"omacrew/resources/userpath"
	"omacrew/store"
)

// Open shows a Destination. The window gets only the ids of what exists, and a page in place of a Request that has
// no Thread.
func (s *Server) Open(to client.Destination) (err error) {
	to.Page = strings.ToLower(strings.TrimSpace(to.Page))
	if to.Request != "" {
		request, err := s.Inbox.FindRequest(to.Request)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		to.Thread = request.Thread
		if to.Thread == "" { // it has been answered, or belongs to no Thread
			to.Page = client.InboxPage
		}
	}
	for _, file := range to.Files {
		if _, err := os.Stat(file); err != nil {
			return i18n.Errorf("“%s” is no longer there.", file)
		}
	}
	if to.Folder != "" {
		to.Folder, err = userpath.Folder(to.Folder)
		if err != nil {
			return err
		}
	}
	var thread store.Thread
	switch {
	case to.Thread != "":
		thread, err = s.Store.FindThread(store.ShownThread(to.Thread))
	case to.Folder != "":
		thread, err = s.latestThread(to.Bot, to.Folder, false)
	}
	if err != nil {
		return err
	}
	if thread.ID != "" {
		to.Bot, to.Thread, to.Folder = thread.Bot, thread.ID, ""
	} else if to.Bot != "" {
		bot, err := s.Store.FindBotOrGroup(to.Bot)
		to.Bot = bot.ID
		if err != nil {
			return err
		}
	}
	return s.Show(to)
}

// latestThread is [store.Reader.LatestThread] for a Bot and a folder as they were typed. Without one it has no id.
func (s *Server) latestThread(nameOrID, folder string, running bool) (thread store.Thread, err error) {
	var bot store.Bot
	if nameOrID != "" {
		bot, err = s.Store.FindBotOrGroup(nameOrID)
	}
	if err == nil && folder != "" {
		folder, err = userpath.Folder(folder)
	}
	if err != nil {
		return thread, err
	}
	thread, err = s.Store.LatestThread(bot.ID, folder, running)
	if errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return thread, err
}
