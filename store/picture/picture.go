// Package picture reads stored images at the size that their use needs, upright whatever the camera's tilt.
package picture

import (
	"bytes"
	"image"
	"image/color"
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
	config, format, err := image.DecodeConfig(file)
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

// Square crops an image to its middle square, shrinks that to side pixels, and returns it as PNG.
func Square(path string, side int) ([]byte, error) {
	whole, err := decode(path)
	if err != nil {
		return nil, err
	}
	// imaging.Fill would enlarge a thin strip before it crops, to gigabytes.
	shorter := min(whole.Bounds().Dx(), whole.Bounds().Dy())
	var encoded bytes.Buffer
	err = imaging.Encode(&encoded, imaging.Resize(imaging.CropCenter(whole, shorter, shorter), side, side, imaging.CatmullRom), imaging.PNG)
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

// maxEncoded is the largest file that is passed on as it is. Providers refuse a picture of 5 MB in base64.
const maxEncoded = 3_500_000

// Encoded returns an image as PNG or JPEG with no side longer than maxSide.
func Encoded(path string, maxSide int) (mediaType string, data []byte, err error) {
	size, format, err := Size(path)
	if err != nil {
		return "", nil, err
	}
	// Decoding comes first in any case. A damaged picture in a Native Session fails every later call of the model.
	fitted, err := Fit(path, maxSide, maxSide)
	if err != nil {
		return "", nil, err
	}
	if info, err := os.Stat(path); err == nil && format == "png" && max(size.X, size.Y) <= maxSide && info.Size() <= maxEncoded {
		data, err = os.ReadFile(path)
		return "image/png", data, err
	}
	var encoded bytes.Buffer
	if format != "jpeg" {
		// Text in a screenshot stays sharp as PNG.
		if err := imaging.Encode(&encoded, fitted, imaging.PNG); err != nil || encoded.Len() <= maxEncoded {
			return "image/png", encoded.Bytes(), err
		}
		encoded.Reset()
		// JPEG would turn what is transparent black, and dark lines with it.
		fitted = imaging.Overlay(imaging.New(fitted.Rect.Dx(), fitted.Rect.Dy(), color.White), fitted, image.Point{}, 1)
	}
	err = imaging.Encode(&encoded, fitted, imaging.JPEG, imaging.JPEGQuality(85))
	return "image/jpeg", encoded.Bytes(), err
}
