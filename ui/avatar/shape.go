package avatar

import (
	"math"
	"slices"
)

// point is measured in canvas units from the centre, with y running down.
type point struct{ x, y float64 }

// shape is a polygon with enough corners to pass for a curve.
type shape []point

// arc runs clockwise from the direction of 3 o'clock, in degrees.
func arc(x, y, radius, from, to float64) shape {
	steps := int(math.Abs(to-from)*math.Sqrt(radius)/36) + 2
	points := make(shape, steps+1)
	for i := range points {
		sin, cos := math.Sincos((from + (to-from)*float64(i)/float64(steps)) * math.Pi / 180)
		points[i] = point{x + radius*cos, y + radius*sin}
	}
	return points
}

func circle(x, y, radius float64) shape { return arc(x, y, radius, 0, 360) }

// box is centred on x and y, with one radius for its top corners and one for its bottom corners.
func box(x, y, width, height, top, bottom float64) shape {
	left, right, upper, lower := x-width/2, x+width/2, y-height/2, y+height/2
	return slices.Concat(
		arc(left+top, upper+top, top, 180, 270), arc(right-top, upper+top, top, 270, 360),
		arc(right-bottom, lower-bottom, bottom, 0, 90), arc(left+bottom, lower-bottom, bottom, 90, 180),
	)
}

func pill(x, y, width, height float64) shape {
	radius := min(width, height) / 2
	return box(x, y, width, height, radius, radius)
}

// outline goes around points, which are in clockwise order, at a distance. Two points make a line with round ends.
func outline(distance float64, points ...point) (around shape) {
	outwards := func(a, b point) float64 { return math.Atan2(b.y-a.y, b.x-a.x)*180/math.Pi - 90 }
	for i, p := range points {
		from, to := outwards(points[(i+len(points)-1)%len(points)], p), outwards(p, points[(i+1)%len(points)])
		around = append(around, arc(p.x, p.y, distance, from, from+math.Mod(to-from+720, 360))...)
	}
	return around
}

// curve is an arc drawn with a round pen.
func curve(x, y, radius, from, to, width float64) shape {
	middle := arc(x, y, radius, from, to)
	start, end := middle[0], middle[len(middle)-1]
	return slices.Concat(
		arc(x, y, radius+width/2, from, to), arc(end.x, end.y, width/2, to, to+180),
		arc(x, y, radius-width/2, to, from), arc(start.x, start.y, width/2, from+180, from+360),
	)
}

func (s shape) transformed(move func(point) point) shape {
	moved := make(shape, len(s))
	for i, p := range s {
		moved[i] = move(p)
	}
	return moved
}

func (s shape) lowered(by float64) shape {
	return s.transformed(func(p point) point { return point{p.x, p.y + by} })
}

func (s shape) mirrored() shape {
	return s.transformed(func(p point) point { return point{-p.x, p.y} })
}
