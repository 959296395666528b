package sandbox_test

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"omacrew/build-aux/testbed"
	"omacrew/computer/process"
	"omacrew/computer/sandbox"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "probe" {
		if probe(os.Args[2]) != nil {
			os.Exit(1)
		}
		return
	}
	testbed.Main(m)
}

// probe tries what a shell has no command for.
func probe(what string) error {
	if what == "keyring" {
		_, err := unix.KeyctlGetKeyringID(unix.KEY_SPEC_USER_KEYRING, true)
		return err
	}
	_, err := net.Dial("unix", what)
	return err
}

// rig is a person's home with a secret, and a Box with a home and a project of its own.
type rig struct {
	*sandbox.Box
	t                          *testing.T
	home, own, project, secret string
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, home: testbed.Dir(t), own: testbed.Dir(t)}
	r.secret = r.write(".ssh/key", "the secret")
	r.project = filepath.Dir(r.write("Work/app/notes", "the notes"))
	r.Box = sandbox.New(sandbox.Limits{
		Private: []string{r.home},
		Planted: func(link string) bool { return sandbox.Within(link, r.project) },
	})
	r.Bind(r.own, r.home, true)
	_, err := r.Give(r.project)
	r.must(err)
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) write(name, content string) string {
	path := filepath.Join(r.home, name)
	r.must(os.MkdirAll(filepath.Dir(path), 0o700))
	r.must(os.WriteFile(path, []byte(content), 0o700))
	return path
}

func (r *rig) spec(script string) process.Spec {
	env := []string{"HOME=" + r.home, "PATH=" + r.home + "/.local/bin:/usr/bin:/bin"}
	return process.Spec{Args: []string{"sh", "-c", script}, Env: env, Dir: r.project}
}

func (r *rig) run(script string) string {
	r.t.Helper()
	printed, err := process.Run(r.t.Context(), r.Enclose(r.spec(script)))
	r.must(err)
	return strings.TrimSpace(string(printed))
}

// expectOnlyOutside runs a script in the Box, where it must fail, and then without, where it must not.
func (r *rig) expectOnlyOutside(script string) {
	r.t.Helper()
	if r.run("("+script+") >/dev/null 2>&1 && echo through; true") != "" {
		r.t.Errorf("%q works in the sandbox", script)
	}
	if _, err := process.Run(r.t.Context(), r.spec(script)); err != nil {
		r.t.Errorf("%q proves nothing, as it fails outside too: %v", script, err)
	}
}

func TestAProgramReachesOnlyWhatItWasGiven(t *testing.T) {
	r := newRig(t)
	self, err := os.Executable()
	r.must(err)
	r.ShowProgram(self)
	for _, socket := range []string{filepath.Join(r.home, "agent.sock"), "@decoy"} {
		listener, err := net.Listen("unix", socket)
		r.must(err)
		defer listener.Close()
		if socket[0] != '@' || process.CutsAbstractSockets() {
			r.expectOnlyOutside(self + " probe " + socket)
		}
	}
	r.expectOnlyOutside("cat ~/.ssh/key")
	r.expectOnlyOutside("ln -sf ../../.ssh/key link && cat link")
	r.expectOnlyOutside("grep -q sandbox.test /proc/[0-9]*/comm")
	r.expectOnlyOutside(self + " probe keyring")

	r.run("echo kept > ~/mine && echo made > made && ! touch /elsewhere /usr/elsewhere")
	if got := r.run("cat ~/mine made notes"); got != "kept\nmade\nthe notes" {
		t.Errorf("the next program finds %q", got)
	}
	if _, err := os.Stat(filepath.Join(r.home, "mine")); err == nil {
		t.Error("the sandbox has written to the person's home")
	}
}

func TestWhatIsProtectedCanBeNeitherChangedNorMovedAway(t *testing.T) {
	r := newRig(t)
	r.Protect(r.write("Work/app/.git/config", ""))
	r.Protect(filepath.Join(r.project, ".git", "absent"))
	r.Bind(testbed.Dir(t), filepath.Join(r.home, ".agent", "state"), true)
	r.Cover(r.write(".agent/state/settings", "theirs"), filepath.Join(r.home, ".agent/state/settings"))
	r.Hide(filepath.Join(r.home, ".agent/state/hooks"))
	if got := r.run(
		"touch .git/index ~/.agent/state/log && ls .git && cat ~/.agent/state/settings",
	); got != "config\nindex\ntheirs" {
		t.Errorf("the program finds %q", got)
	}
	for _, script := range []string{
		"echo x >> .git/config", "echo x >> ~/.agent/state/settings", "mkdir -p ~/.agent/state/hooks/new",
		"mv ~/.agent ~/.old && mv ~/.old ~/.agent", "mv .git .old && mv .old .git", "rm .git/config",
	} {
		r.expectOnlyOutside(script)
	}
}

func TestPlantedLinksLeadNowhere(t *testing.T) {
	r := newRig(t)
	r.run("ln -s ~/.ssh keys && ln -s ~/.ssh/key key && ln -s $PWD/notes alias && ln -s loop loop && mkfifo pipe")
	if _, err := r.Clone().Give(filepath.Join(r.project, "keys")); err == nil {
		t.Error("a planted link was given as a folder")
	}
	r.Show(filepath.Join(r.project, "keys"))
	r.Protect(filepath.Join(r.project, "keys"))
	r.expectOnlyOutside("cat keys/key")

	for _, name := range []string{"key", "keys/key", "../../.ssh/key", "loop"} {
		if _, err := r.Open(r.project + "/" + name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("opening %s for the sandbox gives %v", name, err)
		}
	}
	for name, want := range map[string]string{"alias": "the notes", "pipe": ""} {
		file, err := r.Open(filepath.Join(r.project, name))
		r.must(err)
		if content, _ := io.ReadAll(file); string(content) != want {
			t.Errorf("%s holds %q", name, content)
		}
		file.Close()
	}
}

func TestALinkInTheSandboxsHomeDoesNotMisleadAMount(t *testing.T) {
	r := newRig(t)
	r.run("ln -s /oldroot$HOME/.ssh ~/.agent")
	r.File(filepath.Join(r.home, ".agent", "settings"), []byte("ours"), 0o400)
	if got := r.run("cat ~/.agent/settings"); got != "ours" {
		t.Errorf("the file holds %q", got)
	}
	if _, err := os.Stat(filepath.Join(r.home, ".ssh", "settings")); err == nil {
		t.Error("a file was made in the person's home")
	}
}

func TestThePersonsOwnLinksAndToolsWork(t *testing.T) {
	r := newRig(t)
	elsewhere := filepath.Dir(r.write("disk/site/index", "the site"))
	r.must(os.Symlink("disk", filepath.Join(r.home, "Sites")))
	if target, err := r.Give(filepath.Join(r.home, "Sites", "site")); target != elsewhere {
		t.Fatalf("the folder is at %q (%v)", target, err)
	}
	r.write(".local/share/tool/1.0/lib/words", "from its library")
	tool := r.write(
		".local/share/tool/1.0/bin/tool",
		"#!/bin/sh\ncat \"$(dirname \"$(realpath \"$0\")\")/../lib/words\"",
	)
	r.write(".local/lib/module", "")
	r.write(".local/share/keyrings/login", "")
	r.must(os.Symlink(tool, filepath.Join(filepath.Dir(r.write(".local/bin/other", "")), "tool")))
	r.ShowPrograms(r.home + "/.local/bin:" + r.home)

	if got := r.run("cat ~/Sites/site/index; tool"); got != "the sitefrom its library" {
		t.Errorf("the program finds %q", got)
	}
	r.expectOnlyOutside("cat ~/.local/share/keyrings/login")
	r.expectOnlyOutside("touch ~/.local/bin/new")
	if _, err := r.Give(r.home); err == nil {
		t.Error("the whole home was given")
	}
}

func TestAProgramEndsInTheSandboxAsItWouldOutside(t *testing.T) {
	r := newRig(t)
	missing := r.Enclose(process.Spec{Args: []string{r.write("unshown", "#!/bin/sh")}})
	if _, err := process.Start(missing); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("a program that is not there gives %v", err)
	}
	_, err := process.Run(t.Context(), r.Enclose(r.spec("kill -9 $$")))
	if exit, _ := errors.AsType[*process.ExitError](
		err,
	); exit == nil || exit.Program != "sh" ||
		exit.Status.Signal() != syscall.SIGKILL {
		t.Errorf("a program that is killed gives %v", err)
	}

	const saves = "trap 'echo saved; exit' TERM; echo ready; sleep 1000 & wait"
	r.expectAskedToEnd(saves)
	r.expectAskedToEnd("(" + saves + ") & wait")
}

func (r *rig) expectAskedToEnd(script string) {
	r.t.Helper()
	printed, output, err := os.Pipe()
	r.must(err)
	defer printed.Close()
	spec := r.spec(script)
	spec.Stdout = output
	running, err := process.Start(r.Enclose(spec))
	output.Close()
	r.must(err)
	lines := bufio.NewScanner(printed)
	lines.Scan()
	running.Stop()
	if !lines.Scan() || lines.Text() != "saved" {
		r.t.Errorf("%s was not asked to end", script)
	}
}

func TestCheckPassesHere(t *testing.T) {
	if err := sandbox.Check(); err != nil {
		t.Fatalf("%#v", err)
	}
}
