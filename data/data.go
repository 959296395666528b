// Package data holds the files that are installed for the desktop. The icons are compiled in as well, so that
// the app has them when it runs from a checkout.
package data

import (
	"cmp"
	"embed"
	"os"
	"path/filepath"
)

// AppID names the app to the desktop, and its icon.
const AppID = "org.omacrew.Omacrew"

//go:embed icons
var icons embed.FS

// UnpackIcons makes a folder of the app's icons inside another.
func UnpackIcons(parent string) (dir string, err error) {
	dir = filepath.Join(parent, "icons")
	files, _ := icons.ReadDir("icons") // they are compiled in
	err = os.Mkdir(dir, 0o700)
	for _, file := range files {
		icon, _ := icons.ReadFile("icons/" + file.Name())
		err = cmp.Or(err, os.WriteFile(filepath.Join(dir, file.Name()), icon, 0o600))
	}
	return dir, err
}
