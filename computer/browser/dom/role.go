package dom

import (
	"cmp"
	"slices"
	"strings"
)

var (
	// fieldRoles are controls whose children are only their own workings.
	fieldRoles = set("textbox searchbox spinbutton slider date time datetime-local month week color file")
	// buttonRoles are the controls that take their name from their content.
	buttonRoles = set("button link checkbox radio switch option tab menuitem menuitemcheckbox menuitemradio treeitem")
	// listRoles are the other things to act on.
	listRoles = set("combobox listbox select")
	// structureRoles are worth a line even without a name.
	structureRoles = set("heading dialog alertdialog alert navigation main table grid treegrid row menu menubar " +
		"tablist tree progressbar meter iframe canvas video audio")
	// groupRoles are worth one if they have a name.
	groupRoles = set("image group radiogroup region form search toolbar tabpanel list status complementary " +
		"application figure article log")
	cellRoles = set("cell gridcell columnheader rowheader")

	tagRoles = map[string]string{
		"button": "button", "summary": "button", "textarea": "textbox", "select": "select", "img": "image",
		"svg": "image", "dialog": "dialog", "nav": "navigation", "main": "main", "table": "table", "tr": "row",
		"td": "cell", "th": "columnheader", "li": "listitem", "ul": "list", "ol": "list", "fieldset": "group",
		"section": "region", "form": "form", "aside": "complementary", "figure": "figure", "article": "article",
		"progress": "progressbar", "meter": "meter", "iframe": "iframe", "frame": "iframe", "canvas": "canvas",
		"video": "video", "audio": "audio",
		"h1": "heading", "h2": "heading", "h3": "heading", "h4": "heading", "h5": "heading", "h6": "heading",
	}
	// inputRoles keep the type's own name where ARIA's would not say what the input takes.
	inputRoles = map[string]string{
		"button": "button", "submit": "button", "reset": "button", "image": "button", "checkbox": "checkbox",
		"radio": "radio", "range": "slider", "number": "spinbutton", "search": "searchbox", "date": "date",
		"time": "time", "datetime-local": "datetime-local", "month": "month", "week": "week", "color": "color",
		"file": "file",
	}
)

func isControl(role string) bool { return fieldRoles[role] || buttonRoles[role] || listRoles[role] }

// inputType is empty for anything but an input.
func (n *Node) inputType() string {
	if n.Tag != "input" {
		return ""
	}
	return cmp.Or(strings.ToLower(n.attribute("type")), "text")
}

func (n *Node) isRichText() bool {
	editable, given := n.lookUp("contenteditable")
	return given && editable != "false"
}

// role is in ARIA's words where it has one, and empty for a node that only groups others.
func (n *Node) role() string {
	given, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(n.attribute("role"))), " ")
	usual := tagRoles[n.Tag]
	switch {
	case n.Tag == "input":
		usual = cmp.Or(inputRoles[n.inputType()], "textbox")
	case n.isRichText():
		usual = "textbox"
	case n.Tag == "a" && n.has("href"):
		usual = "link"
	}
	switch {
	case given == "" || usual == "select" || usual == "iframe" || isControl(usual) && !isControl(given):
		return usual
	case given == "img":
		return "image"
	}
	return given
}

// isField reports whether the node takes typing, or a value in its place.
func (n *Node) isField(role string) bool {
	return fieldRoles[role] || role == "combobox" && (n.Tag == "input" || n.Tag == "textarea" || n.isRichText())
}

// isProxy reports whether a field only takes the keys for an editor, which draws its text elsewhere.
func (n *Node) isProxy() bool {
	tiny := n.Box.Dx() < 10 || n.Box.Dy() < 10
	return n.Tag == "textarea" && tiny || strings.Contains(n.attribute("class"), "native-edit-context")
}

func (n *Node) isDialog() bool {
	return n.Tag == "dialog" || strings.HasSuffix(n.attribute("role"), "dialog")
}

// isBehindDialog goes by how libraries mark that: they hide the siblings of what holds the dialog.
func (n *Node) isBehindDialog() bool {
	return n.attribute("aria-hidden") == "true" && slices.ContainsFunc(n.Document.dialogs, n.parent.contains)
}

// isDropZone reports whether an element keeps room for items, and has none.
func (n *Node) isDropZone() bool {
	const height = 20
	return n.isVisible() && n.Box.Dy() >= height && !n.hasDrawnChild()
}

// isDecoy reports whether a list or a field is kept only for the form, behind a widget that a person would use.
func (n *Node) isDecoy() bool {
	if n.Tag != "select" && (n.Tag != "input" || n.role() != "textbox") || n.deferred {
		return false
	}
	unseen := n.style.opacity == "0" && n.style.pointerEvents == "none" || n.Box.Dx() <= 2 && n.Box.Dy() <= 2
	return unseen && (n.Tag == "select" || n.attribute("tabindex") == "-1")
}

func (n *Node) isDisabled() bool {
	if !labelable[n.Tag] {
		return false
	}
	inFieldset := func(above *Node) bool { return above.Tag == "fieldset" && above.has("disabled") }
	return n.has("disabled") || n.closest(inFieldset) != nil
}

var ariaStates = strings.Fields("checked pressed selected expanded disabled readonly required invalid multiselectable")

func (n *Node) states(role string) (states []string) {
	native := map[string]bool{
		"checked":         n.Tag == "input" && n.checked,
		"expanded":        n.Tag == "summary" && n.parent.has("open"),
		"disabled":        n.isDisabled(),
		"readonly":        n.has("readonly"),
		"required":        n.has("required"),
		"multiselectable": n.Tag == "select" && n.has("multiple"),
	}
	for _, name := range ariaStates {
		switch given := n.attribute("aria-" + name); {
		case given == "mixed":
			states = append(states, "mixed")
		case given == "true" || native[name]:
			states = append(states, name)
		}
	}
	if popup := n.attribute("aria-haspopup"); (popup == "menu" || popup == "true") && role != "combobox" {
		states = append(states, "submenu")
	}
	if current := n.attribute("aria-current"); current != "" && current != "false" {
		states = append(states, "current")
	}
	if rows := n.attribute("aria-rowcount"); isNumber(rows) {
		states = append(states, "rows="+rows)
	}
	if role == "heading" {
		states = append(states, "level="+n.level())
	}
	return states
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// level is that of a heading, as one digit.
func (n *Node) level() string {
	if given := n.attribute("aria-level"); len(given) == 1 && isNumber(given) {
		return given
	}
	if tagRoles[n.Tag] == "heading" {
		return n.Tag[1:]
	}
	return "2"
}

// chosenClasses are how pages without ARIA mark a choice.
var chosenClasses = []string{"selected", "active", "is-selected", "is-active", "checked"}

func (n *Node) looksChosen() bool {
	return slices.ContainsFunc(strings.Fields(n.attribute("class")), func(class string) bool {
		return slices.Contains(chosenClasses, class)
	})
}

// isLike reports whether two elements seem to be items of one list.
func (n *Node) isLike(other *Node) bool {
	kind := func(n *Node) string {
		first, _, _ := strings.Cut(strings.TrimSpace(n.attribute("class")), " ")
		return first
	}
	role := n.role()
	if n.Tag != other.Tag || role != other.role() || cellRoles[role] || !n.isBlock() {
		return false
	}
	return role == "row" || role == "listitem" || kind(n) == kind(other)
}
