//go:build guest

package guest

import (
	"image/png"
	"os"
	"strings"
	"testing"

	"omacrew/agents/control/client"
)

func testOurKeysOpenQuickAskAndLeaveThePersonsAlone(r rig) {
	config := inHome(".config/hypr/" + configFiles[r.syntax()])
	before := read(config)
	added := ctl[[]client.Part](r, "integrate", "add", "keys")[0]
	if !added.On || !strings.HasSuffix(added.Note, ": Super+Alt+X") {
		r.Errorf("adding gave %+v", added)
	}
	if again := ctl[[]client.Part](r, "integrate", "add", "keys")[0]; again != added {
		r.Errorf("adding again gave %+v", again)
	}
	terminal, _ := r.openTerminal("Notes")
	h := r.attach()
	h.call("press_key", `{"address": %q, "key": "super+alt+q"}`, terminal.Address)
	ask := r.awaitWindow("Quick Ask")
	if !ask.Floating {
		r.Errorf("Quick Ask is %+v", ask)
	}
	h.call("type_text", `{"address": %q, "text": "Hi in %s"}`, ask.Address, r.syntax())
	r.picture("quick-ask-" + r.syntax())
	h.call("press_key", `{"address": %q, "key": "enter"}`, ask.Address)
	r.awaitClosed("Quick Ask")
	r.await("the answer", func() bool {
		return strings.Contains(r.run("omacrewctl", "news"), "You said: Hi in "+r.syntax())
	})

	r.run("omacrewctl", "integrate", "remove", "keys")
	if bindings := r.run("hyprctl", "binds"); read(config) != before || strings.Contains(bindings, "Omacrew") {
		r.Errorf("after removing, the file has\n%s\nand Hyprland\n%s", read(config), bindings)
	}
}

// trayIsRed looks at the bar's left end.
func (r rig) trayIsRed() bool {
	path := r.TempDir() + "/tray.png"
	r.run("grim", "-g", "0,0 24x24", path)
	picture, err := png.Decode(strings.NewReader(read(path)))
	if err != nil {
		r.Fatal(err)
	}
	for i := range 24 * 24 {
		if red, green, blue, _ := picture.At(i%24, i/24).RGBA(); red > 0xb000 && green < 0x6000 && blue < 0x6000 {
			return true
		}
	}
	return false
}

func (r rig) awaitTooltip(part string) {
	r.Helper()
	r.await("the tooltip "+part, func() bool {
		return strings.Contains(r.run("omarchy-shell", "probe", "tooltip"), part)
	})
}

const onWidget = `{"x": 120, "y": 13, "button": %q}`

func TestTheTrayAndTheWidgetInQuickshell(t *testing.T) {
	r := newRig(t)
	r.run("omacrewctl", "integrate", "add", "bar")
	t.Cleanup(func() {
		r.run("omacrewctl", "pause", "off")
		r.run("omacrewctl", "integrate", "remove", "bar")
	})
	h := r.attach()
	h.fitScreen()
	r.awaitTooltip("1 client is on your desktop")
	h.call("click", onWidget, "left")
	r.awaitWindow("Omacrew")
	r.picture("window")
	h.call("click", onWidget, "left")
	r.awaitClosed("Omacrew")

	if r.trayIsRed() {
		t.Error("the tray's icon is red before the pause")
	}
	h.try("click", onWidget, "middle") // the pause may cut the call itself short
	r.awaitTooltip("Paused")
	r.await("the tray's icon", r.trayIsRed)
}

func TestTheClonedWidgetOffersTheInstallerUntilOmacrewIsThere(t *testing.T) {
	r := newRig(t)
	plugin := inHome(".config/omarchy/plugins/org.omacrew.status")
	r.run("git", "-c", "safe.directory=*", "clone", "--quiet", "file:///share/sources", plugin)
	installed, aside := inHome(".local/bin/omacrewctl"), inHome(".local/bin/aside")
	h := r.attach()
	h.fitScreen()
	r.run("mv", installed, aside)
	t.Cleanup(func() {
		_ = os.Rename(aside, installed) // unless the test has got that far
		r.run("omarchy", "plugin", "disable", "org.omacrew.status")
		r.run("rm", "-rf", plugin)
	})
	r.run("omarchy-shell", "shell", "rescanPlugins")
	r.await("the plugin", func() bool { return succeeds("omarchy", "plugin", "enable", "org.omacrew.status") })
	r.awaitTooltip("is not installed")
	h.call("click", onWidget, "left")
	r.await("the installer", func() bool {
		return strings.Contains(read(inHome("presented")), "This builds Omacrew from "+plugin)
	})
	r.run("mv", aside, installed)
	r.awaitTooltip("1 client is on your desktop")
}
