package plain

import "strings"

var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, "&", `\&`, "#", `\#`, "~", `\~`,
)

// Markdown keeps a name or a title from being read as Markdown, and makes it one line.
func Markdown(text string) string { return markdownEscapes.Replace(OneLine(text)) }
