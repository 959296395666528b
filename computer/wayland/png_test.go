package wayland

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"testing"

	"pgregory.net/rapid"
)

func TestPNGDecodesToTheSamePixels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var p Picture
		p.format = rapid.SampledFrom([]uint32{argb8888, xrgb8888, abgr8888, xbgr8888}).Draw(t, "format")
		p.width, p.height = rapid.IntRange(1, 11).Draw(t, "width"), rapid.IntRange(1, 2*bandHeight+3).Draw(t, "height")
		p.stride = 4 * (p.width + rapid.IntRange(0, 3).Draw(t, "padding"))
		p.upsideDown = rapid.Bool().Draw(t, "upside down")
		p.pixels = rapid.SliceOfN(rapid.Byte(), p.stride*p.height, p.stride*p.height).Draw(t, "pixels")

		file, err := p.PNG()
		if err != nil {
			t.Fatal(err)
		}
		decoded, err := png.Decode(bytes.NewReader(file))
		if err != nil || decoded.Bounds() != image.Rect(0, 0, p.width, p.height) {
			t.Fatalf("decoded %v, %v", decoded, err)
		}
		for y := range p.height {
			row := y
			if p.upsideDown {
				row = p.height - 1 - y
			}
			for x := range p.width {
				b := p.pixels[row*p.stride+4*x:]
				want := color.RGBA{b[0], b[1], b[2], 0xff}
				if p.format == argb8888 || p.format == xrgb8888 {
					want.R, want.B = want.B, want.R
				}
				if got := decoded.At(x, y); got != want {
					t.Fatalf("pixel (%d, %d) is %v, want %v", x, y, got, want)
				}
			}
		}
	})
}

func TestPNGRefusesAnUnknownFormat(t *testing.T) {
	const rgb565 = 0x36314752
	if _, err := (Picture{layout: layout{rgb565, 1, 1, 4}, pixels: make([]byte, 4)}).PNG(); err == nil {
		t.Error("no error")
	}
}
