package screen

import (
	"testing"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"

	"omacrew/computer/wayland"
)

func TestKeysOfAnyLayoutBecomeTheChordThatThePersonMeans(t *testing.T) {
	const control, shift = wayland.Control, wayland.Shift
	named := func(text string) wayland.Chord {
		chord, err := wayland.ParseChord(text)
		if err != nil {
			t.Fatal(err)
		}
		return chord
	}
	for name, c := range map[string]struct {
		key, code uint
		held      wayland.Modifiers
		want      wayland.Chord
		pastes    bool
	}{
		"German Ctrl+Z, on the key of Y": {gdk.KEY_z, 29, control, named("ctrl+z"), false},
		"German Ctrl+/, with Shift":      {gdk.KEY_slash, 16, control | shift, named("ctrl+/"), false},
		"Ctrl+V with Caps Lock":          {gdk.KEY_V, 55, control, named("ctrl+v"), true},
		"a terminal's paste":             {gdk.KEY_V, 55, control | shift, named("ctrl+shift+v"), true},
		"Russian Ctrl+V":                 {gdk.KEY_Cyrillic_em, 55, control, wayland.KeyChord(control, 47), true},
		"Omarchy's paste":                {gdk.KEY_Insert, 118, shift, named("shift+Insert"), true},
		"Shift+Tab":                      {gdk.KEY_ISO_Left_Tab, 23, shift, named("shift+Tab"), false},
		"the keypad's Enter":             {gdk.KEY_KP_Enter, 104, 0, named("Return"), false},
		"the keypad's Page Down":         {gdk.KEY_KP_Page_Down, 89, 0, named("PageDown"), false},
	} {
		if got, ok := chordOf(c.key, c.code, c.held); !ok || got != c.want || pastes(got) != c.pastes {
			t.Errorf("%s: got %+v, %v, pasting %v; want %+v", name, got, ok, pastes(got), c.want)
		}
	}
	for _, key := range []uint{gdk.KEY_Caps_Lock, gdk.KEY_ISO_Level3_Shift, gdk.KEY_AudioMute, gdk.KEY_dead_acute} {
		if chord, ok := chordOf(key, 66, 0); ok {
			t.Errorf("%s became %+v", gdk.KeyvalName(key), chord)
		}
	}
}
