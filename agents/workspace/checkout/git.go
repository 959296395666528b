// Package checkout runs git in folders that Bots write to: to see what differs there, and for their own copies of
// repositories.
//
// A copy is a clone that borrows the person's objects, and not a worktree, so the Worker never writes to their .git.
// Its commits come back through a bundle, which is plain data.
package checkout

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"omacrew/computer/process"
	"omacrew/computer/sandbox"
)

// timeout bounds one command. A checkout of a very large repository takes minutes.
const timeout = 10 * time.Minute

// Git runs git.
type Git struct {
	// Env returns the environment outside a sandbox.
	Env func() []string
	// Sandbox, if set, returns the Box for the next command, or nil for none.
	Sandbox func() (*sandbox.Box, error)
}

// command runs any program as git is run.
func (g Git) command(ctx context.Context, folder string, args ...string) (string, error) {
	printed, err := g.output(ctx, folder, args...)
	return strings.TrimSuffix(string(printed), "\n"), err
}

func (g Git) output(ctx context.Context, folder string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var box *sandbox.Box
	if g.Sandbox != nil {
		var err error
		box, err = g.Sandbox()
		if err != nil {
			return nil, err
		}
	}
	spec := process.Spec{Args: args, Env: g.Env(), Dir: folder}
	if box != nil {
		spec.Env = box.Env
	}
	return process.Run(ctx, box.Enclose(spec))
}

// quietGit runs no hooks, which a Bot could otherwise have run without asking. It only looks where it is only asked to.
var quietGit = []string{
	"git", "--no-optional-locks", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "gc.auto=0",
	"-c", "maintenance.auto=false",
}

func (g Git) run(ctx context.Context, folder string, args ...string) (string, error) {
	return g.command(ctx, folder, slices.Concat(quietGit, args)...)
}

// Branch is the one that is checked out in a folder, or "" if there is none.
func (g Git) Branch(ctx context.Context, folder string) string {
	name, _ := g.run(ctx, folder, "branch", "--show-current") // its repository may be gone
	return name
}

// commit returns the id of the commit that a name stands for, or "" if there is none.
func (g Git) commit(ctx context.Context, repository, name string) string {
	id, err := g.run(ctx, repository, "rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{commit}")
	if err != nil {
		return ""
	}
	return id
}

// IsRepository reports whether a folder is the top of a git repository.
func IsRepository(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil
}

// TopOf finds the top of the repository that a folder lies in.
func TopOf(folder string) (top string, found bool) {
	for top = folder; !IsRepository(top); top = filepath.Dir(top) {
		if top == filepath.Dir(top) {
			return "", false
		}
	}
	return top, true
}

// Place is where a folder lies in a repository.
type Place struct {
	// Top is the repository's own folder, Within the path from there, and Head the commit that is checked out.
	Top, Within, Head string
}

// Locate reports false for a folder that is not part of the last commit of a repository.
func (g Git) Locate(ctx context.Context, folder string) (Place, bool) {
	found, err := g.run(ctx, folder, "rev-parse", "--show-toplevel", "--show-prefix", "HEAD", "HEAD:./")
	lines := strings.Split(found, "\n")
	if err != nil || len(lines) != 4 {
		return Place{}, false
	}
	return Place{Top: lines[0], Within: lines[1], Head: lines[2]}, true
}

// Origin finds the repository and the branch of a copy of which nothing is on record. Either may be empty.
func (g Git) Origin(ctx context.Context, path string) (repository, branch string) {
	if !IsRepository(path) {
		return "", ""
	}
	branch = g.Branch(ctx, path)
	shared, err := g.commonDir(ctx, path)
	if err == nil && shared != filepath.Join(path, ".git") {
		return filepath.Dir(shared), branch
	}
	repository, _ = g.run(ctx, path, "config", "remote.origin.url")
	return repository, branch
}

func (g Git) commonDir(ctx context.Context, repository string) (string, error) {
	return g.run(ctx, repository, "rev-parse", "--path-format=absolute", "--git-common-dir")
}
