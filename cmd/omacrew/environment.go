package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// hostVariables lead a program to the person's own desktop.
var hostVariables = []string{
	"DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "SWAYSOCK", "I3SOCK", "NIRI_SOCKET",
	"HYPRLAND_INSTANCE_SIGNATURE", "XDG_ACTIVATION_TOKEN", "DESKTOP_STARTUP_ID", "BROWSER",
}

// agentEnvironment is the person's environment, so that an Agent has their HOME, keys and tools, except that
// windows and pages go to the Bot Computer.
func agentEnvironment(display, opener string) []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "PATH" || slices.Contains(hostVariables, name)
	})
	return append(env, "WAYLAND_DISPLAY="+display, "BROWSER="+opener, "PATH="+filepath.Dir(opener)+":"+os.Getenv("PATH"))
}
