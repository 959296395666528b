package sway

import (
	"cmp"
	"slices"
)

// WindowID is the con_id of a window. One run of Sway never uses an id twice.
type WindowID int64

// Window is a toplevel window, of a Wayland or an X11 app.
type Window struct {
	ID        WindowID
	Pid       int
	Title     string
	Workspace string
	Floating  bool
	Focused   bool
}

type node struct {
	ID       WindowID
	Type     string
	Name     string
	Shell    string // only windows have one
	Pid      int
	Focused  bool
	Nodes    []node
	Floating []node `json:"floating_nodes"`
}

// Windows lists all windows, oldest first.
func (c *Client) Windows() ([]Window, error) {
	var root node
	if err := c.call(getTree, "", &root); err != nil {
		return nil, err
	}
	windows := root.windows("", false)
	slices.SortFunc(windows, func(a, b Window) int { return cmp.Compare(a.ID, b.ID) })
	return windows, nil
}

func (n node) windows(workspace string, floating bool) (found []Window) {
	if n.Shell != "" {
		return []Window{{ID: n.ID, Pid: n.Pid, Title: n.Name, Workspace: workspace, Floating: floating, Focused: n.Focused}}
	}
	if n.Type == "workspace" {
		workspace = n.Name
	}
	for _, child := range n.Nodes {
		found = append(found, child.windows(workspace, floating)...)
	}
	for _, child := range n.Floating {
		found = append(found, child.windows(workspace, true)...)
	}
	return found
}
