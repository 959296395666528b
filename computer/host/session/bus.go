package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/godbus/dbus/v5"
)

// BusTimeout is how long a call on the session bus may take.
const BusTimeout = 5 * time.Second

// Bus opens a connection of the caller's own, whose signals arrive in order. It gives up when ctx ends, but the
// connection outlives that.
func (s Session) Bus(ctx context.Context) (*dbus.Conn, error) {
	address := s.Get("DBUS_SESSION_BUS_ADDRESS")
	if address == "" {
		return nil, errors.New("This needs a session bus, and none is running for this user.")
	}
	ctx, cancel := context.WithTimeout(ctx, BusTimeout)
	defer cancel()
	conn, err := dbus.Dial(address, dbus.WithSignalHandler(dbus.NewSequentialSignalHandler()))
	if err == nil {
		defer context.AfterFunc(ctx, func() { conn.Close() })()
		err = conn.Auth(nil)
		if err == nil {
			err = conn.Hello()
		}
		if err != nil {
			conn.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("The session bus does not answer: %w", err)
	}
	return conn, nil
}

// SystemBusAddress is where logind is.
func (s Session) SystemBusAddress() string {
	return cmp.Or(s.Get("DBUS_SYSTEM_BUS_ADDRESS"), "unix:path=/run/dbus/system_bus_socket")
}

// Caller is the process behind a call on a bus.
func Caller(conn *dbus.Conn, sender dbus.Sender) (pid int, err error) {
	ctx, cancel := context.WithTimeout(conn.Context(), BusTimeout)
	defer cancel()
	var found uint32
	err = conn.BusObject().CallWithContext(
		ctx, "org.freedesktop.DBus.GetConnectionUnixProcessID", 0, string(sender),
	).Store(&found)
	return int(found), err
}
