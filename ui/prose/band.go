package prose

import "github.com/diamondburned/gotk4/pkg/gtk/v4"

// Band is the stretch of a scrolled column that is in view.
//
// For each frame GTK walks, and its software renderer draws, all that lies outside it too. It skips only what is
// transparent, and that keeps its size, focus, selection and place in the accessibility tree.
type Band struct {
	Column      gtk.Widgetter
	Top, Bottom float64
}

// bandMargin is how far, in pixels, a shadow or a focus ring may reach beyond its widget.
const bandMargin = 16

// Cull makes a descendant of the column transparent if it lies outside the band, and reports whether it is painted.
// It must be called again after each layout.
func (b Band) Cull(widget *gtk.Widget) (painted bool) {
	bounds, known := widget.ComputeBounds(b.Column)
	top := float64(bounds.Y())
	if known && (top > b.Bottom+bandMargin || top+float64(bounds.Height()) < b.Top-bandMargin) {
		widget.SetOpacity(0)
		return false
	}
	widget.SetOpacity(1)
	return true
}

// Cull does [Band.Cull] for the View's blocks.
func (v *View) Cull(band Band) {
	for i, group := range v.groups {
		if band.Cull(&group.Widget) {
			for _, b := range v.blocks[i*groupSize : min(len(v.blocks), (i+1)*groupSize)] {
				band.Cull(&b.Root.Widget)
			}
		}
	}
}
