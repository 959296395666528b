// Package theme follows the current theme of Omarchy 3 or 4, as CSS for libadwaita.
package theme

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"omacrew/resources/i18n"
)

// Theme is an Omarchy theme in libadwaita's terms.
type Theme struct {
	Dark bool
	// CSS overrides the colour variables of :root. It holds nothing from the theme's files but parsed colours.
	CSS string
}

// installation is where one generation of Omarchy keeps its current theme.
type installation struct {
	current string
	// infersMode says that more than the file light.mode decides between light and dark.
	infersMode bool
}

// installations lists Omarchy 4 first, since an upgrade may leave the folder of 3 behind. Neither follows the XDG
// variables.
func installations(home string) []installation {
	return []installation{
		{current: filepath.Join(home, ".local/state/omarchy/current"), infersMode: true},
		{current: filepath.Join(home, ".config/omarchy/current")},
	}
}

func (i installation) themeDir() string { return filepath.Join(i.current, "theme") }

func (i installation) paletteFile() string { return filepath.Join(i.themeDir(), "colors.toml") }

// Load reads the current theme. It returns nil and no error when there is none.
func Load(home string) (*Theme, error) {
	for _, omarchy := range installations(home) {
		palette, err := readPalette(omarchy.paletteFile())
		if isAbsent(err) {
			continue
		} else if err != nil {
			return nil, i18n.Errorf("Could not read the Omarchy theme in %s: %w", omarchy.paletteFile(), err)
		}
		return &Theme{Dark: omarchy.isDark(palette), CSS: palette.css()}, nil
	}
	return nil, nil
}

func (i installation) isDark(p palette) bool {
	if i.infersMode && p.mode != "" {
		return p.mode == "dark"
	}
	if exists(filepath.Join(i.themeDir(), "light.mode")) {
		return false
	}
	return !i.infersMode || !p.background.isLight()
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !isAbsent(err)
}
