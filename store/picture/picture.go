// Package picture reads stored images at the size that their use needs, upright whatever the camera's tilt.
package picture

import (
	"bytes"
	"image"
	"io"
	"os"
	"syscall"

	"github.com/disintegration/imaging"
	_ "golang.org/x/image/webp" // imaging registers the other formats

	"omacrew/resources/i18n"
)

// maxPixels bounds the memory that decoding takes, since a small file can claim any size.
const maxPixels = 150_000_000

// Size reads how large an image is as stored, and its format, without decoding it.
func Size(path string) (size image.Point, format string, err error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // opening a pipe would wait for a writer
	if err != nil {
		return size, "", err
	}
	defer file.Close()
	return measure(file)
}

func measure(source io.Reader) (size image.Point, format string, err error) {
	config, format, err := image.DecodeConfig(source)
	if err != nil {
		return size, "", i18n.Errorf("It is not a PNG, JPEG, GIF, WebP or BMP picture.")
	}
	if int64(config.Width)*int64(config.Height) > maxPixels {
		return size, "", i18n.Errorf("The picture has more than %d million pixels.", maxPixels/1_000_000)
	}
	return image.Pt(config.Width, config.Height), format, nil
}

func decode(path string) (image.Image, error) {
	if _, _, err := Size(path); err != nil {
		return nil, err
	}
	return imaging.Open(path, imaging.AutoOrientation(true))
}

// Fit decodes an image and shrinks it, if need be, to fit a box.
func Fit(path string, width, height int) (*image.NRGBA, error) {
	whole, err := decode(path)
	if err != nil {
		return nil, err
	}
	return imaging.Fit(whole, width, height, imaging.CatmullRom), nil
}

// FitContent is [Fit] for an image in memory.
func FitContent(content []byte, width, height int) (*image.NRGBA, error) {
	if _, _, err := measure(bytes.NewReader(content)); err != nil {
		return nil, err
	}
	whole, err := imaging.Decode(bytes.NewReader(content), imaging.AutoOrientation(true))
	if err != nil {
		return nil, err
	}
	return imaging.Fit(whole, width, height, imaging.CatmullRom), nil
}

// Square crops an image to its middle square, shrinks that to side pixels, and returns it as PNG.
func Square(path string, side int) ([]byte, error) {
	whole, err := decode(path)
	if err != nil {
		return nil, err
	}
	// imaging.Fill would enlarge a thin strip before it crops, to gigabytes.
	shorter := min(whole.Bounds().Dx(), whole.Bounds().Dy())
	var encoded bytes.Buffer
	err = imaging.Encode(
		&encoded,
		imaging.Resize(imaging.CropCenter(whole, shorter, shorter), side, side, imaging.CatmullRom),
		imaging.PNG,
	)
	return encoded.Bytes(), err
}

// DecodeSquare decodes the result of [Square] at another size.
func DecodeSquare(png []byte, side int) (*image.NRGBA, error) {
	whole, err := imaging.Decode(bytes.NewReader(png))
	if err != nil {
		return nil, err
	}
	return imaging.Resize(whole, side, side, imaging.CatmullRom), nil
}
