package boundary_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/app/core"
	"omacrew/agents/grant/granttest"
	"omacrew/build-aux/testbed"
	"omacrew/computer/process"
	"omacrew/store"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type rig struct{ *crewtest.Rig }

func newRig(t *testing.T, adjust ...func(*core.Config)) rig {
	return rig{crewtest.NewTeam(t, adjust...)}
}

// withVariables adds to the person's environment.
func withVariables(variables ...string) func(*core.Config) {
	return func(config *core.Config) {
		env := append(config.Env(), variables...)
		config.Env = func() []string { return env }
	}
}

func (r rig) edit(change func(*store.Bot)) { must(r.Bots.EditBot(granttest.Person, r.Bot.ID, change)) }

func (r rig) folder(name string) string { return filepath.Dir(r.Write(name+"/notes", "Notes")) }

// inSandbox runs a script as a Thread's shell would. It returns what that printed, and whether it has succeeded.
func (r rig) inSandbox(bot, thread, script string) (string, bool) {
	r.T.Helper()
	box := must(r.Launcher.Sandbox(bot, thread))
	dir := must(r.Launcher.Subject(bot, thread)).Thread.Folder
	printed, err := process.Run(r.T.Context(), box.Enclose(process.Spec{
		Args: []string{"sh", "-ec", "exec 2>&1; " + script}, Env: r.Launcher.EnvIn(box), Dir: dir,
	}))
	return strings.TrimSpace(string(printed)), err == nil
}

func (r rig) mustInSandbox(bot, thread, script string) string {
	r.T.Helper()
	printed, succeeded := r.inSandbox(bot, thread, script)
	if !succeeded {
		r.T.Fatalf("%s: %s", script, printed)
	}
	return printed
}

func (r rig) outside(dir, script string) string {
	r.T.Helper()
	shell := exec.Command("sh", "-ec", script)
	shell.Dir, shell.Env = dir, r.Config.Env()
	printed, err := shell.CombinedOutput()
	if err != nil {
		r.T.Fatalf("%s: %v\n%s", script, err, printed)
	}
	return strings.TrimSpace(string(printed))
}

// repository makes one with a commit, gives the person a name for git, and makes it the Bot's folder.
func (r rig) repository() string {
	r.Write(".gitconfig", "[user]\nname = Sam \\\"S\\\" Lee\nemail = sam@example.org\n[http]\nextraHeader = planted\n")
	folder := r.folder("Work/app")
	r.outside(folder, "git init -q . && git add . && git commit -qm Begin")
	r.edit(func(bot *store.Bot) { bot.Folder = folder })
	return folder
}

func (r rig) expectNoRequest() {
	r.T.Helper()
	if open := must(r.Inbox.Requests()); len(open) > 0 {
		r.T.Fatalf("there are Requests: %+v", open)
	}
}
