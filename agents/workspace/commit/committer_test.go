package commit_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/app/core"
	"omacrew/agents/bots"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/workspace/commit"
	"omacrew/build-aux/testbed"
)

func TestACommitHasTheBotsFilesIsSignedAndLeavesTheRestStaged(t *testing.T) {
	testbed.Require(t, "ssh-keygen")
	r := newRig(t, "seq 30 > moved; echo one | tee edited gone staged 'a*'")
	r.person(`ssh-keygen -q -t ed25519 -N '' -f ../key; git config --global gpg.format ssh
		git config --global user.signingkey "$HOME/key"; git config --global commit.gpgsign true
		printf '#!/bin/sh\necho "Checked: yes" >> "$1"' > .git/hooks/commit-msg; chmod +x .git/hooks/commit-msg
		echo two > staged; git add staged; echo three > staged; echo mine > ab`)
	thread := r.bot("echo two | tee edited 'a*' ./-new; rm gone; mv moved renamed")
	draft := must(r.Committer.Draft(t.Context(), thread))
	if !slices.Equal(draft.Chosen, []string{"-new", "a*", "edited", "gone", "renamed"}) || len(draft.Files) != 7 {
		t.Fatalf("the draft is %+v", draft)
	}
	_, err := r.commit(commit.Request{Thread: thread, Message: " \r\n"})
	r.ExpectError(err, "needs a message")

	must(r.commit(commit.Request{Thread: thread, Message: "Tidy up\r\n\r\n# for a reason\r\n"}))
	r.expectOutput(
		"git show --name-status --format=%B",
		"Tidy up\n\n# for a reason\nChecked: yes\n\n\nA\t-new\nM\ta*\nM\tedited\nD\tgone\nR100\tmoved\trenamed",
	)
	r.expectOutput(
		"git status --short; git show :staged; git cat-file commit HEAD | grep -c gpgsig",
		"MM staged\n?? ab\ntwo\n1",
	)
	r.ExpectContains(r.Begin(bots.Outgoing{Thread: thread}).Text, "The person has made the commit")
}

func TestAwkwardFilesAreCommittedAndPartlyStagedOnesAreNotProposed(t *testing.T) {
	r := newRig(t, "echo one | tee turns secret partly")
	r.person("echo staged > partly; git add partly")
	thread := r.bot(
		"rm turns; mkdir turns; echo two | tee turns/inside partly; git rm -q --cached secret; echo secret > .gitignore",
	)
	if draft := must(r.Committer.Draft(t.Context(), thread)); slices.Contains(draft.Chosen, "partly") {
		t.Errorf("the draft is %+v", draft)
	}
	must(
		r.commit(
			commit.Request{
				Thread:  thread,
				Message: "Tidy",
				Files:   []string{"turns", "turns/inside", "secret", ".gitignore"},
			},
		),
	)
	r.expectOutput(
		"git ls-tree -r --name-only HEAD; git status --short; git show :partly; cat secret; ls .git | grep -c index",
		".gitignore\npartly\nturns/inside\nMM partly\nstaged\none\n1",
	)
}

func TestAHooksFailureIsShownAndChangesNothing(t *testing.T) {
	r := newRig(t, `printf '#!/bin/sh\necho "lint: too wordy"; exit 1' > .git/hooks/pre-commit`)
	r.person("chmod +x .git/hooks/pre-commit")
	_, err := r.commit(commit.Request{Thread: r.bot("echo new > new"), Message: "Add"})
	r.expectFailure(err, "lint: too wordy")
	r.expectOutput("git status --short; git rev-list --count HEAD", "?? new\n1")
}

func TestNothingThatABotHasChangedRunsBeforeThePersonHasSeenIt(t *testing.T) {
	const husky = `mkdir -p .husky/_ scripts; echo true > scripts/inner.sh; echo 'sh scripts/inner.sh' > scripts/check.sh
		 echo 'sh scripts/check.sh' > .husky/pre-commit
		printf '#!/bin/sh\n. .husky/pre-commit' > .husky/_/pre-commit; chmod +x .husky/_/pre-commit
		echo '{"scripts": {"test": "true"}}' > package.json; git config core.hooksPath .husky/_`
	for name, c := range map[string]struct{ script, shown string }{
		"husky":    {"echo 'touch ~/ran' >> .husky/pre-commit", "touch ~/ran"},
		"script":   {"echo 'touch ~/ran' > scripts/check.sh", "scripts/check.sh"},
		"manifest": {`echo '{"scripts": {"test": "touch ran"}}' > package.json`, "touch ran"},
		"setting":  {"git config core.fsmonitor 'touch ~/ran; false'", "fsmonitor"},
		"remote":   {"git remote add origin /elsewhere", "/elsewhere"},
		"deeper":   {"echo 'touch ~/ran' > scripts/inner.sh", "scripts/inner.sh"},
		"crowded":  {"mkdir .husky/a; seq 1001 | sed 's,^,.husky/a/,' | xargs touch; echo 'touch ~/ran' >> .husky/pre-commit", "could be checked"},
		"removed":  {"rm .husky/_/pre-commit", "It is gone."},
		"nested":   {"git init -q inner; git -C inner config core.fsmonitor 'touch ~/ran'", "inner/.git/config"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, husky)
			request := commit.Request{Thread: r.bot("echo new > new; " + c.script), Message: "Add", Accept: "a guess"}
			r.Restart()
			r.bot("true") // a later Turn must not take it for the person's
			_, err := r.commit(request)
			request.Accept = r.expectHooks(err, c.shown)
			r.expectOutput("test ! -e ~/ran; git -c core.fsmonitor=false rev-list --count HEAD", "1")
			must(r.commit(request))
			if name != "crowded" { // which is asked about each time
				must(r.commit(commit.Request{Thread: r.bot("echo newer > new"), Message: "Edit"}))
			}
		})
	}
}

func TestATokenHoldsOnlyForWhatWasShown(t *testing.T) {
	r := newRig(t, "true")
	request := commit.Request{Thread: r.bot("mkdir .husky; echo one > .husky/pre-commit"), Message: "Add"}
	_, err := r.commit(request)
	request.Accept = r.expectHooks(err, "one")
	r.bot("echo two > .husky/pre-commit")
	_, err = r.commit(request)
	r.expectHooks(err, "two")
}

func TestTheHooksOfARepositoryThatABotHasMadeAreNotTrusted(t *testing.T) {
	r := newRig(t, "true")
	r.Work(bots.Outgoing{}, "git init -q made; echo 'touch ~/ran' > made/.git/hooks/pre-commit")
	r.repository = filepath.Join(r.Workspace.Shared(), "made")
	_, err := r.commit(commit.Request{Thread: r.bot("echo new > new"), Message: "Add"})
	r.expectHooks(err, "touch ~/ran")
}

// The real gh needs GitHub, so a script stands in for it.
func TestABranchIsPushedAndProposed(t *testing.T) {
	bin := testbed.Dir(t)
	r := &rig{Rig: crewtest.NewTeam(t, func(config *core.Config) {
		config.PersonsEnv = func() []string { return []string{"HOME=" + config.Home, "PATH=" + bin + ":" + os.Getenv("PATH")} }
	})}
	r.repository = r.NewRepository(
		"repository",
		"git init -q --bare ../remote; git remote add origin ../remote; git switch -qc fix",
	)
	r.Check(
		os.WriteFile(
			filepath.Join(bin, "gh"),
			[]byte("#!/bin/sh\necho \"$@\" > ~/gh; echo https://example.org/a/b/pull/7"),
			0o700,
		),
	)
	for _, content := range []string{"one", "two"} {
		thread := r.bot("echo " + content + " > new")
		result := must(r.commit(commit.Request{Thread: thread, Message: "Add"}))
		if result.Remote != "origin" || result.Branch != "fix" || !result.CanPropose {
			t.Fatalf("the commit gave %+v", result)
		}
		must(r.Publisher.Push(t.Context(), granttest.Person, thread, ""))
		r.expectOutput("git -C ../remote rev-parse fix", result.Commit)
		if address := must(
			r.Publisher.Propose(t.Context(), granttest.Person, thread, ""),
		); !strings.HasSuffix(
			address,
			"/pull/7",
		) {
			t.Errorf("the pull request is at %q", address)
		}
	}
	r.expectOutput("cat ~/gh; git rev-parse --abbrev-ref @{upstream}", "pr create --fill\norigin/fix")
	r.person("git reset -q --hard HEAD~")
	_, err := r.Publisher.Push(t.Context(), granttest.Person, r.bot("true"), "")
	r.expectFailure(err, "rejected")
}
