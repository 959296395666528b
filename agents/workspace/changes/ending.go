package changes

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"omacrew/agents/workspace/snapshot"
	"omacrew/computer/sandbox"
	"omacrew/store"
)

// ownServer is the name of the MCP server with Omacrew's tools, whose results name the files that were downloaded.
const ownServer = "crew"

// ending is a Turn whose files are being listed.
type ending struct {
	changes []store.Change
	// own are the folders that it worked in. Both are nil for a Turn that the last run of the app left open.
	own       []string
	occupancy *Occupancy
}

// list takes the second snapshots, and completes the Changes.
func (e ending) list(s *shelf) (files []store.ChangedFile, err error) {
	var covered []string
	for i := range e.changes {
		change := &e.changes[i]
		differences, err := e.compare(s, change)
		if s.life.Err() != nil {
			return nil, s.life.Err()
		}
		// Where one folder lies in another, a file belongs to the first.
		differences = slices.DeleteFunc(differences, func(difference snapshot.Change) bool {
			path := filepath.Join(change.Folder, difference.Path)
			return slices.ContainsFunc(covered, func(folder string) bool { return sandbox.Within(path, folder) })
		})
		var listed []store.ChangedFile
		if err == nil {
			listed, err = e.filesOf(s, *change, differences)
		}
		if err != nil {
			change.State, change.Problem = store.ChangeMissed, err.Error()
			continue
		}
		files = append(files, listed...)
		covered = append(covered, change.Folder)
	}
	return files, nil
}

func (ending) compare(s *shelf, change *store.Change) ([]snapshot.Change, error) {
	after, err := s.take(s.life, change.Folder)
	if err != nil {
		return nil, err
	}
	change.State, change.After = store.ChangeKept, versionOf(after)
	return s.snapshots.Compare(entryOf(change.Before), after)
}

func (e ending) filesOf(s *shelf, change store.Change, differences []snapshot.Change) ([]store.ChangedFile, error) {
	if len(differences) == 0 {
		return nil, nil
	}
	judge, err := e.newJudge(s, change)
	if err != nil {
		return nil, err
	}
	differences = slices.DeleteFunc(differences, func(difference snapshot.Change) bool {
		return !isWorthListing(difference, judge.own.wrote(filepath.Join(change.Folder, difference.Path)))
	})
	files, err := describe(s.snapshots, change.Folder, differences)
	isOwnFolder := e.occupancy == nil || slices.Contains(e.own, change.Folder)
	var listed []store.ChangedFile
	for _, file := range files {
		var isAnothers bool
		file.Change = change.ID
		file.Author, isAnothers = judge.authorOf(file, changedAt(file))
		if isOwnFolder || !isAnothers {
			listed = append(listed, file)
		}
	}
	return listed, err
}

func (e ending) newJudge(s *shelf, change store.Change) (j judge, err error) {
	calls, err := s.config.Store.ToolCalls(change.Turn, ownServer)
	if e.occupancy == nil {
		return judge{own: newWork(endedByCrash(calls))}, err
	}
	j.own = newWork(calls)
	own, turnErr := s.config.Store.Turn(change.Turn)
	err = cmp.Or(err, turnErr)
	for _, other := range e.occupancy.othersOf(change.Turn) {
		if !overlap(other.folders, []string{change.Folder}) {
			continue
		}
		calls, callsErr := s.config.Store.ToolCalls(other.turn, ownServer)
		err = cmp.Or(err, callsErr)
		if turn, _ := s.config.Store.Turn(other.turn); turn.Chain == own.Chain { // one that is gone has no calls
			j.kin = append(j.kin, newWork(calls)...)
		} else {
			j.others = append(j.others, newWork(calls)...)
		}
	}
	return j, err
}

// isWorthListing leaves out what builds leave behind. What is not listed is not undone either.
func isWorthListing(change snapshot.Change, writtenByTool bool) bool {
	before, after := change.Before, change.After
	wasIgnored := before.Ignored || before.Kind == snapshot.Absent
	isIgnored := after.Ignored || after.Kind == snapshot.Absent
	switch {
	case writtenByTool:
		return true
	case snapshot.IsMadeByTools(change.Path) && wasIgnored:
		return false
	case !wasIgnored || !isIgnored:
		return true
	case before.Kind == snapshot.Absent:
		isSettings := strings.HasPrefix(filepath.Base(change.Path), ".env")
		return isSettings || isResult(change.Path) || RunsLater(store.ChangedFile{Path: change.Path})
	case after.Kind == snapshot.Absent:
		return true
	}
	return filepath.Ext(change.Path) != ".log"
}
