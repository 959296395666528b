package decide

import (
	"cmp"
	"context"
	"slices"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/workspace/commit"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// unfinished has the message of each Thread's commit that was given up, for the next try.
var unfinished = map[string]string{}

type commitDialog struct {
	Dialog         view.Sheet
	Toasts         adw.ToastOverlay
	Title          adw.WindowTitle
	Cancel, Accept *gtk.Button
	Spinner        *gtk.Widget
	Message        *gtk.TextView
	Files          adw.Bin

	// outer opens over what this dialog covers, and inner over this one.
	outer, inner Dialogs
	thread       string
	list         *ticks
	// stop ends a commit whose hooks are running.
	stop context.CancelFunc
}

// Commit lets the person choose from the uncommitted files of a Thread's repository, word a message, and commit.
func (d Dialogs) Commit(thread string) {
	draft := func(ctx context.Context) (commit.Draft, error) { return d.Services.Committer.Draft(ctx, thread) }
	view.Async(d.Views, draft, func(draft commit.Draft, err error) {
		if !view.Failed(d.over(), err) {
			d.newCommitDialog(thread, draft).Dialog.Present(d.over())
		}
	})
}

func (d Dialogs) newCommitDialog(thread string, draft commit.Draft) *commitDialog {
	c := &commitDialog{outer: d, inner: d, thread: thread, stop: func() {}}
	view.Build(uiFiles, "commit.ui", c)
	c.inner.Parent, c.inner.Beneath = c.Dialog, d.over()
	view.ToastsIn(c.Dialog, c.Toasts.AddToast)
	c.Title.SetSubtitle(view.Plain(draft.Branch))
	c.Message.Buffer().SetText(view.Plain(cmp.Or(unfinished[thread], draft.Message)))
	c.Message.Buffer().ConnectChanged(func() { unfinished[thread] = view.BufferText(c.Message) })
	var own, others []choice
	for _, file := range draft.Files {
		status := StatusName(file.Status)
		switch {
		case slices.Contains(draft.Chosen, file.Path):
			own = append(own, choice{file: file, remark: status, ticked: true})
		case slices.Contains(draft.PartlyStaged, file.Path):
			others = append(
				others,
				choice{file: file, remark: view.Dotted(status, i18n.T("would replace what is staged of it"))},
			)
		default:
			others = append(others, choice{file: file, remark: view.Dotted(status, i18n.T("may not be the Bot’s"))})
		}
	}
	c.list = newTicks(slices.Concat(own, others))
	c.Files.SetChild(c.list.Root)
	c.Cancel.ConnectClicked(c.Dialog.Close)
	c.Dialog.ConnectClosed(func() { c.stop() })
	c.Accept.ConnectClicked(func() { c.commit("") })
	return c
}

func (c *commitDialog) commit(accept string) {
	request := commit.Request{
		Thread:  c.thread,
		Message: view.BufferText(c.Message),
		Files:   c.list.chosen(),
		Accept:  accept,
	}
	if len(request.Files) == 0 { // which would mean the Thread's own
		view.Toast(c.Dialog, i18n.T("No file is ticked."))
		return
	}
	actor := c.outer.Views.Actor()
	c.setBusy(true)
	// Only the work is cancelled, since a commit that has been made all the same must be reported.
	stopped, stop := context.WithCancel(context.Background())
	c.stop = stop
	work := func(ctx context.Context) (commit.Result, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(stopped, cancel)()
		return c.outer.Services.Committer.Commit(ctx, actor, request)
	}
	view.Async(c.outer.Views, work, func(result commit.Result, err error) {
		c.setBusy(false)
		switch {
		case err != nil && stopped.Err() != nil:
		case c.inner.askAboutHooks(err, c.commit) || c.inner.failed(err):
		default:
			delete(unfinished, c.thread)
			if stopped.Err() == nil {
				c.Dialog.Close()
			}
			c.outer.offerPush(c.thread, i18n.Sprintf("Committed to %s", branchOf(result)), result)
		}
	})
}

func (c *commitDialog) setBusy(busy bool) {
	c.Accept.SetSensitive(!busy)
	c.Spinner.SetVisible(busy)
}
