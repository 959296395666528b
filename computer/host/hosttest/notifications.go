package hosttest

import (
	"sync/atomic"
	"testing"

	"github.com/godbus/dbus/v5"
)

const (
	notificationService = "org.freedesktop.Notifications"
	notificationPath    = "/org/freedesktop/Notifications"
)

// Note is a notification as the server got it.
type Note struct {
	ID               uint32
	App, Title, Body string
	// Urgency is 0 for low, 1 for normal and 2 for critical.
	Urgency byte
	// Actions alternate between key and label.
	Actions []string
}

// Notifications stands in for a notification server that takes actions and markup. Each channel holds 256 values,
// and has its value before the sender has its answer.
type Notifications struct {
	Shown <-chan Note
	// Closed gives the ids that a sender withdrew.
	Closed <-chan uint32

	t      testing.TB
	server *notificationServer
}

// NewNotifications serves on a bus, such as [Host.Bus].
func NewNotifications(t testing.TB, busAddress string) *Notifications {
	t.Helper()
	return NewNotificationsNamed(t, busAddress, "stand-in")
}

// NewNotificationsNamed is [NewNotifications] for a server that says it is that one.
func NewNotificationsNamed(t testing.TB, busAddress, name string) *Notifications {
	t.Helper()
	server := &notificationServer{name: name, shown: make(chan Note, 256), closed: make(chan uint32, 256)}
	serve(t, busAddress, notificationService, func(conn *dbus.Conn) error {
		server.conn = conn
		return conn.Export(server, notificationPath, notificationService)
	})
	return &Notifications{Shown: server.shown, Closed: server.closed, t: t, server: server}
}

// Click invokes a Note's default action, which also dismisses it.
func (n *Notifications) Click(id uint32) {
	n.t.Helper()
	n.emit("ActionInvoked", id, "default")
	n.Dismiss(id)
}

// Dismiss closes a Note as the person would.
func (n *Notifications) Dismiss(id uint32) {
	n.t.Helper()
	n.emit("NotificationClosed", id, uint32(2))
}

func (n *Notifications) emit(signal string, values ...any) {
	n.t.Helper()
	if err := n.server.conn.Emit(notificationPath, notificationService+"."+signal, values...); err != nil {
		n.t.Fatalf("send %s: %v", signal, err)
	}
}

// notificationServer has the methods of the D-Bus interface.
type notificationServer struct {
	name   string
	conn   *dbus.Conn
	last   atomic.Uint32
	shown  chan Note
	closed chan uint32
}

func (*notificationServer) GetCapabilities() ([]string, *dbus.Error) {
	return []string{"actions", "body", "body-markup"}, nil
}

func (s *notificationServer) GetServerInformation() (name, vendor, version, specification string, err *dbus.Error) {
	return s.name, "Omacrew", "1", "1.2", nil
}

func (s *notificationServer) Notify(
	app string,
	id uint32,
	_, title, body string,
	actions []string,
	hints map[string]dbus.Variant,
	_ int32,
) (uint32, *dbus.Error) {
	if id == 0 {
		id = s.last.Add(1)
	}
	urgency, given := hints["urgency"].Value().(byte)
	if !given {
		urgency = 1
	}
	s.shown <- Note{ID: id, App: app, Title: title, Body: body, Urgency: urgency, Actions: actions}
	return id, nil
}

func (s *notificationServer) CloseNotification(id uint32) *dbus.Error {
	s.closed <- id
	if err := s.conn.Emit(notificationPath, notificationService+".NotificationClosed", id, uint32(3)); err != nil {
		return dbus.MakeFailedError(err)
	}
	return nil
}
