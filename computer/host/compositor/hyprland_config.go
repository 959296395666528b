package compositor

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Binding is a key that Hyprland acts on.
type Binding struct {
	// Modifiers has the bits of X11: 8 is Alt and 64 is Super.
	Modifiers int
	// It has either a Key, which is a name such as “A”, or a Keycode.
	Key     string
	Keycode int
	// Submap is empty for a Binding that is active by default.
	Submap, Description string
}

// Bindings lists all that the person's configuration has made. It reads the plain list, since in Hyprland 0.56.0 the JSON
// of that is broken.
func (h Hyprland) Bindings(ctx context.Context) ([]Binding, error) {
	list, err := h.Request(ctx, "/binds")
	var bindings []Binding
	for line := range strings.Lines(string(list)) {
		if strings.HasPrefix(line, "bind") {
			bindings = append(bindings, Binding{})
		} else if len(bindings) > 0 {
			bindings[len(bindings)-1].read(line)
		}
	}
	return bindings, err
}

// read takes in one line of the plain list. A number that is none stays 0.
func (b *Binding) read(line string) {
	name, value, _ := strings.Cut(line, ":")
	value = strings.TrimSpace(value)
	switch name {
	case "\tmodmask":
		b.Modifiers, _ = strconv.Atoi(value)
	case "\tkeycode":
		b.Keycode, _ = strconv.Atoi(value)
	case "\tkey":
		b.Key = value
	case "\tsubmap":
		b.Submap = value
	case "\tdescription":
		b.Description = value
	}
}

// Reload has Hyprland read its configuration again, leaving the monitors as they are, and returns its complaints.
func (h Hyprland) Reload(ctx context.Context) (complaints []string, err error) {
	if _, err := h.Request(ctx, "/reload config-only"); err != nil {
		return nil, err
	}
	complaints, err = Query[[]string](ctx, h, "configerrors")
	return slices.DeleteFunc(complaints, func(line string) bool { return strings.TrimSpace(line) == "" }), err
}
