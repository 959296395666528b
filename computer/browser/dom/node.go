package dom

import (
	"image"
	"iter"
	"strings"
)

// ID identifies a node, but only within one renderer process.
type ID int

// Node is an element or a run of text, where slots and shadow roots have put it.
type Node struct {
	ID       ID
	Document *Document
	// Tag is in lower case. It begins with “#” for a text, and with “::” for generated content.
	Tag string
	Box image.Rectangle
	// Content is the document of a frame, unless that cannot be had.
	Content *Document

	parent   *Node
	children []*Node
	// order is its place in its Document.
	order int
	// attributes has names and values in turn.
	attributes []int32
	// value is that of a text or of a field.
	value string
	style *style
	// drawn means that it or something in it has a box, or would have once it is scrolled to.
	drawn, deferred bool
	// listens means that it handles clicks.
	listens bool
	checked bool
}

// Hold makes a document the content of a frame's element.
func (n *Node) Hold(content *Document) { n.Content, content.Holder = content, n }

func (n *Node) lookUp(name string) (value string, present bool) {
	table := n.Document.strings
	for i := 0; i+1 < len(n.attributes); i += 2 {
		if table.at(n.attributes[i]) == name {
			return table.at(n.attributes[i+1]), true
		}
	}
	return "", false
}

func (n *Node) attribute(name string) string {
	value, _ := n.lookUp(name)
	return value
}

func (n *Node) has(name string) bool {
	_, present := n.lookUp(name)
	return present
}

func (n *Node) isText() bool { return n.Tag == "#text" }

func (n *Node) isGenerated() bool { return strings.HasPrefix(n.Tag, "::") }

// isVisible can hold inside a node for which it does not.
func (n *Node) isVisible() bool {
	return n.drawn && n.style.visibility != "hidden" && n.style.visibility != "collapse"
}

func (n *Node) isBlock() bool {
	display := n.style.display
	return !n.isText() && display != "" && display != "contents" && !strings.HasPrefix(display, "inline")
}

// up goes out of frames too.
func (n *Node) up() *Node {
	if n.parent != nil {
		return n.parent
	}
	return n.Document.Holder
}

// closest returns the node or its nearest ancestor for which match holds, or nil.
func (n *Node) closest(match func(*Node) bool) *Node {
	for n != nil && !match(n) {
		n = n.up()
	}
	return n
}

func (n *Node) contains(other *Node) bool {
	return other.closest(func(above *Node) bool { return above == n }) != nil
}

// common returns the nearest node that contains both, with its child on the way to each. A child is nil for a node that
// contains the other.
func common(a, b *Node) (shared, towardA, towardB *Node) {
	below := map[*Node]*Node{}
	for child, n := (*Node)(nil), a; n != nil; child, n = n, n.up() {
		below[n] = child
	}
	for n := b; n != nil; towardB, n = n, n.up() {
		if child, isShared := below[n]; isShared {
			return n, child, towardB
		}
	}
	return nil, nil, nil
}

func (n *Node) depth() (depth int) {
	for ; n != nil; n = n.up() {
		depth++
	}
	return depth
}

// descendants gives all in the same document, drawn or not, in order.
func (n *Node) descendants() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.visit(yield) }
}

func (n *Node) visit(yield func(*Node) bool) bool {
	for _, child := range n.children {
		if !yield(child) || !child.visit(yield) {
			return false
		}
	}
	return true
}

// shown gives the children that are drawn, and a frame's document.
func (n *Node) shown() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n.Content != nil {
			yield(n.Content.Root)
			return
		}
		if n.style.contentVisibility == "hidden" {
			return
		}
		closed := n.Tag == "details" && !n.has("open")
		for _, child := range n.children {
			if child.drawn && !child.isGenerated() && (!closed || child.Tag == "summary") && !yield(child) {
				return
			}
		}
	}
}

// referred returns the element with an id. Each shadow root has ids of its own, so of several it takes the nearest.
func (n *Node) referred(id string) (found *Node) {
	candidates := n.Document.byID[id]
	if len(candidates) == 1 {
		return candidates[0]
	}
	deepest := 0
	for _, candidate := range candidates {
		if shared, _, _ := common(n, candidate); shared.depth() > deepest {
			found, deepest = candidate, shared.depth()
		}
	}
	return found
}

var labelable = set("input select textarea button meter progress")

// labelled returns the control of a label, or nil.
func (n *Node) labelled() *Node {
	if id, given := n.lookUp("for"); given {
		return n.referred(id)
	}
	for inner := range n.descendants() {
		if labelable[inner.Tag] && inner.inputType() != "hidden" {
			return inner
		}
	}
	return nil
}
