package sway

const getInputs kind = 100

// Input is a keyboard, pointer or other input device.
type Input struct {
	// Identifier is what commands call it.
	Identifier, Name, Type string
	// Layout is the name of a keyboard's active layout, and Group its index.
	Layout string `json:"xkb_active_layout_name"`
	Group  int    `json:"xkb_active_layout_index"`
	// Libinput's settings are “enabled”, “disabled”, or empty if the device has no such setting.
	Libinput struct {
		LeftHanded    string `json:"left_handed"`
		NaturalScroll string `json:"natural_scroll"`
	}
}

// Inputs lists them all, oldest first.
func (c *Client) Inputs() (inputs []Input, err error) {
	err = c.call(getInputs, "", &inputs)
	return inputs, err
}
