package prose

import (
	"omacrew/ui/prose/marks"
	"slices"
	"strconv"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"
	"github.com/diamondburned/gotk4/pkg/pango"

	"omacrew/resources/i18n"
	"omacrew/ui/markdown"
	"omacrew/ui/view"
)

const (
	// indentWidth is the room for a list's marker, in pixels. Deeper nesting than maxDepth would leave none for text.
	indentWidth = 24
	maxDepth    = 6
)

// block is the widgets of one [markdown.Block]: a gutter for quotes and lists, and content of one kind.
type block struct {
	Root   *gtk.Box
	Marker *gtk.Label

	kind markdown.Kind
	fill func(markdown.Block)
	// labels lists those that the content has now.
	labels func() []*marks.Label
	owner  *View
	index  int

	shown     markdown.Block
	classes   []string
	continued bool
}

// illustrated is the kind of widget for prose with pictures.
const illustrated markdown.Kind = -1

func kindOf(b markdown.Block) markdown.Kind {
	if len(b.Pictures) > 0 {
		return illustrated
	}
	return b.Kind
}

func newBlock(kind markdown.Kind, content gtk.Widgetter, fill func(markdown.Block), labels ...*marks.Label) *block {
	b := &block{kind: kind, fill: fill, labels: func() []*marks.Label { return labels }}
	view.Build(uiFiles, "block.ui", b)
	b.Root.Append(content)
	return b
}

func (b *block) show(to markdown.Block, first bool) {
	classes := []string{"block"}
	for class, on := range map[string]bool{
		"first": first, "tight": to.Tight, "quoted": to.Quote > 0, "continues": to.Continues, "continued": b.continued,
		"h" + strconv.Itoa(to.Heading): to.Heading > 0,
	} {
		if on {
			classes = append(classes, class)
		}
	}
	slices.Sort(classes)
	if !slices.Equal(classes, b.classes) {
		b.classes = classes
		b.Root.SetCSSClasses(classes)
	}
	if to.Equal(b.shown) {
		return
	}
	if to.Marker != b.shown.Marker || to.Indent != b.shown.Indent || to.Quote != b.shown.Quote {
		b.Marker.SetText(to.Marker)
		b.Marker.SetVisible(to.Indent > 0)
		b.Marker.SetSizeRequest(indentWidth*min(to.Indent, maxDepth), -1)
		b.Root.SetMarginStart(indentWidth / 2 * min(max(to.Quote-1, 0), maxDepth))
	}
	b.fill(to)
	b.shown = to
}

// setContinued says whether the next block is a further piece of this one.
func (b *block) setContinued(continued bool) {
	if continued != b.continued {
		b.continued, b.classes = continued, nil
		view.SetClass(b.Root, "continued", continued)
	}
}

func (b *block) clear() {
	for _, label := range b.labels() {
		label.Clear()
	}
	b.show(markdown.Block{Kind: b.kind}, false)
	b.owner = nil
}

// typedMarkers writes the markers of list items as Markdown has them.
var typedMarkers = strings.NewReplacer("•", "-", " ☐", " [ ]", " ☑", " [x]", "☐", "- [ ]", "☑", "- [x]")

// appendPieces makes a table copy with tabs between its cells, as a spreadsheet takes it.
func (b *block) appendPieces(pieces []marks.Piece, before markdown.Block) []marks.Piece {
	labels, columns := b.labels(), max(1, len(b.shown.Align))
	if b.kind == markdown.Table && b.shown.Continues {
		labels = labels[columns:] // the header again
	}
	for i, label := range labels {
		piece := marks.Piece{Label: label, Gap: "\n"}
		switch {
		case i%columns > 0:
			piece.Gap = "\t"
		case i > 0:
		case b.kind == markdown.Code && b.shown.Continues && !strings.HasSuffix(before.Source, "\n"):
			piece.Gap = ""
		case !b.shown.Tight:
			piece.Gap = "\n\n"
		}
		if i == 0 && b.shown.Marker != "" {
			piece.Marker = strings.Repeat("   ", b.shown.Indent-1) + typedMarkers.Replace(b.shown.Marker) + " "
		}
		pieces = append(pieces, piece)
	}
	return pieces
}

// newLabel returns one whose links lead from the View that owner returns.
func (f *Factory) newLabel(owner func() *View) *marks.Label {
	var widgets struct{ Label *gtk.Label }
	view.Build(uiFiles, "block-text.ui", &widgets)
	widgets.Label.ConnectActivateLink(func(uri string) bool {
		f.openLink(owner(), uri)
		return true
	})
	return marks.NewLabel(widgets.Label)
}

func (f *Factory) newProse() (b *block) {
	label := f.newLabel(func() *View { return b.owner })
	return newBlock(markdown.Prose, label.Widget, func(to markdown.Block) { label.SetMarkup(to.Markup) }, label)
}

func (*Factory) newRule() *block {
	rule := gtk.NewSeparator(gtk.OrientationHorizontal)
	rule.SetHExpand(true)
	rule.SetVAlign(gtk.AlignCenter)
	return newBlock(markdown.Rule, rule, func(markdown.Block) {})
}

func (*Factory) newCode() (b *block) {
	var code struct {
		Root, Header   *gtk.Widget
		Language, Text *gtk.Label
		Copy           *gtk.Button
	}
	view.Build(uiFiles, "block-code.ui", &code)
	code.Text.SetTabs(pango.TabArrayFromString("30px")) // about four characters, where Pango takes eight
	code.Copy.ConnectClicked(func() {
		code.Copy.Clipboard().SetText(view.Plain(b.owner.code(b.index)))
		view.Toast(code.Copy, i18n.T("Code copied"))
	})
	text := marks.NewLabel(code.Text)
	return newBlock(markdown.Code, code.Root, func(to markdown.Block) {
		code.Header.SetVisible(!to.Continues)
		view.SetText(code.Language, view.Dotted(to.Language, to.Caption))
		text.SetMarkup(to.Markup)
	}, text)
}
