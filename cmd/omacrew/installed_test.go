package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/shlex"
	"gopkg.in/ini.v1"

	"omacrew/data"
)

const activatingBus = `<busconfig>
  <listen>unix:path=%s</listen>
  <servicedir>%s</servicedir>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`

// entryCommand is what a launcher runs for a group of a desktop entry, when it has no files to open.
func entryCommand(t *testing.T, entry, group string) []string {
	t.Helper()
	file, err := ini.LoadSources(ini.LoadOptions{IgnoreInlineComment: true, PreserveSurroundedQuote: true}, entry)
	if err != nil {
		t.Fatal(err)
	}
	command, err := shlex.Split(file.Section(group).Key("Exec").String())
	if err != nil || len(command) == 0 {
		t.Fatalf("[%s] has the command %q (%v)", group, command, err)
	}
	return slices.DeleteFunc(command, func(argument string) bool { return argument == "%U" })
}

func TestTheInstalledAppDoesTheMainJob(t *testing.T) {
	prefix := os.Getenv("OMACREW_TEST_PREFIX")
	if prefix == "" {
		t.Skip("build-aux/check-release runs this on what it has installed")
	}
	r := newRig(t)
	// Pi is in the person's own folder of programs, which is not on PATH.
	node, _ := exec.LookPath("node")
	pi, _ := exec.LookPath("pi") // the rig requires it
	own := filepath.Dir(r.homeFile(".local/bin/other", ""))
	if err := os.Symlink(pi, filepath.Join(own, "pi")); err != nil {
		t.Fatal(err)
	}
	bus := r.inHome("bus")
	r.env = append(r.env, "PATH="+filepath.Dir(node)+":/usr/bin:/bin", "DBUS_SESSION_BUS_ADDRESS=unix:path="+bus)
	config := r.homeFile(
		"bus.conf",
		fmt.Sprintf(activatingBus, bus, filepath.Join(prefix, "share", "dbus-1", "services")),
	)
	r.Start(r.env, "dbus-daemon", "--nofork", "--nosyslog", "--config-file="+config)
	r.Await("the bus", func() bool {
		return r.command("gdbus", "wait", "--session", "org.freedesktop.DBus").Run() == nil
	})

	entry := filepath.Join(prefix, "share", "applications", data.AppID+".desktop")
	r.fillAForm(func() {
		command := entryCommand(t, entry, "Desktop Entry")
		r.run(command[0], command[1:]...)
	}, func() {
		r.must("gapplication", "launch", data.AppID)
		r.Find("window", "Omacrew")
	})

	act := func(action string) {
		command := entryCommand(t, entry, "Desktop Action "+action)
		r.must(command[0], command[1:]...)
	}
	act("inbox")
	r.Find("toggle button", "Pause All Bots")
	act("quick-ask")
	r.Find("window", "Quick Ask")
	r.must(filepath.Join(prefix, "bin", "omacrewctl"), "quit")
	r.AwaitGone("window", "Omacrew")
}
