package diffview

import (
	"cmp"
	"slices"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/workspace/diff"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/prose"
	"omacrew/ui/view"
)

// An Excerpt shows this many rows, or this many bytes, at first and then adds as much at a time.
const excerptRows, excerptBytes = 150, view.MaxPlainText

// Excerpt shows an Agent's patch within a card, where it does not scroll by itself.
type Excerpt struct {
	Root  *gtk.Box
	Lines *gtk.Box
	More  *gtk.Button

	sides   *view.List[int, *side]
	patch   string
	painter *painter
	rows    []row
	limit   int
}

// NewExcerpt returns an empty one.
func NewExcerpt() *Excerpt {
	e := &Excerpt{painter: &painter{}}
	view.Build(uiFiles, "excerpt.ui", e)
	e.sides = view.NewBoxList[int](e.Lines, func() *side {
		s := newSide()
		s.text.SetSelectable(true)
		s.text.SetFocusable(false) // or Tab would stop at each line
		return s
	})
	e.More.ConnectClicked(func() {
		e.extend()
	})
	adw.StyleManagerGetDefault().ConnectDarkChanged(func() { e.paint(0) })
	return e
}

// Show shows a unified diff, and hides the Excerpt if that is empty. File, if known, picks the colours.
func (e *Excerpt) Show(patch, file string) {
	e.Root.SetVisible(patch != "")
	if patch == e.patch {
		return
	}
	d, name := diff.Parse(patch)
	e.patch, e.limit, e.painter = patch, 0, newPainter(d, cmp.Or(file, name), prose.Style())
	everything := map[int]bool{0: true}
	for _, hunk := range d.Hunks {
		everything[hunk.To] = true
	}
	e.rows = arrange(d, false, everything)
	e.rows = slices.DeleteFunc(e.rows, func(r row) bool { return r.isHeading && r.hunk == 1 })
	e.extend()
}

// IsClipped reports whether any of the patch is out of sight.
func (e *Excerpt) IsClipped() bool {
	isLong := func(line diff.Line) bool { return len(bare(line)) > maxLine }
	return e.limit < len(e.rows) || slices.ContainsFunc(e.painter.lines, isLong)
}

func (e *Excerpt) extend() {
	from := e.limit
	for size := 0; e.limit < min(len(e.rows), from+excerptRows) && size < excerptBytes; e.limit++ {
		if r := e.rows[e.limit]; !r.isHeading {
			size += len(shown(e.painter.lines[r.left]))
		}
	}
	e.paint(from)
}

// paint leaves the rows before from as they are.
func (e *Excerpt) paint(from int) {
	e.painter.style = prose.Style()
	sides := e.sides.Set(view.Positions(e.limit))
	for i := from; i < e.limit; i++ {
		sides[i].show(e.painter, e.rows[i].left, e.rows[i].right, both)
		if e.rows[i].isHeading {
			sides[i].gutter.SetText("⋯")
		}
	}
	left := len(e.rows) - e.limit
	e.More.SetVisible(left > 0)
	e.More.SetLabel(i18n.Plural("%d More Line", "%d More Lines", left))
}
