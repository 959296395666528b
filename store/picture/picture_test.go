package picture_test

import (
	"bytes"
	"image"
	"image/png"
	"math/rand"
	"os"
	"path/filepath"
	"testing"

	"omacrew/store/picture"
)

func save(t *testing.T, img image.Image, missingBytes int) string {
	t.Helper()
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, img); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "picture")
	if err := os.WriteFile(path, encoded.Bytes()[:encoded.Len()-missingBytes], 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAHeavyTransparentPictureBecomesAJPEGOnWhite(t *testing.T) {
	noise := image.NewNRGBA(image.Rect(0, 0, 1000, 1000))
	rand.New(rand.NewSource(1)).Read(noise.Pix[noise.PixOffset(0, 50):])
	mediaType, data, err := picture.Encoded(save(t, noise, 0), 2000)
	if err != nil || mediaType != "image/jpeg" {
		t.Fatal(mediaType, err)
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	if red, _, _, _ := decoded.At(5, 5).RGBA(); red < 0xf000 {
		t.Errorf("what was transparent is %v", decoded.At(5, 5))
	}
}

func TestADamagedPictureIsNotPassedOn(t *testing.T) {
	if _, _, err := picture.Encoded(save(t, image.NewGray(image.Rect(0, 0, 100, 100)), 30), 2000); err == nil {
		t.Error("half a PNG was accepted")
	}
}

func TestAThinStripMakesASquare(t *testing.T) {
	square, err := picture.Square(save(t, image.NewGray(image.Rect(0, 0, 100_000, 1)), 0), 256)
	if err != nil {
		t.Fatal(err)
	}
	if size, err := png.DecodeConfig(bytes.NewReader(square)); err != nil || size.Width != 256 || size.Height != 256 {
		t.Errorf("got %+v (%v)", size, err)
	}
}
