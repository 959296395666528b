package vnc

import (
	"fmt"
	"image"
)

func (c *Client) readMessage(updated func()) error {
	kind, err := c.wire.ReadByte()
	if err != nil {
		return err
	}
	switch kind {
	case framebufferUpdate:
		if err := c.readUpdate(); err != nil {
			return err
		}
		if c.screen.present() {
			updated()
		}
		return nil
	case bell:
		return nil
	case serverCutText:
		return c.skipCutText()
	}
	return fmt.Errorf("the VNC server sent a message of unknown type %d", kind)
}

// skipCutText needs no limit, because it keeps nothing.
func (c *Client) skipCutText() error {
	header, err := c.wire.next(7)
	if err != nil {
		return err
	}
	_, err = c.wire.Discard(int(order.Uint32(header[3:])))
	return err
}

func (c *Client) readUpdate() error {
	header, err := c.wire.next(3)
	if err != nil {
		return err
	}
	rectangles := order.Uint16(header[1:])
	// Asking now lets the server prepare the next update while this one is read.
	if err := c.wire.requestUpdate(c.screen.bounds(), changesOnly); err != nil {
		return err
	}
	for range rectangles {
		if err := c.readRectangle(); err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) readRectangle() error {
	header, err := c.wire.next(12)
	if err != nil {
		return err
	}
	origin, size, encoding := point(header), point(header[4:]), int32(order.Uint32(header[8:]))
	area := image.Rectangle{Min: origin, Max: origin.Add(size)}
	switch encoding {
	case encodingRaw:
		return c.screen.paint(area, c.wire)
	case encodingCopyRect:
		source, err := c.wire.next(4)
		if err != nil {
			return err
		}
		return c.screen.move(area, point(source))
	case encodingDesktopSize:
		return c.followResize(size)
	case encodingExtendedDesktopSize:
		if err := c.skipMonitors(); err != nil {
			return err
		}
		return c.followResize(size)
	}
	return fmt.Errorf("the VNC server used encoding %d, which was not offered", encoding)
}

func (c *Client) skipMonitors() error {
	const monitorLength = 16
	header, err := c.wire.next(4)
	if err != nil {
		return err
	}
	_, err = c.wire.Discard(int(header[0]) * monitorLength)
	return err
}

func (c *Client) followResize(size image.Point) error {
	// Servers repeat their size in answer to each request for the whole screen, so asking again would never end.
	if size == c.screen.size {
		return nil
	}
	if err := c.screen.resize(size); err != nil {
		return err
	}
	return c.wire.requestUpdate(c.screen.bounds(), whole)
}
