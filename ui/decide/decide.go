// Package decide has the dialogs in which the person undoes, commits, merges or discards what a Bot has changed.
package decide

import (
	"context"
	"embed"
	"errors"
	"regexp"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/grant"
	"omacrew/agents/workspace/changes"
	"omacrew/agents/workspace/commit"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// Services is what [Dialogs] need of the app.
type Services struct {
	Undoer interface {
		Plan(ctx context.Context, request changes.Request) (changes.Plan, error)
		Apply(ctx context.Context, request changes.Request) (changes.Plan, error)
	}
	Committer interface {
		Draft(ctx context.Context, thread string) (commit.Draft, error)
		Commit(ctx context.Context, actor grant.Actor, request commit.Request) (commit.Result, error)
	}
	Publisher interface {
		Push(ctx context.Context, actor grant.Actor, thread, accept string) (commit.Result, error)
		Propose(ctx context.Context, actor grant.Actor, thread, accept string) (address string, err error)
	}
	Merger interface {
		CheckoutOf(thread string) (store.Checkout, error)
		Merge(ctx context.Context, actor grant.Actor, thread, accept string) (commit.Result, error)
		HandOver(ctx context.Context, thread string) error
		Discard(thread string) error
	}
}

// Dialogs open over their Parent, where their toasts go too. If that is a dialog which has closed meanwhile, they go to what
// was Beneath it.
type Dialogs struct {
	Views           *view.Context
	Services        Services
	Parent, Beneath gtk.Widgetter
}

func (d Dialogs) over() gtk.Widgetter {
	if d.Beneath != nil && view.Window(d.Parent) == nil {
		return d.Beneath
	}
	return d.Parent
}

// step runs the person's own git. Accept is the token for hooks that they have been shown, or empty.
type step[T any] func(ctx context.Context, actor grant.Actor, accept string) (T, error)

// run runs a step. If that stops at changed hooks, it shows them, and runs the step again if the person says so. Done is
// called with any other end.
func run[T any](d Dialogs, accept string, work step[T], done func(T, error)) {
	actor := d.Views.Actor()
	view.Async(
		d.Views,
		func(ctx context.Context) (T, error) { return work(ctx, actor, accept) },
		func(result T, err error) {
			if !d.askAboutHooks(err, func(token string) { run(d, token, work, done) }) {
				done(result, err)
			}
		},
	)
}

// askAboutHooks reports whether an error is about those.
func (d Dialogs) askAboutHooks(err error, accepted func(token string)) bool {
	hooks, isHooks := errors.AsType[*commit.HooksError](err)
	if isHooks {
		view.Ask(d.over(), view.Question{
			Heading:     i18n.T("Run Changed Hooks?"),
			Body:        hooks.Error(),
			Accept:      i18n.T("_Run Them"),
			Destructive: true,
			Extra:       newOutput(listingOf(hooks)...),
		}, func() { accepted(hooks.Token) })
	}
	return isHooks
}

// listingOf names all the files first, so that no long one can hide another.
func listingOf(hooks *commit.HooksError) (parts []string) {
	const mostTexts = 30
	if len(hooks.Suspects) > 1 {
		paths := view.Each(hooks.Suspects, func(suspect commit.Suspect) string { return view.FileName(suspect.Path) })
		parts = append(parts, strings.Join(paths, "\n"))
	}
	return append(parts, view.Each(hooks.Suspects[:min(len(hooks.Suspects), mostTexts)], commit.Suspect.String)...)
}

// newOutput shows what a program has printed, or what some files hold.
func newOutput(texts ...string) gtk.Widgetter {
	var widgets struct {
		Root   *gtk.Widget
		Column *gtk.Box
	}
	view.Build(uiFiles, "output.ui", &widgets)
	for _, text := range texts {
		var part struct{ Text *gtk.Label }
		view.Build(uiFiles, "output-text.ui", &part)
		view.SetText(part.Text, view.Clip(view.Revealed(text)))
		widgets.Column.Append(part.Text)
	}
	return widgets.Root
}

// colours matches the codes with which hooks colour their output.
var colours = regexp.MustCompile("\x1b\\[[0-9;?]*[a-zA-Z]|\r")

// failed shows an error, if there is one. The words of git or of a hook are too long for a toast.
func (d Dialogs) failed(err error) bool {
	summary, details := view.Explain(err)
	if details == "" {
		return view.Failed(d.over(), err)
	}
	d.tell(summary, newOutput(colours.ReplaceAllString(details, "")))
	return true
}

// tell says why something was not done.
func (d Dialogs) tell(why string, details gtk.Widgetter) {
	view.Tell(d.over(), i18n.T("That Did Not Work"), why, details)
}
