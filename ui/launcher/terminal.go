// Package launcher opens programs on the Host for the person.
//
// These are the only children that are not supervised. They are the person's own: a sign-in may start their
// browser, which must neither end with Omacrew nor count as a Bot.
package launcher

import (
	"os"
	"os/exec"
	"syscall"

	"omacrew/resources/i18n"
)

// Terminal opens the person's terminal in a folder, running a command or else their shell. It looks through
// PATH, so it is not for the main thread.
func Terminal(folder string, command ...string) error {
	// Omarchy sets up xdg-terminal-exec, which takes the command as it is. The others want -e.
	for _, name := range []string{"xdg-terminal-exec", os.Getenv("TERMINAL"), "alacritty", "ghostty", "kitty", "foot", "x-terminal-emulator", "xterm"} {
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

func detach(folder, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.SysProcAttr = folder, &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // only reaps it
	return nil
}
