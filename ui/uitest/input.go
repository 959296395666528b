package uitest

import (
	"image"

	"omacrew/computer/wayland"
)

// Type types any text into the focused window. A line break is the Return key.
func (d *Desktop) Type(text string) {
	d.t.Helper()
	d.check("type", wayland.CheckText(text))
	_, err := d.keyboard.Type(d.t.Context(), []rune(text))
	d.check("type", err)
}

// Key presses and releases a chord, such as "Return", "ctrl+k" or "shift+Return".
func (d *Desktop) Key(chord string) {
	d.t.Helper()
	keys, err := wayland.ParseChord(chord)
	d.check("press "+chord, err)
	d.check("press "+chord, d.keyboard.Press(d.t.Context(), keys))
}

// Click clicks the left button at a pixel of the desktop.
func (d *Desktop) Click(x, y int) {
	d.t.Helper()
	d.ClickWith(wayland.LeftButton, x, y)
}

// ClickWith is [Desktop.Click] with any button.
func (d *Desktop) ClickWith(button wayland.Button, x, y int) {
	d.t.Helper()
	d.check("click", d.pointer.Click(d.t.Context(), image.Pt(x, y), button, 1))
}

// Scroll turns the wheel over a pixel of the desktop. Positive notches go down.
func (d *Desktop) Scroll(x, y, notches int) {
	d.t.Helper()
	d.check("scroll", d.pointer.Scroll(d.t.Context(), image.Pt(x, y), image.Pt(0, notches)))
}

// Drag moves the pointer with the left button held, slowly enough for drag and drop between two programs.
func (d *Desktop) Drag(from, to image.Point) {
	d.t.Helper()
	const steps = 6
	d.moveAndRest(from)
	d.check("start dragging", d.sway.Run("seat - cursor press button1"))
	for step := range steps + 1 {
		d.moveAndRest(from.Add(to.Sub(from).Mul(step).Div(steps)))
	}
	d.check("stop dragging", d.sway.Run("seat - cursor release button1"))
	d.moveAndRest(to) // a program acts on a button only when the pointer's next frame comes
}

// moveAndRest lets the programs answer a movement: a source must start its drag, and a target accept it.
func (d *Desktop) moveAndRest(to image.Point) {
	d.t.Helper()
	d.check("move the pointer", d.pointer.Click(d.t.Context(), to, wayland.LeftButton, 0))
	d.settle(quiet)
	d.desktop().read(everything) // a program that has answered is not behind with its input
}
