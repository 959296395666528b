package changes

import (
	"path/filepath"
	"slices"
	"strings"

	"omacrew/agents/tripwire"
	"omacrew/agents/workspace/diff"
	"omacrew/agents/workspace/snapshot"
	"omacrew/store"
)

// maxRenamePairs is how many pairs of a deleted and an added file are compared by their lines.
const maxRenamePairs = 2500

// RunsLater reports whether the person's tools would run a changed file, or it is a program.
func RunsLater(file store.ChangedFile) bool {
	after := entryOf(file.After)
	isProgram := after.Kind == snapshot.File && after.Mode&0o100 != 0
	return file.Status != store.FileDeleted && (isProgram || tripwire.RunsLater(file.Path))
}

// isResult reports whether a file is of a kind that people open, and do not read as a diff.
func isResult(path string) bool {
	const kinds = ".pdf .png .jpg .jpeg .gif .webp .svg .csv .tsv .xlsx .xls .ods .docx .doc .odt .pptx .odp .epub .ics " +
		".zip .gz .mp3 .wav .ogg .mp4 .webm"
	return slices.Contains(strings.Fields(kinds), strings.ToLower(filepath.Ext(path)))
}

// asFile is Absent for a folder, since only what is in one counts.
func asFile(entry snapshot.Entry) snapshot.Entry {
	if entry.Kind == snapshot.Folder {
		return snapshot.Entry{}
	}
	return entry
}

// describe turns the changes in a folder into its files, in the order of their paths.
func describe(snapshots *snapshot.Store, folder string, changes []snapshot.Change) ([]store.ChangedFile, error) {
	var files []store.ChangedFile
	for _, change := range changes {
		before, after := asFile(change.Before), asFile(change.After)
		if before.Same(after) {
			continue
		}
		file := store.ChangedFile{
			Folder:  folder,
			Path:    change.Path,
			Status:  statusOf(before, after),
			Ignored: before.Ignored || after.Ignored,
			Before:  versionOf(before),
			After:   versionOf(after),
		}
		if before.Kind == snapshot.Unkept || after.Kind == snapshot.Unkept {
			file.Form, file.Status = store.UnkeptFile, statusOf(change.Before, change.After)
		}
		files = append(files, file)
	}
	files = withRenames(snapshots, files)
	for i := range files {
		if err := count(snapshots, &files[i]); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(files, func(a, b store.ChangedFile) int { return strings.Compare(a.Path, b.Path) })
	return files, nil
}

func statusOf(before, after snapshot.Entry) store.FileStatus {
	switch {
	case before.Kind == snapshot.Absent:
		return store.FileAdded
	case after.Kind == snapshot.Absent:
		return store.FileDeleted
	}
	return store.FileModified
}

// contentOf is empty for a Version that has none.
func contentOf(snapshots *snapshot.Store, version store.Version) ([]byte, error) {
	if entry := entryOf(version); entry.HasContent() {
		return snapshots.Read(entry.Hash)
	}
	return nil, nil
}

func count(snapshots *snapshot.Store, file *store.ChangedFile) error {
	if file.Form == store.UnkeptFile {
		return nil
	}
	before, err := contentOf(snapshots, file.Before)
	if err != nil {
		return err
	}
	after, err := contentOf(snapshots, file.After)
	file.Form = store.BinaryFile
	if diff.IsText(before) && diff.IsText(after) {
		file.Form = store.TextFile
		file.Added, file.Removed = diff.Count(string(before), string(after))
	}
	return err
}

// withRenames joins a deleted file and an added one that have the same content, or else half of their lines in common.
func withRenames(snapshots *snapshot.Store, files []store.ChangedFile) []store.ChangedFile {
	var deleted, added []*store.ChangedFile
	byContent := map[snapshot.Hash][]*store.ChangedFile{}
	for i := range files {
		file := &files[i]
		if before := entryOf(file.Before); file.Status == store.FileDeleted && before.Kind == snapshot.File {
			deleted = append(deleted, file)
			byContent[before.Hash] = append(byContent[before.Hash], file)
		}
	}
	for i := range files {
		file, after := &files[i], entryOf(files[i].After)
		switch same := byContent[after.Hash]; {
		case file.Status != store.FileAdded || after.Kind != snapshot.File || after.Hash == snapshot.Empty:
		case len(same) > 0:
			join(same[0], file)
			byContent[after.Hash] = same[1:]
		default:
			added = append(added, file)
		}
	}
	isJoined := func(file *store.ChangedFile) bool { return file.Status == "" }
	deleted = slices.DeleteFunc(deleted, isJoined)
	if pairs := len(deleted) * len(added); pairs > 0 && pairs <= maxRenamePairs {
		joinSimilar(snapshots, deleted, added)
	}
	return slices.DeleteFunc(files, func(file store.ChangedFile) bool { return isJoined(&file) })
}

// join leaves the deleted one without a Status.
func join(deleted, added *store.ChangedFile) {
	added.Status, added.OldPath, added.Before = store.FileRenamed, deleted.Path, deleted.Before
	deleted.Status = ""
}

func joinSimilar(snapshots *snapshot.Store, deleted, added []*store.ChangedFile) {
	gone := make([]map[string]bool, len(deleted))
	for i, file := range deleted {
		gone[i] = linesOf(snapshots, file.Before)
	}
	for _, file := range added {
		lines := linesOf(snapshots, file.After)
		best, bestShare := -1, 0.5
		for i := range deleted {
			if share := shareOf(gone[i], lines); share > bestShare {
				best, bestShare = i, share
			}
		}
		if best >= 0 {
			join(deleted[best], file)
			gone[best] = nil
		}
	}
}

// linesOf is empty for what is too large to be worth comparing.
func linesOf(snapshots *snapshot.Store, version store.Version) map[string]bool {
	const largest = 256 << 10
	content, _ := contentOf(snapshots, version) // counting its lines reports a failure
	lines := map[string]bool{}
	if len(content) <= largest && diff.IsText(content) {
		for line := range strings.Lines(string(content)) {
			lines[line] = true
		}
	}
	return lines
}

func shareOf(some, others map[string]bool) float64 {
	shared := 0
	for line := range some {
		if others[line] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(some), len(others), 1))
}
