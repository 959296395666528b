package computer

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"
)

// Our files in the runtime folder.
const (
	waylandSocket = "wayland-1" // the first name that Sway tries
	standbySocket = "standby"   // ours, for while Sway is down
	displayLink   = "display"   // leads to one of those two
	swaySocket    = "sway.sock"
	swayConfig    = "sway.conf"
	readyPipe     = "ready"
	busSocket     = "bus"
	vncPrefix     = "vnc-"
)

func (c Config) runtimeFile(name string) string { return filepath.Join(c.RuntimeDir, name) }

func (c Config) busAddress() string {
	return "unix:path=" + dbus.EscapeBusAddressValue(c.runtimeFile(busSocket))
}

// environment is what Sway and apps have in common. It takes nothing from ours, which describes the Host.
func (c Config) environment() []string {
	return []string{
		"PATH=" + c.Path,
		"HOME=" + c.ProfileDir,
		"LANG=C.UTF-8",
		"SHELL=/bin/sh",
		"XDG_RUNTIME_DIR=" + c.RuntimeDir,
		"XDG_SESSION_TYPE=wayland",
		"DBUS_SESSION_BUS_ADDRESS=" + c.busAddress(),
	}
}

// makeRuntimeDir keeps the folder private, as the sockets have no other guard.
func (c Config) makeRuntimeDir() error {
	if err := os.MkdirAll(c.RuntimeDir, 0o700); err != nil {
		return err
	}
	return os.Chmod(c.RuntimeDir, 0o700)
}

// prepareFolders also clears away the files of an earlier run, and no others.
func (c Config) prepareFolders() error {
	for _, dir := range []string{c.ProfileDir, c.Workspace} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	if err := c.makeRuntimeDir(); err != nil {
		return err
	}
	entries, err := os.ReadDir(c.RuntimeDir)
	if err != nil {
		return err
	}
	ours := []string{waylandSocket, waylandSocket + ".lock", swaySocket, readyPipe, busSocket}
	for _, entry := range entries {
		if name := entry.Name(); slices.Contains(ours, name) || strings.HasPrefix(name, vncPrefix) {
			if err := os.Remove(c.runtimeFile(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}
