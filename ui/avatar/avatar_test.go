package avatar

import (
	"image"
	"image/draw"
	"image/png"
	"os"
	"strconv"
	"testing"

	"omacrew/build-aux/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// difference returns the largest and the mean difference between the channels of two pictures of one size.
func difference(a, b *image.NRGBA) (largest int, mean float64) {
	for i := range a.Pix {
		delta := int(max(a.Pix[i], b.Pix[i]) - min(a.Pix[i], b.Pix[i]))
		largest = max(largest, delta)
		mean += float64(delta) / float64(len(a.Pix))
	}
	return largest, mean
}

// testdata/pinned.png shows the seeds "0" to "63", eight to a row. A change that fails here gives people's Bots
// other faces: undo it rather than replace the picture.
func TestASeedKeepsItsPicture(t *testing.T) {
	const size, columns = 48, 8
	file, err := os.Open("testdata/pinned.png")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	sheet, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	for i := range columns * columns {
		want := image.NewNRGBA(image.Rect(0, 0, size, size))
		draw.Draw(want, want.Rect, sheet, image.Pt(i%columns*size, i/columns*size), draw.Src)
		// Processors round the edges differently.
		if largest, _ := difference(want, Draw(strconv.Itoa(i), size)); largest > 4 {
			t.Errorf("the picture of seed %d is off by %d", i, largest)
		}
	}
}

func TestThePictureIsASmoothDisc(t *testing.T) {
	for _, size := range []int{16, 33, 600} {
		picture, soft := Draw("", size), 0
		for y := range size {
			for x := range size {
				dx, dy := 2*x+1-size, 2*y+1-size // from the centre, in half pixels
				distance, alpha := dx*dx+dy*dy, picture.NRGBAAt(x, y).A
				if distance > (size+2)*(size+2) && alpha > 1 || distance < (size-4)*(size-4) && alpha < 254 {
					t.Fatalf("size %d: alpha %d at %d, %d", size, alpha, x, y)
				}
				if 16 < alpha && alpha < 240 {
					soft++
				}
			}
		}
		if soft < size {
			t.Errorf("size %d: only %d pixels soften the edge", size, soft)
		}
	}
}

func TestTinySizes(t *testing.T) {
	for size := -1; size < 4; size++ {
		if got := Draw("a", size).Rect; got != image.Rect(0, 0, max(size, 0), max(size, 0)) {
			t.Errorf("size %d gave %v", size, got)
		}
	}
}

func TestSimilarSeedsLookDifferentWhenSmall(t *testing.T) {
	var pictures []*image.NRGBA
	for i := range 20 {
		picture := Draw("Bot "+strconv.Itoa(i), 32)
		for j, other := range pictures {
			if _, mean := difference(picture, other); mean < 5 {
				t.Errorf("Bots %d and %d differ by only %.1f", j, i, mean)
			}
		}
		pictures = append(pictures, picture)
	}
}

func BenchmarkDraw(b *testing.B) {
	for i := 0; b.Loop(); i++ {
		Draw(strconv.Itoa(i), 72)
	}
}
