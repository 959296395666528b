package main_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/build-aux/testbed"
	"omacrew/computer/computertest"
	"omacrew/computer/sway"
)

// inShell has Ada run a script in a Thread, or in a new one for "", and returns the output and the Thread.
func (r rig) inShell(id, script string) (output, thread string) {
	r.t.Helper()
	arguments, err := json.Marshal(map[string]string{"command": script})
	if err != nil {
		r.t.Fatal(err)
	}
	r.Model.When(
		"Run it", agenttest.Answer{agenttest.Call("bash", string(arguments))}, agenttest.Answer{agenttest.Say("Ran.")},
	)
	thread = r.send("Ada", "Run it", "--wait", "--thread", id).Thread
	return r.Model.Last().LastMessage().Text, thread
}

// withAdaOutside is withAda without the sandbox.
func (r rig) withAdaOutside() {
	r.t.Helper()
	r.withAda()
	r.Must("bot", "edit", "Ada", "--access", "full")
}

// installApps puts the person's own programs on PATH: "single", which opens text files, and "unlisted", a foot
// that no desktop entry names.
func (r rig) installApps() {
	r.t.Helper()
	testbed.Require(r.t, "foot", "xterm", "gio", "gapplication", "chromium")
	foot, _ := exec.LookPath("foot")
	bin := filepath.Dir(r.WriteFile("bin/unlisted", "#!/bin/sh\nexec "+foot+` "$@"`))
	r.Env = append(r.Env, "PATH="+bin+":"+os.Getenv("PATH"))
	compile := `${CC:-cc} testdata/single.c -o "$0" $(${PKG_CONFIG:-pkg-config} --cflags --libs gtk4) $CGO_LDFLAGS`
	if output, err := exec.Command("sh", "-c", compile, filepath.Join(bin, "single")).CombinedOutput(); err != nil {
		r.t.Fatalf("%v\n%s", err, output)
	}
	r.WriteFile(
		".local/share/applications/mimeapps.list",
		"[Default Applications]\ntext/plain=org.example.Single.desktop\n",
	)
}

// awaitSway waits until something else has provisioned a Screen, and connects to the Bot Computer's Sway.
func (r rig) awaitSway() *sway.Client {
	r.t.Helper()
	r.Await("a Screen", func() bool { return len(apptest.JSON[[]screen](r.App, "screen", "list")) > 0 })
	return r.dialSway(filepath.Join(r.Home, "omacrew/run/screens/sway.sock"))
}

func TestWindowsFromAnAgentsShellStayOffTheHost(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	r.installApps()
	host := r.startHost()
	activation := r.activationEnvironment()
	r.expectContains(activation, "WAYLAND_DISPLAY=wayland-", "DISPLAY=:")
	r.serve("single", "the-persons-own")
	r.Await("the person's window", func() bool { return len(r.titles(host)) == 1 })

	r.withAdaOutside()
	r.Must("bot", "create", "Bob", "--agent", "pi")
	// An app that is installed while Omacrew runs counts too.
	r.WriteFile(".local/share/applications/org.example.Single.desktop",
		"[Desktop Entry]\nType=Application\nName=Single\nExec=single %F\nMimeType=text/plain\n")
	r.WriteFile(
		"omacrew/run/screens/dbus-1/services/org.example.Served.service",
		"[D-BUS Service]\nName=org.example.Served\nExec=/usr/bin/env APP_ID=org.example.Served single --gapplication-service\n",
	)
	r.WriteFile("omacrew/data/workspace/by-gio.txt", "Notes\n")
	site := computertest.NewSite(
		t,
		map[string]string{"/": `<title>by-xdg-open</title>`, "/more": `<title>by-chromium</title>`},
	)

	if screens := r.Must("screen", "list"); screens != "" {
		t.Fatalf("there are Screens already: %s", screens)
	}
	_, id := r.inShell("", `unlisted -T before-sway cat >/dev/null 2>&1 &`)
	screens := r.awaitSway()
	expectWindow := func(title string) {
		t.Helper()
		r.Await(title, func() bool {
			if onHost := r.titles(host); !slices.Equal(onHost, []string{"the-persons-own"}) {
				t.Fatalf("the Host has %q", onHost)
			}
			return slices.ContainsFunc(r.titles(screens), func(shown string) bool {
				return strings.HasPrefix(shown, title)
			})
		})
		listed, _ := r.useTool(id, "computer", `{"actions":[{"action":"list_windows"}]}`)
		r.expectContains(listed.Text, title)
	}
	expectWindow("before-sway")

	t.Cleanup(func() {
		if said, _ := os.ReadFile(filepath.Join(r.Home, "said")); t.Failed() {
			t.Logf("the programs said:\n%s", said)
		}
	})
	for _, start := range []struct{ title, command string }{
		{"with-sway", "unlisted -T with-sway cat"},
		{"by-foot", "foot -T by-foot cat"},
		{"by-xterm", "setsid xterm -T by-xterm -e cat"},
		{"by-single", "single by-single"},
		{"by-gio.txt", "gio open by-gio.txt"},
		{"by-bus", "gapplication launch org.example.Served by-bus"},
		{"by-xdg-open", "xdg-open " + site.URL},
		{"by-chromium", "chromium --new-window " + site.URL + "/more"},
	} {
		// A window whose owner was lost would go to Bob, as the last to hold the seat.
		taken := r.take("Bob")
		r.Must("screen", "hand-back")
		taken.Wait()
		r.inShell(id, start.command+" >>~/said 2>&1 &")
		expectWindow(start.title)
	}

	t.Log("the display works again after Sway has stopped")
	r.Must("screen", "release", "Bob")
	r.Must("screen", "release", "Ada")
	r.Await("Sway to stop", func() bool {
		_, err := screens.Windows()
		return err != nil
	})
	r.inShell(id, `unlisted -T after-sway cat >/dev/null 2>&1 &`)
	screens = r.awaitSway()
	expectWindow("after-sway")

	if now := r.activationEnvironment(); now != activation {
		t.Errorf("the Host's services got\n%s\nand now get\n%s", activation, now)
	}
	r.onHost("single still-the-persons")
	r.Await("the person's second window", func() bool { return slices.Contains(r.titles(host), "still-the-persons") })
}

func TestAnAgentsShellHasThePersonsKeysAndKeyring(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	testbed.Require(t, "ssh-agent", "gnome-keyring-daemon", "secret-tool", "git", "foot")
	r.startHost()
	r.Env = append(r.Env, "SSH_AUTH_SOCK="+filepath.Join(r.Home, "host", "ssh"))
	r.serve("sh", "-c", `exec ssh-agent -D -a "$SSH_AUTH_SOCK"`)
	r.serve("sh", "-c", "printf password | gnome-keyring-daemon --foreground --unlock --components=secrets")
	r.onHost(`ssh-keygen -q -t ed25519 -N "" -C the-test-key -f key`)
	r.awaitOnHost("ssh-add key")
	r.awaitOnHost("printf swordfish | secret-tool store --label=Test service example")
	// Without its file, only the SSH agent can sign with the key.
	r.onHost(`rm key; echo "person@example.org $(cat key.pub)" > signers`)
	r.WriteFile(".gitconfig", "[user]\nname = Person\nemail = person@example.org\nsigningKey = ~/key.pub\n"+
		"[commit]\ngpgSign = true\n[gpg]\nformat = ssh\n[gpg \"ssh\"]\nallowedSignersFile = ~/signers\n")

	r.withAdaOutside()
	output, _ := r.inShell("", `foot true 2>/dev/null && echo a window came and went
		ssh-add -l; secret-tool lookup service example; echo
		git init -q . && git commit -q --allow-empty -m Signed && git verify-commit HEAD`)
	r.expectContains(
		output,
		"a window came and went",
		"the-test-key (ED25519)",
		"swordfish",
		`Good "git" signature for person@example.org`,
	)
}

func TestLinkedProgramsNeedAScreenOnlyForWindows(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	const report = "#!/bin/sh\necho \"${0##*/} $* in $HOME\"; exit 7"
	bin := filepath.Dir(r.WriteFile("bin/painter", report))
	for name, entry := range map[string]string{"painter": "Exec=painter --new %U", "pager": "Exec=pager\nTerminal=true",
		"runner": "Exec=runner some-app"} {
		r.WriteFile("bin/"+name, report)
		r.WriteFile(".local/share/applications/"+name+".desktop", "[Desktop Entry]\n"+entry)
	}
	r.WriteFile("bin/uwsm-app", report)
	r.Env = append(r.Env, "PATH="+bin+":"+os.Getenv("PATH"))
	r.withAdaOutside()
	own, private := " in "+r.Home+"\n", " in "+r.Home+"/omacrew/data/computer\n"

	output, id := r.inShell("", `painter --version; echo status $?; painter --headless a; pager b; runner c; echo`)
	r.expectContains(
		output, "painter --version"+own+"status 7", "painter --headless a"+own, "pager b"+own, "runner c"+own,
	)
	if screens := r.Must("screen", "list"); screens != "" {
		t.Errorf("there is a Screen: %s", screens)
	}
	r.take("Ada")
	output, _ = r.inShell(id, `painter; xdg-open about:blank`)
	if strings.Count(output, "The person has taken control") != 2 {
		t.Errorf("during a takeover the shell got\n%s", output)
	}
	r.Must("screen", "hand-back")
	output, _ = r.inShell(
		id,
		`painter 'a b'; echo status $?; uwsm-app -s b -- pager c; rm ~/bin/painter; painter; echo status $?`,
	)
	r.expectContains(
		output, "painter a b"+private+"status 7", "pager c"+private, "“painter” is not installed", "status 127",
	)

	output, _ = r.inShell("", `command -v painter || echo its link has gone`)
	r.expectContains(output, "its link has gone")
}
