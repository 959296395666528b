package uitest

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"time"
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
