// Package data holds the files that are installed for the desktop. The icons are compiled in as well, so that
// the app has them when it runs from a checkout.
package data

import (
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
	return filepath.Join(parent, "icons"), os.CopyFS(parent, icons)
}
