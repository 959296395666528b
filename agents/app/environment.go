package app

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omacrew/agents/control/client"
	"omacrew/agents/driver/program"
	"omacrew/computer"
	"omacrew/resources/xdg"
)

// hostVariables lead a program to the person's own desktop, or keep it off the Bot Computer's.
var hostVariables = []string{
	// Displays and compositors.
	"DISPLAY",
	"XAUTHORITY",
	"WAYLAND_DISPLAY",
	"WAYLAND_SOCKET",
	"SWAYSOCK",
	"I3SOCK",
	"NIRI_SOCKET",
	"HYPRLAND_INSTANCE_SIGNATURE",
	"XDG_ACTIVATION_TOKEN",
	"DESKTOP_STARTUP_ID",
	"SESSION_MANAGER",
	"AT_SPI_BUS_ADDRESS",
	// Running apps that open windows when asked.
	"BROWSER",
	"ALACRITTY_SOCKET",
	"KITTY_LISTEN_ON",
	"WEZTERM_UNIX_SOCKET",
	"GNOME_TERMINAL_SERVICE",
	"GNOME_TERMINAL_SCREEN",
	"VSCODE_IPC_HOOK_CLI",
	// A toolkit's choice of X11, or of dialogs that the Host's portal draws.
	"XDG_SESSION_TYPE",
	"GDK_BACKEND",
	"QT_QPA_PLATFORM",
	"SDL_VIDEODRIVER",
	"SDL_VIDEO_DRIVER",
	"CLUTTER_BACKEND",
	"WINIT_UNIX_BACKEND",
	"MOZ_ENABLE_WAYLAND",
	"OZONE_PLATFORM",
	"ELECTRON_OZONE_PLATFORM_HINT",
	"GTK_USE_PORTAL",
	"QT_QPA_PLATFORMTHEME",
}

// instanceVariables say which Omacrew a program belongs to. One that a Bot runs must find this app.
var instanceVariables = []string{"OMACREW_*", "XDG_RUNTIME_DIR"}

// newSearch keeps the person's shell from bringing back what [agentEnvironment] leaves out.
func newSearch(env []string, display, links string) *program.Search {
	return &program.Search{
		Base:     agentEnvironment(env, display, links),
		Withheld: slices.Concat(hostVariables, instanceVariables),
		First:    links,
	}
}

// agentEnvironment is the person's environment, so that an Agent with full access has their HOME, keys and tools, except
// that windows and pages go to the Bot Computer.
func agentEnvironment(env []string, display, links string) []string {
	env = slices.DeleteFunc(slices.Clone(env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(hostVariables, name)
	})
	return append(env, "WAYLAND_DISPLAY="+display, "XDG_SESSION_TYPE=wayland", "ELECTRON_OZONE_PLATFORM_HINT=wayland",
		"BROWSER="+filepath.Join(links, client.OpenerName))
}

// personsEnvironment is that of Agents, with the keys and the PATH of the person's shell, but on their own desktop.
func personsEnvironment(own []string, search *program.Search) []string {
	isOfDesktop := func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(hostVariables, name)
	}
	env := slices.DeleteFunc(search.Env(), isOfDesktop)
	for i, variable := range env {
		if path, hasLinks := strings.CutPrefix(variable, "PATH="+search.First+":"); hasLinks {
			env[i] = "PATH=" + path
		}
	}
	for _, variable := range own {
		if isOfDesktop(variable) {
			env = append(env, variable)
		}
	}
	return env
}

// neverLinked are our own programs and the Agents', whose desktop apps may have the same names.
var neverLinked = []string{
	"omacrew",
	"omacrewctl",
	"pi",
	"claude",
	"codex",
	"opencode",
	"gemini",
	"copilot",
	"goose",
	"agent",
	"cursor-agent",
	"eca",
}

// linkPrograms fills the folder that is first on an Agent's PATH with links to omacrewctl, one for each program that
// could otherwise hand its window to the Host. Calls may overlap, and each takes in what has been installed or removed.
func linkPrograms(links, omacrewctl string, screens computer.Config) error {
	if err := os.MkdirAll(links, 0o700); err != nil {
		return err
	}
	names := slices.Concat(
		[]string{client.OpenerName},
		screens.Installed(append([]string{client.HyprctlName}, client.Launchers...)),
		screens.GraphicalPrograms(dataDirs()),
	)
	names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(neverLinked, name) })
	present, err := os.ReadDir(links)
	if err != nil {
		return err
	}
	for _, link := range present {
		if !slices.Contains(names, link.Name()) {
			_ = os.Remove(filepath.Join(links, link.Name())) // one that stays says that its program is not installed
		}
	}
	for _, name := range names {
		if err := os.Symlink(omacrewctl, filepath.Join(links, name)); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// dataDirs are where the person's desktop finds its entries.
func dataDirs() []string {
	base := xdg.Own()
	dirs := slices.Concat(base.SharedData, []string{base.Data, "/usr/local/share", "/usr/share"})
	for i, dir := range dirs {
		dirs[i] = filepath.Clean(dir)
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
