package control

import (
	"errors"
	"os"
	"strings"

	"omacrew/agents/control/client"
	"omacrew/agents/crew"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// Open shows a Destination. The window gets only the ids of what exists, and a page in place of a Request that has
// no Thread.
func (s *Server) Open(to client.Destination) (err error) {
	to.Page = strings.ToLower(strings.TrimSpace(to.Page))
	if to.Request != "" {
		request, gone := s.Crew.FindRequest(to.Request)
		if to.Thread = request.Thread; gone != nil || to.Thread == "" {
			to.Page = "inbox"
		}
	}
	for _, file := range to.Files {
		if _, err := os.Stat(file); err != nil {
			return i18n.Errorf("“%s” is no longer there.", file)
		}
	}
	if to.Folder != "" {
		if to.Folder, err = crew.ResolveFolder(to.Folder); err != nil {
			return err
		}
	}
	var thread store.Thread
	switch {
	case to.Thread != "":
		thread, err = s.Crew.FindThread(to.Thread)
	case to.Folder != "":
		thread, err = s.latestThread(to.Bot, to.Folder, false)
	}
	if err != nil {
		return err
	}
	if thread.ID != "" {
		to.Bot, to.Thread, to.Folder = thread.Bot, thread.ID, ""
	} else if to.Bot != "" {
		bot, err := s.Crew.FindBot(to.Bot)
		if to.Bot = bot.ID; err != nil {
			return err
		}
	}
	return s.Show(to)
}

// latestThread is [store.Reader.LatestThread] for a Bot and a folder as they were typed. Without one it has no id.
func (s *Server) latestThread(nameOrID, folder string, running bool) (thread store.Thread, err error) {
	var bot store.Bot
	if nameOrID != "" {
		bot, err = s.Crew.FindBot(nameOrID)
	}
	if err == nil && folder != "" {
		folder, err = crew.ResolveFolder(folder)
	}
	if err != nil {
		return thread, err
	}
	if thread, err = s.Crew.LatestThread(bot.ID, folder, running); errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return thread, err
}
