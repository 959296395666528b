package computer

import (
	"slices"

	"omacrew/computer/sway"
)

// windows lists what Sway has on the Screen.
func (s *screen) windows() ([]sway.Window, error) {
	windows, err := s.desktop.windows()
	return slices.DeleteFunc(windows, func(w sway.Window) bool { return w.Workspace != s.head.workspace }), err
}

// focusedWindow returns the zero Window if the focus is not on a window of this Screen.
func (s *screen) focusedWindow() (sway.Window, error) {
	windows, err := s.windows()
	if i := slices.IndexFunc(windows, func(w sway.Window) bool { return w.Focused }); i >= 0 {
		return windows[i], nil
	}
	return sway.Window{}, err
}
