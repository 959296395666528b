package uitest

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"time"

	"omacrew/computer/wayland"
)

// picturesVariable names the folder for [Desktop.Save]. It must be absolute, and outside /tmp.
const picturesVariable = "OMACREW_TEST_PICTURES"

const (
	// A picture has settled once it has been still for quiet. A spinner never is, so settleLimit ends the wait.
	quiet       = 250 * time.Millisecond
	settleLimit = 3 * time.Second
)

// Picture captures the desktop as it is now. Sway before 1.12 includes the pointer.
func (d *Desktop) Picture() image.Image {
	d.t.Helper()
	encoded, err := d.output.PNG(d.t.Context())
	d.check("capture the desktop", err)
	picture, err := png.Decode(bytes.NewReader(encoded))
	d.check("decode the capture", err)
	return picture
}

// AwaitPicture waits for a picture that is ok and returns it, looking again whenever the desktop changes.
func (d *Desktop) AwaitPicture(what string, ok func(image.Image) bool) image.Image {
	d.t.Helper()
	for deadline := time.Now().Add(d.patience); ; {
		if picture := d.Picture(); ok(picture) {
			return picture
		}
		if time.Now().After(deadline) {
			d.fail("gave up waiting for %s", what)
		}
		// With next to no limit this ends at the first change, or after quiet in case that has just been missed.
		d.settle(time.Millisecond)
	}
}

// TimeUntil acts, and returns how long it takes from then until the desktop shows a patch of a colour, at least 16
// pixels each way.
func (d *Desktop) TimeUntil(ink color.RGBA, act func()) time.Duration {
	d.t.Helper()
	camera, err := d.output.NewCamera()
	d.check("watch the desktop", err)
	defer camera.Close()
	ctx, cancel := context.WithTimeout(d.t.Context(), d.patience)
	defer cancel()
	start := time.Now()
	act()
	for {
		var took time.Duration
		var found bool
		if err := camera.Shoot(ctx, func(picture wayland.Picture) error {
			took, found = time.Since(start), hasPatch(picture, ink)
			return nil
		}); err != nil {
			d.fail("gave up waiting for the colour %v: %v", ink, err)
		}
		if found {
			return took
		}
	}
}

func hasPatch(picture wayland.Picture, ink color.RGBA) bool {
	const step, leeway = 12, 2
	near := func(got, want uint8) bool { return max(got, want)-min(got, want) <= leeway }
	for y := 0; y < picture.Size().Y; y += step {
		row := picture.Row(y)
		for x := 0; x+2 < len(row); x += 3 * step {
			if near(row[x], ink.R) && near(row[x+1], ink.G) && near(row[x+2], ink.B) {
				return true
			}
		}
	}
	return false
}

// Save writes name.png into the folder $OMACREW_TEST_PICTURES once the picture has settled. Without that
// variable it does nothing.
func (d *Desktop) Save(name string) {
	d.t.Helper()
	if folder := os.Getenv(picturesVariable); folder != "" {
		d.settle(settleLimit)
		d.check("save "+name, d.writePicture(filepath.Join(folder, name+".png")))
	}
}

func (d *Desktop) settle(limit time.Duration) {
	d.t.Helper()
	_, err := d.output.Settle(d.t.Context(), quiet, limit)
	d.check("watch the desktop", err)
}

func (d *Desktop) writePicture(path string) error {
	encoded, err := d.output.PNG(d.t.Context())
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, encoded, 0o644)
}

// Settle waits until the picture has stopped changing, or a limit has passed.
func (d *Desktop) Settle() {
	d.t.Helper()
	d.settle(settleLimit)
}
