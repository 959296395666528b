// Package awake keeps the computer from suspending while a Bot works.
package awake

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
	"syscall"

	"github.com/godbus/dbus/v5"

	"omacrew/computer/host/session"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// Store says whether anything is at work.
type Store interface {
	Settings() (store.Settings, error)
	RunningTurns() ([]store.Turn, error)
	Requests() ([]store.Request, error)
}

// Run follows the Turns until ctx ends.
func Run(ctx context.Context, from Store, events *bus.Bus, findSession session.Finder) {
	changes := events.Subscribe(bus.ThreadChanged, bus.RequestsChanged, bus.SettingsChanged, bus.BotChanged)
	defer changes.Close()
	release := func() {}
	defer func() { release() }()
	var wasNeeded, hasFailed bool
	for more := true; more; more = changes.Await(ctx) {
		needed, err := isNeeded(from)
		if err != nil {
			slog.Warn("could not read whether a Bot is at work", "error", err)
			continue
		}
		if needed == wasNeeded {
			continue
		}
		wasNeeded = needed
		release()
		release = func() {}
		if !needed {
			continue
		}
		lock, err := lockSleep(ctx, findSession())
		if err == nil {
			release = func() { lock.Close() }
		} else if !hasFailed {
			slog.Info("the computer cannot be kept awake", "error", err)
		}
		hasFailed = err != nil
	}
}

// isNeeded leaves out a Turn that waits for the person, which may take all night.
func isNeeded(from Store) (bool, error) {
	turns, err := from.RunningTurns()
	if err != nil || len(turns) == 0 {
		return false, err
	}
	settings, settingsErr := from.Settings()
	requests, requestsErr := from.Requests()
	working := slices.ContainsFunc(turns, func(turn store.Turn) bool {
		return !slices.ContainsFunc(requests, func(request store.Request) bool { return request.Thread == turn.Thread })
	})
	return settings.StayAwake && working, errors.Join(settingsErr, requestsErr)
}

// lockSleep takes a lock from logind, which holds until the file is closed. It is on sleep, since one on idleness
// would also keep the screen from locking.
func lockSleep(ctx context.Context, s session.Session) (*os.File, error) {
	ctx, cancel := context.WithTimeout(ctx, session.BusTimeout)
	defer cancel()
	conn, err := dbus.Connect(s.SystemBusAddress(), dbus.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	logind := conn.Object("org.freedesktop.login1", "/org/freedesktop/login1")
	var lock dbus.UnixFD
	call := logind.CallWithContext(ctx, "org.freedesktop.login1.Manager.Inhibit", 0,
		"sleep", "Omacrew", i18n.T("A Bot is at work"), "block")
	if err := call.Store(&lock); err != nil {
		return nil, err
	}
	syscall.CloseOnExec(int(lock)) // or an app that we launch would hold it
	return os.NewFile(uintptr(lock), "sleep lock"), nil
}
