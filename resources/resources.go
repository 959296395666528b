// Package resources holds the files that are compiled into the app: views, their style sheet, and prompts.
package resources

import "embed"

// UI holds the GtkBuilder files and style.css, in the folder "ui".
//
//go:embed ui
var UI embed.FS
