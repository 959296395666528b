package control

import (
	"errors"
	"fmt"

	"omacrew/agents/control/client"
	"omacrew/agents/workspace/commit"
	"omacrew/resources/i18n"
)

func (s *Server) handleCommits() {
	granting(s, client.Commit, func(c *call, wanted client.CommitRequest) (client.Committed, error) {
		request := commit.Request{
			Thread:  wanted.Thread,
			Message: wanted.Message,
			Files:   wanted.Files,
			Accept:  wanted.Accept,
		}
		return committed(s.Committer.Commit(c, c.actor, request))
	})
	granting(s, client.Push, func(c *call, step client.GitStep) (client.Committed, error) {
		return committed(s.Publisher.Push(c, c.actor, step.Thread, step.Accept))
	})
	granting(s, client.Propose, func(c *call, step client.GitStep) (client.PullRequest, error) {
		address, err := s.Publisher.Propose(c, c.actor, step.Thread, step.Accept)
		return client.PullRequest{URL: address}, withNextStep(err)
	})
	granting(s, client.Merge, func(c *call, step client.GitStep) (client.Committed, error) {
		return committed(s.Merger.Merge(c, c.actor, step.Thread, step.Accept))
	})
	tightening(s, client.HandOverMerge, func(c *call, target client.Target) (client.None, error) {
		return client.None{}, s.Merger.HandOver(c, target.Thread)
	})
	tightening(s, client.DiscardApart, func(_ *call, target client.Target) (client.None, error) {
		return client.None{}, s.Merger.Discard(target.Thread)
	})
}

func committed(result commit.Result, err error) (client.Committed, error) {
	return client.Committed{Commit: result.Commit, Branch: result.Branch, Remote: result.Remote}, withNextStep(err)
}

// withNextStep adds what the window would ask in a dialog.
func withNextStep(err error) error {
	if hooks, isHooks := errors.AsType[*commit.HooksError](err); isHooks {
		return fmt.Errorf(
			"%w\n\n%s\n\n%s",
			err,
			hooks.Listing(),
			i18n.Sprintf("To go ahead, add --accept %s", hooks.Token),
		)
	}
	if _, isConflict := errors.AsType[*commit.ConflictError](err); isConflict {
		return fmt.Errorf("%w\n%s", err, i18n.T("To have the Bot resolve that, run “omacrewctl changes hand-over”."))
	}
	return err
}
