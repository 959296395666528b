package vnc

import (
	"fmt"
	"io"
	"slices"
)

const (
	version      = "RFB 003.008\n"
	securityNone = 1
	shared       = 1
)

// bgrx is the pixel format that Sway and GTK both use, so that neither end converts.
var bgrx = []byte{
	32, 24, // bits a pixel, depth
	0, 1, // little-endian, true colour
	0, 255, 0, 255, 0, 255, // greatest red, green and blue
	16, 8, 0, // their shifts
	0, 0, 0,
}

func (c *Client) handshake() error {
	for _, step := range []func() error{c.agreeOnVersion, c.agreeOnSecurity, c.learnScreen, c.chooseFormats} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) agreeOnVersion() error {
	// Each byte is judged as it comes, since another protocol's greeting may be shorter than ours.
	var greeting []byte
	for _, expected := range []byte(version) {
		got, err := c.wire.ReadByte()
		if err != nil {
			return err
		}
		greeting = append(greeting, got)
		if got != expected && (!isDigit(got) || !isDigit(expected)) {
			rest, _ := c.wire.Peek(min(c.wire.Buffered(), 20)) // cannot fail: the bytes are there
			return fmt.Errorf("%w: it said %q", ErrNotRFB, append(greeting, rest...))
		}
	}
	if string(greeting) < version {
		return fmt.Errorf("the VNC server speaks %s, and 3.8 or later is needed", greeting[:len(greeting)-1])
	}
	return c.wire.send([]byte(version)...)
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func (c *Client) agreeOnSecurity() error {
	count, err := c.wire.ReadByte()
	if err != nil {
		return err
	}
	if count == 0 {
		return c.readRefusal()
	}
	offered := make([]byte, count)
	if _, err := io.ReadFull(c.wire, offered); err != nil {
		return err
	}
	if !slices.Contains(offered, securityNone) {
		return ErrAuthentication
	}
	if err := c.wire.send(securityNone); err != nil {
		return err
	}
	result, err := c.wire.next(4)
	if err == nil && order.Uint32(result) != 0 {
		return c.readRefusal()
	}
	return err
}

func (c *Client) readRefusal() error {
	reason, err := c.wire.text()
	if err != nil {
		return err
	}
	return fmt.Errorf("the VNC server refused the connection: %q", reason)
}

func (c *Client) learnScreen() error {
	if err := c.wire.send(shared); err != nil {
		return err
	}
	sizeAndFormat, err := c.wire.next(4 + len(bgrx))
	if err != nil {
		return err
	}
	if err := c.screen.resize(point(sizeAndFormat)); err != nil {
		return err
	}
	name, err := c.wire.text()
	c.screen.mayBePlaceholder = name == "WayVNC"
	return err
}

func (c *Client) chooseFormats() error {
	encodings := []int32{encodingCopyRect, encodingRaw, encodingExtendedDesktopSize, encodingDesktopSize}
	messages := slices.Concat([]byte{setPixelFormat, 0, 0, 0}, bgrx, []byte{setEncodings, 0, 0, byte(len(encodings))})
	for _, encoding := range encodings {
		messages = order.AppendUint32(messages, uint32(encoding))
	}
	return c.wire.send(messages...)
}
