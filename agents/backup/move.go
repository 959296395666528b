package backup

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omacrew/store"
)

// move is a folder that has another path here than where the backup was made.
type move struct{ from, to string }

// moves lists those of a backup, with the innermost first.
type moves []move

func (s *Service) movesOf(made manifest) moves {
	if made.DataDir == s.config.DataDir && (made.Home == "" || made.Home == s.config.Home) {
		return nil
	}
	all := moves{{made.DataDir, s.config.DataDir}, {made.Home, s.config.Home}}
	return slices.DeleteFunc(all, func(m move) bool { return len(m.from) < 2 || len(m.to) < 2 })
}

func (all moves) inPath(path string) string {
	for _, m := range all {
		if rest, below := strings.CutPrefix(path+"/", m.from+"/"); below {
			return filepath.Join(m.to, rest)
		}
	}
	return path
}

// inText moves the paths that begin after one of the starts, and go on or end with the end.
func (all moves) inText(text string, spell func(string) string, starts []string, end string) string {
	var pairs []string
	for _, m := range all {
		for _, start := range starts {
			from, to := start+spell(m.from), start+spell(m.to)
			pairs = append(pairs, from+"/", to+"/", from+end, to+end)
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func (all moves) inJSON(text string) string {
	escaped := func(path string) string {
		quoted, _ := json.Marshal(path) // a string always can be
		return string(quoted[1 : len(quoted)-1])
	}
	return all.inText(text, escaped, []string{`"`, `=`}, `"`)
}

func (all moves) inGitFile(text string) string {
	asItIs := func(path string) string { return path }
	return all.inText("\n"+text, asItIs, []string{"\n", "= ", "gitdir: "}, "\n")[1:]
}

// inFiles moves the paths by which the Skills know their sources, and the Checkouts their repositories.
func (all moves) inFiles(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	err = rewrite(root, filepath.Join(store.SkillsName, "list.json"), all.inJSON)
	walkErr := fs.WalkDir(root.FS(), store.CheckoutsName, func(path string, entry fs.DirEntry, walkErr error) error {
		if walkErr != nil || entry.Name() != ".git" {
			return nil //nolint:nilerr // a small backup has no such folder
		}
		if !entry.IsDir() {
			return rewrite(root, path, all.inGitFile)
		}
		for _, name := range []string{"config", "objects/info/alternates"} {
			if err := rewrite(root, filepath.Join(path, name), all.inGitFile); err != nil {
				return err
			}
		}
		return fs.SkipDir
	})
	return errors.Join(err, walkErr)
}

// rewrite passes over what is not a file.
func rewrite(root *os.Root, name string, change func(string) string) error {
	if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // not every backup or repository has it
	}
	content, err := root.ReadFile(name)
	if changed := change(string(content)); err == nil && changed != string(content) {
		return root.WriteFile(name, []byte(changed), 0o600)
	}
	return err
}
