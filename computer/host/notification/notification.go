// Package notification shows desktop notifications on the Host, over D-Bus. They never take the focus, and below
// critical urgency the notification server holds them back during Do Not Disturb.
package notification

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"

	"omacrew/computer/host/session"
	"omacrew/data"
)

const (
	service = "org.freedesktop.Notifications"
	path    = "/org/freedesktop/Notifications"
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
	// Button labels one, on servers that draw any. It needs Open.
	Button string
	// Stays asks the server not to let it expire.
	Stays bool
}

// Shown is a Note that the server has taken. Close it.
type Shown struct {
	conn    *dbus.Conn
	id      uint32
	signals chan *dbus.Signal
}

func noServer(err error) error {
	return fmt.Errorf("This needs a notification server, such as mako, and none answers: %w", err)
}

// Server returns the name of the notification server. It does not start one.
func Server(ctx context.Context, s session.Session) (name string, err error) {
	ctx, cancel := context.WithTimeout(ctx, session.BusTimeout)
	defer cancel()
	conn, err := s.Bus(ctx)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	return serverName(ctx, conn.Object(service, path), dbus.FlagNoAutoStart)
}

func serverName(ctx context.Context, server dbus.BusObject, flags dbus.Flags) (name string, err error) {
	var rest string
	err = server.CallWithContext(ctx, service+".GetServerInformation", flags).Store(&name, &rest, &rest, &rest)
	if err != nil {
		return "", noServer(err)
	}
	return name, nil
}

// keepsOnlyCritical reports whether the server is Omarchy 4's shell, which lets every other Note expire. Unlike many
// servers, it holds a critical one back during Do Not Disturb.
func keepsOnlyCritical(ctx context.Context, server dbus.BusObject) bool {
	name, err := serverName(ctx, server, 0)
	return err == nil && name == "quickshell"
}

var markup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// sendable drops what D-Bus cannot carry, which the title of a window may hold.
func sendable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\ufffd")
}

// Show hands a Note to the server.
func Show(ctx context.Context, s session.Session, note Note) (*Shown, error) {
	ctx, cancel := context.WithTimeout(ctx, session.BusTimeout)
	defer cancel()
	conn, err := s.Bus(ctx)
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
		actions = []string{string(Clicked), note.Open}
		if note.Button != "" {
			actions = append(actions, string(Pressed), note.Button)
		}
		conn.Signal(shown.signals)
		err = conn.AddMatchSignalContext(ctx, dbus.WithMatchSender(service), dbus.WithMatchInterface(service))
	}
	if err == nil && note.Stays && keepsOnlyCritical(ctx, server) {
		note.Urgency = Critical
	}
	if err == nil {
		hints := map[string]dbus.Variant{
			"urgency":       dbus.MakeVariant(byte(note.Urgency)),
			"desktop-entry": dbus.MakeVariant(data.AppID),
		}
		expiry := int32(-1) // the server's own
		if note.Stays {
			expiry = 0
		}
		err = server.CallWithContext(
			ctx, service+".Notify", 0, "Omacrew", uint32(0), data.AppID, note.Title, note.Body, actions, hints, expiry,
		).Store(&shown.id)
	}
	if err != nil {
		conn.Close()
		return nil, noServer(err)
	}
	return shown, nil
}

// Choice is what the person has done with a Note.
type Choice string

// The choices. Ignored covers a Note that has been dismissed or has expired.
const (
	Ignored Choice = ""
	Clicked Choice = "default"
	Pressed Choice = "button"
)

// Choice waits until the Note is chosen, or else has gone or ctx has ended. Some servers add a token with which a
// window may take the focus.
func (s *Shown) Choice(ctx context.Context) (_ Choice, token string) {
	for {
		select {
		case <-ctx.Done():
			return Ignored, ""
		case signal, open := <-s.signals:
			if !open {
				return Ignored, ""
			}
			if len(signal.Body) < 2 || signal.Body[0] != s.id {
				continue
			}
			switch text, _ := signal.Body[1].(string); signal.Name {
			case service + ".ActivationToken":
				token = text
			case service + ".ActionInvoked":
				return Choice(text), token
			case service + ".NotificationClosed":
				return Ignored, ""
			}
		}
	}
}

// Withdraw takes the Note off the screen, if it is still there.
func (s *Shown) Withdraw() {
	ctx, cancel := context.WithTimeout(context.Background(), session.BusTimeout)
	defer cancel()
	s.conn.Object(service, path).CallWithContext(ctx, service+".CloseNotification", 0, s.id)
}

// Close leaves the Note to the server.
func (s *Shown) Close() { s.conn.Close() }
