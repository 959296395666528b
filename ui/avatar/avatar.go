// Package avatar draws a Bot's face from a seed.
//
// People know their Bots by these pictures, so a seed must give the same one in every release. That fixes the
// length and order of each list of parts and colours here, and the order in which Draw picks from them.
package avatar

import (
	"crypto/sha256"
	"encoding/binary"
	"image"
)

// Draw returns a round picture of size by size pixels, transparent outside its circle.
func Draw(seed string, size int) *image.NRGBA {
	if size <= 0 {
		return image.NewNRGBA(image.Rectangle{})
	}
	digest := sha256.Sum256([]byte(seed))
	choices := dice(digest[:])
	r := robot{canvas: newCanvas(size), scheme: pickScheme(&choices), head: pick(&choices, heads)}

	r.backdrop()
	pick(&choices, antennas)(r)
	pick(&choices, ears)(r)
	r.body()
	face := pick(&choices, visors)(r)
	pick(&choices, eyes)(r, face)
	pick(&choices, mouths)(r, face)
	return r.cutOut(circle(0, 0, canvasUnits/2))
}

// dice is a supply of random bytes.
type dice []byte

func pick[T any](d *dice, options []T) T {
	roll := binary.BigEndian.Uint16(*d)
	*d = (*d)[2:]
	return options[int(roll)%len(options)]
}
