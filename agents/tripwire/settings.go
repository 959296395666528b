package tripwire

import (
	"path/filepath"
	"regexp"
	"strings"
)

// This file reads git's settings. It errs towards alarm: whatever it does not know to be harmless counts.

var (
	sectionLine = regexp.MustCompile(`^\[([\w.-]+)(?: "[^"\\]*")?\]$`)
	settingLine = regexp.MustCompile(`^([\w-]+)\s*(?:=\s*(.*))?$`)
	// harmless matches a section and a name, for the settings that cloning and everyday work write.
	harmless = regexp.MustCompile(
		`^(core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks|` +
			`precomposeunicode|autocrlf|eol|worktree|sparsecheckout\w*)|(user|author|committer|branch|extensions|pull|push)\.[\w-]+|lfs\.(repositoryformatversion|access|locksverify)|` +
			`remote\.(url|pushurl|fetch|push|tagopt|mirror|promisor|partialclonefilter|gh-resolved)|submodule\.(url|active))$`,
	)
)

// Included files are followed this deep, and only from the first few settings that count. Files that include each other
// would otherwise take very long.
const maxIncludeDepth, maxIncludes = 3, 10

// addSettings adds a file of git's settings if any of them could run something, and the files that they name.
func (f Findings) addSettings(path, worktree string, depth int) {
	var section string
	var suspect []string
	for line := range strings.Lines(read(path)) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' || line[0] == ';' {
			continue
		}
		if header := sectionLine.FindStringSubmatch(line); header != nil {
			section, _, _ = strings.Cut(strings.ToLower(header[1]), ".")
			continue
		}
		setting := settingLine.FindStringSubmatch(line)
		if setting == nil {
			suspect, section = append(suspect, line), "unknown"
			continue
		}
		key, value := section+"."+strings.ToLower(setting[1]), strings.Trim(setting[2], `"`)
		// A line that goes on could hide the next header, and an address can name a helper program.
		if harmless.MatchString(key) && !strings.HasSuffix(line, `\`) && !strings.Contains(value, "::") {
			continue
		}
		suspect = append(suspect, key+"="+value)
		switch {
		case key == "core.hookspath":
			hooks := from(worktree, value)
			if filepath.Base(hooks) == "_" { // Husky's, which run those of the folder above
				hooks = filepath.Dir(hooks)
			}
			f.addAll(hooks)
		case (key == "include.path" || key == "includeif.path") && depth < maxIncludeDepth && len(suspect) < maxIncludes:
			f.addSettings(from(filepath.Dir(path), value), worktree, depth+1)
		}
	}
	f.add(path, strings.Join(suspect, "\n"))
}
