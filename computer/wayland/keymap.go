package wayland

import (
	"fmt"
	"strings"
)

// Evdev codes of the keys that text needs besides the printable ones.
const (
	keyTab    = 15
	keyReturn = 28
	keySpace  = 57
)

// printableKey is a key of the US layout with its two characters.
type printableKey struct {
	code   uint32
	name   string
	levels [2]rune
}

// printableKeys are the only keys that carry text. Chromium acts on the physical key, so a character on
// Backspace's code would delete.
var printableKeys = func() (keys []printableKey) {
	for _, row := range []struct {
		name           string
		firstCode      int
		plain, shifted string
	}{
		{"AE", 2, "1234567890-=", "!@#$%^&*()_+"},
		{"AD", 16, "qwertyuiop[]", "QWERTYUIOP{}"},
		{"AC", 30, "asdfghjkl;'", `ASDFGHJKL:"`},
		{"AB", 44, "zxcvbnm,./", "ZXCVBNM<>?"},
	} {
		for i := range len(row.plain) {
			levels := [2]rune{rune(row.plain[i]), rune(row.shifted[i])}
			keys = append(keys, printableKey{uint32(row.firstCode + i), fmt.Sprintf("%s%02d", row.name, i+1), levels})
		}
	}
	return append(keys, printableKey{41, "TLDE", [2]rune{'`', '~'}}, printableKey{43, "BKSL", [2]rune{'\\', '|'}})
}()

// extraGroups is how many XKB groups follow the US layout. X11 allows four in all.
const extraGroups = 3

var keymapCapacity = extraGroups * 2 * len(printableKeys)

// stroke is one press and release of a key, in a given state of the keyboard.
type stroke struct {
	code      uint32
	modifiers Modifiers
	group     uint32
}

func (k printableKey) stroke(group, level int) stroke {
	return stroke{code: k.code, modifiers: Modifiers(level) * Shift, group: uint32(group)}
}

// keymap is the US layout plus every other character typed so far. A character keeps its place, because X11
// apps read a new keymap late and would misread keys that were sent under the old one.
type keymap struct {
	strokes map[rune]stroke
	extra   []rune
}

func newKeymap() *keymap {
	m := &keymap{strokes: map[rune]stroke{'\t': {code: keyTab}, '\n': {code: keyReturn}, ' ': {code: keySpace}}}
	for _, key := range printableKeys {
		for level, r := range key.levels {
			m.strokes[r] = key.stroke(0, level)
		}
	}
	return m
}

// learn gives the characters of text a place, and returns the strokes for as much of it as there was room for.
func (m *keymap) learn(text []rune) (strokes []stroke) {
	for _, r := range text {
		s, known := m.strokes[r]
		if !known {
			slot := len(m.extra)
			if slot == keymapCapacity {
				break
			}
			key, layer := printableKeys[slot%len(printableKeys)], slot/len(printableKeys)
			s = key.stroke(1+layer/2, layer%2)
			m.strokes[r], m.extra = s, append(m.extra, r)
		}
		strokes = append(strokes, s)
	}
	return strokes
}

// String is the keymap in XKB's text format. The modifier map that comes with "pc" matters: newer XWayland
// ignores a keymap that has none.
func (m *keymap) String() string {
	var b strings.Builder
	b.WriteString(`xkb_keymap {
xkb_keycodes { include "evdev" };
xkb_types { include "complete" };
xkb_compat { include "complete" };
xkb_symbols { include "pc+us"
`)
	for i, key := range printableKeys {
		fmt.Fprintf(&b, `replace key <%s> { type="TWO_LEVEL", [U%04X,U%04X]`, key.name, key.levels[0], key.levels[1])
		for group := range extraGroups {
			slot := 2*group*len(printableKeys) + i
			fmt.Fprintf(&b, ", [%s,%s]", m.symbol(slot), m.symbol(slot+len(printableKeys)))
		}
		b.WriteString(" };\n")
	}
	b.WriteString("};\n};\n")
	return b.String()
}

func (m *keymap) symbol(slot int) string {
	if slot >= len(m.extra) {
		return "VoidSymbol"
	}
	return fmt.Sprintf("U%04X", m.extra[slot])
}
