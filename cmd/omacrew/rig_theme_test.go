package main

import (
	"image"
	"os"
)

// These are two of Omarchy's palettes, in the form of Omarchy 4 and of Omarchy 3.
const (
	tokyoNight = `mode = "dark"
accent = "#7aa2f7"
background = "#1a1b26"
dark_background = "#13141c"
lighter_background = "#24283b"
foreground = "#a9b1d6"
red = "#f7768e"
green = "#9ece6a"
yellow = "#e0af68"
`
	rosePine = `accent = "#56949f"
background = "#faf4ed"
foreground = "#575279"
color0 = "#f2e9e1"
color1 = "#b4637a"
color2 = "#286983"
color3 = "#ea9d34"
`
)

// switchTheme does what omarchy-theme-set does, in its order.
func (r *rig) switchTheme(name, colours string) {
	r.t.Helper()
	const current = ".local/state/omarchy/current/"
	r.homeFile(current+"next-theme/colors.toml", colours)
	_ = os.RemoveAll(r.inHome(current + "theme"))
	if err := os.Rename(r.inHome(current+"next-theme"), r.inHome(current+"theme")); err != nil {
		r.t.Fatal(err)
	}
	r.homeFile(current+"theme.name", name+"\n")
}

// inPalettes reports whether the environment asks for pictures in those two.
func inPalettes() bool { return os.Getenv("OMACREW_TEST_PALETTES") != "" }

// saveInRosePine is for an app that is in Tokyo Night, and leaves it so.
func (r *rig) saveInRosePine(name string) {
	r.t.Helper()
	switchTo := func(theme, colours string) {
		before := r.Picture().At(wideWidth-2, wideHeight/2)
		r.switchTheme(theme, colours)
		r.AwaitPicture(theme, func(picture image.Image) bool { return picture.At(wideWidth-2, wideHeight/2) != before })
	}
	switchTo("rose-pine", rosePine)
	r.Save(name + "-rose-pine")
	switchTo("tokyo-night", tokyoNight)
}
