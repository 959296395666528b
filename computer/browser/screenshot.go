package browser

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/png"

	"github.com/disintegration/imaging"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"omacrew/computer/browser/dom"
	"omacrew/computer/vision"
)

// maxPictures is the most that one batch may take.
const maxPictures = 4

// onPage is a node's box in the top document, which is what a screenshot is cut from.
func onPage(n *dom.Node) image.Rectangle {
	box := n.Box
	for doc := n.Document; doc.Holder != nil; doc = doc.Holder.Document {
		box = box.Sub(doc.Viewport.Min).Add(doc.Holder.Box.Min)
	}
	return box
}

// screenshot takes what is in view of the page, or of an element after scrolling to that.
func (in *inspector) screenshot(ctx context.Context, h *handle, a Action) error {
	if len(in.batch.pictures) == maxPictures {
		return errors.New("a batch takes at most four pictures")
	}
	if h != nil {
		err := h.tab.call(ctx, h.session, "DOM.scrollIntoViewIfNeeded", nodeParams{h.node}, nil)
		if err != nil && !refused(err) {
			return err
		}
		in.batch.view = nil
	}
	v, err := in.viewer.look(ctx)
	if err != nil {
		return err
	}
	area := v.top.Viewport
	if h != nil {
		n, err := v.node(h.element)
		if err != nil {
			return err
		}
		area = area.Intersect(onPage(n))
	}
	if area.Empty() {
		return errors.New("it is not visible")
	}
	picture, err := v.picture(ctx, area, a.Refs)
	if err == nil {
		in.batch.pictures = append(in.batch.pictures, picture)
	}
	return err
}

// picture is a PNG of a part of the view, scaled to what a model takes.
func (v *view) picture(ctx context.Context, area image.Rectangle, withRefs bool) ([]byte, error) {
	whole, err := v.tab.capture(ctx)
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(area)
	draw.Draw(canvas, area, whole, area.Min.Sub(v.top.Viewport.Min), draw.Src)
	for _, t := range v.Targets {
		if withRefs && t.Ref != "" && t.InView && !t.Box.Empty() {
			drawRef(canvas, onPage(t.Node), t.Ref)
		}
	}
	size := vision.Fit(area.Size())
	var encoded bytes.Buffer
	err = png.Encode(&encoded, imaging.Resize(canvas, size.X, size.Y, imaging.Lanczos))
	return encoded.Bytes(), err
}

var refColour = image.NewUniform(color.RGBA{R: 0xd0, B: 0x70, A: 0xff})

// drawRef frames a box, and writes its reference above its corner.
func drawRef(canvas draw.Image, box image.Rectangle, ref string) {
	face := basicfont.Face7x13
	label := image.Rect(0, -face.Height, len(ref)*face.Advance+2, 0).Add(box.Min)
	if label.Min.Y < canvas.Bounds().Min.Y {
		label = label.Add(image.Pt(0, face.Height))
	}
	for _, part := range []image.Rectangle{
		label,
		image.Rect(box.Min.X, box.Min.Y, box.Max.X, box.Min.Y+1),
		image.Rect(box.Min.X, box.Max.Y-1, box.Max.X, box.Max.Y),
		image.Rect(box.Min.X, box.Min.Y, box.Min.X+1, box.Max.Y),
		image.Rect(box.Max.X-1, box.Min.Y, box.Max.X, box.Max.Y),
	} {
		draw.Draw(canvas, part, refColour, image.Point{}, draw.Src)
	}
	pen := font.Drawer{Dst: canvas, Src: image.White, Face: face, Dot: fixed.P(label.Min.X+1, label.Min.Y+face.Ascent)}
	pen.DrawString(ref)
}
