package desktop

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"strings"
	"testing"
	"time"

	"omacrew/build-aux/testbed"
	"omacrew/computer/host/hosttest"
	"omacrew/computer/host/verb"
)

// shoot checks that the Frame has the size of the picture.
func (r *rig) shoot(action verb.Action, mediaType string) (image.Image, verb.Frame) {
	r.t.Helper()
	reply := r.run(action)
	picture, format, err := image.Decode(bytes.NewReader(reply.Picture))
	r.must(err)
	frame := *r.caller.Frame.Load()
	if reply.MediaType != mediaType || "image/"+format != mediaType || reply.JSON != nil ||
		frame.Size != picture.Bounds().Size() {
		r.t.Fatalf("got a %s of %v as %s, in the frame %v", format, picture.Bounds(), reply.MediaType, frame)
	}
	return picture, frame
}

// red returns the bounds of the red pixels.
func red(picture image.Image) (found image.Rectangle) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, g, b, _ := picture.At(x, y).RGBA(); r > 0xa000 && g < 0x4000 && b < 0x4000 {
				found = found.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return found
}

// expectRedAt puts the window there until it has drawn itself so, of which Sway tells nothing. A newer foot changes its
// own size when it learns of another scale.
func (r *rig) expectRedAt(host *hosttest.Sway, target string, want image.Rectangle) verb.Frame {
	r.t.Helper()
	for deadline := time.Now().Add(testbed.Patience); ; {
		host.Run(fmt.Sprintf("[app_id=foot] resize set %d %d, move absolute position %d %d, focus",
			want.Dx(), want.Dy(), want.Min.X, want.Min.Y))
		picture, frame := r.shoot(
			r.resolve("screenshot", fmt.Sprintf(`{"target":%q,"format":"png"}`, target)),
			"image/png",
		)
		found := red(picture)
		left, top, _ := frame.Place(found.Min)
		right, bottom, _ := frame.Place(found.Max.Sub(image.Pt(1, 1)))
		miss := max(
			math.Abs(left-float64(want.Min.X)),
			math.Abs(top-float64(want.Min.Y)),
			math.Abs(right-float64(want.Max.X)),
			math.Abs(bottom-float64(want.Max.Y)),
		)
		if miss <= 2 {
			return frame
		}
		if time.Now().After(deadline) {
			r.t.Fatalf("in %s the window is at %v of %v, want it placed at %v", target, found, frame, want)
		}
	}
}

func TestScreenshotsOfTwoScalesMapToTheLayout(t *testing.T) {
	host := hosttest.NewSway(t)
	r := newRig(t, host.Host, "grim")
	host.Run("output HEADLESS-1 mode 1920x1080")
	host.Run("create_output")
	host.Run("output HEADLESS-2 mode 1200x800 scale 2 position 1920 100")
	host.Run("for_window [app_id=foot] floating enable")
	// The sequence makes the background red and hides the cursor. A newer foot would size itself by its cells.
	host.Open("Red", "--override=resize-by-cells=no", "sh", "-c", `printf '\033]11;#ff0000\007\033[?25l'; exec cat`)
	place := func(at image.Point) image.Rectangle {
		host.Run(fmt.Sprintf("[app_id=foot] move absolute position %d %d, focus", at.X, at.Y))
		return image.Rectangle{at, at.Add(image.Pt(200, 120))}
	}
	host.Run("[app_id=foot] resize set 200 120")

	first, second := image.Rect(0, 0, 1920, 1080), image.Rect(1920, 100, 2520, 500)
	expectFrame := func(got, want verb.Frame) {
		t.Helper()
		if got != want {
			t.Errorf("the frame is %v, want %v", got, want)
		}
	}
	window := place(image.Pt(1500, 700))
	expectFrame(r.expectRedAt(host, "screen", window), verb.Frame{Area: first, Size: first.Size()})
	r.caller.Fitted = true
	expectFrame(r.expectRedAt(host, "screen", window), verb.FittedFrame(first))
	approved := r.resolve("screenshot", "")
	r.summary(approved, "Take a screenshot of the monitor HEADLESS-1")

	window = place(image.Pt(2200, 300))
	expectFrame(r.expectRedAt(host, "HEADLESS-2", window), verb.FittedFrame(second))
	r.caller.Fitted = false
	expectFrame(r.expectRedAt(host, "screen", window), verb.Frame{Area: second, Size: image.Pt(1200, 800)})
	expectFrame(r.expectRedAt(host, "window", window), verb.Frame{Area: window, Size: image.Pt(400, 240)})

	if picture, frame := r.shoot(approved, "image/jpeg"); frame.Area != first || !red(picture).Empty() {
		t.Errorf("the screenshot followed the focus to %v", frame.Area)
	}
	r.caller.Frame = nil
	low, high := r.run(r.resolve("screenshot", `{"quality":1}`)), r.run(r.resolve("screenshot", `{"quality":100}`))
	if len(low.Picture) >= len(high.Picture) {
		t.Errorf("quality 1 takes %d bytes, and 100 takes %d", len(low.Picture), len(high.Picture))
	}
	monitors := string(r.run(r.resolve("list_monitors", "")).JSON)
	if !strings.Contains(monitors, `{"name":"HEADLESS-2","resolution":"1200x800",`) ||
		!strings.HasSuffix(monitors, `"scale":2,"position":"1920,100","focused":true,"workspace":"2"}],"count":2}`) {
		t.Errorf("the monitors are %s", monitors)
	}
}
