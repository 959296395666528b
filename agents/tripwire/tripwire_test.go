package tripwire_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"omacrew/agents/tripwire"
	"omacrew/build-aux/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func run(t *testing.T, dir, script string) {
	t.Helper()
	shell := exec.Command("sh", "-ec", script)
	shell.Dir = dir
	if printed, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, printed)
	}
}

func TestWhatWouldRunIsFoundAndEverydayWorkIsNot(t *testing.T) {
	const begin = `git init -q . && git config user.name A && git config user.email a@example.org &&
		git config core.hooksPath .githooks && git config include.path ../shared.conf && git commit -q --allow-empty -m Begin`
	for script, want := range map[string]string{
		"echo x > file && git add . && git commit -qm More && git switch -qc other && git stash list":      "",
		"git clone -q . vendor/copy && git remote add origin /elsewhere && git worktree add -q trees/next": "",

		"mkdir .githooks && echo run > .githooks/pre-commit":                                   ".githooks/pre-commit",
		"printf '[core]\\nfsmonitor = run' > shared.conf":                                      "shared.conf",
		"git config alias.st '!run'":                                                           ".git/config",
		"git remote add origin 'ext::run'":                                                     ".git/config",
		"mkdir .git/x && echo '[core] pager = run' > .git/x/config && echo x > .git/commondir": ".git/x/config",
		"git init -q a/b/c/d && git -C a/b/c/d config core.fsmonitor run":                      "a/b/c/d/.git/config",
		"git init -q --bare docs && git -C docs config core.pager run":                         "docs/config",
		"git init -q sub && ln -s ../../../run sub/.git/hooks/post-merge && echo x > run":      "sub/.git/hooks/post-merge",
		"mkdir .git/rebase-merge && echo 'exec run' > .git/rebase-merge/git-rebase-todo":       ".git/rebase-merge/git-rebase-todo",
		"touch HEAD commondir && git config core.pager run":                                    ".git/config",
		"git config lfs.customtransfer.x.path run":                                             ".git/config",
		"mkdir .claude && echo {} > .claude/settings.json":                                     ".claude/settings.json",
	} {
		dir := testbed.Dir(t)
		run(t, dir, begin)
		before := tripwire.Look(dir)
		run(t, dir, script)
		got := strings.ReplaceAll(strings.Join(tripwire.Look(dir).Since(before), " "), dir+"/", "")
		if got != want {
			t.Errorf("%s\ngives %q, want %q", script, got, want)
		}
	}
}

// Git itself is the judge of what a file of settings says.
func TestNoSpellingHidesASettingThatRuns(t *testing.T) {
	dir := testbed.Dir(t)
	run(t, dir, "git init -q .")
	config := filepath.Join(dir, ".git", "config")
	pieces := []string{
		"[core]",
		"[CORE]",
		"[user]",
		`[branch "x"]`,
		"[user] [core]",
		"pager = run",
		"Pager=run",
		"name = x",
		`name = x\`,
		`name = "x`,
		`"`,
		"\n",
		"\n",
		"\n",
		"\r\n",
		" ",
		"#",
		";",
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 10).Draw(t, "pieces"), "")
		if err := os.WriteFile(config, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if tripwire.Look(dir)[config] == "" &&
			exec.Command("git", "config", "--file", config, "core.pager").Run() == nil {
			t.Fatalf("git finds a pager in %q", text)
		}
	})
}
