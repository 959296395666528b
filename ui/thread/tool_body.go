package thread

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store"
	"omacrew/ui/diffview"
	"omacrew/ui/files"
	"omacrew/ui/prose/marks"
	"omacrew/ui/thread/wording"
	"omacrew/ui/view"
)

// toolBody is what a tool call's card unfolds to.
type toolBody struct {
	Root                     *gtk.Box
	Arguments, Output, Notes *gtk.Label

	// pieces has the three labels.
	pieces []marks.Piece
	diff   *diffview.Excerpt
	files  *files.Strip
	loader *view.Loader[toolTexts]

	entry store.Entry
	// notes are the ids of the Entries that the card stands for as well.
	notes []int64
}

// toolTexts is a call's [store.Body], ready to be shown.
type toolTexts struct{ diff, arguments, output, notes string }

func (f *rowFactory) newToolBody() *toolBody {
	b := &toolBody{files: files.NewStrip(f.views, 220, nil), diff: diffview.NewExcerpt()}
	view.Build(uiFiles, "entry-tool-body.ui", b)
	b.Root.Prepend(b.diff.Root)
	b.Root.Append(b.files.Root)
	for _, label := range []*gtk.Label{b.Arguments, b.Output, b.Notes} {
		b.pieces = append(b.pieces, marks.Piece{Label: marks.NewLabel(label), Gap: "\n"})
	}
	b.loader = view.NewLoader(f.views, func() func() (toolTexts, error) {
		entry, notes := b.entry, b.notes
		return func() (toolTexts, error) { return readToolTexts(f.services.Entries, entry, notes) }
	}, func(texts toolTexts, err error) {
		if !b.Root.Visible() {
			f.unfolded() // only now does the row grow
		}
		b.show(texts)
		b.Root.SetVisible(!view.Failed(b.Root, err))
	})
	return b
}

// readToolTexts runs off the main thread.
func readToolTexts(entries Entries, call store.Entry, notes []int64) (toolTexts, error) {
	body, err := entries.Body(call.ID)
	texts := toolTexts{diff: body.Diff}
	if body.Diff == "" { // which says all that the arguments do
		texts.arguments = view.Revealed(view.Clip(wording.Arguments(call, body.Arguments)))
		texts.output = view.Clip(wording.Output(body.Details))
	}
	var told []string
	for _, id := range notes {
		note, entryErr := entries.Entry(id)
		noteBody, bodyErr := entries.Body(id)
		err = errors.Join(err, entryErr, bodyErr)
		told = append(told, strings.TrimSpace(noticeText(note)+"\n"+noteBody.Details))
	}
	texts.notes = view.Clip(strings.Join(told, "\n"))
	return texts, err
}

// open shows a call, or a newer state of it.
func (b *toolBody) open(entry store.Entry, notes []int64) {
	b.entry, b.notes = entry, notes
	b.loader.Load()
}

func (b *toolBody) close() {
	b.loader.Cancel()
	b.entry, b.notes = store.Entry{}, nil
	for _, piece := range b.pieces {
		piece.Clear()
	}
	b.show(toolTexts{})
	b.Root.SetVisible(false)
}

func (b *toolBody) show(texts toolTexts) {
	attachments, file := b.entry.Attachments, b.entry.File
	if file != "" {
		attachments = []store.Attachment{{Name: filepath.Base(file), Path: file}}
	}
	b.diff.Show(texts.diff, file)
	for i, text := range []string{texts.arguments, texts.output, texts.notes} {
		b.pieces[i].SetText(text)
	}
	b.files.Show(attachments)
}
