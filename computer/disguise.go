package computer

import (
	"os"
	"path/filepath"

	"omacrew/computer/browser"
	"omacrew/computer/sandbox"
)

const (
	// chromiumFolder has the real program on Arch and on Debian. The one on PATH only launches it.
	chromiumFolder = "/usr/lib/chromium"
	// browserName is what the processes of our Chromium are called.
	browserName = "crew-browser"
)

// renameChromium keeps our browser from being taken for the person's. When the theme changes, Omarchy looks for a process
// called “chromium”, and then runs the person's. Chromium names itself after the file that it runs from, so the sandbox
// gets a folder in which that file has another name, and all else is a link.
func renameChromium(box *sandbox.Box) {
	const original = "/run/chromium"
	entries, err := os.ReadDir(chromiumFolder)
	program, programErr := os.Lstat(filepath.Join(chromiumFolder, browser.Program))
	folder, folderErr := filepath.EvalSymlinks(chromiumFolder)
	if err != nil || programErr != nil || folderErr != nil || !program.Mode().IsRegular() {
		return
	}
	box.Bind(folder, original, false)
	box.Hide(folder)
	box.Bind(filepath.Join(folder, browser.Program), filepath.Join(folder, browserName), false)
	for _, entry := range entries {
		target := filepath.Join(original, entry.Name())
		if entry.Name() == browser.Program {
			target = browserName
		}
		box.Link(filepath.Join(folder, entry.Name()), target)
	}
}
