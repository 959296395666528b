package schedule

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// fileState is zero for a folder. Modified is in Unix nanoseconds.
type fileState struct{ size, modified int64 }

// checkFolder goes by names, sizes and times. It reads no file, and follows no link below the folder.
func checkFolder(ctx context.Context, folder string) (finding, error) {
	digest, files := sha256.New(), map[string]fileState{}
	fmt.Fprintf(digest, "%q\n", folder)
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && path == ".":
			return i18n.Errorf("The folder %s cannot be read: %w", folder, cmp.Or(errors.Unwrap(err), err))
		case len(files) >= maxFiles:
			return i18n.Errorf("The folder %s holds more than %d files.", folder, maxFiles)
		case err != nil:
		case entry.Name() == ".git" && entry.IsDir(): // which changes by being looked at
			return fs.SkipDir
		case entry.IsDir():
			files[path] = fileState{}
			fmt.Fprintf(digest, "%q\n", path)
		default:
			if info, err := entry.Info(); err == nil {
				files[path] = fileState{info.Size(), info.ModTime().UnixNano()}
				fmt.Fprintf(digest, "%q %d %d\n", path, info.Size(), info.ModTime().UnixNano())
			}
		}
		return ctx.Err()
	})
	report := "The folder " + folder + " has changed."
	return finding{digest: fmt.Sprintf("%x", digest.Sum(nil)), report: report, files: files}, err
}

// folderMemory tells what a run has itself done to the folder that its check watches, so that a run which keeps a log
// there does not start the next. It is lost when the app ends, which costs one more run at most.
type folderMemory struct {
	mu         sync.Mutex
	bySchedule map[int64]sighting
}

// sighting is a folder as a check last saw it, and the run that this started.
type sighting struct {
	finding
	run, turn int64
	ended     time.Time
	// restless has the files that changed during the run before that one.
	restless map[string]bool
}

func (m *folderMemory) runEnded(run store.Run) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if seen := m.bySchedule[run.Schedule]; seen.run == run.ID {
		seen.turn, seen.ended = run.Turn, time.Now() // the files go by the real clock
		m.bySchedule[run.Schedule] = seen
	}
}

// isNews takes a finding that differs from the Schedule's last, for a run that has yet to start. It reports whether
// anything has changed that the last run did not do. In doubt it says yes.
func (m *folderMemory) isNews(database Store, schedule store.Schedule, run store.Run, found finding) bool {
	if schedule.Folder == "" {
		return true
	}
	m.mu.Lock()
	last := m.bySchedule[schedule.ID]
	m.mu.Unlock()

	changed := changedPaths(last.files, found.files)
	next := sighting{finding: found, run: run.ID, restless: map[string]bool{}}
	for _, path := range changed {
		now, exists := found.files[path]
		next.restless[path] = exists && last.changedInRun(now)
	}
	news := last.turn == 0 || last.digest != schedule.Digest || !last.didAll(database, schedule.Folder, changed, found)
	if !news {
		next.run = 0
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	if m.bySchedule == nil {
		m.bySchedule = map[int64]sighting{}
	}
	m.bySchedule[schedule.ID] = next
	return news
}

func changedPaths(before, after map[string]fileState) (changed []string) {
	for path, now := range after {
		if was, existed := before[path]; !existed || was != now {
			changed = append(changed, path)
		}
	}
	for path := range before {
		if _, exists := after[path]; !exists {
			changed = append(changed, path)
		}
	}
	return changed
}

func (s sighting) changedInRun(now fileState) bool {
	return s.turn != 0 && now.modified <= s.ended.UnixNano()
}

// didAll reports whether the run made all those changes. A new file is its own only if its Agent says that it wrote it.
// One that was there is its own if a command wrote to it by name, or if it changed during the run before too.
func (s sighting) didAll(database Store, folder string, changed []string, now finding) bool {
	entries, err := database.TurnEntries(s.turn)
	if err != nil {
		return false
	}
	written := map[string]bool{}
	for _, entry := range entries {
		path, inside := strings.CutPrefix(entry.File, folder+"/")
		for ; inside && path != "."; path = filepath.Dir(path) {
			written[path] = true
		}
	}
	for _, path := range changed {
		_, existed := s.files[path]
		state, exists := now.files[path]
		own := written[path] || existed && (exists && s.restless[path] || s.wroteByName(database, path))
		if !own || !s.changedInRun(state) {
			return false
		}
	}
	return true
}

// wroteByName looks for a shell command that changes a file. One that only reads it must not count, or a line that
// someone else added meanwhile would go unnoticed.
func (s sighting) wroteByName(database Store, path string) bool {
	name := filepath.Base(path)
	writes := regexp.MustCompile(
		`(>|\\u003e|\b(tee|mv|rm|sed -i) )[^;|&]*` + regexp.QuoteMeta(strings.ToValidUTF8(name, "")),
	)
	calls, err := database.ArgumentsWith(s.turn, name)
	return err == nil && slices.ContainsFunc(calls, writes.MatchString)
}
