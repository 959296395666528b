package tripwire

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"omacrew/computer/sandbox"
)

// hookManagers match the names, at the top of a repository, from which its hooks take what they run.
var hookManagers = []string{
	".husky",
	".huskyrc*",
	".githooks",
	".hooks",
	".lefthook*",
	"lefthook*",
	".pre-commit-config.y*ml",
	".overcommit.yml",
	".lintstagedrc*",
	"lint-staged.config.*",
	".simple-git-hooks*",
	"commitlint.config.*",
	".commitlintrc*",
}

// recipes are the files that a command runs without naming them.
var recipes = map[string][]string{
	"make": {"Makefile", "GNUmakefile", "makefile"}, "just": {"justfile", "Justfile"},
	"task": {"Taskfile.yml"}, "mise": {"mise.toml", ".mise.toml"}, "rake": {"Rakefile"},
}

var (
	pathLike = regexp.MustCompile(`[\w./-]+`)
	// branchSetting is what git writes for each branch that is pushed. It names no address.
	branchSetting = regexp.MustCompile(
		`^(\[branch "[^"\\]*"\]|remote = [\w-]+|[\w-]*merge[\w-]* = (refs|origin)/[\w./-]+)$`,
	)
)

// linterSettings match files at the top of a repository that are code, and that the usual hooks load.
var linterSettings = []string{
	"package.json",
	".npmrc",
	"eslint.config.*",
	".eslintrc*",
	"prettier.config.*",
	".prettierrc*",
}

// Hooks finds what a commit, a merge or a push in one repository would run or obey: its settings, its hooks, the
// files of the tools that manage those, and the scripts that any of them names. Folders are further ones with hooks.
func Hooks(top string, folders ...string) Findings {
	found := Findings{}
	found.addGitDir(GitDir(top), top)
	for _, dir := range withShared(GitDir(top)) {
		found.addSubstance(filepath.Join(dir, "config"), filepath.Join(dir, "config.worktree"))
	}
	for _, folder := range slices.Concat(folders, matching(top, hookManagers)) {
		found.addAll(from(top, folder))
	}
	if slices.ContainsFunc(found.Since(nil), isHook) {
		found.addSubstance(matching(top, linterSettings)...)
	}
	const deepest = 4
	unread := found.Since(nil)
	for range deepest {
		known := maps.Clone(found)
		for _, path := range unread {
			found.addSubstance(NamedIn(Substance(path), top)...)
		}
		unread = slices.DeleteFunc(found.Since(known), func(path string) bool { return !isScript(path) })
	}
	return found
}

func (f Findings) addSubstance(paths ...string) {
	for _, path := range paths {
		f.add(path, Substance(path))
	}
}

// isScript reports whether the words of a file are likely to be commands and paths.
func isScript(path string) bool {
	firstLine, _, _ := strings.Cut(read(path), "\n")
	name := filepath.Base(path)
	return strings.HasSuffix(firstLine, "sh") || filepath.Ext(name) == ".sh" || slices.Contains(recipes["make"], name)
}

// AllHooks is [Hooks] with those of the repositories within, into which git goes for a submodule. It may take a moment.
func AllHooks(top string, folders ...string) Findings {
	found := Findings{}
	found.findRepositories(top)
	maps.Copy(found, Hooks(top, folders...))
	return found
}

func isHook(path string) bool { return !strings.HasPrefix(filepath.Base(path), "config") }

func matching(dir string, patterns []string) (paths []string) {
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(filepath.Join(literal(dir), pattern)) // the pattern is ours
		paths = append(paths, matches...)
	}
	return paths
}

func literal(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(path)
}

// NamedIn lists the paths in a repository that the words of a script might be.
func NamedIn(script, top string) (paths []string) {
	const mostWords = 5000
	words := pathLike.FindAllString(strings.ReplaceAll(script, top, ""), mostWords)
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		word = strings.TrimLeft(word, "/") // as after "$(git rev-parse --show-toplevel)"
		for _, name := range append([]string{word, "node_modules/.bin/" + word}, recipes[word]...) {
			if filepath.IsLocal(name) {
				paths = append(paths, filepath.Join(top, name))
			}
		}
	}
	return paths
}

// Substance reads as much of a file as matters to [Hooks].
func Substance(path string) string { return SubstanceOf(path, read(path)) }

// SubstanceOf is [Substance] for content that is not on the disk.
func SubstanceOf(path, content string) string {
	switch filepath.Base(path) {
	case "config", "config.worktree":
		lines := slices.DeleteFunc(slices.Collect(strings.Lines(content)), func(line string) bool {
			return branchSetting.MatchString(strings.TrimSpace(line))
		})
		return strings.Join(lines, "")
	case "package.json":
		var manifest map[string]json.RawMessage
		if json.Unmarshal([]byte(content), &manifest) != nil {
			return content
		}
		var parts string
		for _, key := range []string{"scripts", "husky", "lint-staged", "simple-git-hooks"} {
			if manifest[key] != nil {
				parts += key + ": " + string(manifest[key]) + "\n"
			}
		}
		return parts
	}
	return content
}

// Counting returns a test of whether a file at a path in a repository would be among its [Hooks].
func Counting(top string, folders ...string) func(path string) bool {
	for _, dir := range withShared(GitDir(top)) {
		folders = append(folders, filepath.Join(dir, "hooks"))
	}
	counted := map[string]bool{}
	count := func(path string) { counted[sandbox.Resolved(path)], counted[path] = true, true }
	for known := range Hooks(top, folders...) {
		count(known)
		for _, path := range NamedIn(Substance(known), top) {
			count(path)
		}
	}
	for i, folder := range folders {
		folders[i] = sandbox.Resolved(from(top, folder))
		for _, hook := range matching(folders[i], []string{"*"}) { // whose link may lead to a file that has yet to come
			if target, err := os.Readlink(hook); err == nil {
				count(from(folders[i], target))
			}
		}
	}
	return func(path string) bool {
		full := filepath.Join(sandbox.Resolved(top), path)
		overlaps := func(folder string) bool { return sandbox.Within(full, folder) || sandbox.Within(folder, full) }
		return counted[full] || isManagers(path) || slices.ContainsFunc(folders, overlaps)
	}
}

func isManagers(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return matchesAny(hookManagers, first)
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := filepath.Match(pattern, name) // the pattern is ours
		return matches
	})
}
