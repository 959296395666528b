package view

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed style/*.css
var styleFiles embed.FS

// StyleSheet is the app's own CSS, which all panes share. Its files are joined in the order of their names.
func StyleSheet() string {
	var sheet strings.Builder
	names, _ := fs.Glob(styleFiles, "style/*.css") // only a malformed pattern fails
	for _, name := range names {
		css, err := styleFiles.ReadFile(name)
		if err != nil {
			panic(err)
		}
		sheet.Write(css)
	}
	return sheet.String()
}
