// Package data holds the files that are installed for the desktop. The icons are compiled in as well, so that
// the app has them when it runs from a checkout.
package data

import "embed"

// AppID names the app to the desktop, and its icon.
const AppID = "org.omacrew.Omacrew"

// Icons holds the app's icons, in the folder "icons".
//
//go:embed icons
var Icons embed.FS
