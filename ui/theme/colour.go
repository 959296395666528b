package theme

import (
	"encoding/hex"
	"math"
	"strings"
)

// colour is red, green and blue in sRGB.
type colour [3]uint8

var black, white = colour{}, colour{255, 255, 255}

// legibleContrast is what WCAG 2 asks of body text.
const legibleContrast = 4.5

// parseColour reads #rgb, #rrggbb or #rrggbbaa, and ignores the alpha.
func parseColour(text string) (c colour, ok bool) {
	digits := strings.TrimPrefix(strings.TrimPrefix(text, "#"), "0x")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	channels, err := hex.DecodeString(digits)
	if err != nil || len(channels) != 3 && len(channels) != 4 {
		return colour{}, false
	}
	return colour(channels), true
}

func (c colour) String() string { return "#" + hex.EncodeToString(c[:]) }

// isLight is Omarchy's own test.
func (c colour) isLight() bool { return int(c[0])+int(c[1])+int(c[2]) > 382 }

func (c colour) mix(other colour, share float64) colour {
	for i := range c {
		c[i] = uint8(math.Round(float64(c[i])*(1-share) + float64(other[i])*share))
	}
	return c
}

func (c colour) luminance() (sum float64) {
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		if value := float64(c[i]) / 255; value <= 0.04045 {
			sum += weight * value / 12.92
		} else {
			sum += weight * math.Pow((value+0.055)/1.055, 2.4)
		}
	}
	return sum
}

func contrast(a, b colour) float64 {
	x, y := a.luminance()+0.05, b.luminance()+0.05
	return max(x/y, y/x)
}

// legibleOn moves c towards black or white, no further than it takes to read it on a background.
func (c colour) legibleOn(background colour) colour {
	extreme := white
	if contrast(black, background) > contrast(white, background) {
		extreme = black
	}
	for share := 0.0; share < 1; share += 0.02 {
		if moved := c.mix(extreme, share); contrast(moved, background) >= legibleContrast {
			return moved
		}
	}
	return extreme
}
