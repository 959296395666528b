package workspace

import (
	"context"
	"errors"
	"io/fs"
	"omacrew/agents/access"
	"os"
	"slices"

	"omacrew/agents"
	"omacrew/agents/workspace/checkout"
	"omacrew/resources/userpath"
	"omacrew/store"
)

const maxRecentFolders = 8

// Folders is the folders that a Thread might work in, apart from the Shared Workspace. None is listed twice.
type Folders struct {
	Recent, Repositories []string
	// WithHistory are those where an Agent that some Bot runs on has Native Sessions to browse.
	WithHistory []string
}

// Folders lists the folders of recent Threads, those with Native Sessions, and the git repositories under the
// project roots.
func (s *Service) Folders(ctx context.Context) (Folders, error) {
	settings, err := s.config.Store.Settings()
	if err != nil {
		return Folders{}, err
	}
	recent, err := s.config.Store.RecentFolders(4 * maxRecentFolders) // some of them are gone
	if err != nil {
		return Folders{}, err
	}
	bots, err := s.config.Store.BotSummaries()
	if err != nil {
		return Folders{}, err
	}

	var found Folders
	listed := map[string]bool{s.config.Shared: true}
	add := func(list *[]string, folders ...string) {
		for _, folder := range folders {
			if !listed[folder] {
				listed[folder] = true
				*list = append(*list, folder)
			}
		}
	}
	for _, folder := range recent {
		if _, err := os.Stat(folder); err == nil && !s.Checkouts.Holds(folder) && len(found.Recent) < maxRecentFolders {
			add(&found.Recent, folder)
		}
	}
	for _, m := range s.config.Roster.Members() {
		historian, ok := m.Agent.(agents.Historian)
		if ok && slices.ContainsFunc(bots, func(bot store.BotSummary) bool { return bot.Agent == m.ID() }) {
			add(&found.WithHistory, historian.HistoryFolders(ctx)...)
		}
	}
	for _, root := range settings.ProjectRoots {
		add(&found.Repositories, repositoriesIn(ctx, userpath.ExpandHome(root))...)
	}
	return found, nil
}

func repositoriesIn(ctx context.Context, root string) []string {
	var found []string
	walk(ctx, root, func(path string, entry fs.DirEntry) (enter bool) {
		if entry.Type().IsRegular() {
			return false
		}
		if !checkout.IsRepository(path) {
			return true
		}
		found = append(found, path)
		return path == root // a home that is a repository of dotfiles still holds others
	})
	return found
}

// FoldersOf lists the folders that the Bots of some Threads work in, without any that a Bot may have replaced with a link.
// Private has those that their sandbox shows in place of the person's home and of /tmp. A Thread that is gone has none.
func (s *Service) FoldersOf(threads ...string) (own []string, private map[string]string, err error) {
	for _, id := range threads {
		thread, err := s.config.Store.Thread(id)
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		bot, err := s.config.Store.Bot(thread.Bot)
		if err != nil {
			return nil, nil, err
		}
		own = append(own, access.Subject{Bot: bot, Thread: thread}.Folders()...)
		if private == nil {
			private, err = s.config.Boxes.PrivateFolders(bot)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return slices.DeleteFunc(append(own, s.config.Shared), s.config.Boxes.IsPlanted), private, nil
}
