package desktop

import (
	"testing"

	"omacrew/computer/host/hosttest"
)

// The stand-ins print what the real programs do, and keep their state as files in HOME.
var inBoth = map[string]string{
	"omarchy-theme-current":  `cat theme 2>/dev/null || echo Tokyo Night`,
	"omarchy-theme-list":     `printf '%s\n' -Odd Catppuccin 'Catppuccin Latte' 'Rose Pine' 'Tokyo Night'`,
	"omarchy-theme-set":      `changed "$@"; echo "$1" >theme`,
	"omarchy-theme-bg-set":   `changed "$@"`,
	"omarchy-reminder":       `changed "$@"`,
	"omarchy-weather-status": `[ -e offline ] && { echo Weather unavailable; exit 1; }; echo 'Oslo  ·  Temp 4°C  ·  Wind ↓9km/h'`,
	"wpctl":                  `[ "$*" = 'get-volume @DEFAULT_AUDIO_SINK@' ] && echo 'Volume: 0.57 [MUTED]' || changed "$@"`,
	"brightnessctl": `[ -e no-backlight ] && { echo "Device '*' not found." >&2; exit 1; }
		[ "$*" = '-m -c backlight' ] && echo intel_backlight,backlight,400,42%,960 || changed "$@"`,
	"powerprofilesctl": `[ "$1" = list ] || { changed "$@"; exit; }
		printf '  performance:\n    CpuDriver:\tamd_pstate\n    Degraded:\n\n* balanced:\n    PlatformDriver:\tplaceholder\n\n  power-saver:\n'`,
	"hyprsunset": `changed "$@"; echo 6000 >kelvin`,
}

const flip = `flip() { if [ -e "$1" ]; then rm "$1"; else touch "$1"; fi; }; `

var only4 = map[string]string{
	"omarchy-shell": `case "$1 $2" in
		'notifications isDnd') cat dnd 2>/dev/null || echo off;;
		'notifications setDnd') changed "$@"; echo "$3" | tee dnd;;
		'lock isLocked') [ -e locked ] && echo true || echo false;;
		*) echo Target not found. >&2; exit 1;; esac`,
	"omarchy-system-lock": `changed "$@"; [ -e no-pam ] || touch locked`,
	"omarchy-toggle-nightlight": flip + `[ "$1" = --status ] || { changed "$@"; flip night; exit; }
		[ -e night ] && echo '{"enabled":true,"temperature":4000}' || echo '{"enabled":false,"temperature":null}'`,
	"omarchy-toggle-idle":        `changed "$@"`,
	"omarchy-network-status":     `cat network`,
	"omarchy-powerprofiles-list": `printf '%s\n' power-saver balanced performance`,
	"omarchy-powerprofiles-set":  `changed "$@"`,
	"omarchy-theme-bg-next":      `changed "$@"`,
	"omarchy-theme-bg-current":   `echo Sunset Lake`,
}

// only3 has the traps: commands that ignore their arguments, and that exit with 1 after doing their job.
var only3 = map[string]string{
	"omarchy-toggle-nightlight": `changed "$@"`,
	"omarchy-powerprofiles-set": `changed "$@"`,
	"omarchy-toggle-idle":       flip + `changed "$@"; flip hypridle.running; exit 1`,
	"omarchy-system-lock":       `changed "$@"; touch hyprlock.running; exit 1`,
	"omarchy-theme-bg-next":     `changed "$@"; mkdir -p .config/omarchy/current; ln -nsf /walls/2-lake.png .config/omarchy/current/background`,
	"pgrep":                     `[ -e "$4.running" ] && echo 4242`,
	"uwsm-app":                  `shift; exec "$@"`,
	"makoctl": flip +
		`[ "$2" = -t ] && { changed "$@"; flip "$3"; }; echo default; ls do-not-disturb 2>/dev/null; true`,
	"hyprctl": `[ -e kelvin ] || { echo "Couldn't connect to .hyprsunset.sock. (3)"; exit 3; }
		[ -z "$3" ] && cat kelvin || { changed "$@"; echo "$3" >kelvin; echo ok; }`,
}

func (r *rig) install(sets ...map[string]string) {
	r.t.Helper()
	for _, programs := range sets {
		for name, script := range programs {
			r.standIn(name, script)
		}
	}
}

func newOmarchy(t *testing.T, g generation) *rig {
	t.Helper()
	syntax, programs := hosttest.Lua, only4
	if g == omarchy3 {
		syntax, programs = hosttest.Hyprlang, only3
	}
	r := newRig(t, hosttest.NewHyprland(t, syntax).Host)
	r.install(programs, inBoth)
	return r
}

func onBoth(t *testing.T, test func(r *rig)) {
	t.Run("Omarchy 3", func(t *testing.T) { test(newOmarchy(t, omarchy3)) })
	t.Run("Omarchy 4", func(t *testing.T) { test(newOmarchy(t, omarchy4)) })
}
