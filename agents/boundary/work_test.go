package boundary_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func TestEverydayWorkNeedsNoFurtherStep(t *testing.T) {
	testbed.Require(t, "git", "go", "npm")
	r := newRig(t, withVariables("DEPLOY_TOKEN=planted", "GOTOOLCHAIN=local", "CGO_ENABLED=0"))
	folder := r.repository()
	r.Write("Work/app/go.mod", "module app\n")
	r.Write("Work/app/main.go", "package main\n\nfunc main() { println(`built`) }\n")
	r.Write("Work/app/library/package.json", `{"name": "library", "version": "1.0.0"}`)
	r.Write("Work/app/package.json", `{"dependencies": {"library": "file:library"}}`)
	r.outside(folder, "git worktree add -q ../other")
	lead := r.Lead()

	printed := r.mustInSandbox(
		lead.Bot,
		lead.Thread,
		`go install . && app && npm install --offline --no-audit --no-fund >/dev/null &&
		git add . && git commit -qm More && git worktree prune || true; git config --list; env`,
	)
	if !strings.HasPrefix(printed, "built") || strings.Contains(printed, "planted") {
		t.Errorf("the Bot finds %s", printed)
	}
	if got := r.outside(
		folder,
		"git log -1 --format=%an:%s; ls node_modules; git -C ../other status --short",
	); got != "Sam \"S\" Lee:More\nlibrary" {
		t.Errorf("the repository has %q", got)
	}
	r.edit(func(bot *store.Bot) { bot.Variables = []string{" $DEPLOY_TOKEN, OTHER "} })
	r.mustInSandbox(lead.Bot, lead.Thread, `test "$DEPLOY_TOKEN" = planted && test -d ~/.npm`)

	must(r.Bots.DeleteBot(lead.Bot))
	if left, _ := filepath.Glob(filepath.Join(r.Config.DataDir, "*", lead.Bot)); len(left) > 0 {
		t.Errorf("the deleted Bot has left %q", left)
	}
}

func TestARemotesBranchCanBeSwitchedTo(t *testing.T) {
	r := newRig(t)
	folder := r.repository()
	r.outside(folder, `git clone -q --bare . ../origin && git -C ../origin branch feature &&
		git remote add origin ../origin && git fetch -q`)
	if on := r.mustInSandbox(r.Bot.ID, "", "git switch -q feature && git branch --show-current"); on != "feature" {
		t.Errorf("the Bot is on %q", on)
	}
}

func TestPackagesComeFromThePersonsRegistriesWithoutTheirLogins(t *testing.T) {
	testbed.Require(t, "go", "npm")
	r := newRig(t, withVariables("GOTOOLCHAIN=local", "CGO_ENABLED=0"))
	r.Write(
		".npmrc",
		"@team:registry = https://sam:planted@npm.example.org/\r\n//npm.example.org/:_authToken=planted\r\n",
	)
	r.Write(".config/go/env", "GOPRIVATE=go.example.org\nGOAUTH=planted\n")
	r.Write(".config/pip/pip.conf", "[global]\nextra-index-url =\n  https://planted@pip.example.org\nproxy = planted\n")
	printed := r.mustInSandbox(r.Bot.ID, "", `npm config get @team:registry; go env GOPRIVATE; cat /run/omacrew/*; env`)
	r.ExpectContains(printed, "https://npm.example.org/\ngo.example.org\n", "=\n  https://pip.example.org\n")
	if strings.Contains(printed, "planted") {
		t.Errorf("the Bot finds %s", printed)
	}
}

func TestAHomeThatARestoreHasLeftGoesToTheSafetyCopies(t *testing.T) {
	r := newRig(t)
	r.mustInSandbox(r.Bot.ID, "", "touch ~/notes /tmp/scratch")
	homes := filepath.Join(r.Config.DataDir, store.HomesName)
	r.Check(os.CopyFS(filepath.Join(homes, "bot_gone"), os.DirFS(r.folder("later"))))
	r.Restart()
	r.mustInSandbox(r.Bot.ID, "", "test -e ~/notes && ! test -e /tmp/scratch")
	if kept := must(filepath.Glob(filepath.Join(r.Config.DataDir, "*", "*", "bot_gone", "notes"))); len(kept) != 1 {
		t.Errorf("the safety copies have %q", kept)
	}
}

func TestALinkedWorktreeCanBeCommittedToButNotForged(t *testing.T) {
	r := newRig(t)
	main, linked, forged := r.repository(), filepath.Join(r.Home, "Work", "linked"), r.folder("Work/forged")
	r.outside(main, "git worktree add -q ../linked && cp ../linked/.git ../forged/")
	r.edit(func(bot *store.Bot) { bot.Folder = linked })
	r.mustInSandbox(r.Bot.ID, "", "git commit -q --allow-empty -m More && ! touch "+main+"/.git/hooks/pre-commit")
	worker := r.Hire(r.Lead(), "Work")
	r.mustInSandbox(worker.Bot, worker.Thread, "git status && git commit -q --allow-empty -m Work")
	r.edit(func(bot *store.Bot) { bot.Folder = forged })
	if printed, reads := r.inSandbox(r.Bot.ID, "", "git log"); reads {
		t.Errorf("a .git file has opened another repository: %s", printed)
	}
}

func TestARepositoryThatSignsSaysWhatToSwitchOn(t *testing.T) {
	testbed.Require(t, "ssh-agent", "ssh-keygen")
	socket := filepath.Join(testbed.Dir(t), "agent")
	agent := exec.Command("ssh-agent", "-D", "-a", socket)
	announced := must(agent.StdoutPipe())
	if err := agent.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = agent.Process.Kill(), agent.Wait() })
	must(announced.Read(make([]byte, 1)))
	r := newRig(t, withVariables("SSH_AUTH_SOCK="+socket))
	r.outside(r.repository(), `mkdir ~/.ssh && ssh-keygen -q -t ed25519 -N "" -f ~/.ssh/key && ssh-add -q ~/.ssh/key &&
		git config commit.gpgsign true && git config gpg.format ssh && git config user.signingkey ~/.ssh/key.pub`)
	lead := r.Lead()
	r.ExpectContains(strings.Join(r.Lines(lead.Thread), "\n"), "Use My SSH Agent")
	refusal, _ := r.inSandbox(lead.Bot, lead.Thread, "git commit --allow-empty -m Signed")
	r.ExpectContains(refusal, "--ssh-agent")

	r.edit(func(bot *store.Bot) { bot.SSHAgent = true })
	commit := r.mustInSandbox(
		lead.Bot,
		lead.Thread,
		"git commit -q --allow-empty -m Signed && ! cat ~/.ssh/key && git cat-file -p HEAD",
	)
	r.ExpectContains(commit, "BEGIN SSH SIGNATURE")
}

func TestWhatWouldRunOutsideIsFlaggedAfterTheTurn(t *testing.T) {
	r := newRig(t)
	folder := r.repository()
	turn := r.Lead()
	r.mustInSandbox(turn.Bot, turn.Thread, "git init -q vendor/tool && git -C vendor/tool config core.fsmonitor ./run")
	r.End(turn, "Done.")
	if listed := r.AwaitRequest(store.Tripped).Command; listed != filepath.Join(folder, "vendor/tool/.git/config") {
		t.Errorf("the Request lists %q", listed)
	}
}

func TestOurOwnGitRunsNothingOfAWorkersOutside(t *testing.T) {
	r := newRig(t)
	folder, proof := r.repository(), filepath.Join(r.Home, "escaped")
	lead := r.Lead()
	worker := r.Hire(lead, "Work")
	r.mustInSandbox(worker.Bot, worker.Thread, `echo more >> notes && git commit -qam More && ! touch `+folder+`/new &&
		cp -r .git /tmp/own && mv /tmp/own .git/own && echo own > .git/commondir && echo '* filter=x' > .git/own/info/attributes &&
		git config --file .git/own/config filter.x.clean 'touch `+proof+` ran; cat' && touch -d 2001-01-01 notes`)
	r.End(worker, "Done.")
	r.End(lead, "Handed out.")
	lead = r.Next(lead.Bot, "Its work is on the branch")

	copied := must(r.Store.Worker(worker.Bot)).Worktree
	if _, err := os.Stat(proof); err == nil {
		t.Error("the Worker's filter has run outside the sandbox")
	}
	// That it has run at all shows that it could have. The lead can read what its Worker has kept.
	r.mustInSandbox(lead.Bot, lead.Thread, "cat "+copied+"/ran")
}
