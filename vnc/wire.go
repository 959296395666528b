package vnc

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"net"
)

// Messages from the client. These three are all that it ever sends after the handshake.
const (
	setPixelFormat           = 0
	setEncodings             = 2
	framebufferUpdateRequest = 3
)

// Messages from the server.
const (
	framebufferUpdate = 0
	bell              = 2
	serverCutText     = 3
)

const (
	encodingRaw                 int32 = 0
	encodingCopyRect            int32 = 1
	encodingDesktopSize         int32 = -223
	encodingExtendedDesktopSize int32 = -308
)

// extent is how much of an area an update request asks for.
type extent byte

const (
	whole       extent = 0
	changesOnly extent = 1
)

const (
	// readBuffer gathers the rows of narrow rectangles into few system calls. Longer reads bypass it.
	readBuffer = 64 << 10
	// maxText bounds a desktop's name and the reason for a refusal.
	maxText = 4 << 10
)

var order = binary.BigEndian

// wire reads and writes the fields of the protocol, without allocating for any but text.
type wire struct {
	*bufio.Reader
	conn    net.Conn
	field   [24]byte
	request [10]byte
}

func newWire(conn net.Conn) *wire {
	return &wire{Reader: bufio.NewReaderSize(conn, readBuffer), conn: conn}
}

// next reads n bytes, which are valid until it is called again.
func (w *wire) next(n int) ([]byte, error) {
	_, err := io.ReadFull(w, w.field[:n])
	return w.field[:n], err
}

// text reads a string that follows its length.
func (w *wire) text() (string, error) {
	field, err := w.next(4)
	if err != nil {
		return "", err
	}
	length := order.Uint32(field)
	if length > maxText {
		return "", fmt.Errorf("the VNC server sent a text of %d bytes; the limit is %d", length, maxText)
	}
	text := make([]byte, length)
	_, err = io.ReadFull(w, text)
	return string(text), err
}

func (w *wire) send(message ...byte) error {
	_, err := w.conn.Write(message)
	return err
}

func (w *wire) requestUpdate(screen image.Rectangle, wanted extent) error {
	w.request[0], w.request[1] = framebufferUpdateRequest, byte(wanted)
	order.PutUint16(w.request[6:], uint16(screen.Dx()))
	order.PutUint16(w.request[8:], uint16(screen.Dy()))
	return w.send(w.request[:]...)
}

// point decodes a position or a size.
func point(field []byte) image.Point {
	return image.Pt(int(order.Uint16(field)), int(order.Uint16(field[2:])))
}
