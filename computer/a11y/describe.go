package a11y

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"omacrew/computer/outline"
)

// describer turns widgets into the nodes of an outline.
type describer struct {
	refs *outline.Refs[target]
	// said keeps an open menu from coming twice, under its item and as a popup.
	said map[object]bool
}

func (d describer) window(v view) outline.Node {
	if v.err != nil {
		return outline.Node{Role: "window", Name: v.Title, States: []string{"(" + v.err.Error() + ")"}}
	}
	node := d.node(v.top, nil, v.top.object)
	if v.top.role != rolePopup || v.top.name != "" {
		node.Name = cmp.Or(v.Title, node.Name)
		if node.Role != "dialog" && node.Role != "alert" {
			node.Role = "window"
		}
	}
	return node
}

func (d describer) node(w, parent *widget, window object) outline.Node {
	if d.said[w.object] {
		return outline.Node{}
	}
	d.said[w.object] = true
	node := outline.Node{Role: w.role.aria(), Name: w.name, Value: w.value()}
	if w.actionable(parent) {
		node.Ref = d.refs.Issue(targetOf(w, window))
		node.Role = cmp.Or(node.Role, "group")
	}
	switch {
	case node.Role == outline.Text:
		node.Name = cmp.Or(w.text, w.name)
	case node.Role == "" && w.name != "":
		node.Role = "group"
	case node.Role == "img" && (w.name == "" || parent != nil && parent.role.isControl()),
		node.Role == "cell" && node.Ref == "" && w.label() == "":
		node.Role = ""
	}
	if node.Role != outline.Text {
		node.States = w.stateWords()
	}
	for _, child := range w.children {
		node.Children = append(node.Children, d.node(child, w, window))
	}
	if w.partial {
		node.Children = append(node.Children, outline.Node{Role: "note", States: []string{"(there is more here than an outline takes)"}})
	}
	return node
}

func (w *widget) actionable(parent *widget) bool {
	return w.role.isControl() || w.press() >= 0 || w.editable() || w.offersChoice() ||
		w.states.has(stateSelectable) && parent != nil && parent.offers(selectionInterface)
}

func (w *widget) editable() bool {
	return w.offers(editableInterface) && w.states.has(stateEditable) && !w.states.has(stateReadOnly)
}

// offersChoice leaves out menus, where selecting an item only highlights it.
func (w *widget) offersChoice() bool {
	return w.offers(selectionInterface) && !strings.HasPrefix(w.role.aria(), "menu")
}

func (w *widget) value() string {
	switch role := w.role.aria(); {
	case role == outline.Text:
		return ""
	case w.text != "" && (w.text != w.name || role == "textbox"):
		return w.text
	case w.offers(valueInterface) && slices.Contains([]string{"slider", "spinbutton", "progressbar", "meter"}, role):
		return strconv.FormatFloat(w.number, 'g', 10, 64)
	}
	return ""
}

func (w *widget) stateWords() (words []string) {
	for _, state := range []struct {
		word  string
		holds bool
	}{
		{"password", w.role == rolePassword},
		{"checked", w.states.has(stateChecked)},
		{"mixed", w.states.has(stateIndeterminate)},
		{"pressed", w.states.has(statePressed)},
		{"selected", w.states.has(stateSelected)},
		{"expanded", w.states.has(stateExpanded)},
		{"collapsed", w.states.has(stateExpandable) && !w.states.has(stateExpanded)},
		{"modal", w.states.has(stateModal)},
		{"required", w.states.has(stateRequired)},
		{"invalid", w.states.has(stateInvalid)},
		{"readonly", w.role.aria() == "textbox" && !w.editable()},
		{"disabled", !w.states.has(stateSensitive)},
	} {
		if state.holds {
			words = append(words, state.word)
		}
	}
	return words
}
