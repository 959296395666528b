package decide

import (
	"cmp"
	"context"

	"omacrew/agents/grant"
	"omacrew/agents/workspace/commit"
	"omacrew/resources/i18n"
	"omacrew/ui/launcher"
	"omacrew/ui/view"
)

func branchOf(result commit.Result) string { return cmp.Or(result.Branch, "HEAD") }

// offerPush says what has been done, and offers a push if there is a remote.
func (d Dialogs) offerPush(thread, done string, result commit.Result) {
	if result.Remote == "" {
		view.Toast(d.over(), done)
		return
	}
	question := view.Question{
		Heading: done,
		Body:    i18n.Sprintf("Push %s to %s?", result.Branch, result.Remote),
		Accept:  i18n.T("_Push"),
		Decline: i18n.T("_Not Now"),
	}
	push := func(ctx context.Context, actor grant.Actor, accept string) (commit.Result, error) {
		return d.Services.Publisher.Push(ctx, actor, thread, accept)
	}
	view.Ask(d.over(), question, func() {
		view.Toast(d.over(), i18n.T("Pushing…"))
		run(d, "", push, func(pushed commit.Result, err error) {
			if !d.failed(err) {
				d.offerPullRequest(thread, pushed)
			}
		})
	})
}

func (d Dialogs) offerPullRequest(thread string, pushed commit.Result) {
	done := i18n.Sprintf("Pushed to %s", pushed.Remote)
	view.Toast(d.over(), done)
	if !pushed.CanPropose {
		return
	}
	question := view.Question{
		Heading: i18n.T("Open a Pull Request?"),
		Body:    i18n.Sprintf("It is for %s, and is worded from its commits.", pushed.Branch),
		Accept:  i18n.T("_Open"),
		Decline: i18n.T("_Not Now"),
	}
	propose := func(ctx context.Context, actor grant.Actor, accept string) (string, error) {
		return d.Services.Publisher.Propose(ctx, actor, thread, accept)
	}
	view.Ask(d.over(), question, func() {
		run(d, "", propose, func(address string, err error) {
			if !d.failed(err) && address != "" {
				view.Toast(d.over(), address)
				d.Views.Do(d.over(), func() error { return launcher.Open(address) })
			}
		})
	})
}
