package access

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"omacrew/agents/driver/program"
	"omacrew/computer/sandbox"
)

// askLimit is how long git or gh may take to tell a setting.
const askLimit = 10 * time.Second

// ask returns what a program of the person's prints, or nothing if it fails. It goes without a supervisor, which would
// take longer to start than git takes to answer.
func ask(env []string, dir string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), askLimit)
	defer cancel()
	command := exec.CommandContext(ctx, onPath(env, args[0]), args[1:]...)
	command.Env, command.Dir, command.WaitDelay = env, dir, time.Second
	printed, err := command.Output()
	if err != nil {
		return ""
	}
	return string(printed)
}

// onPath finds a program on the PATH of an environment. It returns "" if there is none.
func onPath(env []string, name string) string {
	for _, dir := range filepath.SplitList(program.Variable(env, "PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

// addSSHAgent lends the agent, and what ssh needs to choose a key and to know a host. No private key is shown.
func addSSHAgent(box *sandbox.Box, env []string) {
	box.Show(program.Variable(env, "SSH_AUTH_SOCK"))
	addVariables(box, env, []string{"SSH_AUTH_SOCK"})
	dir := program.InHome(env, ".ssh")
	public, _ := fs.Glob(os.DirFS(dir), "*.pub") // the pattern is valid
	for _, name := range append(public, "known_hosts", "config") {
		box.Show(filepath.Join(dir, name))
	}
}

// gitHubToken is that of gh, which may be in the keyring. It is empty if the person has none.
func gitHubToken(env []string) string {
	if token := cmp.Or(program.Variable(env, "GH_TOKEN"), program.Variable(env, "GITHUB_TOKEN")); token != "" {
		return token
	}
	return strings.TrimSpace(ask(env, "/", "gh", "auth", "token", "--hostname", "github.com"))
}

// addGitHub passes on the token, and has git use it too.
func addGitHub(box *sandbox.Box, env []string, git *gitIdentity) {
	token := gitHubToken(env)
	if token == "" {
		return
	}
	box.Env = append(box.Env, "GH_TOKEN="+token)
	git.set(
		"credential.https://github.com.helper",
		`!f() { echo username=x-access-token; echo "password=$GH_TOKEN"; }; f`,
	)
}
