package desktop

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"omacrew/build-aux/testbed"
	"omacrew/computer/host/hosttest"
)

const on, off = `{"enabled":true}`, `{"enabled":false}`

func TestThemes(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.expect(
			"list_themes",
			"",
			`{"themes":["Catppuccin","Catppuccin Latte","Rose Pine","Tokyo Night"],"current":"Tokyo Night"}`,
		)
		for asked, theme := range map[string]string{"catppuccin": "Catppuccin", "LATTE": "Catppuccin Latte",
			"rose-pine": "Rose Pine"} {
			r.summary(
				r.expect("set_theme", with("name", asked), with("theme", theme)),
				"Change the theme to “"+theme+"”",
			)
			r.changes("omarchy-theme-set [" + theme + "]")
			r.expect("get_current_theme", "{}", with("theme", theme))
		}
		r.refused("set_theme", with("name", "catp"), "The themes are: Catppuccin, Catppuccin Latte")
		for _, name := range append(hostile, "-Odd", " ") {
			r.refused("set_theme", with("name", name), "")
		}
		r.changes()
	})
}

func TestAPauseLeavesNoThemeHalfSwitched(t *testing.T) {
	r := newOmarchy(t, omarchy4)
	r.standIn("omarchy-theme-set", `echo begun >progress; cat proceed; echo finished >progress2`)
	for _, name := range []string{"progress", "proceed", "progress2"} {
		r.must(syscall.Mkfifo(filepath.Join(r.Home, name), 0o600))
	}
	ctx, pause := context.WithCancel(t.Context())
	defer pause()
	action, ended := r.resolve("set_theme", with("name", "rose")), make(chan error)
	go func() {
		_, err := finish(ctx, action)
		ended <- err
	}()
	r.await("progress")
	pause()
	if err := testbed.Receive(t, ended, "the call to end"); !errors.Is(err, context.Canceled) {
		t.Errorf("the call ended with %v", err)
	}
	go r.write("proceed", "")
	if got := r.await("progress2"); got != "finished\n" {
		t.Errorf("the switch said %q", got)
	}
}

// await reads a named pipe in HOME to its end.
func (r *rig) await(name string) string {
	r.t.Helper()
	content := make(chan string, 1)
	go func() { content <- r.read(name) }()
	return testbed.Receive(r.t, content, name)
}

func TestWallpaper(t *testing.T) {
	onBoth(t, func(r *rig) {
		path := r.write(`-a "b" $(touch pwned).PNG`, "picture")
		for _, asked := range []string{path, "~/" + filepath.Base(path)} {
			r.expect("set_wallpaper", with("path", asked), with("background", path))
			r.changes("omarchy-theme-bg-set [" + path + "]")
		}
		r.must(os.Mkdir(filepath.Join(r.Home, "folder.png"), 0o700))
		for _, bad := range append(hostile, "lake.png", "/absent.png", r.write("notes.txt", ""), r.Home+"/folder.png") {
			r.refused("set_wallpaper", with("path", bad), "")
		}
		action := r.resolve("set_wallpaper", with("path", path))
		r.must(os.Rename(r.write("other.png", "other"), path))
		r.fails(action, "has changed")
		r.changes()

		next := either(generationOf(r.desktop.Session()) == omarchy4, "Sunset Lake", "/walls/2-lake.png")
		r.expect("set_wallpaper", "{}", with("background", next))
		r.changes("omarchy-theme-bg-next")
	})
}

func TestWeather(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.expect("get_weather", "", `{"summary":"Oslo  ·  Temp 4°C  ·  Wind ↓9km/h"}`)
		r.write("offline", "")
		r.fails(r.resolve("get_weather", ""), "could not get the weather")
	})
}

func TestReminder(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.summary(
			r.expect("set_reminder", `{"minutes":1}`, `{"minutes":1,"message":null}`),
			"Set a reminder in 1 minute",
		)
		r.expect(
			"set_reminder",
			`{"minutes":25.0,"message":"tea; $(touch pwned) 'now'"}`,
			`{"minutes":25,"message":"tea; $(touch pwned) 'now'"}`,
		)
		for _, message := range []string{`--exec foot`, ` -u`, `<img src=x>`, `a\nb`, `a\u0000`,
			strings.Repeat("a", maxReminder+1)} {
			r.refused("set_reminder", `{"minutes":5,"message":"`+message+`"}`, "message")
		}
		r.changes("omarchy-reminder [1]", "omarchy-reminder [25] [tea; $(touch pwned) 'now']")
	})
}

func TestVolumeAndBrightness(t *testing.T) {
	r := newOmarchy(t, omarchy4)
	r.summary(r.expect("set_volume", `{"percent":40}`, `{"percent":40}`), "Set the volume to 40%")
	r.summary(r.expect("set_volume", `{"muted":false}`, `{"muted":false}`), "Unmute the sound")
	r.changes("wpctl [set-volume] [@DEFAULT_AUDIO_SINK@] [40%]", "wpctl [set-mute] [@DEFAULT_AUDIO_SINK@] [0]")
	r.summary(
		r.expect("set_volume", `{"percent":0,"muted":true}`, `{"percent":0}`),
		"Set the volume to 0% and mute the sound",
	)
	r.changes("wpctl [set-volume] [@DEFAULT_AUDIO_SINK@] [0%]", "wpctl [set-mute] [@DEFAULT_AUDIO_SINK@] [1]")
	r.refused("set_volume", `{}`, "percent or muted")

	r.expect("set_brightness", `{"percent":70}`, `{"percent":70}`)
	r.changes("brightnessctl [-c] [backlight] [set] [70%]")
	r.write("no-backlight", "")
	r.refused("set_brightness", `{"percent":70}`, "backlight")
}

func TestPowerProfile(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.expect("set_power_profile", with("profile", "Power-Saver"), with("profile", "power-saver"))
		r.refused("set_power_profile", with("profile", "degraded"), "balanced")
		for _, profile := range hostile {
			r.refused("set_power_profile", with("profile", profile), "profile")
		}
		r.changes(
			either(
				generationOf(r.desktop.Session()) == omarchy4,
				"omarchy-powerprofiles-set [autodetect]",
				"powerprofilesctl [set]",
			) + " [power-saver]",
		)
	})
}

// setTwice expects the second call to have the same reply as the first.
func (r *rig) setTwice(tool, key string, enabled bool) {
	r.t.Helper()
	for range 2 {
		r.expect(tool, either(enabled, on, off), `{"`+key+`":`+either(enabled, "true", "false")+"}")
	}
}

func TestSettingsOnOmarchy4(t *testing.T) {
	r := newOmarchy(t, omarchy4)
	for _, enabled := range []bool{true, false} {
		r.setTwice("set_night_light", "nightLight", enabled)
		r.changes("omarchy-toggle-nightlight")
	}
	r.summary(r.expect("set_do_not_disturb", on, `{"doNotDisturb":true}`), "Turn Do Not Disturb on")
	r.summary(r.expect("set_do_not_disturb", off, `{"doNotDisturb":false}`), "Turn Do Not Disturb off")
	r.changes("omarchy-shell [notifications] [setDnd] [on]", "omarchy-shell [notifications] [setDnd] [off]")
	r.expect("set_stay_awake", on, `{"stayAwake":true}`)
	r.expect("set_stay_awake", off, `{"stayAwake":false}`)
	r.changes("omarchy-toggle-idle [stay-awake]", "omarchy-toggle-idle [allow-idle]")

	r.expect("lock_screen", "", `{"locked":true}`)
	r.changes("omarchy-system-lock")
}

func TestSettingsOnOmarchy3ToggleOnlyWhenTheyDiffer(t *testing.T) {
	r := newOmarchy(t, omarchy3)
	r.setTwice("set_night_light", "nightLight", false)
	r.changes()
	r.setTwice("set_night_light", "nightLight", true)
	r.changes("hyprsunset", "hyprctl [hyprsunset] [temperature] [4000]")
	r.setTwice("set_night_light", "nightLight", false)
	r.changes("hyprctl [hyprsunset] [temperature] [6000]")

	r.write("hypridle.running", "")
	for _, enabled := range []bool{true, false} {
		r.setTwice("set_do_not_disturb", "doNotDisturb", enabled)
		r.setTwice("set_stay_awake", "stayAwake", enabled)
		r.changes("makoctl [mode] [-t] [do-not-disturb]", "omarchy-toggle-idle")
		if _, err := os.Stat(filepath.Join(r.Home, "hypridle.running")); (err != nil) != enabled {
			t.Errorf("with stay awake %t, looking for hypridle gave %v", enabled, err)
		}
	}
	r.expect("lock_screen", "", `{"locked":true}`)
	r.changes("omarchy-system-lock")
}

func TestCallsAtOnceToggleOnce(t *testing.T) {
	r := newOmarchy(t, omarchy3)
	action := r.resolve("set_do_not_disturb", on)
	var calls sync.WaitGroup
	for range 4 {
		calls.Go(func() {
			if _, err := action.Run(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	calls.Wait()
	r.changes("makoctl [mode] [-t] [do-not-disturb]")
}

func TestALockThatDoesNotComeIsAFailure(t *testing.T) {
	t.Parallel() // it waits out settleLimit
	r := newOmarchy(t, omarchy3)
	r.standIn("omarchy-system-lock", `echo hyprlock is broken >&2; exit 1`)
	r.fails(r.resolve("lock_screen", ""), "hyprlock is broken")
}

func TestALockThatTheShellRefusesIsAFailure(t *testing.T) {
	t.Parallel() // it waits out settleLimit
	r := newOmarchy(t, omarchy4)
	r.write("no-pam", "")
	r.fails(r.resolve("lock_screen", ""), "did not lock")
}

func TestSystemStats(t *testing.T) {
	onBoth(t, func(r *rig) {
		for name, content := range map[string]string{
			"AC/type": "Mains", "A-mouse/type": "Battery", "A-mouse/scope": "Device", "A-mouse/capacity": "5",
			"BAT0/type": "Battery", "BAT0/capacity": "81", "BAT0/status": "Not charging",
		} {
			r.writeSystem("sys/class/power_supply/"+name, content+"\n")
		}
		r.write("dnd", "on")
		r.write("do-not-disturb", "")
		r.expect(
			"get_system_stats",
			"",
			`{"theme":"Tokyo Night","battery":{"name":"BAT0","percent":81,"state":"not charging"},`+
				`"volume":{"percent":57,"muted":true},"brightness":{"percent":42,"device":"intel_backlight"},"doNotDisturb":true,"workspace":"1"}`,
		)
		r.changes()
	})
	newRig(t, hosttest.NewHost(t)).expect("get_system_stats", "",
		`{"theme":null,"battery":null,"volume":null,"brightness":null,"doNotDisturb":null,"workspace":null}`)
}

func TestNetwork(t *testing.T) {
	const disconnected = `{"kind":"disconnected","interface":null,"detail":null,"raw":"disconnected"}`
	r := newOmarchy(t, omarchy4)
	r.write("network", "wifi\tCafé Net\t72\t5180\n")
	r.expect(
		"get_network_status",
		"",
		`{"kind":"wifi","interface":"Café Net","detail":"72","raw":"wifi\tCafé Net\t72\t5180"}`,
	)
	r.write("network", "disconnected\t\t\t\n")
	r.expect("get_network_status", "", disconnected)

	r = newOmarchy(t, omarchy3)
	const heading = "Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT\n"
	zero := strings.Repeat("0", 32)
	route6 := func(device string) string {
		return zero + " 00 " + zero + " 00 " + zero + " ffffffff 1 0 00200200 " + device + "\n"
	}
	r.writeSystem("proc/net/route", heading+"docker0\t000011AC\t00000000\t0001\t0\t0\t0\t0000FFFF\t0\t0\t0\n")
	r.writeSystem("proc/net/ipv6_route", route6("lo"))
	r.expect("get_network_status", "", disconnected)
	r.writeSystem("proc/net/ipv6_route", route6("lo")+route6("eth0"))
	r.expect("get_network_status", "", `{"kind":"ethernet","interface":"eth0","detail":null,"raw":"ethernet\teth0"}`)
	r.writeSystem("sys/class/net/wlan0/wireless/present", "")
	r.writeSystem(
		"proc/net/route",
		heading+"eth0\t00000000\t0101A8C0\t0003\t0\t0\t700\t00000000\t0\t0\t0\nwlan0\t00000000\t0101A8C0\t0003\t0\t0\t600\t00000000\t0\t0\t0\n",
	)
	r.expect("get_network_status", "", `{"kind":"wifi","interface":"wlan0","detail":null,"raw":"wifi\twlan0"}`)
}
