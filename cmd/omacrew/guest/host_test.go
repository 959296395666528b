//go:build guest

package guest

import (
	"bytes"
	"fmt"
	"image"
	_ "image/png"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func testWindowsAndWorkspaces(r rig) {
	notes, _ := r.openTerminal("Notes")
	mail, _ := r.openTerminal("Mail")
	h := r.attach()
	now := func(w window) window { return r.awaitWindow(w.Title) }
	expectActive := func(w window) {
		r.Helper()
		if active := hyprctl[window](r, "activewindow"); active.Address != w.Address {
			r.Errorf("%q is active, want %q", active.Title, w.Title)
		}
	}
	const at = `{"address": %q}`

	r.expectContains(h.call("list_windows", `{}`), notes.Address, mail.Address, `"count":2`)
	r.expectContains(h.call("list_monitors", `{}`), `"resolution":"800x600"`)
	r.expectContains(h.call("get_active_window", `{}`), `"title":"Mail"`)
	h.call("focus_window", at, notes.Address)
	expectActive(notes)

	r.expectContains(h.call("set_window_fullscreen", at, mail.Address), `"fullscreen":2`)
	expectActive(mail)
	r.expectContains(h.call("set_window_fullscreen", at, mail.Address), `"fullscreen":0`)
	h.call("set_window_floating", at, mail.Address)
	if !now(mail).Floating {
		r.Error("the window does not float")
	}

	h.call("focus_window", at, notes.Address)
	for target, want := range map[string][2]int{"screen": {800, 600}, "window": now(notes).Size} {
		_, shot := h.try("screenshot", `{"target": %q, "format": "png"}`, target)
		picture, _, err := image.DecodeConfig(bytes.NewReader(shot.Content[0].(*mcp.ImageContent).Data))
		if err != nil || [2]int{picture.Width, picture.Height} != want {
			r.Errorf("the screenshot of the %s is %+v (%v), want %v", target, picture, err, want)
		}
	}

	h.call("move_window_to_workspace", `{"address": %q, "workspace": 3}`, mail.Address)
	r.expectContains(h.call("list_workspaces", `{}`), `"id":3`, `"active":"1"`)
	h.call("switch_workspace", `{"workspace": 3}`)
	expectActive(mail)
	h.call("move_window_to_workspace", `{"address": %q, "workspace": 1, "follow": true}`, mail.Address)
	r.expectContains(h.call("get_system_stats", `{}`), `"workspace":"1"`)

	h.call("write_clipboard", `{"text": "Größe in %s"}`, r.Name())
	r.expectContains(r.run("wl-paste"), "Größe in "+r.Name())
	r.expectContains(h.call("read_clipboard", `{}`), "Größe in "+r.Name())
	h.call("close_window", at, mail.Address)
	r.awaitClosed("Mail")
}

func testKeysArriveExactlyAndNeverInAMenu(r rig) {
	terminal, typed := r.openTerminal("Notes")
	h := r.attach()
	const text = "The Quick brown fox: {1 + 2}!"
	h.call("type_text", `{"address": %q, "text": %q}`, terminal.Address, text)

	r.run("omarchy-shell", "probe", "showMenu", "true")
	r.await("the menu", func() bool { return strings.Contains(r.run("hyprctl", "layers"), "omarchy-menu") })
	refusal, _ := h.try("type_text", `{"address": %q, "text": "secret"}`, terminal.Address)
	r.expectContains(refusal, `"omarchy-menu") is open`)
	r.run("omarchy-shell", "probe", "showMenu", "false")
	r.await("the menu to go", func() bool { return !strings.Contains(r.run("hyprctl", "layers"), "omarchy-menu") })

	h.call("press_key", `{"address": %q, "key": "ctrl+l"}`, terminal.Address)
	r.await("the last key", func() bool { return strings.HasSuffix(read(typed), "\f") })
	if got := read(typed); got != text+"\f" {
		r.Errorf("the terminal got %q", got)
	}
}

func testThePointerAndAKeyboardThatNeverRepeats(r rig) {
	events := r.TempDir() + "/events"
	w := r.open("wev", "sh", "-c", `exec stdbuf -oL wev >"$0"`, events)
	h := r.attach()
	h.fitScreen()
	seen := 0
	see := func(patterns ...string) {
		r.Helper()
		pattern := regexp.MustCompile("(?s)" + strings.Join(patterns, ".*?"))
		r.await(pattern.String(), func() bool {
			found := pattern.FindStringIndex(read(events)[seen:])
			if found != nil {
				seen += found[1]
			}
			return found != nil
		})
	}
	at := func(x, y int) string { return fmt.Sprintf(`x, y: %d\.\d+, %d\.`, x-w.At[0], y-w.At[1]) }
	const down, up = `, state: 1`, `, state: 0`

	r.expectContains(h.call("get_screen_size", `{}`), `"width":800,"height":600`)
	h.call("move_pointer", `{"x": 90, "y": 90}`)
	r.expectContains(h.call("get_pointer_position", `{}`), `"x":90,"y":90`)
	h.call("click", `{"x": 200, "y": 150, "button": "right"}`)
	see(at(200, 150), `\(right\)`+down, `\(right\)`+up)
	h.call("double_click", `{"x": 210, "y": 160}`)
	see(at(210, 160), `\(left\)`+down, `\(left\)`+down)
	h.call("scroll", `{"x": 220, "y": 170, "direction": "down", "amount": 1}`)
	see(at(220, 170), `vertical\), value: \d`)
	h.call("drag", `{"x": 100, "y": 100, "to_x": 300, "to_y": 250}`)
	see(at(100, 100), `\(left\)`+down, at(300, 250), `\(left\)`+up)

	h.call("type_text", `{"address": %q, "text": "z"}`, w.Address)
	see(`sym: z`)
	rates := regexp.MustCompile(`repeat_info: rate: (\d+)`).FindAllStringSubmatch(read(events)[:seen], -1)
	if len(rates) == 0 || rates[len(rates)-1][1] != "0" {
		r.Errorf("before the key, the app was told the rates %q", rates)
	}
}

func TestALockedDesktopTakesNoInput(t *testing.T) {
	r := newRig(t)
	terminal, typed := r.openTerminal("Notes")
	h := r.attach()
	isLocked := func() bool { return hyprctl[struct{ Locked bool }](r, "locked").Locked }
	r.run("touch", inHome(".config/hypr/hyprlock.conf"))
	locker := exec.Command("hyprlock")
	if err := locker.Start(); err != nil {
		t.Fatal(err)
	}
	r.await("the lock", isLocked)
	refusal, _ := h.try("type_text", `{"address": %q, "text": "secret"}`, terminal.Address)
	r.expectContains(refusal, "is locked")
	r.await("the unlock", func() bool {
		_ = locker.Process.Signal(syscall.SIGUSR1) // it may have ended
		return !isLocked()
	})
	_ = locker.Wait()
	if read(typed) != "" {
		t.Errorf("the terminal got %q", read(typed))
	}
}
