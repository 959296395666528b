package compositor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"

	"omacrew/computer/host/session"
)

// lockers run only while the screen is locked. The kernel cuts a name to 15 bytes.
var lockers = []string{
	"swaylock",
	"swaylock-plugin",
	"hyprlock",
	"gtklock",
	"waylock",
	"i3lock",
	"slock",
	"xsecurelock",
	"xlock",
	"xtrlock",
	"physlock",
	"kscreenlocker_g",
	"xscreensaver-au",
}

// screenSavers always run, and say on the session bus whether they cover the screen.
var screenSavers = []string{
	"org.freedesktop.ScreenSaver",
	"org.gnome.ScreenSaver",
	"org.cinnamon.ScreenSaver",
	"org.mate.ScreenSaver",
	"org.xfce.ScreenSaver",
}

// seemsLocked is for desktops that do not tell. Any one sign is enough.
func seemsLocked(ctx context.Context, s session.Session) (bool, error) {
	if lockerRuns() {
		return true, nil
	}
	if locked, err := logindLocked(ctx, s); locked || err != nil {
		return locked, err
	}
	return screenSaverActive(ctx, s)
}

// lockerRuns counts every user's processes, since some lockers change their user.
func lockerRuns() bool {
	entries, _ := os.ReadDir("/proc")
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		if first := entry.Name()[0]; first < '0' || first > '9' {
			return false
		}
		name, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "comm"))
		if !slices.Contains(lockers, strings.TrimSpace(string(name))) {
			return false
		}
		commandLine, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "cmdline"))
		return len(commandLine) > 0 // a zombie has none
	})
}

func logindLocked(ctx context.Context, s session.Session) (bool, error) {
	return lockedOnBus(ctx, s.SystemBusAddress(), "logind", func(bus *dbus.Conn) bool {
		var properties map[string]dbus.Variant
		err := bus.Object("org.freedesktop.login1", "/org/freedesktop/login1/session/auto").
			Call(
				"org.freedesktop.DBus.Properties.GetAll", dbus.FlagNoAutoStart, "org.freedesktop.login1.Session",
			).Store(&properties)
		return err == nil && (properties["LockedHint"].Value() == true || properties["Active"].Value() == false)
	})
}

func screenSaverActive(ctx context.Context, s session.Session) (bool, error) {
	address := s.Get("DBUS_SESSION_BUS_ADDRESS")
	if address == "" {
		return false, nil
	}
	return lockedOnBus(ctx, address, "the session bus", func(bus *dbus.Conn) bool {
		return slices.ContainsFunc(screenSavers, func(name string) (active bool) {
			path := dbus.ObjectPath("/" + strings.ReplaceAll(name, ".", "/"))
			return bus.Object(name, path).Call(name+".GetActive", dbus.FlagNoAutoStart).Store(&active) == nil && active
		})
	})
}

// lockedOnBus takes a missing bus or service for no sign of a lock. One that hangs is an error that names who.
func lockedOnBus(ctx context.Context, address, who string, ask func(*dbus.Conn) bool) (bool, error) {
	slow := fmt.Errorf("%s did not answer in time. The computer may be very busy; try again.", who)
	ctx, cancel := context.WithTimeoutCause(ctx, session.BusTimeout, slow)
	defer cancel()
	bus, err := dbus.Connect(address, dbus.WithContext(ctx))
	if err != nil {
		return false, context.Cause(ctx)
	}
	defer bus.Close()
	if ask(bus) {
		return true, nil
	}
	return false, context.Cause(ctx)
}
