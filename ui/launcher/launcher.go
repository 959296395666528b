// Package launcher opens programs on the Host for the person.
//
// These are the only children that are not supervised. They are the person's own: a sign-in may start their
// browser, which must neither end with Omacrew nor count as a Bot. They look through PATH, so none is for the
// main thread.
package launcher

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/shlex"

	"omacrew/resources/i18n"
)

// Terminal opens the person's terminal in a folder, running a command or else their shell.
func Terminal(folder string, command ...string) error {
	// Omarchy sets up xdg-terminal-exec, which takes the command as it is. The others want -e.
	for _, name := range []string{"xdg-terminal-exec", os.Getenv("TERMINAL"), "alacritty", "ghostty", "kitty", "foot",
		"x-terminal-emulator", "xterm"} {
		if _, err := exec.LookPath(name); err != nil {
			continue
		}
		if name != "xdg-terminal-exec" && len(command) > 0 {
			command = append([]string{"-e"}, command...)
		}
		return detach(folder, name, command...)
	}
	return i18n.Errorf("No terminal was found. Install one, or name it in the variable TERMINAL.")
}

// Editor opens a folder in the person's editor.
func Editor(folder string) error {
	return edit(folder, func(string) []string { return []string{folder} })
}

// EditorAt opens a file in the person's editor, at a line if the editor is one that is known.
func EditorAt(file string, line int) error {
	if _, err := os.Stat(file); err != nil {
		return i18n.Errorf("“%s” is no longer there.", filepath.Base(file))
	}
	return edit(filepath.Dir(file), func(editor string) []string {
		place := fmt.Sprintf("%s:%d", file, line)
		switch filepath.Base(editor) {
		case "nvim", "vim", "vi", "nano", "micro", "emacs", "emacsclient", "kak", "gedit", "gnome-text-editor":
			return []string{fmt.Sprint("+", line), file}
		case "code", "codium", "code-insiders", "cursor", "windsurf":
			return []string{"--goto", place}
		case "hx", "helix", "zed", "zeditor", "subl", "sublime_text", "fresh":
			return []string{place}
		}
		return []string{file}
	})
}

// edit starts the editor in a folder, with the arguments that suit its program.
func edit(folder string, arguments func(editor string) []string) error {
	command, splitErr := shlex.Split(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")))
	if _, err := exec.LookPath("omarchy-launch-editor"); err == nil {
		return detach(folder, "omarchy-launch-editor", arguments(omarchysEditor())...)
	}
	if splitErr != nil || len(command) == 0 {
		return i18n.Errorf("No editor is set. Name yours in the variable EDITOR.")
	}
	return Terminal(folder, append(command, arguments(command[0])...)...)
}

// omarchysEditor is the one that its launcher picks. Omarchy 4 keeps the choice in a file, and Omarchy 3 in EDITOR.
func omarchysEditor() string {
	chosen, _ := os.ReadFile(
		filepath.Join(os.Getenv("HOME"), ".local/state/omarchy/defaults/editor"),
	) // or it is the default
	editor := cmp.Or(strings.TrimSpace(string(chosen)), os.Getenv("EDITOR"))
	if _, err := exec.LookPath(editor); err != nil {
		return "nvim"
	}
	return editor
}

// Open opens a link, or the file or folder at an absolute path, in the app that the person uses for it.
func Open(target string) error {
	if filepath.IsAbs(target) {
		if _, err := os.Stat(target); err != nil {
			return i18n.Errorf("“%s” is no longer there.", filepath.Base(target))
		}
	} else if link, err := url.Parse(target); err != nil || link.Scheme == "" { // which also keeps out options
		return i18n.Errorf("“%s” is not a link that can be opened.", target)
	}
	if err := detach("/", "xdg-open", target); !errors.Is(err, exec.ErrNotFound) {
		return err
	}
	return i18n.Errorf("Opening things takes xdg-open. Install the package “xdg-utils”.")
}

func detach(folder, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.SysProcAttr = folder, &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // only reaps it
	return nil
}
