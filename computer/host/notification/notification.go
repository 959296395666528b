// Package notification shows desktop notifications on the Host, over D-Bus. They never take the focus, and below
// critical urgency the notification server holds them back during Do Not Disturb.
package notification

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"omacrew/computer/host/session"
)

const (
	service     = "org.freedesktop.Notifications"
	path        = "/org/freedesktop/Notifications"
	appID       = "org.omacrew.Omacrew"
	callTimeout = 5 * time.Second
)

// Urgency is that of the specification.
type Urgency byte

// The urgencies.
const (
	Low Urgency = iota
	Normal
	Critical
)

// Note is plain text.
type Note struct {
	Title, Body string
	Urgency     Urgency
	// Open names what a click on it does. With none, a click does nothing.
	Open string
}

// Shown is a Note that the server has taken. Close it.
type Shown struct {
	conn    *dbus.Conn
	id      uint32
	signals chan *dbus.Signal
}

// connect gives up when ctx ends, but the connection outlives it.
func connect(ctx context.Context, s session.Session) (*dbus.Conn, error) {
	address := s.Get("DBUS_SESSION_BUS_ADDRESS")
	if address == "" {
		return nil, errors.New("This needs a session bus, and none is running for this user.")
	}
	// In order, so that a click is not overtaken by the closing that follows it.
	conn, err := dbus.Dial(address, dbus.WithSignalHandler(dbus.NewSequentialSignalHandler()))
	if err == nil {
		defer context.AfterFunc(ctx, func() { conn.Close() })()
		if err = conn.Auth(nil); err == nil {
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

func noServer(err error) error {
	return fmt.Errorf("This needs a notification server, such as mako, and none answers: %w", err)
}

// Server returns the name of the notification server. It does not start one.
func Server(ctx context.Context, s session.Session) (name string, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	conn, err := connect(ctx, s)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	var rest string
	if err := conn.Object(service, path).CallWithContext(ctx, service+".GetServerInformation", dbus.FlagNoAutoStart).Store(&name, &rest, &rest, &rest); err != nil {
		return "", noServer(err)
	}
	return name, nil
}

var markup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// sendable drops what D-Bus cannot carry, which the title of a window may hold.
func sendable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\ufffd")
}

// Show hands a Note to the server.
func Show(ctx context.Context, s session.Session, note Note) (*Shown, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	conn, err := connect(ctx, s)
	if err != nil {
		return nil, err
	}
	shown, server := &Shown{conn: conn, signals: make(chan *dbus.Signal, 16)}, conn.Object(service, path)
	var abilities, actions []string
	err = server.CallWithContext(ctx, service+".GetCapabilities", 0).Store(&abilities)
	note.Title, note.Body, note.Open = sendable(note.Title), sendable(note.Body), sendable(note.Open)
	if slices.Contains(abilities, "body-markup") {
		note.Body = markup.Replace(note.Body)
	}
	if err == nil && note.Open != "" {
		actions = []string{"default", note.Open}
		conn.Signal(shown.signals)
		err = conn.AddMatchSignalContext(ctx, dbus.WithMatchSender(service), dbus.WithMatchInterface(service))
	}
	if err == nil {
		hints := map[string]dbus.Variant{"urgency": dbus.MakeVariant(byte(note.Urgency)), "desktop-entry": dbus.MakeVariant(appID)}
		err = server.CallWithContext(ctx, service+".Notify", 0, "Omacrew", uint32(0), appID, note.Title, note.Body, actions, hints, int32(-1)).Store(&shown.id)
	}
	if err != nil {
		conn.Close()
		return nil, noServer(err)
	}
	return shown, nil
}

// Clicked waits until the Note is clicked, or else has gone or ctx has ended.
func (s *Shown) Clicked(ctx context.Context) bool {
	for {
		select {
		case <-ctx.Done():
			return false
		case signal, open := <-s.signals:
			if !open {
				return false
			}
			if len(signal.Body) == 0 || signal.Body[0] != s.id {
				continue
			}
			switch signal.Name {
			case service + ".ActionInvoked":
				return true
			case service + ".NotificationClosed":
				return false
			}
		}
	}
}

// Withdraw takes the Note off the screen, if it is still there.
func (s *Shown) Withdraw() {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	s.conn.Object(service, path).CallWithContext(ctx, service+".CloseNotification", 0, s.id)
}

// Close leaves the Note to the server.
func (s *Shown) Close() { s.conn.Close() }
