package hosttest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// HyprlandState is all that the stand-in knows. Workspaces follow from the windows and monitors.
type HyprlandState struct {
	Clients  []Client
	Monitors []Monitor
	// Focused is an address, or "".
	Focused string
	// Layers are on the first monitor.
	Layers []Layer

	Bindings     []Binding
	ConfigErrors []string
	// OnReload, if set, stands for reading the configuration.
	OnReload func(*HyprlandState)

	opened int
}

// Layer is a bar, a menu or a wallpaper. Its Level runs from 0 for the background to 3 for an overlay.
type Layer struct {
	Level     int     `json:"-"`
	X         int     `json:"x"`
	Y         int     `json:"y"`
	W         int     `json:"w"`
	H         int     `json:"h"`
	Alpha     float64 `json:"alpha"`
	Namespace string  `json:"namespace"`
}

// Binding is a key of the configuration.
type Binding struct {
	Modmask, Keycode         int
	Submap, Key, Description string
}

// binds is the plain list. Hyprland takes an empty answer for a request that it does not know.
func (s *HyprlandState) binds() (list string) {
	for _, b := range s.Bindings {
		list += fmt.Sprintf("bindd\n\tmodmask: %d\n\tsubmap: %s\n\tkey: %s\n\tkeycode: %d\n\tcatchall: false\n"+
			"\tdescription: %s\n\tdispatcher: exec\n\targ: echo \"key: A\"\n\n",
			b.Modmask, b.Submap, b.Key, b.Keycode, b.Description)
	}
	return cmp.Or(list, "unknown request")
}

func (s *HyprlandState) layers() map[string]map[string]map[int][]Layer {
	levels := map[int][]Layer{0: {}, 1: {}, 2: {}, 3: {}}
	for _, layer := range s.Layers {
		levels[layer.Level] = append(levels[layer.Level], layer)
	}
	return map[string]map[string]map[int][]Layer{s.Monitors[0].Name: {"levels": levels}}
}

// Client is a window, as Hyprland lists it.
type Client struct {
	Address      string        `json:"address"`
	Mapped       bool          `json:"mapped"`
	Hidden       bool          `json:"hidden"`
	At           [2]int        `json:"at"`
	Size         [2]int        `json:"size"`
	Workspace    WorkspaceName `json:"workspace"`
	Floating     bool          `json:"floating"`
	Monitor      int           `json:"monitor"`
	Class        string        `json:"class"`
	Title        string        `json:"title"`
	InitialClass string        `json:"initialClass"`
	InitialTitle string        `json:"initialTitle"`
	Pid          int           `json:"pid"`
	XWayland     bool          `json:"xwayland"`
	Pinned       bool          `json:"pinned"`
	Fullscreen   int           `json:"fullscreen"`
}

// Monitor is an output, as Hyprland lists it.
type Monitor struct {
	ID               int           `json:"id"`
	Name             string        `json:"name"`
	Width            int           `json:"width"`
	Height           int           `json:"height"`
	RefreshRate      float64       `json:"refreshRate"`
	X                int           `json:"x"`
	Y                int           `json:"y"`
	ActiveWorkspace  WorkspaceName `json:"activeWorkspace"`
	SpecialWorkspace WorkspaceName `json:"specialWorkspace"`
	Reserved         [4]int        `json:"reserved"`
	Scale            float64       `json:"scale"`
	Transform        int           `json:"transform"`
	Focused          bool          `json:"focused"`
	Disabled         bool          `json:"disabled"`
}

// WorkspaceName is how a window or a monitor refers to a workspace.
type WorkspaceName struct {
	// ID is left out after Hyprland 0.56, unless the workspace is a numbered one.
	ID   int    `json:"id,omitempty"`
	Name string `json:"name"`
}

// Workspace names an ordinary one.
func Workspace(id int) WorkspaceName { return WorkspaceName{id, strconv.Itoa(id)} }

type workspace struct {
	WorkspaceName
	Monitor   string `json:"monitor"`
	MonitorID int    `json:"monitorID"`
	Windows   int    `json:"windows"`
}

// Client returns the window with an address, or nil.
func (s *HyprlandState) Client(address string) *Client {
	if i := slices.IndexFunc(s.Clients, func(c Client) bool { return c.Address == address }); i >= 0 {
		return &s.Clients[i]
	}
	return nil
}

func (s *HyprlandState) focusedMonitor() *Monitor {
	return &s.Monitors[max(0, slices.IndexFunc(s.Monitors, func(m Monitor) bool { return m.Focused }))]
}

func (s *HyprlandState) describe(name WorkspaceName, monitor int) workspace {
	w := workspace{WorkspaceName: name, MonitorID: monitor}
	for _, m := range s.Monitors {
		if m.ID == monitor {
			w.Monitor = m.Name
		}
	}
	for _, c := range s.Clients {
		if c.Mapped && c.Workspace == name {
			w.Windows++
		}
	}
	return w
}

// workspaces are in no useful order, as Hyprland's are.
func (s *HyprlandState) workspaces() (listed []workspace) {
	add := func(name WorkspaceName, monitor int) {
		if !slices.ContainsFunc(listed, func(w workspace) bool { return w.WorkspaceName == name }) {
			listed = append(listed, s.describe(name, monitor))
		}
	}
	for _, c := range s.Clients {
		add(c.Workspace, c.Monitor)
	}
	for _, m := range s.Monitors {
		if !m.Disabled {
			add(m.ActiveWorkspace, m.ID)
		}
	}
	return listed
}
