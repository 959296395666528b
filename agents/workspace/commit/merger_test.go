package commit_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/bots"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/workspace/changes"
	"omacrew/agents/workspace/commit"
	"omacrew/store"
)

// everything prints all that a merge which fails must leave as it was.
const everything = "git for-each-ref; git status --porcelain=v2 --ignored; cat *; ls .git"

func (r *rig) expectToMerge(thread string, want ...string) {
	r.T.Helper()
	var got []string
	for _, file := range must(r.Changes.Reviews.Review(r.T.Context(), changes.Scope{Work: store.Work{Thread: thread}, Against: changes.Fork})).Files {
		got = append(got, file.Path)
	}
	if !slices.Equal(got, want) {
		r.T.Fatalf("there is %q to merge, want %q", got, want)
	}
}

func TestTwoThreadsWorkApartAndAConflictIsHandedToTheBot(t *testing.T) {
	r := newRig(t, "seq 30 > notes; echo one > draft")
	first := r.botApart("sed -i 's/^5$/five/' notes; git commit -qam Spell; echo new > new")
	second := r.botApart("sed -i 's/^5$/FIVE/' notes")
	r.person("echo mine > draft")
	r.expectOutput("git status --short", "M draft")
	r.expectToMerge(first, "new", "notes")
	r.Restart()
	r.Check(r.merge(first, ""))
	r.expectOutput("git status --short; cat new draft; grep -i five notes", "M draft\nnew\nmine\nfive")
	r.expectToMerge(first)
	r.ExpectError(r.merge(first, ""), "nothing to merge")

	before := r.person(everything)
	if conflict, _ := errors.AsType[*commit.ConflictError](
		r.merge(second, ""),
	); conflict == nil ||
		!slices.Equal(conflict.Files, []string{"notes"}) {
		t.Fatalf("the conflict is %v", conflict)
	}
	r.expectOutput(everything, before)
	r.Check(r.Merger.HandOver(t.Context(), second))
	asked := r.Next(r.Bot.ID, "resolve the conflicts")
	r.Run(asked, "! "+strings.Split(asked.Text, "`")[1])
	r.End(asked, "Half done")
	r.ExpectError(r.merge(second, ""), "merge unfinished")
	r.Work(bots.Outgoing{Thread: second}, "git checkout --ours notes; git add notes")
	r.Check(r.merge(second, ""))
	r.expectOutput("grep -i five notes; cat new", "FIVE\nnew")
}

func TestAMergeAsksAboutTheHooksThatItBringsAndSparesThePersonsFiles(t *testing.T) {
	r := newRig(
		t,
		"mkdir tools; touch tools/keep; echo secret > .gitignore; echo one > notes; git config core.hooksPath tools",
	)
	thread := r.botApart(`printf '#!/bin/sh\necho refused; exit 1' > tools/pre-merge-commit; chmod +x tools/pre*`)
	r.person("git commit -q --allow-empty -m Other")
	token := r.expectHooks(r.merge(thread, ""), "tools/pre-merge-commit", "echo refused")
	head := r.person("git rev-parse HEAD")
	r.expectFailure(r.merge(thread, token), "refused")
	r.expectOutput("git rev-parse HEAD; git status --short; test ! -e .git/MERGE_HEAD", head)

	r.person("echo mine | tee secret notes")
	r.ExpectError(r.merge(r.botApart("echo theirs > secret; git add -f secret"), ""), "would replace your own secret")
	r.expectFailure(r.merge(r.botApart("echo theirs > notes"), ""), "would be overwritten")
	r.expectOutput("cat secret notes; git rev-parse HEAD", "mine\nmine\n"+head)
}

func TestAWorkersResultIsMergedOrDiscarded(t *testing.T) {
	r := newRig(t, "echo one > notes")
	lead := r.Begin(bots.Outgoing{Folder: r.repository})
	good, bad := r.Hire(lead, "Good"), r.Hire(lead, "Bad")
	r.End(lead, "Waiting")
	r.Run(good, "echo two > notes")
	r.Run(bad, "echo junk > junk")
	r.End(good, "Done")
	result := r.Next(r.Bot.ID, "Finished: Good")
	r.ExpectError(r.merge(good.Thread, ""), "A Bot is working in")
	if entry, _ := r.LastEntry(lead.Thread); entry.SenderThread != good.Thread {
		t.Errorf("the result is %+v", entry)
	}
	r.End(result, "Noted")
	r.End(bad, "Done")
	r.End(r.Next(r.Bot.ID, "Finished: Bad"), "Noted")

	r.Check(r.merge(good.Thread, ""))
	r.Check(r.Merger.Discard(bad.Thread))
	r.expectOutput("cat notes; ls; git for-each-ref --format='%(refname)'", "two\nnotes\nrefs/heads/main")
	if kept := must(r.Workspace.Checkouts.Kept()); len(kept) > 0 {
		t.Errorf("these are still kept: %+v", kept)
	}
}

func TestADiscardedThreadStartsAfreshAndADeletedOneKeepsItsWork(t *testing.T) {
	r := newRig(t, "echo one > notes")
	thread := r.botApart("echo two > notes; git commit -qam Edit")
	r.Check(r.Merger.Discard(thread))
	r.person("echo three > notes; git commit -qam Mine")
	r.Work(bots.Outgoing{Thread: thread}, "grep three notes; echo work > new")
	idle := r.botApart("true")
	idleCopy := must(r.Merger.CheckoutOf(idle))
	must(r.Bots.DeleteThreads(thread, idle))
	kept := must(r.Workspace.Checkouts.Kept())
	if _, err := os.Stat(idleCopy.Path); err == nil || len(kept) != 1 || r.Shell(kept[0].Path, "cat new") != "work" {
		t.Errorf("kept are %+v, and the idle copy gave %v", kept, err)
	}

	_, err := r.Messages.Send(granttest.Person, bots.Outgoing{Bot: r.Bot.ID, Text: "Work", Apart: true})
	r.ExpectError(err, "must be part of a commit")
}

func TestAMergeShowsTheScriptBehindALinkedHookAndOnlyBringsWhatWasReviewed(t *testing.T) {
	r := newRig(t, "ln -s ../../after .git/hooks/post-merge")
	r.expectHooks(
		r.merge(r.botApart("echo 'sh inner' > after; echo 'touch ~/ran' > inner"), ""),
		"sh inner",
		"touch ~/ran",
	)
	thread := r.botApart(
		"echo hidden > hidden; git add .; git commit -qm Hide; git checkout -q HEAD~; echo shown > shown",
	)
	r.ExpectError(r.merge(thread, ""), "left commits behind")
}
