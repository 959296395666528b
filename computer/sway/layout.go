package sway

import "image"

// Workspace is one that exists now.
type Workspace struct {
	// Num is -1 for one whose name does not begin with a number.
	Num          int
	Name, Output string
	Focused      bool
}

// Workspaces lists them all.
func (c *Client) Workspaces() (workspaces []Workspace, err error) {
	err = c.call(getWorkspaces, "", &workspaces)
	return workspaces, err
}

// Output is a monitor.
type Output struct {
	Name            string
	Active, Focused bool
	Scale           float64
	Rect            rect
	Workspace       string `json:"current_workspace"`
	Mode            struct {
		Width, Height int
		// Refresh is in mHz.
		Refresh int
	} `json:"current_mode"`
}

// Area is the Output's place among all outputs.
func (o Output) Area() image.Rectangle {
	return image.Rect(o.Rect.X, o.Rect.Y, o.Rect.X+o.Rect.Width, o.Rect.Y+o.Rect.Height)
}

// Outputs lists them all, also those that are off.
func (c *Client) Outputs() (outputs []Output, err error) {
	err = c.call(getOutputs, "", &outputs)
	return outputs, err
}
