package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
	"omacrew/resources/xdg"
)

// linkFolder is the [client.LinkFolder] of a running app.
type linkFolder string

// linkFolderOf reports whether a command, as a shell would find it, is one of an app's links.
func linkFolderOf(command string) (linkFolder, bool) {
	path, err := exec.LookPath(command)
	dir := filepath.Dir(path)
	return linkFolder(dir), err == nil && filepath.Base(dir) == client.LinkFolder
}

func (f linkFolder) socket() string { return filepath.Join(string(f), "..", client.SocketName) }

// run stands in for a program of an Agent's shell. It returns only if it did not become that program.
func (f linkFolder) run(program string, args []string) error {
	name := filepath.Base(program)
	if name == client.OpenerName {
		return f.openPages(args)
	}
	if name == client.HyprctlName {
		return f.runHyprctl(args)
	}
	if command := commandForUWSM(name, args); len(command) > 0 {
		return f.run(command[0], command[1:])
	}
	path, err := realProgram(program)
	if err != nil {
		return err
	}
	env := os.Environ()
	if opensWindows(name, args) {
		if pages := pagesForSharedBrowser(name, args); len(pages) > 0 {
			return f.openPages(pages)
		}
		screen, err := callAt(f.socket(), client.EnterScreen, client.None{})
		if err != nil {
			return err
		}
		env = f.environmentOn(screen)
	}
	return become(path, args, env)
}

func (f linkFolder) runHyprctl(args []string) error {
	signature, err := callAt(f.socket(), client.FindHyprland, client.None{})
	if err != nil {
		return err
	}
	path, err := realProgram(client.HyprctlName)
	if err != nil {
		return err
	}
	if err := os.Setenv("HYPRLAND_INSTANCE_SIGNATURE", signature); err != nil {
		return err
	}
	return become(path, args, os.Environ())
}

// become returns only if it fails.
func become(path string, args, env []string) error {
	// The path is its name too, or a program that looks itself up on PATH would find the link.
	err := syscall.Exec(path, append([]string{path}, args...), env)
	return failure{&os.PathError{Op: "exec", Path: path, Err: err}, 126}
}

// realProgram looks a name up on PATH, past the links of this app and of any other.
func realProgram(program string) (string, error) {
	if strings.Contains(program, "/") {
		return program, nil
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		path, err := exec.LookPath(filepath.Join(dir, program))
		if err == nil && filepath.IsAbs(dir) && filepath.Base(dir) != client.LinkFolder {
			return path, nil
		}
	}
	return "", failure{i18n.Errorf("The program “%s” is not installed.", program), 127}
}

// environmentOn lays a Screen's variables over ours, and leaves out those that lead to the person's own folders.
func (f linkFolder) environmentOn(screen []string) []string {
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return filepath.Clean(dir) == string(f)
	})
	// What the person installed for themselves keeps its desktop entry, icons and schemas.
	base := xdg.Own()
	data := base.Data + ":" + strings.Join(base.SharedData, ":")
	overlay := slices.Concat(screen, []string{"PATH=" + strings.Join(path, ":"), "XDG_DATA_DIRS=" + data})
	kept := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, "XDG_") && strings.HasSuffix(name, "_HOME") ||
			slices.ContainsFunc(overlay, func(other string) bool { return strings.HasPrefix(other, name+"=") })
	})
	return append(kept, overlay...)
}
