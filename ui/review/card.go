package review

import (
	"context"
	"errors"
	"mime"
	"omacrew/ui/adw"
	"path/filepath"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/workspace/changes"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/decide"
	"omacrew/ui/files"
	"omacrew/ui/view"
)

// maxChips is how many results a Card shows, and maxNames how many files it names.
const maxChips, maxNames = 6, 12

// Card ends a Turn that has changed files.
type Card struct {
	Root                  *gtk.Box
	Summary, Names, Flags *gtk.Label
	Review, Undo, Redo    *gtk.Button
	OpinionBin            adw.Bin

	work    store.Work
	results *files.Strip
	opinion *opinionButton
	loader  *view.Loader[cardState]
}

type cardState struct {
	changes.Review
	results   []changes.File
	reviewers []store.Bot
}

// CardEvents is what a Card asks of its owner.
type CardEvents struct {
	// Review asks for a [Pane], and Open for a Thread to be shown.
	Review func(changes.Scope)
	Open   func(bot, thread string)
}

// NewCard returns an empty one. Its dialogs open over parent.
func NewCard(views *view.Context, services Services, parent gtk.Widgetter, events CardEvents) *Card {
	c := &Card{results: files.NewStrip(views, 120, nil), opinion: newOpinionButton(views, services, events.Open)}
	view.Build(uiFiles, "card.ui", c)
	c.results.Show(nil)
	c.OpinionBin.SetChild(c.opinion.Root)
	c.OpinionBin.SetVisible(false)
	c.Root.Append(c.results.Root)
	dialogs := decide.Dialogs{Views: views, Services: services.Decide, Parent: parent}
	c.Review.ConnectClicked(func() { events.Review(changes.Scope{Work: c.work}) })
	c.Undo.ConnectClicked(func() { dialogs.Undo(changes.Request{Work: c.work}) })
	c.Redo.ConnectClicked(func() { dialogs.Undo(changes.Request{Work: c.work, Redo: true}) })
	c.loader = view.NewLoader(views, func() func() (cardState, error) {
		scope := changes.Scope{Work: c.work}
		return func() (cardState, error) {
			review, err := services.Reviews.Review(context.Background(), scope)
			reviewers, reviewersErr := services.Opinions.Reviewers(scope.Turn)
			return cardState{review, services.Reviews.Results(review), reviewers}, errors.Join(err, reviewersErr)
		}
	}, func(state cardState, err error) {
		if !view.Failed(parent, err) {
			c.show(state)
		}
	})
	return c
}

// Show reads what a Turn has changed, or reads it again.
func (c *Card) Show(thread string, turn int64) {
	c.work = store.Work{Thread: thread, Turn: turn}
	c.loader.Load()
}

// Clear empties the Card.
func (c *Card) Clear() {
	c.loader.Cancel()
	c.show(cardState{})
	c.Summary.SetText("")
}

func (c *Card) show(state cardState) {
	summary := state.Summary()
	if state.IsUndone() {
		summary = i18n.Sprintf("%s (undone)", summary)
	}
	c.Summary.SetText(summary)
	name := func(file store.ChangedFile) string { return view.FileName(filepath.Base(file.Path)) }
	c.Names.SetText(view.Plain(strings.Join(view.Each(state.Files[:min(len(state.Files), maxNames)], name), ", ")))
	c.Undo.SetVisible(state.CanUndo && !state.IsUndone())
	c.Redo.SetVisible(state.CanRedo)
	c.opinion.show(c.work, state.reviewers)
	c.OpinionBin.SetVisible(c.Undo.Visible() && len(state.reviewers) > 0)
	view.SetText(c.Flags, flagsOfAll(state.Files))
	c.results.Show(
		view.Each(state.results[:min(len(state.results), maxChips)], func(file changes.File) store.Attachment {
			kind := mime.TypeByExtension(filepath.Ext(file.Path))
			return store.Attachment{Name: filepath.Base(file.Path), Path: file.Path, Size: file.Size, MediaType: kind}
		}),
	)
}

func flagsOfAll(changed []store.ChangedFile) string {
	var runLater, doubtful int
	for _, file := range changed {
		if changes.RunsLater(file) && !file.Undone {
			runLater++
		}
		if file.Author.IsDoubtful() && !file.Undone {
			doubtful++
		}
	}
	var flags []string
	if runLater > 0 {
		flags = append(flags, i18n.Plural("%d file runs later", "%d files run later", runLater))
	}
	if doubtful > 0 {
		flags = append(
			flags,
			i18n.Plural("%d file may not be the Bot’s work", "%d files may not be the Bot’s work", doubtful),
		)
	}
	return view.Dotted(flags...)
}
