package computer

// Display is the absolute path of the Wayland socket, whether or not Sway is running.
func (c *Computer) Display() string { return c.config.runtimeFile(waylandSocket) }
