package browser

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// key is a key's event as Chromium takes it.
type key struct {
	Type      string `json:"type"`
	Key       string `json:"key"`
	Code      string `json:"code"`
	Virtual   int    `json:"windowsVirtualKeyCode"`
	Text      string `json:"text,omitempty"`
	Modifiers int    `json:"modifiers"`
}

const keyMethod = "Input.dispatchKeyEvent"

// The bits of a key's modifiers.
const (
	alt = 1 << iota
	control
	meta
	shift
)

var modifierBits = map[string]int{
	"alt": alt, "option": alt, "ctrl": control, "control": control, "controlormeta": control, "mod": control,
	"meta": meta, "super": meta, "cmd": meta, "command": meta, "shift": shift,
}

var modifierKeys = []key{
	{Key: "Control", Code: "ControlLeft", Virtual: 17, Modifiers: control},
	{Key: "Alt", Code: "AltLeft", Virtual: 18, Modifiers: alt},
	{Key: "Meta", Code: "MetaLeft", Virtual: 91, Modifiers: meta},
	{Key: "Shift", Code: "ShiftLeft", Virtual: 16, Modifiers: shift},
}

var namedKeys = map[string]int{
	"Enter":       13,
	"Tab":         9,
	"Escape":      27,
	"Backspace":   8,
	"Delete":      46,
	"Insert":      45,
	"ContextMenu": 93,
	"ArrowLeft":   37,
	"ArrowUp":     38,
	"ArrowRight":  39,
	"ArrowDown":   40,
	"PageUp":      33,
	"PageDown":    34,
	"End":         35,
	"Home":        36,
	"F1":          112,
	"F2":          113,
	"F3":          114,
	"F4":          115,
	"F5":          116,
	"F6":          117,
	"F7":          118,
	"F8":          119,
	"F9":          120,
	"F10":         121,
	"F11":         122,
	"F12":         123,
}

var keyAliases = map[string]string{
	"return": "enter", "esc": "escape", "del": "delete", "left": "arrowleft", "up": "arrowup", "right": "arrowright",
	"down": "arrowdown", "pgup": "pageup", "pgdn": "pagedown", "space": " ", "plus": "+", "minus": "-",
}

// punctuation has each key of the US layout with its characters, without Shift and with it.
var punctuation = []struct {
	characters, code string
	virtual          int
}{
	{"`~", "Backquote", 192}, {"-_", "Minus", 189}, {"=+", "Equal", 187}, {"[{", "BracketLeft", 219},
	{"]}", "BracketRight", 221}, {`\|`, "Backslash", 220}, {";:", "Semicolon", 186}, {`'"`, "Quote", 222},
	{",<", "Comma", 188}, {".>", "Period", 190}, {"/?", "Slash", 191}, {" ", "Space", 32},
	{"0)", "Digit0", 48}, {"1!", "Digit1", 49}, {"2@", "Digit2", 50}, {"3#", "Digit3", 51}, {"4$", "Digit4", 52},
	{"5%", "Digit5", 53}, {"6^", "Digit6", 54}, {"7&", "Digit7", 55}, {"8*", "Digit8", 56}, {"9(", "Digit9", 57},
}

func namedKey(name string) key {
	k := key{Key: name, Code: name, Virtual: namedKeys[name]}
	if name == "Enter" {
		k.Text = "\r"
	}
	return k
}

// keyOf returns the key that types a character. One that the US layout lacks has no code.
func keyOf(character rune) key {
	k := key{Key: string(character), Text: string(character)}
	switch upper := unicode.ToUpper(character); {
	case character == '\n':
		return namedKey("Enter")
	case character == '\t':
		return namedKey("Tab")
	case character <= unicode.MaxASCII && unicode.IsLetter(character):
		k.Code, k.Virtual = "Key"+string(upper), int(upper)
		if character == upper {
			k.Modifiers = shift
		}
	}
	for _, p := range punctuation {
		if place := strings.IndexRune(p.characters, character); place >= 0 {
			k.Code, k.Virtual, k.Modifiers = p.code, p.virtual, place*shift
		}
	}
	return k
}

// parseModifiers takes such as "Ctrl+Shift", or nothing.
func parseModifiers(text string) (modifiers int, err error) {
	for name := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return r == '+' || r == ' ' }) {
		if modifierBits[name] == 0 {
			return 0, fmt.Errorf("%q is no modifier; those are Ctrl, Shift, Alt and Meta", name)
		}
		modifiers |= modifierBits[name]
	}
	return modifiers, nil
}

// parseChord takes a key after any modifiers, such as "Enter", "a" or "Ctrl+Shift+K", in any case.
func parseChord(text string) (key, error) {
	text = strings.TrimSpace(text)
	start := strings.LastIndex(text[:max(len(text)-1, 0)], "+") + 1
	modifiers, err := parseModifiers(text[:start])
	if err != nil {
		return key{}, err
	}
	k, err := parseKey(strings.TrimSpace(text[start:]), modifiers)
	k.Modifiers |= modifiers
	if k.Modifiers&^shift != 0 {
		k.Text = ""
	}
	return k, err
}

func parseKey(name string, modifiers int) (key, error) {
	folded := strings.NewReplacer("_", "", " ", "").Replace(strings.ToLower(name))
	if alias, known := keyAliases[folded]; known {
		name, folded = alias, alias
	}
	if character, size := utf8.DecodeRuneInString(name); size == len(name) && name != "" {
		if modifiers&shift != 0 {
			return keyOf(unicode.ToUpper(character)), nil
		}
		if modifiers != 0 { // “Ctrl+A” does not mean Shift too
			return keyOf(unicode.ToLower(character)), nil
		}
		return keyOf(character), nil
	}
	for known := range namedKeys {
		if strings.ToLower(known) == folded {
			return namedKey(known), nil
		}
	}
	return key{}, errors.New(
		"it needs one key or chord, such as Enter, ArrowDown, F2, a or Ctrl+Shift+K; for text, use type",
	)
}

// events are those of one press, with the modifiers' own around them.
func (k key) events() []any {
	var downs, ups []any
	held := 0
	for _, modifier := range modifierKeys {
		if k.Modifiers&modifier.Modifiers == 0 {
			continue
		}
		up := modifier
		up.Type, up.Modifiers = "keyUp", held
		held |= modifier.Modifiers
		modifier.Type, modifier.Modifiers = "rawKeyDown", held
		downs, ups = append(downs, modifier), append([]any{up}, ups...)
	}
	return append(append(downs, k.down(), k.up()), ups...)
}

func (k key) down() key {
	k.Type = "rawKeyDown"
	if k.Text != "" {
		k.Type = "keyDown"
	}
	return k
}

func (k key) up() key {
	k.Type, k.Text = "keyUp", ""
	return k
}

// clipboardUse is "copy", "cut" or "paste" for a chord that Chromium would take for that, and otherwise empty.
func (k key) clipboardUse() string {
	withControl := k.Modifiers&control != 0
	switch {
	case withControl && k.Code == "KeyV", k.Modifiers&shift != 0 && k.Code == "Insert":
		return "paste"
	case k.Modifiers == control && (k.Code == "KeyC" || k.Code == "Insert"):
		return "copy"
	case k.Modifiers == control && k.Code == "KeyX", k.Modifiers == shift && k.Code == "Delete":
		return "cut"
	}
	return ""
}
