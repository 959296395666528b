package avatar

import (
	"image"
	"image/color"
	"image/draw"
	"math"
)

// ClusterSize is the side, in pixels, of each of that many avatars in a [Cluster] of a size.
func ClusterSize(count, size int) int {
	shares := []float64{1, 1, 0.64, 0.55, 0.48, 0.42, 0.38}
	return int(shares[min(count, len(shares)-1)] * float64(size))
}

// Cluster sets square avatars in a ring, as discs that touch its edge. The first lies on top, and a gap parts each from
// those below it. They must have the [ClusterSize].
func Cluster(avatars []*image.NRGBA, size int) *image.NRGBA {
	whole := image.NewNRGBA(image.Rect(0, 0, size, size))
	side := float64(ClusterSize(len(avatars), size))
	ring, gap := (float64(size)-side)/2, float64(size)/28
	start := -math.Pi * 3 / 4
	if len(avatars)%2 == 1 {
		start = -math.Pi / 2
	}
	for i := len(avatars) - 1; i >= 0; i-- {
		angle := start + 2*math.Pi*float64(i)/float64(len(avatars))
		corner := image.Pt(int(math.Round(ring+ring*math.Cos(angle))), int(math.Round(ring+ring*math.Sin(angle))))
		middleX, middleY := float64(corner.X)+side/2, float64(corner.Y)+side/2
		erase(whole, disc(size, middleX, middleY, side/2+gap))
		mask := disc(size, middleX, middleY, side/2)
		draw.DrawMask(
			whole,
			whole.Bounds(),
			avatars[i],
			avatars[i].Bounds().Min.Sub(corner),
			mask,
			image.Point{},
			draw.Over,
		)
	}
	return whole
}

// disc is a mask with a smooth edge.
func disc(size int, middleX, middleY, radius float64) *image.Alpha {
	mask := image.NewAlpha(image.Rect(0, 0, size, size))
	for y := range size {
		for x := range size {
			inside := radius + 0.5 - math.Hypot(float64(x)+0.5-middleX, float64(y)+0.5-middleY)
			mask.SetAlpha(x, y, color.Alpha{A: uint8(255 * min(max(inside, 0), 1))})
		}
	}
	return mask
}

func erase(picture *image.NRGBA, mask *image.Alpha) {
	for i, covered := range mask.Pix {
		alpha := &picture.Pix[4*i+3]
		*alpha = uint8(int(*alpha) * int(255-covered) / 255)
	}
}
