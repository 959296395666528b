package changes

import (
	"path/filepath"
	"slices"
	"strings"

	"omacrew/agents/workspace/snapshot"
	"omacrew/store"
)

// history follows each path through several Turns and their undos.
type history struct {
	folders []string
	paths   map[string]*course // by absolute path
}

// course is what has become of one path so far.
type course struct {
	snapshot.Change
	folder string
	author store.Author
}

// outcomeOf lists the files as they have come out in the end. It passes over Changes that are no longer kept.
func outcomeOf(snapshots *snapshot.Store, record store.Record) (files []store.ChangedFile, err error) {
	h := history{paths: map[string]*course{}}
	h.follow(record)
	for _, folder := range h.folders {
		var changes []snapshot.Change
		for _, c := range h.paths {
			if c.folder == folder {
				changes = append(changes, c.Change)
			}
		}
		slices.SortFunc(changes, func(a, b snapshot.Change) int { return strings.Compare(a.Path, b.Path) })
		described, err := describe(snapshots, folder, changes)
		if err != nil {
			return nil, err
		}
		for _, file := range described {
			file.Author = h.paths[file.FullPath()].author
			files = append(files, file)
		}
	}
	return files, nil
}

func (h *history) follow(record store.Record) {
	folders, filesOf := map[int64]string{}, map[int64][]store.ChangedFile{}
	for _, file := range record.Files {
		filesOf[file.Change] = append(filesOf[file.Change], file)
	}
	undos := record.Undos
	undoUntil := func(moment store.Time) {
		for ; len(undos) > 0 && undos[0].Created < moment; undos = undos[1:] {
			if step := undos[0]; folders[step.Change] != "" {
				h.add(folders[step.Change], step.Path, step.Before, step.After, store.NamedByBot)
			}
		}
	}
	for _, change := range record.Changes {
		if change.State != store.ChangeKept {
			continue
		}
		undoUntil(change.Ended)
		folders[change.ID] = change.Folder
		for _, file := range filesOf[change.ID] {
			before := file.Before
			if file.OldPath != "" {
				h.add(file.Folder, file.OldPath, before, "", file.Author)
				before = ""
			}
			h.add(file.Folder, file.Path, before, file.After, file.Author)
		}
	}
	undoUntil(store.Latest)
}

func (h *history) add(folder, path string, before, after store.Version, author store.Author) {
	if !slices.Contains(h.folders, folder) {
		h.folders = append(h.folders, folder)
	}
	was, is := asFile(entryOf(before)), asFile(entryOf(after))
	c := h.paths[filepath.Join(folder, path)]
	switch {
	case c == nil:
		c = &course{Change: snapshot.Change{Path: path, Before: was}, folder: folder, author: author}
		h.paths[filepath.Join(folder, path)] = c
	case c.author.IsDoubtful():
	case !c.After.Same(was): // someone has changed it in between
		c.author = store.MaybePerson
	case author != store.NamedByBot:
		c.author = author
	}
	c.After = is
}
