package computer

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"omacrew/computer/browser"
	"omacrew/resources/i18n"
)

// program is something that the Bot Computer is made of. Packages have the same names on Arch and Debian.
type program struct {
	name, command, pkg string
	refusesRoot        bool
}

var (
	swayProgram     = program{name: "Sway", command: "sway", pkg: "sway", refusesRoot: true}
	busProgram      = program{name: "D-Bus", command: "dbus-daemon", pkg: "dbus"}
	vncProgram      = program{name: "WayVNC", command: "wayvnc", pkg: "wayvnc"}
	chromiumProgram = program{name: "Chromium", command: browser.Program, pkg: "chromium", refusesRoot: true}
	// The accessibility bus starts this one.
	accessibilityProgram = program{name: "AT-SPI (at-spi2-core)"}
)

// Missing lists the packages to install for the programs that are absent.
func (c *Computer) Missing() (packages []string) {
	for _, p := range []program{swayProgram, busProgram, vncProgram, chromiumProgram} {
		if !c.config.installed(p.command) {
			packages = append(packages, p.pkg)
		}
	}
	return packages
}

func (c Config) installed(command string) bool {
	for _, dir := range filepath.SplitList(c.Path) {
		if _, err := exec.LookPath(filepath.Join(dir, command)); err == nil && filepath.IsAbs(dir) {
			return true
		}
	}
	return false
}

// StartError reports that Sway, D-Bus, WayVNC or Chromium is missing or failed to start, or that there is no room
// for a Screen. Nothing retries by itself; the next call that needs the program does.
type StartError struct {
	// Summary is one translated sentence for the person.
	Summary string
	// Details holds the cause and the program's output.
	Details string
}

func (e *StartError) Error() string { return e.Summary }

// startError explains why the program did not start. A start that the caller gave up is not the program's fault.
func (p program) startError(ctx context.Context, cause error, output string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	e := &StartError{Details: strings.TrimSpace(cause.Error() + "\n" + output)}
	switch {
	case errors.Is(cause, exec.ErrNotFound):
		e.Summary = i18n.Sprintf("The Bot Computer needs %s: install the package “%s”.", p.name, p.pkg)
	case p.refusesRoot && os.Geteuid() == 0 && strings.Contains(e.Details, "root"):
		e.Summary = i18n.Sprintf("%s refuses to run as root: start Omacrew as an ordinary user.", p.name)
	default:
		e.Summary = i18n.Sprintf("%s failed to start on the Bot Computer.", p.name)
	}
	return e
}
