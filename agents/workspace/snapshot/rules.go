package snapshot

import (
	"crypto/sha256"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"golang.org/x/sys/unix"
)

// madeByTools are folders that tools fill and can fill again. They count as ignored even where no .gitignore says so.
var madeByTools = []string{
	"node_modules", "__pycache__", ".venv", ".tox", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".gradle", ".next",
	".cache",
}

// IsMadeByTools reports whether a path is such a folder, or a file that a compiler or an editor leaves about.
func IsMadeByTools(path string) bool {
	leftovers := []string{".pyc", ".pyo", ".o", ".class", ".swp", ".tsbuildinfo", ".DS_Store"}
	return slices.Contains(madeByTools, filepath.Base(path)) || slices.Contains(leftovers, filepath.Ext(path))
}

// rules are the patterns of the .gitignore files down to a folder.
type rules struct {
	patterns []gitignore.Pattern
	digest   Hash
}

// with adds the rules in a folder, which is at those names.
func (r rules) with(dir int, names []string) rules {
	const longest = 1 << 20
	fd, err := unix.Openat(dir, ".gitignore", unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return r
	}
	file := os.NewFile(uintptr(fd), ".gitignore")
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return r
	}
	text, _ := io.ReadAll(io.LimitReader(file, longest)) // with fewer rules, only more is kept
	r.patterns = slices.Clip(r.patterns)
	for line := range strings.Lines(string(text)) {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimSpace(line) != "" && line[0] != '#' {
			r.patterns = append(r.patterns, gitignore.ParsePattern(line, names))
		}
	}
	r.digest = sha256.Sum256(slices.Concat(r.digest[:], []byte(strings.Join(names, "/")+"\x00"), text))
	return r
}

func (r rules) ignore(names []string, isFolder bool) bool {
	return gitignore.NewMatcher(r.patterns).Match(names, isFolder)
}

// rulesAbove returns those that a folder inherits from its repository, and its place in that. A folder that the repository
// ignores as a whole inherits none, or nothing of it would be kept.
func rulesAbove(folder string) (above rules, names []string) {
	var usual rules
	for _, name := range madeByTools {
		usual.patterns = append(usual.patterns, gitignore.ParsePattern(name+"/", nil))
	}
	top := folder
	for {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			break
		}
		if top == "/" {
			return usual, nil
		}
		top, names = filepath.Dir(top), slices.Insert(names, 0, filepath.Base(top))
	}
	above = usual
	for i, name := range names {
		if fd, err := unix.Open(top, unix.O_DIRECTORY|unix.O_CLOEXEC, 0); err == nil {
			above = above.with(fd, names[:i])
			unix.Close(fd)
		}
		if above.ignore(names[:i+1], true) {
			return usual, nil
		}
		top = filepath.Join(top, name)
	}
	return above, names
}
