package decide

import (
	"context"
	"errors"

	"omacrew/agents/grant"
	"omacrew/agents/workspace/commit"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

// Merge asks, and then merges the work in a Thread's own checkout. A conflict can be handed to the Bot.
func (d Dialogs) Merge(thread string) { d.withCheckout(thread, d.merge) }

// Discard asks, and then deletes a Thread's own checkout.
func (d Dialogs) Discard(thread string) { d.withCheckout(thread, d.discard) }

func (d Dialogs) withCheckout(thread string, ask func(thread string, copied store.Checkout)) {
	read := func(context.Context) (store.Checkout, error) { return d.Services.Merger.CheckoutOf(thread) }
	view.Async(d.Views, read, func(copied store.Checkout, err error) {
		if !view.Failed(d.over(), err) {
			ask(thread, copied)
		}
	})
}

func (d Dialogs) merge(thread string, copied store.Checkout) {
	question := view.Question{
		Heading: i18n.Sprintf("Merge “%s”?", copied.WorkerName),
		Body: i18n.Sprintf(
			"All that is in its copy is committed, and merged into the branch that you have checked out in %s.",
			view.ShortPath(copied.Repository),
		),
		Accept: i18n.T("_Merge"),
	}
	merge := func(ctx context.Context, actor grant.Actor, accept string) (commit.Result, error) {
		return d.Services.Merger.Merge(ctx, actor, thread, accept)
	}
	view.Ask(d.over(), question, func() {
		view.Toast(d.over(), i18n.T("Merging…"))
		run(d, "", merge, func(result commit.Result, err error) {
			if _, isConflict := errors.AsType[*commit.ConflictError](err); isConflict {
				d.offerHandOver(thread, err)
			} else if !d.failed(err) {
				d.offerPush(thread, i18n.Sprintf("Merged into %s", branchOf(result)), result)
			}
		})
	})
}

func (d Dialogs) offerHandOver(thread string, conflict error) {
	question := view.Question{
		Heading: i18n.T("The Work Conflicts with Yours"),
		Body: conflict.Error() + "\n\n" + i18n.T(
			"The Bot can resolve that in its own copy. Merge again when it has.",
		),
		Accept: i18n.T("_Hand to the Bot"),
	}
	view.Ask(d.over(), question, func() {
		handOver := func(ctx context.Context) (struct{}, error) {
			return struct{}{}, d.Services.Merger.HandOver(ctx, thread)
		}
		view.Async(d.Views, handOver, func(_ struct{}, err error) {
			if !view.Failed(d.over(), err) {
				view.Toast(d.over(), i18n.T("The Bot has been asked."))
			}
		})
	})
}

func (d Dialogs) discard(thread string, copied store.Checkout) {
	question := view.Question{
		Heading: i18n.Sprintf("Discard “%s”?", copied.WorkerName),
		Body: i18n.T("Its copy of the repository is deleted for good, with everything in it.") + " " +
			i18n.T("Only what it has committed stays, on a branch in your repository."),
		Accept:      i18n.T("_Discard"),
		Destructive: true,
	}
	view.Ask(
		d.over(),
		question,
		func() { d.Views.Do(d.over(), func() error { return d.Services.Merger.Discard(thread) }) },
	)
}
