package compositor

import (
	"context"
	"image"
	"slices"
)

// passiveLayers are the namespaces of bars and popups that never take the keyboard.
var passiveLayers = []string{
	"omarchy-bar", "omarchy-notifications", "omarchy-osd", "waybar",
	"notifications", "swaync-notification-window", "swayosd",
}

// layersAbove are the levels “top” and “overlay”. Those below the windows cannot hold the keyboard against them.
var layersAbove = []string{"2", "3"}

type hyprlandLayer struct {
	Namespace  string
	X, Y, W, H int
	// Alpha is 0 for one that is fading out. An older Hyprland does not give it.
	Alpha *float64
}

// mayTakeKeys judges a layer on a monitor whose windows have that area.
func (l hyprlandLayer) mayTakeKeys(windows image.Rectangle) bool {
	visible := l.Alpha == nil || *l.Alpha > 0
	return visible && !slices.Contains(passiveLayers, l.Namespace) &&
		image.Rect(l.X, l.Y, l.X+l.W, l.Y+l.H).Overlaps(windows)
}

// Overlay implements [Seat]. Hyprland does not tell which layer has the keyboard, and still lists a window as active
// meanwhile. So every layer that lies over the windows counts, unless it is known to be passive.
func (h Hyprland) Overlay(ctx context.Context) (name string, open bool, err error) {
	layers, err := Query[map[string]struct{ Levels map[string][]hyprlandLayer }](ctx, h, "layers")
	if err != nil {
		return "", false, err
	}
	monitors, err := Query[[]hyprlandMonitor](ctx, h, "monitors")
	for _, m := range monitors {
		if m.Disabled || m.Scale <= 0 {
			continue
		}
		windows := m.area()
		windows.Min = windows.Min.Add(image.Pt(m.Reserved[0], m.Reserved[1]))
		windows.Max = windows.Max.Sub(image.Pt(m.Reserved[2], m.Reserved[3]))
		for _, level := range layersAbove {
			for _, layer := range layers[m.Name].Levels[level] {
				if layer.mayTakeKeys(windows) {
					return layer.Namespace, true, nil
				}
			}
		}
	}
	return "", false, err
}
