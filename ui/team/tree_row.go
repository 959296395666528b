package team

import (
	"math"

	"github.com/diamondburned/gotk4/pkg/cairo"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// In pixels: how far each level is indented, and the size of an avatar in tree-row.ui.
const indent, avatarSize = 26, 32

type treeRow struct {
	Root                      *gtk.ListBoxRow
	Guides                    *gtk.DrawingArea
	Avatar                    adw.Avatar
	Folder                    *gtk.Image
	Title, State, Text, Spent *gtk.Label
	Stop, Fold                *gtk.Button

	avatar *view.Avatar
	at     place
}

func newTreeRow(views *view.Context) *treeRow {
	r := &treeRow{}
	view.Build(uiFiles, "tree-row.ui", r)
	r.avatar = view.NewAvatar(views, r.Avatar)
	r.Guides.SetDrawFunc(r.drawGuides)
	return r
}

func (r *treeRow) Widget() gtk.Widgetter { return r.Root }

func (r *treeRow) show(at place) {
	r.at = at
	isHeading := at.bot.ID == ""
	r.Folder.SetVisible(isHeading)
	r.Avatar.SetVisible(!isHeading)
	if !isHeading {
		r.avatar.Show(at.bot)
	}
	r.Guides.SetContentWidth(indent*len(at.onward) + avatarSize)
	r.Guides.QueueDraw()
	view.SetClass(r.Root, "lead", len(at.onward) == 0)
	view.SetClass(r.Title, "heading", len(at.onward) == 0)

	view.SetName(r.Root, at.title)
	view.SetText(r.Title, at.title)
	view.SetText(r.Spent, at.spent.Brief())
	view.SetText(r.State, at.state)
	if at.style != "" {
		r.State.SetCSSClasses([]string{"caption-heading", at.style})
	}
	view.SetText(r.Text, at.text)

	r.Stop.SetVisible(at.working)
	r.Fold.SetVisible(len(at.children) > 0 || at.working)
	r.Fold.SetChildVisible(len(at.children) > 0) // its empty place keeps the Stop buttons in one column
	r.Fold.SetSensitive(len(at.children) > 0)
	if at.unfolded {
		r.Fold.SetIconName("pan-down-symbolic")
		r.Fold.SetTooltipText(i18n.T("Hide Workers"))
	} else {
		r.Fold.SetIconName("pan-end-symbolic")
		r.Fold.SetTooltipText(i18n.T("Show Workers"))
	}
}

// drawGuides draws this row's part of the lines that run from each avatar to those of its children.
func (r *treeRow) drawGuides(area *gtk.DrawingArea, c *cairo.Context, width, height int) {
	const gap, bend = 3, 6
	if area.Direction() == gtk.TextDirRTL {
		c.Translate(float64(width), 0)
		c.Scale(-1, 1)
	}
	// The half puts a line on whole pixels.
	stem := func(level int) float64 { return float64(indent*level+avatarSize/2) - 0.5 }
	middle, bottom := float64(height/2)-0.5, float64(height)
	depth := len(r.at.onward)
	for level, onward := range r.at.onward {
		if onward {
			c.MoveTo(stem(level), 0)
			c.LineTo(stem(level), bottom)
		}
	}
	if depth > 0 {
		c.MoveTo(stem(depth-1), 0)
		c.ArcNegative(stem(depth-1)+bend, middle-bend, bend, math.Pi, math.Pi/2)
		c.LineTo(float64(indent*depth-1), middle)
	}
	if r.at.unfolded {
		c.MoveTo(stem(depth), middle+avatarSize/2+gap)
		c.LineTo(stem(depth), bottom)
	}
	ink := area.Color()
	c.SetSourceRGBA(float64(ink.Red()), float64(ink.Green()), float64(ink.Blue()), 0.3*float64(ink.Alpha()))
	c.SetLineWidth(1)
	c.Stroke()
}
