package a11y

import "omacrew/computer/outline"

// role is AT-SPI's number for a kind of widget. The names that toolkits give them differ, and the numbers do not.
type role uint32

const (
	roleCalendar  role = 5
	roleComboBox  role = 11
	roleMenu      role = 33
	rolePassword  role = 40
	roleScrollBar role = 48
	roleSeparator role = 50
	rolePopup     role = 69
)

var ariaRoles = func() map[role]string {
	words := map[role]string{}
	for word, roles := range map[string][]role{
		outline.Text:       {1, 29, 73, 81, 116},
		"alert":            {2, 101, 102},
		"button":           {43, 62, 129},
		"calendar":         {roleCalendar},
		"cell":             {56},
		"checkbox":         {7},
		"columnheader":     {10, 57},
		"combobox":         {roleComboBox},
		"dialog":           {9, 16, 19, 22},
		"document":         {82, 92, 93, 94, 95, 96},
		"form":             {87},
		"heading":          {83},
		"img":              {6, 18, 26, 27},
		"link":             {88},
		"list":             {31},
		"listbox":          {98},
		"listitem":         {32},
		"log":              {60, 111},
		"menu":             {roleMenu, 41},
		"menubar":          {34},
		"menuitem":         {35},
		"menuitemcheckbox": {8},
		"menuitemradio":    {45},
		"meter":            {103},
		"progressbar":      {42},
		"radio":            {44},
		"row":              {90},
		"rowheader":        {47, 58},
		"scrollbar":        {roleScrollBar},
		"slider":           {15, 51},
		"spinbutton":       {52},
		"status":           {54},
		"switch":           {130},
		"tab":              {37},
		"table":            {55},
		"tablist":          {38},
		"textbox":          {rolePassword, 61, 77, 79},
		"toolbar":          {63},
		"tooltip":          {64},
		"tree":             {65},
		"treegrid":         {66},
		"treeitem":         {91},
		"window":           {23},
	} {
		for _, number := range roles {
			words[number] = word
		}
	}
	return words
}()

// aria is empty for a mere container.
func (r role) aria() string { return ariaRoles[r] }

// isControl reports whether the role is that of something to press or fill in, rather than of what holds those.
func (r role) isControl() bool {
	switch r.aria() {
	case "button", "calendar", "checkbox", "combobox", "link", "menuitem", "menuitemcheckbox", "menuitemradio", "radio",
		"slider", "spinbutton", "switch", "textbox":
		return true
	}
	return false
}

// takesNumber reports whether fill sets a number in the role.
func (r role) takesNumber() bool {
	return r.aria() == "slider" || r.aria() == "spinbutton" || r == roleScrollBar
}

// isItem reports whether the role is that of an entry in a list, which may stand for another after scrolling.
func (r role) isItem() bool {
	switch r.aria() {
	case "cell", "listitem", "row", "treeitem":
		return true
	}
	return false
}
