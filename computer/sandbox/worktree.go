package sandbox

import (
	"path/filepath"
	"strings"
)

// WorktreeRecord returns the folder in which a repository keeps its record of a linked worktree, or "" if the folder is
// none. A Bot can write any path into a .git file, so the record must name the folder too.
func WorktreeRecord(folder string) string {
	marker := filepath.Join(Resolved(folder), ".git")
	named, _ := strings.CutPrefix(strings.TrimSpace(ReadStart(marker)), "gitdir: ")
	record := pathFrom(filepath.Dir(marker), named)
	back := pathFrom(record, strings.TrimSpace(ReadStart(filepath.Join(record, "gitdir"))))
	if back != marker || filepath.Base(filepath.Dir(record)) != "worktrees" ||
		!exists(filepath.Join(record, "../../objects")) {
		return ""
	}
	return record
}

func pathFrom(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return Resolved(path)
}
