// Package dom understands a snapshot of a page: what is drawn where, what each thing is and what it is called. It talks
// to no browser.
//
// It works from the snapshot alone. Chromium's accessibility tree takes many times as long on a large page, and lacks
// positions, handlers and whatever a page has hidden from screen readers but not from people.
package dom

import (
	"image"
	"iter"
	"net/url"
	"slices"
	"strings"
)

// Styles are those to ask for, in the order of the fields of style.
var Styles = []string{
	"display", "cursor", "visibility", "overflow-y", "opacity", "pointer-events", "content-visibility",
	"white-space-collapse", "overlay",
}

type style struct {
	display, cursor, visibility, overflow, opacity, pointerEvents, contentVisibility, whiteSpace, overlay string
}

// Snapshot is the reply to DOMSnapshot.captureSnapshot: the frames of one process, in columns. Its numbers are places in
// those columns or in the table of strings.
type Snapshot struct {
	Documents []columns
	Strings   stringTable
}

type columns struct {
	FrameID, BaseURL             int32
	ScrollOffsetX, ScrollOffsetY float64
	Nodes                        struct {
		ParentIndex, NodeName, NodeValue            []int32
		BackendNodeID                               []ID
		Attributes                                  [][]int32
		InputValue, TextValue, ContentDocumentIndex sparse
		IsClickable, InputChecked, OptionSelected   sparse
	}
	Layout struct {
		NodeIndex []int32
		Text      []int32
		Styles    [][]int32
		Bounds    [][4]float64
	}
}

// sparse is a column that few nodes have. One of truth values has no Value.
type sparse struct{ Index, Value []int32 }

type stringTable []string

func (t stringTable) at(i int32) string {
	if i < 0 || int(i) >= len(t) {
		return ""
	}
	return t[i]
}

// Document is what one frame shows.
type Document struct {
	Frame string
	Root  *Node
	// Holder is the element of the frame, and nil for the top one.
	Holder *Node
	// Frames are its drawn elements that hold a frame.
	Frames []*Node
	// PDF is the address of one that is shown here. The caller sets it.
	PDF string
	// Viewport is the part that is scrolled into view. Like every box, it is in the document's own coordinates.
	Viewport image.Rectangle

	strings stringTable
	base    *url.URL
	nodes   []Node
	byID    map[string][]*Node
	labels  map[*Node][]*Node
	// modal is the dialog that makes all else inert, and dialogs are the others that are open.
	modal   *Node
	dialogs []*Node
}

// Replace passes every text, value and attribute through a function, and returns what those that changed have become.
func (s *Snapshot) Replace(replace func(string) string) (changed []string) {
	for i, text := range s.Strings {
		s.Strings[i] = replace(text)
		if s.Strings[i] != text {
			changed = append(changed, s.Strings[i])
		}
	}
	return changed
}

// Drawing returns the elements that draw one of some texts, as their own or as a field's value.
func (d *Document) Drawing(texts []string) (elements []*Node) {
	for i := range d.nodes {
		n := &d.nodes[i]
		if !n.drawn || n.IsPassword() || !slices.Contains(texts, n.value) {
			continue
		}
		if n.isText() {
			n = n.parent
		}
		elements = append(elements, n)
	}
	return elements
}

// Build returns the outermost document, which has those of the same process in it, or nil if there is none.
func (s *Snapshot) Build() *Document {
	documents := make([]*Document, len(s.Documents))
	for i := range s.Documents {
		documents[i] = s.Documents[i].build(s.Strings)
	}
	for i, doc := range documents {
		inner := s.Documents[i].Nodes.ContentDocumentIndex
		for k, holder := range inner.Index {
			doc.nodes[holder].Hold(documents[inner.Value[k]])
		}
	}
	if len(documents) == 0 {
		return nil
	}
	return documents[0]
}

func (c *columns) build(table stringTable) *Document {
	d := &Document{
		Frame:   table.at(c.FrameID),
		strings: table,
		nodes:   make([]Node, max(len(c.Nodes.BackendNodeID), 1)),
		byID:    map[string][]*Node{},
		labels:  map[*Node][]*Node{},
	}
	d.base, _ = url.Parse(table.at(c.BaseURL)) // without one, links show as they are written
	d.Root = &d.nodes[0]
	d.Root.Document = d
	c.addNodes(d)
	c.addLayout(d)
	d.Viewport = d.Root.Box.Sub(d.Root.Box.Min).Add(image.Pt(int(c.ScrollOffsetX), int(c.ScrollOffsetY)))
	d.spreadDrawn()
	d.index()
	return d
}

func (c *columns) addNodes(d *Document) {
	from, table := &c.Nodes, d.strings
	tags := map[int32]string{}
	for i, id := range from.BackendNodeID {
		n := &d.nodes[i]
		n.ID, n.Document, n.order, n.attributes = id, d, i, from.Attributes[i]
		name := from.NodeName[i]
		if tags[name] == "" {
			tags[name] = strings.ToLower(table.at(name))
		}
		n.Tag, n.value = tags[name], table.at(from.NodeValue[i])
		if parent := from.ParentIndex[i]; parent >= 0 {
			n.parent = &d.nodes[parent]
			n.parent.children = append(n.parent.children, n)
		}
	}
	for _, column := range []sparse{from.InputValue, from.TextValue} {
		for k, i := range column.Index {
			d.nodes[i].value = table.at(column.Value[k])
		}
	}
	for _, i := range from.IsClickable.Index {
		d.nodes[i].listens = true
	}
	for _, column := range []sparse{from.InputChecked, from.OptionSelected} {
		for _, i := range column.Index {
			d.nodes[i].checked = true
		}
	}
}

func (c *columns) addLayout(d *Document) {
	// Few combinations occur, so nodes share them.
	styles := map[[9]int32]*style{}
	for place, i := range c.Layout.NodeIndex {
		n, bounds := &d.nodes[i], c.Layout.Bounds[place]
		if n.isGenerated() {
			n.value += d.strings.at(c.Layout.Text[place])
		}
		if n.style != nil { // generated content has several boxes
			continue
		}
		n.Box = image.Rect(int(bounds[0]), int(bounds[1]), int(bounds[0]+bounds[2]), int(bounds[1]+bounds[3]))
		key := [9]int32{-1, -1, -1, -1, -1, -1, -1, -1, -1}
		copy(key[:], c.Layout.Styles[place])
		if styles[key] == nil {
			at := d.strings.at
			styles[key] = &style{
				at(key[0]),
				at(key[1]),
				at(key[2]),
				at(key[3]),
				at(key[4]),
				at(key[5]),
				at(key[6]),
				at(key[7]),
				at(key[8]),
			}
		}
		n.style, n.drawn = styles[key], true
	}
}

// spreadDrawn settles which nodes count as drawn. Nodes come after their parents.
func (d *Document) spreadDrawn() {
	none := &style{display: "contents"}
	for i := 1; i < len(d.nodes); i++ {
		n := &d.nodes[i]
		// Far from the view, Chromium puts off the layout of such a part, which is there all the same.
		deferred := n.parent.deferred || n.parent.style != nil && n.parent.style.contentVisibility == "auto" &&
			!n.parent.hasDrawnChild()
		if deferred && !n.drawn && !n.isNeverDrawn() {
			n.deferred, n.Box, n.style = true, n.parent.Box, usualStyle(n)
		}
	}
	for i := len(d.nodes) - 1; i >= 0; i-- {
		n := &d.nodes[i]
		n.drawn = n.drawn || n.deferred
		if n.style == nil {
			n.style = none
		}
		if n.drawn && n.parent != nil && n.parent.style == nil { // it has no box of its own
			n.parent.drawn, n.parent.Box = true, n.parent.Box.Union(n.Box)
		}
	}
}

var (
	inlineTags = set(
		"#text a abbr b bdi cite code del em i img ins kbd label mark q s samp small span strong sub sup " +
			"time u var input button select br",
	)
	undrawnTags = set("script style template noscript option optgroup datalist dialog #comment")
)

func (n *Node) isNeverDrawn() bool { return undrawnTags[n.Tag] || n.has("hidden") }

func (n *Node) hasDrawnChild() bool {
	for _, child := range n.children {
		if child.drawn {
			return true
		}
	}
	return false
}

// usualStyle is for a node that has not been laid out.
func usualStyle(n *Node) *style {
	usual := &style{display: "block", whiteSpace: n.parent.style.whiteSpace}
	switch {
	case inlineTags[n.Tag]:
		usual.display = "inline"
	case n.Tag == "td" || n.Tag == "th":
		usual.display = "table-cell"
	case n.Tag == "pre":
		usual.whiteSpace = "preserve"
	}
	return usual
}

func (d *Document) index() {
	var labels []*Node
	for i := range d.nodes {
		n := &d.nodes[i]
		if id := n.attribute("id"); id != "" {
			d.byID[id] = append(d.byID[id], n)
		}
		switch {
		case n.Tag == "label":
			labels = append(labels, n)
		case !n.drawn:
		case n.Tag == "iframe" || n.Tag == "frame":
			d.Frames = append(d.Frames, n)
		case n.Tag == "dialog" && n.style.overlay == "auto" && !n.has("popover"):
			d.modal = n
		case n.isDialog() && n.isVisible() && !n.Box.Empty() && n.attribute("aria-hidden") != "true":
			d.dialogs = append(d.dialogs, n)
		}
	}
	for _, label := range labels {
		if control := label.labelled(); control != nil {
			d.labels[control] = append(d.labels[control], label)
		}
	}
}

// IDs gives those of all its nodes.
func (d *Document) IDs() iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for i := 0; i < len(d.nodes) && yield(d.nodes[i].ID); {
			i++
		}
	}
}

// Find returns the node with that id in the document, or nil.
func (d *Document) Find(id ID) *Node {
	for i := range d.nodes {
		if d.nodes[i].ID == id {
			return &d.nodes[i]
		}
	}
	return nil
}

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}
