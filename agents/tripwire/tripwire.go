// Package tripwire notices changes in a folder that would make git or an Agent run something later, when the person
// uses the folder themselves and has no sandbox around them.
package tripwire

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
)

// AgentSettings are the paths in a working folder from which Agents take hooks, servers and other code.
var AgentSettings = []string{
	".claude/settings.json", ".claude/settings.local.json", ".claude/hooks", ".mcp.json",
	".codex/config.toml", ".codex/hooks.json", ".gemini/settings.json", ".qwen/settings.json",
	".pi/settings.json", ".pi/mcp.json", ".pi/extensions", ".cursor/hooks.json", ".cursor/mcp.json", ".eca/config.json",
	"opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/plugin", ".opencode/plugins",
	".opencode/tool", ".opencode/tools",
}

// A look sees this many names, nearest first, and this much of a file.
const (
	maxNames = 100_000
	maxFile  = 1 << 20
)

// Unchecked stands, as a name in a folder, for the files there that were too many or could not be listed.
const Unchecked = "…"

// Findings has a digest of each file that would run something, by its path.
type Findings map[string]string

// Since lists the paths that are new or different.
func (f Findings) Since(before Findings) []string {
	changed := slices.Sorted(maps.Keys(f))
	return slices.DeleteFunc(changed, func(path string) bool { return f[path] == before[path] })
}

// Look goes through folders, and the repositories within them. It runs nothing.
func Look(folders ...string) Findings {
	found := Findings{}
	for _, folder := range folders {
		for _, name := range AgentSettings {
			found.addAll(filepath.Join(folder, name))
		}
		found.findRepositories(folder)
	}
	return found
}

func (f Findings) findRepositories(top string) {
	seen := 0
	for waiting := []string{top}; len(waiting) > 0 && seen < maxNames; waiting = waiting[1:] {
		dir := waiting[0]
		entries, _ := os.ReadDir(dir) // the person's git could not read it either
		seen += len(entries)
		if isGitDir(entries) { // git finds a bare repository from inside it
			f.addGitDir(dir, dir)
		}
		for _, entry := range entries {
			if entry.Name() == ".git" {
				f.addGitDir(GitDir(dir), dir)
			} else if entry.IsDir() {
				waiting = append(waiting, filepath.Join(dir, entry.Name()))
			}
		}
	}
}

func isGitDir(entries []fs.DirEntry) bool {
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	return has("HEAD") && (has("objects") && has("refs") || has("commondir"))
}

// GitDir is where the top folder of a repository has its HEAD.
func GitDir(worktree string) string {
	gitDir := filepath.Join(worktree, ".git")
	if named, isFile := strings.CutPrefix(read(gitDir), "gitdir:"); isFile {
		return from(worktree, named)
	}
	return gitDir
}

// withShared also follows a git folder to the one that it shares, since a new "commondir" swaps all its settings.
func withShared(gitDir string) []string {
	if common := read(filepath.Join(gitDir, "commondir")); common != "" {
		return []string{gitDir, from(gitDir, common)}
	}
	return []string{gitDir}
}

func (f Findings) addGitDir(gitDir, worktree string) {
	for _, dir := range withShared(gitDir) {
		f.addSettings(filepath.Join(dir, "config"), worktree, 0)
		f.addSettings(filepath.Join(dir, "config.worktree"), worktree, 0)
		f.addAll(filepath.Join(dir, "hooks"))
	}
	// A rebase that was left half done runs these when the person continues it.
	todo := filepath.Join(gitDir, "rebase-merge", "git-rebase-todo")
	f.add(todo, strings.Join(rebaseCommand.FindAllString(read(todo), -1), "\n"))
}

var rebaseCommand = regexp.MustCompile(`(?m)^\s*(exec|x)\s.*`)

func from(dir, path string) string {
	path = strings.TrimSpace(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// addAll adds a file, or those in a folder apart from git's samples.
func (f Findings) addAll(path string) {
	f.add(path, read(path))
	seen := 0
	_ = filepath.WalkDir(path+"/", func(below string, entry fs.DirEntry, err error) error {
		seen++
		switch {
		case err != nil: // git cannot list it either, but may still run what it knows by name
			if seen > 1 {
				f.add(filepath.Join(path, Unchecked), below)
			}
		case seen > 1000:
			f.add(filepath.Join(path, Unchecked), below)
			return fs.SkipAll
		case entry.Name() == "node_modules":
			return fs.SkipDir
		case !strings.HasSuffix(below, ".sample"):
			f.add(filepath.Clean(below), read(below))
		}
		return nil
	})
}

func (f Findings) add(path, content string) {
	if content != "" {
		f[path] = Digest(content)
	}
}

// Digest is what Findings have of some content.
func Digest(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

// read returns the start of a plain file, and nothing for anything else.
func read(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, maxFile))
	if len(content) == maxFile {
		content = append(content, "\n(cut short)"...) // which no setting is, so the file counts
	}
	return string(content)
}
