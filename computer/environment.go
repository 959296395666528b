package computer

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Our files in the runtime folder.
const (
	waylandSocket = "wayland-1" // the first name that Sway tries
	displaySocket = "display"   // ours, which leads there
	swaySocket    = "sway.sock"
	swayConfig    = "sway.conf"
	readyPipe     = "ready"
	vncPrefix     = "vnc-"
)

func (c Config) runtimeFile(name string) string { return filepath.Join(c.RuntimeDir, name) }

// environment is what Sway and the programs outside Bots' sandboxes have in common. It takes nothing from ours, which describes the Host.
func (c Config) environment() []string {
	return []string{
		"PATH=" + c.Path,
		"HOME=" + c.ProfileDir,
		"LANG=C.UTF-8",
		"SHELL=/bin/sh",
		"XDG_RUNTIME_DIR=" + c.RuntimeDir,
		"XDG_SESSION_TYPE=wayland",
	}
}

// directEnvironment leads straight to Sway, and so is only for our own programs and the person's.
func (d *desktop) directEnvironment() []string {
	return append(d.config.environment(), "WAYLAND_DISPLAY="+d.config.runtimeFile(waylandSocket))
}

// outsideEnvironment is for the apps of a Bot with full access.
func (s *screen) outsideEnvironment() []string {
	d, sockets := s.desktop, s.buses.sockets
	env := append(d.config.environment(), "WAYLAND_DISPLAY="+d.config.Display())
	if d.x11Display != "" {
		env = append(env, "DISPLAY="+d.x11Display)
	}
	return append(env, sockets.busVariables(sockets.outsideBus())...)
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
	ours := []string{waylandSocket, waylandSocket + ".lock", swaySocket, readyPipe}
	for _, entry := range entries {
		if name := entry.Name(); slices.Contains(ours, name) || strings.HasPrefix(name, vncPrefix) {
			if err := os.Remove(c.runtimeFile(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}
