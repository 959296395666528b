// Package prose shows Markdown as it streams in.
package prose

import (
	"embed"
	"omacrew/ui/prose/folders"
	"omacrew/ui/prose/marks"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/ui/adw"
	"omacrew/ui/markdown"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// groupSize is how many blocks share a box. GTK visits every child of a box whose last child has changed, so one
// box for all would make each token of a long reply dearer than the one before.
const groupSize = 32

// Factory makes Views, and keeps the widgets that they recycle.
type Factory struct {
	views  *view.Context
	pools  map[markdown.Kind]*view.Pool[*block]
	groups view.Pool[*gtk.Box]
	// cells serves all tables. With spares of its own, each would in time keep as many as the largest ever shown.
	cells    view.Pool[*cell]
	pictures view.Pool[*inlinePicture]
	// decoded has the pictures that are in memory or on their way, oldest first.
	decoded []*inlinePicture
}

// NewFactory returns a Factory with nothing to recycle yet.
func NewFactory(views *view.Context) *Factory {
	f := &Factory{views: views}
	f.groups.New = func() *gtk.Box { return gtk.NewBox(gtk.OrientationVertical, 0) }
	f.cells.New = f.newCell
	f.pictures.New = f.newPicture
	f.pools = map[markdown.Kind]*view.Pool[*block]{
		markdown.Prose: {New: f.newProse},
		markdown.Code:  {New: f.newCode},
		markdown.Table: {New: f.newTable},
		markdown.Rule:  {New: f.newRule},
		illustrated:    {New: f.newIllustrated},
	}
	return f
}

// Style is the one that suits the app's current colours.
func Style() markdown.Style { return markdown.Style{Dark: adw.StyleManagerGetDefault().Dark()} }

// View shows one text.
type View struct {
	Root *gtk.Box
	// Folders reads those in which the text's paths and pictures lie. It runs off the main thread, and is set before
	// the text. Without it, only absolute paths can be opened and no picture shows.
	Folders func() (folders.Set, error)

	factory *Factory
	stream  *markdown.Stream
	blocks  []*block
	groups  []*gtk.Box
}

// NewView returns an empty View, in which a selection can run across blocks.
func (f *Factory) NewView() *View {
	v := f.NewPart()
	v.Root.AddCSSClass("zoomed")
	marks.AllowSelecting(v.Root, v.Pieces)
	return v
}

// NewPart returns an empty View for a longer text, whose owner sees to selecting and zoom.
func (f *Factory) NewPart() *View {
	return &View{Root: gtk.NewBox(gtk.OrientationVertical, 0), factory: f}
}

// Pieces lists the labels in the order of [markdown.Block.Texts], with what a copy has between them.
func (v *View) Pieces() (pieces []marks.Piece) {
	var before markdown.Block
	for _, b := range v.blocks {
		pieces = b.appendPieces(pieces, before)
		before = b.shown
	}
	return pieces
}

// folders returns the read of the View's folders as they are now, since it may be recycled before that runs.
func (v *View) folders() func() (folders.Set, error) {
	if v.Folders == nil {
		return func() (folders.Set, error) { return folders.Set{}, nil }
	}
	return v.Folders
}

// Len is how many bytes have been appended.
func (v *View) Len() int {
	if v.stream == nil {
		return 0
	}
	return v.stream.Len()
}

// Append shows more text. It touches only the blocks that change.
func (v *View) Append(text string) {
	if v.stream == nil {
		v.stream = markdown.NewStream(Style())
	}
	v.stream.Append(text)
	blocks, changedFrom := v.stream.Blocks()
	v.truncate(len(blocks))
	for i := min(changedFrom, len(v.blocks)); i < len(blocks); i++ {
		if i < len(v.blocks) && v.blocks[i].kind != kindOf(blocks[i]) {
			v.truncate(i)
		}
		if i == len(v.blocks) {
			v.push(v.factory.pools[kindOf(blocks[i])].Get())
		}
		v.blocks[i].show(blocks[i], i == 0)
		if i > 0 {
			v.blocks[i-1].setContinued(blocks[i].Continues)
		}
	}
	if len(blocks) > 0 {
		v.blocks[len(blocks)-1].setContinued(false)
	}
}

// Clear empties the View and gives its widgets back.
func (v *View) Clear() {
	v.stream = nil
	v.truncate(0)
}

func (v *View) push(b *block) {
	if len(v.blocks)%groupSize == 0 {
		v.groups = append(v.groups, v.factory.groups.Get())
		v.Root.Append(v.groups[len(v.groups)-1])
	}
	b.owner, b.index = v, len(v.blocks)
	v.groups[len(v.groups)-1].Append(b.Root)
	v.blocks = append(v.blocks, b)
}

func (v *View) truncate(length int) {
	for len(v.blocks) > length {
		last, group := v.blocks[len(v.blocks)-1], v.groups[len(v.groups)-1]
		v.blocks = v.blocks[:len(v.blocks)-1]
		group.Remove(last.Root)
		last.clear()
		v.factory.pools[last.kind].Put(last)
		if len(v.blocks)%groupSize == 0 {
			v.groups = v.groups[:len(v.groups)-1]
			v.Root.Remove(group)
			v.factory.groups.Put(group)
		}
	}
}

// code is the whole of the code block that begins at that index, which may be in several pieces.
func (v *View) code(index int) string {
	var source strings.Builder
	for i, b := range v.blocks[index:] {
		if i > 0 && !b.shown.Continues {
			break
		}
		source.WriteString(b.shown.Source)
	}
	return strings.TrimSuffix(source.String(), "\n") // or pasting it into a shell would run it
}
