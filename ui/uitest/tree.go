package uitest

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
)

// outline is what was showing of a node and its descendants at one reading.
type outline struct {
	node             *Node
	role, name, text string
	states           states
	children         []*outline
}

// desktop is the root of the tree. Its children are programs, and theirs are windows.
func (d *Desktop) desktop() *Node {
	return &Node{d: d, object: object{Bus: registry, Path: "/org/a11y/atspi/accessible/root"}}
}

// kind is what never changes about a node. Reading trees takes most of a window test's time, so it is asked once.
type kind struct {
	role       string
	interfaces []string
}

// leaves are the roles below which a test has nothing to find.
var leaves = []string{"label", "image", "separator"}

func (n *Node) kind() (k kind, err error) {
	if known, ok := n.d.kinds.Load(n.object); ok {
		return known.(kind), nil
	}
	err = n.gather(
		query{accessible + ".GetRoleName", nil, &k.role},
		query{accessible + ".GetInterfaces", nil, &k.interfaces},
	)
	if err == nil {
		n.d.kinds.Store(n.object, k)
	}
	return k, err
}

// interest is what a reading asks for, beside the shape of the tree.
type interest struct {
	// roles are those whose names matter, or nil for all.
	roles []string
	text  bool
}

var everything = interest{text: true}

// read returns nil for a node that is hidden or has gone, and for a leaf of no interest. Siblings are read at once,
// because each call to a busy program may wait for a whole frame.
func (n *Node) read(in interest) *outline {
	o := &outline{node: n}
	kind, err := n.kind()
	o.role = kind.role
	wanted, leaf := in.roles == nil || slices.Contains(in.roles, o.role), slices.Contains(leaves, o.role)
	if err != nil || leaf && !wanted {
		return nil
	}
	var children []object
	queries := []query{{accessible + ".GetState", nil, &o.states}}
	if !leaf {
		queries = append(queries, query{accessible + ".GetChildren", nil, &children})
	}
	if wanted && o.role != "generic" && o.role != "separator" { // which GTK gives no name
		queries = append(queries, property(accessible, "Name", &o.name))
	}
	if in.text && slices.Contains(kind.interfaces, text) {
		queries = append(queries, wholeText(&o.text))
	}
	if n.gather(queries...) != nil || n.window != nil && !o.states.has(stateShowing) {
		return nil
	}

	if wanted && o.name == "" && slices.Contains(controls, o.role) {
		o.name = n.labelText()
	}

	o.children = make([]*outline, len(children))
	var readers sync.WaitGroup
	for i, object := range children {
		child := &Node{d: n.d, object: object, window: n.window}
		if o.role == "application" && n.window == nil {
			child.window = child
		}
		readers.Go(func() { o.children[i] = child.read(in) })
	}
	readers.Wait()
	o.children = slices.DeleteFunc(o.children, func(child *outline) bool { return child == nil })
	return o
}

// labelText returns the text of the widget that labels the node, if any. GTK names its menu items in no other way.
func (n *Node) labelText() (content string) {
	var relations []struct {
		Kind    uint32
		Targets []object
	}
	_ = n.gather(query{accessible + ".GetRelationSet", nil, &relations}) // a node that has gone has no label
	for _, relation := range relations {
		if relation.Kind == labelledBy && len(relation.Targets) > 0 {
			label := Node{d: n.d, object: relation.Targets[0]}
			_ = label.gather(wholeText(&content)) // nor has one whose label is not text
		}
	}
	return content
}

// descendants yields, in document order, those below o that belong to a window, each with its depth.
func (o *outline) descendants() iter.Seq2[*outline, int] {
	return func(yield func(*outline, int) bool) {
		if o != nil {
			o.visit(0, yield)
		}
	}
}

func (o *outline) visit(depth int, yield func(*outline, int) bool) bool {
	if o.node.window != nil {
		depth++
	}
	for _, child := range o.children {
		if child.node.window != nil && !yield(child, depth) || !child.visit(depth, yield) {
			return false
		}
	}
	return true
}

func (o *outline) String() string {
	line := fmt.Sprintf("%s %q", o.role, o.name)
	if o.text != "" && o.text != o.name {
		line += fmt.Sprintf(" text=%.200q", o.text)
	}
	if !o.states.has(stateSensitive) {
		line += " disabled"
	}
	if o.states.has(stateFocused) {
		line += " focused"
	}
	return line
}

// Tree lists the showing nodes, one a line, with role and name.
func (d *Desktop) Tree() string {
	var tree strings.Builder
	for o, depth := range d.desktop().read(everything).descendants() {
		fmt.Fprintf(&tree, "%s%v\n", strings.Repeat("  ", depth), o)
	}
	return tree.String()
}

// controls are the roles that a person operates, and that a screen reader must therefore be able to name.
// A link is not among them: it is a stretch of its label's text.
var controls = []string{
	"button",
	"toggle button",
	"check box",
	"checkbox",
	"radio button",
	"switch",
	"combo box",
	"page tab",
	"tab",
	"menu item",
	"menu item checkbox",
	"check menu item",
	"radio menu item",
	"text box",
	"password text",
	"slider",
	"spin button",
}

// Unnamed describes each showing control that has no accessible name, with its place on the desktop.
func (d *Desktop) Unnamed() []string {
	d.t.Helper()
	var unnamed []string
	for o := range d.desktop().read(interest{roles: controls}).descendants() {
		if strings.TrimSpace(o.name) == "" && slices.Contains(controls, o.role) {
			bounds, _ := o.node.bounds() // one that has just gone has no place
			unnamed = append(unnamed, fmt.Sprintf("%s at %v", o.role, bounds))
		}
	}
	return unnamed
}

// Dialogs names those that show inside a window. A file chooser is a window of its own, and is not among them.
func (d *Desktop) Dialogs() []string {
	roles := []string{"dialog", "alert dialog"}
	var names []string
	for o := range d.desktop().read(interest{roles: roles}).descendants() {
		if slices.Contains(roles, o.role) && o.node.window != o.node {
			names = append(names, o.name)
		}
	}
	return names
}
