package browser

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"maps"
	"time"
)

// This file notices the prompts that Chromium shows of its own, as for a permission, a login or another program. The
// protocol tells of none of them, but each is drawn over the page.

//go:embed scripts/watch.js
var watchScript string

const coveredNote = "Chromium shows a prompt of its own over the page, which may be waiting for an answer. " +
	"See and answer it with the computer tool."

const (
	// cellSize is in pixels. A prompt changes at least promptCells of those, in promptRows rows. A tooltip, or the
	// address of a link, has fewer rows.
	cellSize    = 16
	promptCells = 40
	promptRows  = 5
)

// capture is the page's own picture of its view.
func (t *Tab) capture(ctx context.Context) (image.Image, error) {
	var captured struct{ Data []byte }
	// With a part to cut out, Chromium would lay the page out again, which closes its menus.
	err := t.call(ctx, t.session, "Page.captureScreenshot", struct {
		Quick bool `json:"optimizeForSpeed"`
	}{true}, &captured)
	if err != nil {
		return nil, err
	}
	return png.Decode(bytes.NewReader(captured.Data))
}

// isCovered compares the page's own picture with what the Screen shows in its place. The two are not of one moment, so it
// looks several times, and leaves out whatever moves in either.
func (l *tabList) isCovered(ctx context.Context) bool {
	const looks = 4
	var steady differences
	for look := range looks {
		// The first look follows every batch, so it must be quick. Once there is a sign, a busy computer gets its time.
		limit := drawLimit
		if look > 0 {
			limit = answerLimit
		}
		steady = l.differencesNow(ctx, limit).sameAs(steady)
		if !steady.fillAPrompt() {
			return false
		}
	}
	return true
}

// differencesNow has none for a page that is behind another, or gives no picture in time.
func (l *tabList) differencesNow(ctx context.Context, limit time.Duration) differences {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	window := l.owner.Shown(ctx, l.current.Page)
	if window == nil {
		return nil
	}
	page, err := l.current.capture(ctx)
	if err != nil {
		return nil
	}
	return differencesOf(page, window)
}

// differences has the colours of the page and of the window, at the sampled points where those differ.
type differences map[image.Point][2]color.Color

// differencesOf takes the page to be at the bottom of its window.
func differencesOf(page image.Image, window *image.RGBA) differences {
	const sampleStep = 3
	found, size := differences{}, page.Bounds().Size()
	corner := image.Pt(window.Rect.Min.X, window.Rect.Max.Y-size.Y)
	if size.X != window.Rect.Dx() || !corner.In(window.Rect) {
		return found
	}
	for y := 0; y < size.Y; y += sampleStep {
		for x := 0; x < size.X; x += sampleStep {
			if own, shown := page.At(x, y), window.RGBAAt(corner.X+x, corner.Y+y); !isAlike(own, shown) {
				found[image.Pt(x, y)] = [2]color.Color{own, shown}
			}
		}
	}
	return found
}

// sameAs drops those that an earlier look did not have too. With nil it keeps all.
func (d differences) sameAs(earlier differences) differences {
	maps.DeleteFunc(d, func(at image.Point, now [2]color.Color) bool {
		before, had := earlier[at]
		return earlier != nil && (!had || !isAlike(now[0], before[0]) || !isAlike(now[1], before[1]))
	})
	return d
}

func (d differences) fillAPrompt() bool {
	cells, rows := map[image.Point]bool{}, map[int]bool{}
	for at := range d {
		cells[at.Div(cellSize)], rows[at.Y/cellSize] = true, true
	}
	return len(cells) >= promptCells && len(rows) >= promptRows
}

func isAlike(a, b color.Color) bool {
	const tolerance = 6 << 8
	near := func(x, y uint32) bool { return max(x, y)-min(x, y) <= tolerance }
	r1, g1, b1, _ := a.RGBA()
	r2, g2, b2, _ := b.RGBA()
	return near(r1, r2) && near(g1, g2) && near(b1, b2)
}

// printing is the kind of a dialog that stands for Chromium's own, which stops the page that has opened it.
const printing = "print"

// notePrinting takes what watch.js reports. The caller holds the Tab's lock.
func (t *Tab) notePrinting(event incoming) {
	var call struct{ Payload string }
	_ = json.Unmarshal(event.Params, &call) // it is then neither
	switch {
	case call.Payload == "beforeprint":
		t.state.dialog = &dialog{kind: printing}
	case t.state.dialog != nil && t.state.dialog.kind == printing:
		t.state.dialog = nil
	}
}
