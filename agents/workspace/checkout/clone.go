package checkout

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// inherited matches the settings of the person's repository that decide how files and commits come out.
var inherited = regexp.MustCompile(`^(user|author|committer|commit|gpg|filter|lfs|diff|merge)\.|` +
	`^core\.(autocrlf|eol|hookspath|sparsecheckout|sparsecheckoutcone)$`)

// clone checks nothing out. The clone works as the original does: it commits under the same name, with its filters and
// hooks, and has or ignores the same files.
func (g Git) clone(ctx context.Context, original, to string) error {
	if _, err := g.run(
		ctx,
		original,
		"clone",
		"--quiet",
		"--shared",
		"--no-checkout",
		"--origin=origin",
		"--",
		original,
		to,
	); err != nil {
		return err
	}
	paths, pathsErr := g.run(ctx, original, "rev-parse", "--path-format=absolute", "--git-common-dir", "--git-dir")
	originals, originalsErr := g.settings(ctx, original)
	present, presentErr := g.settings(ctx, to)
	if err := errors.Join(pathsErr, originalsErr, presentErr); err != nil {
		return err
	}
	shared, own, _ := strings.Cut(paths, "\n") // which differ in a worktree
	wanted := settingsToInherit(originals, filepath.Join(shared, "hooks"))
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		// In a sandbox both have the same name, but outside it the copy may get another.
		if present[key] == wanted[key] && !strings.HasPrefix(key, "user.") {
			continue
		}
		if _, err := g.run(ctx, to, "config", "--", key, wanted[key]); err != nil {
			return err
		}
	}
	return errors.Join(
		g.copyInfo(ctx, shared, to, "exclude"),
		g.copyInfo(ctx, shared, to, "attributes"),
		g.copyInfo(ctx, own, to, "sparse-checkout"),
	)
}

// settings returns all that hold in a repository, since the person's own may depend on where that lies.
func (g Git) settings(ctx context.Context, repository string) (map[string]string, error) {
	listed, err := g.run(ctx, repository, "config", "--show-scope", "--null", "--list")
	settings := map[string]string{}
	for pair := range slices.Chunk(strings.Split(listed, "\x00"), 2) {
		if len(pair) < 2 || pair[0] == "command" { // which has our own
			continue
		}
		key, value, hasValue := strings.Cut(pair[1], "\n")
		if !hasValue {
			value = "true"
		}
		settings[key] = value
	}
	return settings, err
}

func settingsToInherit(originals map[string]string, hooks string) map[string]string {
	wanted := map[string]string{}
	isHook := func(entry os.DirEntry) bool { return filepath.Ext(entry.Name()) != ".sample" }
	if entries, _ := os.ReadDir(hooks); slices.ContainsFunc(entries, isHook) { // without the folder there are none
		wanted["core.hookspath"] = hooks
	}
	for key, value := range originals {
		if inherited.MatchString(key) {
			wanted[key] = value
		}
		// A partial clone gets the objects that it lacks from this remote.
		if remote, isPromisor := strings.CutSuffix(key, ".promisor"); isPromisor && value == "true" {
			wanted["remote.upstream.url"], wanted["remote.upstream.promisor"] = originals[remote+".url"], "true"
		}
	}
	return wanted
}

// copyInfo copies a file that most repositories lack. It may be a link, so it is read where git runs.
func (g Git) copyInfo(ctx context.Context, gitDir, clone, name string) error {
	file := filepath.Join(gitDir, "info", name)
	if _, err := os.Stat(file); err != nil {
		return nil //nolint:nilerr // see above
	}
	_, err := g.command(ctx, clone, "install", "-D", "--mode=600", "--", file, filepath.Join(".git", "info", name))
	return err
}
