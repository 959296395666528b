package markdown

import (
	"strings"

	"omacrew/ui/markdown/syntax"
)

// Style picks colours for code that are legible on near-white, or on near-black.
type Style struct{ Dark bool }

var colours = [...]struct{ onLight, onDark string }{
	syntax.Comment:  {"#66656c", "#a3a2a8"},
	syntax.Keyword:  {"#813d9c", "#dc8add"},
	syntax.String:   {"#17703f", "#8ddba4"},
	syntax.Constant: {"#a84300", "#ffbe6f"},
	syntax.Name:     {"#1a5fb4", "#99c1f1"},
	syntax.Type:     {"#0b6b75", "#7dd6d0"},
	syntax.Added:    {"#17703f", "#8ff0a4"},
	syntax.Removed:  {"#b3172a", "#ff938c"},
}

// Colour is that of any class but [syntax.Plain].
func (s Style) Colour(class syntax.Class) string {
	if s.Dark {
		return colours[class].onDark
	}
	return colours[class].onLight
}

func (s Style) paint(markup *strings.Builder, class syntax.Class, text string) {
	if class == syntax.Plain {
		markup.WriteString(escape(text))
		return
	}
	colour := s.Colour(class)
	markup.WriteString(`<span foreground="` + colour + `"`)
	if class == syntax.Added || class == syntax.Removed {
		markup.WriteString(` background="` + colour + `" background_alpha="10%"`)
	}
	markup.WriteString(">" + escape(text) + "</span>")
}
