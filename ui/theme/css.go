package theme

import (
	"fmt"
	"strings"
)

// css derives the surfaces from the background and the foreground alone, in the steps that Adwaita takes. They are
// then the same on both generations of Omarchy, and never too far apart for one accent to be legible on all.
func (p palette) css() string {
	var css strings.Builder
	set := func(name string, c colour) { fmt.Fprintf(&css, "  --%s-color: %s;\n", name, c) }

	text := p.foreground.legibleOn(p.background)
	sidebar, raised := p.background.mix(text, 0.05), p.background.mix(text, 0.09)
	leastContrast := raised
	if p.background.isLight() {
		sidebar, raised = p.background.mix(text, 0.07), p.background.mix(white, 0.6)
		leastContrast = sidebar
	}
	for _, surface := range []struct {
		name        string
		background  colour
		hasBackdrop bool
	}{
		{"window", p.background, false},
		{"view", p.background, false},
		{"overview", sidebar, false},
		{"headerbar", p.background, true},
		{"sidebar", sidebar, true},
		{"secondary-sidebar", sidebar.mix(p.background, 0.5), true},
		{"dialog", p.background, false},
		{"card", raised, false},
		{"popover", raised, false},
		{"thumbnail", raised, false},
	} {
		set(surface.name+"-bg", surface.background)
		set(surface.name+"-fg", text.legibleOn(surface.background))
		if surface.hasBackdrop {
			set(surface.name+"-backdrop", surface.background)
		}
	}

	// Adwaita's own colour stays for a role that the palette lacks.
	for _, role := range []struct {
		name string
		keys []string
	}{
		{"accent", []string{"accent", "color4", "blue"}},
		{"success", []string{"green", "color2"}},
		{"warning", []string{"yellow", "color3"}},
		{"error", []string{"red", "color1"}},
		{"destructive", []string{"red", "color1"}},
	} {
		if c, ok := p.first(role.keys...); ok {
			set(role.name+"-bg", c)
			set(role.name+"-fg", p.background.legibleOn(c))
			set(role.name, c.legibleOn(leastContrast).legibleOn(p.background))
		}
	}
	return ":root {\n" + css.String() + "}\n"
}
