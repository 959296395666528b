// Package a11y outlines native apps and acts on their controls through AT-SPI, which needs neither the seat nor
// the focus.
package a11y

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

// BusConfig has dbus-daemon serve an accessibility bus, at the address on its command line. The daemon starts the
// registry on demand, and so needs the [Environment] too.
//
//go:embed bus.conf
var BusConfig []byte

// Environment is what apps need in theirs to be readable on the bus at that address. ACCESSIBILITY_ENABLED and
// QT_ACCESSIBILITY are left out, because either has Chromium build a tree of its own.
func Environment(address string) []string {
	return []string{"AT_SPI_BUS_ADDRESS=" + address, "GTK_A11Y=atspi", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1"}
}

// dialLimit allows for the registry being started on demand.
const dialLimit = 30 * time.Second

// Bus is a connection to the accessibility bus. Any number of Drivers can share it.
type Bus struct{ conn *dbus.Conn }

// Dial connects to an accessibility bus. It tries no other address, and ctx bounds only the dialling.
func Dial(ctx context.Context, address string) (*Bus, error) {
	ctx, cancel := context.WithTimeout(ctx, dialLimit)
	defer cancel()
	conn, err := connect(ctx, address, (*dbus.Conn).Hello)
	if err != nil {
		return nil, fmt.Errorf("connect to the accessibility bus: %w", err)
	}
	if err := conn.Object(
		desktop.App,
		desktop.Path,
	).CallWithContext(ctx, accessibleInterface+".GetChildren", 0).Err; err != nil {
		conn.Close()
		return nil, fmt.Errorf("start the accessibility registry, which at-spi2-core provides: %w", err)
	}
	return &Bus{conn}, nil
}

// connect takes one local socket only: other kinds of address can reach the network or look for the Host's bus.
func connect(ctx context.Context, address string, greet func(*dbus.Conn) error) (*dbus.Conn, error) {
	if !strings.HasPrefix(address, "unix:") || strings.Contains(address, ";") {
		return nil, fmt.Errorf("%q is not the address of a local socket", address)
	}
	conn, err := dbus.Dial(address)
	if err != nil {
		return nil, err
	}
	keep := context.AfterFunc(ctx, func() { conn.Close() })
	err = conn.Auth(nil)
	if err == nil {
		err = greet(conn)
	}
	if !keep() {
		err = context.Cause(ctx)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// Close ends the connection, and with it any call under way.
func (b *Bus) Close() { b.conn.Close() }

// Done is closed once the connection has broken or been closed.
func (b *Bus) Done() <-chan struct{} { return b.conn.Context().Done() }
