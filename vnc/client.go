// Package vnc is a view-only RFB client (RFC 6143) for servers on this machine.
//
// It speaks version 3.8 without authentication, and takes the encodings that cost nothing to decode: Raw and
// CopyRect, with DesktopSize and ExtendedDesktopSize for resizing. It never sends input, clipboard text or a size.
package vnc

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"net"
	"sync/atomic"
	"syscall"
)

// MaxSide is the greatest width or height that a server may announce. More is refused before any allocation.
const MaxSide = 8192

// Failures that a caller may want to tell apart, with [errors.Is].
var (
	ErrNotRFB         = errors.New("the server does not speak VNC")
	ErrAuthentication = errors.New("the VNC server asks for a password or encryption, which is not supported")
	ErrDisconnected   = errors.New("the VNC server closed the connection")
)

// Frame is a complete picture of the server's screen.
type Frame struct {
	Width, Height int
	// Pixels holds 4 bytes a pixel in the order B, G, R, X, with a stride of 4*Width. X is arbitrary.
	Pixels []byte
	// Damage bounds what changed since the last [Client.Take]. It is everything at first and after a resize.
	Damage image.Rectangle
}

// Client is a connection to one server. Take and Close may be called from any goroutine.
type Client struct {
	wire   *wire
	screen framebuffer
	closed atomic.Bool
}

// Connect shakes hands over conn, giving up when ctx ends. It leaves the server's other clients connected.
// The client owns conn, which is closed on failure.
func Connect(ctx context.Context, conn net.Conn) (*Client, error) {
	c := &Client{wire: newWire(conn)}
	keepOpen := context.AfterFunc(ctx, func() { conn.Close() })
	err := c.handshake()
	if !keepOpen() {
		err = fmt.Errorf("VNC handshake: %w", context.Cause(ctx))
	}
	if err != nil {
		conn.Close()
		return nil, explain(err)
	}
	return c, nil
}

// Run reads from the server until [Client.Close], when it returns nil, or until a failure, which closes the
// connection. After each update that leaves something to take it calls updated, on Run's own goroutine.
// Call Run once.
func (c *Client) Run(updated func()) error {
	defer c.wire.conn.Close()
	err := c.wire.requestUpdate(c.screen.bounds(), whole)
	for err == nil {
		err = c.readMessage(updated)
	}
	if c.closed.Load() {
		return nil
	}
	return explain(err)
}

// Take lends the newest complete frame to use and clears the damage. When nothing has changed since the last
// Take, it returns false without calling use.
//
// Take never waits for the server. The pixels are read-only and valid until use returns; the next frame waits
// for that, and use must not call Take.
func (c *Client) Take(use func(Frame)) bool { return c.screen.take(use) }

// Close ends the connection and makes [Client.Run] return. It may be called more than once.
func (c *Client) Close() error {
	c.closed.Store(true)
	if err := c.wire.conn.Close(); !errors.Is(err, net.ErrClosed) {
		return err
	}
	return nil
}

// explain gives one name to the several ways in which a socket reports that its peer has gone.
func explain(err error) error {
	for _, gone := range []error{io.EOF, io.ErrUnexpectedEOF, syscall.ECONNRESET, syscall.EPIPE} {
		if errors.Is(err, gone) {
			return ErrDisconnected
		}
	}
	return err
}
