package checkout

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Difference is a file that is not as a commit has it.
type Difference struct {
	// OldPath is set for a rename.
	Path, OldPath string
	// The modes are git's, and 0 where there is no file. OldObject names the commit's content.
	OldMode, NewMode uint64
	OldObject        string
	Added, Removed   int
	// Binary has no counts, and may only have been touched. Untracked has only its Path.
	Binary, Untracked bool
}

// Head returns the commit that is checked out in a repository, or the empty tree before the first.
func (g Git) Head(ctx context.Context, top string) (string, error) {
	if head := g.commit(ctx, top, "HEAD"); head != "" {
		return head, nil
	}
	return g.run(ctx, top, "hash-object", "-t", "tree", "/dev/null")
}

// Differences compares the files of a repository with a commit. It leaves out submodules and what git ignores, and writes
// nothing.
func (g Git) Differences(ctx context.Context, top, base string) ([]Difference, error) {
	listed, err := g.run(
		ctx,
		top,
		"diff-index",
		"--raw",
		"--numstat",
		"-z",
		"-M",
		"--ignore-submodules=all",
		base,
		"--",
	)
	if err != nil {
		return nil, err
	}
	differences := parseDifferences(fieldsOf(listed))
	isListed := map[string]bool{}
	for _, difference := range differences {
		isListed[difference.Path] = true
	}
	untracked, err := g.run(ctx, top, "ls-files", "--others", "--exclude-standard", "-z")
	for _, path := range fieldsOf(untracked) {
		if !isListed[path] && !strings.HasSuffix(path, "/") { // which is a repository of its own
			differences = append(differences, Difference{Path: path, Untracked: true})
		}
	}
	return differences, err
}

func fieldsOf(printed string) []string {
	return strings.FieldsFunc(printed, func(r rune) bool { return r == 0 })
}

// parseDifferences reads the raw list and then the counts. A file that was only touched is missing from the second.
func parseDifferences(fields []string) (differences []Difference) {
	next := func() (field string) {
		if len(fields) > 0 {
			field, fields = fields[0], fields[1:]
		}
		return field
	}
	raw := map[string]Difference{}
	for len(fields) > 0 {
		field := next()
		if facts := strings.Fields(field); field[0] == ':' && len(facts) == 5 {
			d := Difference{Path: next(), OldObject: facts[2]}
			d.OldMode, _ = strconv.ParseUint(facts[0][1:], 8, 32)
			d.NewMode, _ = strconv.ParseUint(facts[1], 8, 32)
			if facts[4][0] == 'R' {
				d.OldPath, d.Path = d.Path, next()
			}
			raw[d.Path] = d
			continue
		}
		added, rest, _ := strings.Cut(field, "\t")
		removed, path, _ := strings.Cut(rest, "\t")
		if path == "" { // both names of a rename follow
			next()
			path = next()
		}
		if d, isKnown := raw[path]; isKnown {
			d.Added, _ = strconv.Atoi(added)
			d.Removed, _ = strconv.Atoi(removed)
			d.Binary = added == "-"
			differences = append(differences, d)
		}
	}
	return differences
}

// Content returns a file as a commit has it, and as it would be checked out.
func (g Git) Content(ctx context.Context, top, commit, path string) ([]byte, error) {
	return g.output(ctx, top, slices.Concat(quietGit, []string{"cat-file", "--filters", commit + ":" + path})...)
}

// Uncommitted counts the files of a repository that differ from its last commit. A new folder counts as one.
func (g Git) Uncommitted(ctx context.Context, top string) int {
	listed, _ := g.run(
		ctx,
		top,
		"status",
		"--porcelain",
		"-z",
		"--no-renames",
		"--ignore-submodules=all",
	) // it may be gone
	return strings.Count(listed, "\x00")
}

// PartlyStaged lists the files of a repository whose staged content is neither that of the last commit nor that on the disk.
func (g Git) PartlyStaged(ctx context.Context, top string) (paths []string, err error) {
	listed, err := g.run(
		ctx,
		top,
		"status",
		"--porcelain",
		"-z",
		"--no-renames",
		"--ignore-submodules=all",
		"--untracked-files=no",
	)
	for _, line := range fieldsOf(listed) { // two letters, a space and a path
		if len(line) > 3 && line[0] != ' ' && line[1] != ' ' {
			paths = append(paths, line[3:])
		}
	}
	return paths, err
}
