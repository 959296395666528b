package avatar

// face says where a visor wants the eyes and the mouth, and in which colours.
type face struct {
	eyeX, eyeY, mouthY float64
	eye, mouth         rgb
}

var visors = []func(robot) face{
	screen,
	screen,
	func(r robot) face { // a band
		r.fill(pill(0, headY-6, r.head.width-18, 28), ink)
		return face{eyeX: 14, eyeY: headY - 6, mouthY: headY + 17, eye: r.trim.glow, mouth: ink}
	},
	func(r robot) face { // goggles
		r.fill(box(0, headY-6, 20, 9, 0, 0), ink)
		r.fillPair(circle(16, headY-6, 14), ink)
		return face{eyeX: 16, eyeY: headY - 6, mouthY: headY + 17, eye: white, mouth: ink}
	},
	func(r robot) face { // a pale plate
		plate := r.shell.glow
		if r.shell == silver {
			plate = r.trim.glow
		}
		r.fill(r.head.inset(6), r.trim.dark)
		r.shade(r.head.inset(8.5), white, plate)
		return face{eyeX: 14, eyeY: headY - 4, mouthY: headY + 11, eye: ink, mouth: ink}
	},
}

func screen(r robot) face {
	r.fill(r.head.inset(7.5), ink)
	return face{eyeX: 14, eyeY: headY - 5, mouthY: headY + 11, eye: r.trim.glow, mouth: r.trim.glow}
}

var eyes = []func(robot, face){
	func(r robot, f face) { r.fillPair(pill(f.eyeX, f.eyeY, 9, 15), f.eye) },
	func(r robot, f face) { r.fillPair(circle(f.eyeX, f.eyeY, 6), f.eye) },
	func(r robot, f face) { r.fillPair(smilingEye(f), f.eye) },
	func(r robot, f face) { r.fillPair(box(f.eyeX, f.eyeY, 12, 12, 3, 3), f.eye) },
	func(r robot, f face) { r.fillPair(curve(f.eyeX, f.eyeY, 5.8, 0, 360, 4), f.eye) },
	func(r robot, f face) { r.fillPair(box(f.eyeX, f.eyeY, 14, 11, 7, 2), f.eye) },
	func(r robot, f face) { // a wink
		r.fill(pill(-f.eyeX, f.eyeY, 10, 14), f.eye)
		r.fill(smilingEye(f), f.eye)
	},
}

func smilingEye(f face) shape { return curve(f.eyeX, f.eyeY+2.5, 6, 185, 355, 4.5) }

var mouths = []func(robot, face){
	func(r robot, f face) { r.fill(curve(0, f.mouthY-8, 11, 45, 135, 4), f.mouth) },
	func(r robot, f face) { r.fill(curve(0, f.mouthY-18, 21, 57, 123, 4), f.mouth) },
	func(r robot, f face) { r.fill(box(0, f.mouthY+1, 16, 9.5, 1.5, 8), f.mouth) },
	func(r robot, f face) { r.fill(curve(1, f.mouthY-10, 13, 42, 108, 4), f.mouth) },
	func(r robot, f face) { r.fillPair(curve(4.5, f.mouthY-1, 4.5, 20, 175, 3.5), f.mouth) },
	func(r robot, f face) { r.fill(outline(1.5, arc(0, f.mouthY-7, 12, 32, 148)...), f.mouth) },
}
