package notification_test

import (
	"context"
	"net"
	"path/filepath"
	"slices"
	"testing"

	"omacrew/build-aux/testbed"
	"omacrew/computer/host/hosttest"
	"omacrew/computer/host/notification"
	"omacrew/computer/host/session"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func TestANoteLearnsOnlyItsOwnFate(t *testing.T) {
	host := hosttest.NewHost(t)
	server := hosttest.NewNotifications(t, host.Bus())
	ctx, cancel := context.WithTimeout(t.Context(), testbed.Patience)
	defer cancel()
	show := func() (*notification.Shown, uint32) {
		shown, err := notification.Show(
			ctx,
			host.Finder()(),
			notification.Note{Title: "Clo\x00se \xff?", Urgency: notification.Normal, Open: "Review"},
		)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(shown.Close)
		note := testbed.Receive(t, server.Shown, "the note")
		if note.App != "Omacrew" || note.Title != "Close \ufffd?" ||
			!slices.Equal(note.Actions, []string{"default", "Review"}) {
			t.Errorf("the server got %+v", note)
		}
		return shown, note.ID
	}
	clicked, clickedID := show()
	dismissed, dismissedID := show()
	withdrawn, withdrawnID := show()
	for other := range uint32(40) {
		server.Click(100 + other)
	}
	server.Click(clickedID)
	server.Dismiss(dismissedID)
	withdrawn.Withdraw()
	if id := testbed.Receive(t, server.Closed, "the withdrawal"); id != withdrawnID {
		t.Errorf("%d was withdrawn, want %d", id, withdrawnID)
	}
	wasClicked := func(shown *notification.Shown) bool {
		choice, _ := shown.Choice(ctx)
		return choice == notification.Clicked
	}
	got := []bool{wasClicked(clicked), wasClicked(dismissed), wasClicked(withdrawn)}
	if !slices.Equal(got, []bool{true, false, false}) || ctx.Err() != nil {
		t.Errorf("clicked: %v, %v", got, ctx.Err())
	}
}

func TestAHungBusIsGivenUp(t *testing.T) {
	socket := filepath.Join(testbed.Dir(t), "bus")
	bus, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	defer bus.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error)
	go func() {
		_, err := notification.Show(
			ctx,
			session.Session{Env: []string{"DBUS_SESSION_BUS_ADDRESS=unix:path=" + socket}},
			notification.Note{Title: "Done"},
		)
		ended <- err
	}()
	conn, err := bus.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	cancel()
	if testbed.Receive(t, ended, "Show to give up") == nil {
		t.Error("Show succeeded")
	}
}

func TestANoteThatStaysIsCriticalOnlyWhereItMustBe(t *testing.T) {
	for name, want := range map[string]notification.Urgency{"quickshell": notification.Critical, "mako": notification.Normal} {
		host := hosttest.NewHost(t)
		server := hosttest.NewNotificationsNamed(t, host.Bus(), name)
		for stays, want := range map[bool]notification.Urgency{true: want, false: notification.Normal} {
			note := notification.Note{Title: "Ada needs you", Urgency: notification.Normal, Stays: stays}
			shown, err := notification.Show(t.Context(), host.Finder()(), note)
			if err != nil {
				t.Fatal(err)
			}
			shown.Close()
			if got := testbed.Receive(t, server.Shown, "the note").Urgency; got != byte(want) {
				t.Errorf("on %s, a Note that stays (%t) has the urgency %d", name, stays, got)
			}
		}
	}
}
