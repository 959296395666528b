// Package input holds the Host tools that work the person's own pointer and keyboard.
package input

import (
	"context"
	"image"

	"omacrew/computer/host/compositor"
	"omacrew/computer/host/session"
	"omacrew/computer/host/verb"
	"omacrew/resources/i18n"
)

// Input makes the tools. The gate runs one of their Actions at a time.
type Input struct {
	Session session.Finder

	// virtual are the devices for Wayland, from first use until Release.
	virtual device
	// placed is where the tools last left the pointer, for a compositor that does not tell.
	placed *image.Point
}

// ownDesktop ends each description.
const ownDesktop = " This is the person's own desktop, not a Bot's private Screen."

// Tools are all of the kind [verb.Input].
func (in *Input) Tools() []verb.Tool {
	tools := []verb.Tool{
		in.movePointer(), in.click(), in.doubleClick(), in.drag(), in.scroll(),
		in.typeText(), in.pressKey(), in.pointerPosition(), in.screenSize(),
	}
	for i := range tools {
		tools[i].Kind = verb.Input
		tools[i].Description += ownDesktop
	}
	return tools
}

// Release removes the devices that the tools made, if any. The gate calls it, between Actions, when the input lock
// is freed.
func (in *Input) Release() {
	if in.virtual != nil {
		in.virtual.close()
	}
	in.virtual, in.placed = nil, nil
}

// Checks says whether input can work.
func (in *Input) Checks(ctx context.Context) []verb.Check {
	detail, err := in.check(ctx)
	if err != nil {
		detail = err.Error()
	}
	return []verb.Check{{Name: i18n.T("Pointer and keyboard"), OK: err == nil, Detail: detail}}
}

func (in *Input) check(ctx context.Context) (string, error) {
	seat, err := compositor.SeatOf(in.Session())
	if err != nil {
		return "", err
	}
	x, onX11 := seat.(compositor.X11)
	if !onX11 {
		return i18n.Sprintf("%s is writable", uinputPath), checkUinput()
	}
	if _, err := x.Keymap(ctx); err != nil {
		return "", err
	}
	d, err := openXTest(x)
	if err == nil {
		d.close()
	}
	return i18n.T("The X server takes input through XTEST"), err
}
