package commit

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omacrew/agents/driver/program"
	"omacrew/agents/grant"
	"omacrew/resources/i18n"
)

// Publisher sends the branch of the person's repository that a Thread works in, or has a copy of, to its remote.
type Publisher struct{ config Config }

// NewPublisher returns a Publisher.
func NewPublisher(config Config) *Publisher { return &Publisher{config: config} }

func (c *Config) resultIn(ctx context.Context, top string) Result {
	result := Result{Commit: c.ask(ctx, top, "rev-parse", "HEAD"), Branch: c.ask(ctx, top, "branch", "--show-current")}
	if result.Branch == "" {
		return result
	}
	remotes := strings.Fields(c.ask(ctx, top, "remote"))
	chosen := c.ask(ctx, top, "for-each-ref", "--format=%(push:remotename)", "refs/heads/"+result.Branch)
	if chosen == "" && len(remotes) == 1 {
		chosen = remotes[0]
	}
	chosen = cmp.Or(chosen, "origin")
	if !slices.Contains(remotes, chosen) {
		return result
	}
	result.Remote = chosen
	trunk := strings.TrimPrefix(c.ask(ctx, top, "symbolic-ref", "--short", "refs/remotes/"+chosen+"/HEAD"), chosen+"/")
	result.CanPropose = c.hasProgram("gh") && !slices.Contains([]string{trunk, "main", "master"}, result.Branch)
	return result
}

func (c *Config) hasProgram(name string) bool {
	return slices.ContainsFunc(filepath.SplitList(program.Variable(c.Env(), "PATH")), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

// within runs a step in the repository, once that is found to be safe.
func (p *Publisher) within(
	ctx context.Context,
	actor grant.Actor,
	threadID, accept string,
	step func(top string) error,
) error {
	if err := actor.MayGrant(); err != nil {
		return err
	}
	thread, top, err := p.config.repositoryOf(threadID)
	if copied, isApart := p.config.Workspace.Checkouts.Of(thread.Folder); isApart && copied.Repository != "" {
		top, err = copied.Repository, p.config.checkPlace(copied.Repository)
	}
	if err != nil {
		return err
	}
	release, err := p.config.Occupancy.Hold(top)
	if err != nil {
		return err
	}
	defer release()
	if err := p.config.checkHooks(ctx, top, accept); err != nil {
		return err
	}
	return step(top)
}

// Push pushes the branch under its own name, and never by force. Accept is the Token of a [HooksError].
func (p *Publisher) Push(ctx context.Context, actor grant.Actor, thread, accept string) (result Result, err error) {
	err = p.within(ctx, actor, thread, accept, func(top string) error {
		result = p.config.resultIn(ctx, top)
		if result.Remote == "" {
			return i18n.Errorf("There is no branch here with a remote to push to.")
		}
		ref := "refs/heads/" + result.Branch
		push := []string{"git", "push"}
		if p.config.ask(ctx, top, "for-each-ref", "--format=%(upstream)", ref) == "" {
			push = append(push, "--set-upstream")
		}
		_, err := p.config.run(
			ctx,
			top,
			"",
			i18n.T("The push has failed."),
			append(push, "--", result.Remote, ref+":"+ref)...)
		return err
	})
	return result, err
}

// Propose opens a pull request for a branch that has been pushed, worded from its commits, and returns its address.
func (p *Publisher) Propose(ctx context.Context, actor grant.Actor, thread, accept string) (address string, err error) {
	err = p.within(ctx, actor, thread, accept, func(top string) error {
		if !p.config.hasProgram("gh") {
			return i18n.Errorf("A pull request takes gh. Install the package “github-cli”.")
		}
		printed, err := p.config.run(
			ctx,
			top,
			"",
			i18n.T("The pull request could not be made."),
			"gh",
			"pr",
			"create",
			"--fill",
		)
		for word := range strings.FieldsSeq(printed) {
			if strings.HasPrefix(word, "https://") && strings.Contains(word, "/pull/") {
				address = word
			}
		}
		return err
	})
	return address, err
}
