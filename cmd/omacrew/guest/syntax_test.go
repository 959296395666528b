//go:build guest

package guest

import (
	"os"
	"strings"
	"testing"
)

var configFiles = map[string]string{"lua": "hyprland.lua", "hyprlang": "hyprland.conf"}

func TestInBothSyntaxes(t *testing.T) {
	for _, syntax := range []string{"lua", "hyprlang"} {
		for name, test := range map[string]func(rig){
			"windows":  testWindowsAndWorkspaces,
			"keys":     testKeysArriveExactlyAndNeverInAMenu,
			"pointer":  testThePointerAndAKeyboardThatNeverRepeats,
			"bindings": testOurKeysOpenQuickAskAndLeaveThePersonsAlone,
		} {
			t.Run(syntax+"-"+name, func(t *testing.T) {
				rig{t}.logInWith(syntax)
				test(newRig(t))
			})
		}
	}
}

// logInWith ends a session that has the other syntax, since Hyprland crashes if told to change it while it runs. The
// console then logs in again by itself.
func (r rig) logInWith(syntax string) {
	if r.syntax() == syntax {
		return
	}
	const instance = "HYPRLAND_INSTANCE_SIGNATURE"
	before := os.Getenv(instance)
	r.run("rm", inHome(".config/hypr/"+configFiles[r.syntax()]))
	r.run("cp", "/share/"+configFiles[syntax], inHome(".config/hypr/"))
	r.run("uwsm", "stop")
	r.await("the app to end with its session", func() bool { return !r.status().Running })
	r.await("the next session", func() bool {
		for line := range strings.Lines(r.run("systemctl", "--user", "show-environment")) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			if name == instance || name == "WAYLAND_DISPLAY" {
				_ = os.Setenv(name, value) // for later tests too; it fails only for a bad name
			}
		}
		return os.Getenv(instance) != before &&
			succeeds("systemctl", "--user", "is-active", "graphical-session.target")
	})
	r.await("the syntax", func() bool {
		status, _ := try("hyprctl", "-j", "status") // at first it is too busy to answer
		return strings.Contains(status, `"`+syntax+`"`)
	})
}
