package dom

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"omacrew/computer/outline"
)

const (
	// briefOptions is how many options of a list are shown unless the list itself is asked for.
	briefOptions = 12
	// maxAddress is the most characters shown of a link's address.
	maxAddress = 70
	// maxInClickable is the most controls in an element whose handler is taken for its own. One around more is most
	// often a framework's, for the whole page.
	maxInClickable = 30
)

// Target is something in an outline that has a reference or a name.
type Target struct {
	*Node
	Ref, Role, Name string
	// InView means that some of it is within its frame's view.
	InView bool
}

// Description is a part of a page in the terms of an outline.
type Description struct {
	Nodes   []outline.Node
	Targets []Target

	root  *Node
	issue func(*Node) string
}

// Describe words a node and all that is in it. Issue returns the reference for an element.
func Describe(root *Node, issue func(*Node) string) *Description {
	d := &Description{root: root, issue: issue}
	d.Nodes = d.node(root, surroundings{clip: root.Document.Viewport})
	return d
}

// surroundings is what a node takes from those around it.
type surroundings struct {
	// clip is the part of the document that shows here.
	clip image.Rectangle
	// inControl means that only another control, or a handler of its own, gives a node a reference.
	inControl bool
	// mute means that the page hides this from screen readers. Its text is told, but it has no controls.
	mute bool
	// isRow means that the node is one of several alike.
	isRow bool
}

// distance is in pixels, and 0 for a box that is in view.
func distance(box, clip image.Rectangle) int {
	return max(box.Min.Y-clip.Max.Y+1, clip.Min.Y-box.Max.Y+1, box.Min.X-clip.Max.X+1, clip.Min.X-box.Max.X, 0)
}

func (d *Description) node(n *Node, in surroundings) []outline.Node {
	switch {
	case n.isText():
		if !n.isVisible() {
			return nil
		}
		return []outline.Node{{Role: outline.Text, Name: n.value, Distance: distance(n.Box, in.clip)}}
	case n.Tag == "br":
		return []outline.Node{{Role: outline.Text, Name: " ", Distance: distance(n.Box, in.clip)}}
	case n == n.Document.Root:
		return d.document(n.Document, in)
	case n.has("inert") || n.isDecoy() || n.isBehindDialog():
		return nil
	case n.attribute("aria-hidden") == "true":
		in.mute = true
	}
	node := outline.Node{Distance: distance(n.Box, in.clip), Row: in.isRow}
	if !in.mute && n.isVisible() {
		node.Role = n.role()
	}
	node.Partial = n.isProxy() || n.has("aria-rowcount")
	if isControl(node.Role) {
		return []outline.Node{d.control(n, node, in)}
	}
	return d.other(n, node, in)
}

func (d *Description) document(doc *Document, in surroundings) []outline.Node {
	if doc.PDF != "" {
		return []outline.Node{
			{Role: "pdf", States: []string{"(navigate to " + strconv.QuoteToGraphic(doc.PDF) + " to read it)"}},
		}
	}
	if doc.modal != nil {
		return d.node(doc.modal, in)
	}
	nodes := d.children(doc.Root, in)
	for i := range doc.nodes {
		input := &doc.nodes[i]
		if input.inputType() == "file" && !input.drawn {
			name := cmp.Or(input.attribute("aria-label"), input.attribute("name"), input.attribute("id"))
			nodes = append(nodes, d.refer(input, outline.Node{Role: "file", Name: name, States: []string{"hidden"}}))
		}
	}
	return nodes
}

// refer gives a node a reference, and makes it a Target.
func (d *Description) refer(n *Node, node outline.Node) outline.Node {
	node.Ref = d.issue(n)
	d.target(n, node)
	return node
}

func (d *Description) target(n *Node, node outline.Node) {
	d.Targets = append(d.Targets, Target{n, node.Ref, node.Role, node.Name, node.Distance <= 0})
}

func (d *Description) control(n *Node, node outline.Node, in surroundings) outline.Node {
	d.issue(n) // before those inside it, so that references count upward
	node.Name, node.Value, node.States = n.name(node.Role), n.Value(), n.states(node.Role)
	switch {
	case n.IsPassword():
		node.States = append(node.States, "password")
		if n.value != "" {
			node.States = append(node.States, "filled")
		}
	case n.isProxy():
		node.States = append(node.States, "editor (read gives its text)")
	case n.isField(node.Role):
	case node.Role == "select":
		node.States = append(node.States, n.optionList(n == d.root))
	case n.Tag == "input":
		node.Value = ""
	default:
		in.inControl = true
		node.Children = d.children(n, in)
		if address := n.address(); node.Role == "link" && address != "" && address != "#"+node.Name {
			node.States = append(node.States, "to "+strconv.QuoteToGraphic(address))
		}
	}
	if onlyRepeat(node.Children, node.Name) {
		node.Children = nil
	}
	if node.Name == "" && (!listRoles[node.Role] || len(node.Children) == 0) {
		node = guessed(n, node)
	}
	return d.refer(n, node)
}

func guessed(n *Node, node outline.Node) outline.Node {
	node.Name = n.guess()
	if node.Name == "" {
		return node
	}
	node.States = append(node.States, "(name guessed)")
	if onlyRepeat(node.Children, node.Name) {
		node.Children = nil
	}
	return node
}

func (n *Node) optionList(whole bool) string {
	labels, _ := n.options()
	for i, label := range labels {
		labels[i] = strconv.QuoteToGraphic(label)
	}
	if more := len(labels) - briefOptions; more > 0 && !whole {
		labels = append(labels[:briefOptions], fmt.Sprintf("and %d more", more))
	}
	return "options: " + strings.Join(labels, " ")
}

// address is where a link leads, without the parts that it shares with its page. It is empty if that is nowhere.
func (n *Node) address() string {
	address, base := strings.TrimSpace(n.attribute("href")), n.Document.base
	if address == "#" || strings.HasPrefix(address, "javascript:") {
		return ""
	}
	if base != nil && !strings.HasPrefix(address, "#") {
		if whole, err := base.Parse(address); err == nil {
			address = whole.String()
		}
		if below, sameSite := strings.CutPrefix(address, base.Scheme+"://"+base.Host+"/"); sameSite {
			address = "/" + below
		}
	}
	if characters := []rune(address); len(characters) > maxAddress {
		return string(characters[:maxAddress]) + "…"
	}
	return address
}

// other describes an element that has no control's role.
func (d *Description) other(n *Node, node outline.Node, in surroundings) []outline.Node {
	points := n.style.cursor == "pointer" && n.parent.style.cursor != "pointer"
	acts := !in.mute && n.isVisible() && n.mayBeClicked(points, in.inControl)
	in.inControl = in.inControl || points
	if structureRoles[node.Role] || groupRoles[node.Role] {
		node.Name, node.Value, node.States = n.name(node.Role), n.Value(), n.states(node.Role)
	}
	more := n.moreToScroll()
	if n.scrolls() {
		in.clip = narrowed(in.clip, n.Box)
	}
	node.Children = d.inside(n, in)
	if n.isDialog() {
		bringNear(&node)
	}
	if order := n.attribute("aria-sort"); order == "ascending" || order == "descending" {
		mark := outline.Node{Role: outline.Text, Name: "(" + order + ")", Distance: node.Distance}
		if countRefs(node.Children) > 0 { // its row would have the mark without the column's name
			mark.Name = squeeze(n.Text()) + " " + mark.Name
		}
		node.Children = append(node.Children, mark)
	}

	switch {
	case acts && isOwnHandler(node.Children, points) && (points || !isPlainCell(node)):
		return []outline.Node{d.clickable(n, node)}
	case more != "" && !in.mute:
		if !structureRoles[node.Role] && !groupRoles[node.Role] {
			node.Role = "area"
		}
		node.States = append(node.States, more)
		return []outline.Node{d.refer(n, node)}
	case node.Role == "list" && n.isDropZone():
		node.States = append(node.States, "empty")
		return []outline.Node{d.refer(n, node)}
	case node.Role == "row":
		return []outline.Node{asRow(node)}
	case node.Role == "alert" && node.Name == "" && len(outline.Of(node.Children...)) == 0,
		in.mute && areLineNumbers(node.Children):
		return nil
	case structureRoles[node.Role] || node.Name != "":
		if onlyRepeat(node.Children, node.Name) {
			node.Children = nil
		}
		if node.Name != "" {
			d.target(n, node)
		}
		return []outline.Node{node}
	case n.isBlock() || cellRoles[node.Role] || strings.HasPrefix(n.style.display, "inline-"):
		// This keeps its text apart from its neighbours'.
		return []outline.Node{{Children: d.referToCutText(n, node.Children), Row: node.Row, Cell: cellRoles[node.Role]}}
	}
	return node.Children
}

func (d *Description) inside(n *Node, in surroundings) []outline.Node {
	switch {
	case n.Tag != "iframe" && n.Tag != "frame":
		return d.children(n, in)
	case n.Content == nil:
		return []outline.Node{{Role: "unavailable", Distance: distance(n.Box, in.clip)}}
	}
	in.clip = narrowed(in.clip, n.Box).Sub(n.Box.Min).Add(n.Content.Viewport.Min)
	in.inControl, in.isRow = false, false
	return d.node(n.Content.Root, in)
}

// narrowed leaves a clip as it is for a box that is out of view, whose content is then as far away as it is.
func narrowed(clip, box image.Rectangle) image.Rectangle {
	if !clip.Overlaps(box) {
		return clip
	}
	return clip.Intersect(box)
}

func (d *Description) children(n *Node, in surroundings) (nodes []outline.Node) {
	children := inOrderOnScreen(slices.Collect(n.shown()))
	elements := slices.DeleteFunc(slices.Clone(children), (*Node).isText)
	place := 0
	for _, child := range children {
		in.isRow = false
		if !child.isText() {
			in.isRow = place > 0 && child.isLike(elements[place-1]) ||
				place+1 < len(elements) && child.isLike(elements[place+1])
			place++
		}
		nodes = joinText(nodes, d.node(child, in))
	}
	return nodes
}

// inOrderOnScreen turns round each run of blocks that is laid out from right to left, as those that float right are.
func inOrderOnScreen(nodes []*Node) []*Node {
	isLeftOf := func(a, b *Node) bool {
		return a.isBlock() && b.isBlock() && !a.Box.Empty() && a.Box.Min.Y == b.Box.Min.Y && a.Box.Max.X <= b.Box.Min.X
	}
	isRightToLeft := func(n *Node) bool { return n.attribute("dir") == "rtl" }
	for start := 0; start < len(nodes); {
		end := start + 1
		for end < len(nodes) && isLeftOf(nodes[end], nodes[end-1]) {
			end++
		}
		if end-start > 1 && nodes[start].closest(isRightToLeft) == nil {
			slices.Reverse(nodes[start:end])
		}
		start = end
	}
	return nodes
}

// referToCutText gives a text that is too long for its line the reference of its block, by which all of it can be read.
func (d *Description) referToCutText(block *Node, nodes []outline.Node) []outline.Node {
	for i, node := range nodes {
		if node.Role == outline.Text && outline.IsCut(node.Name) {
			nodes[i].Ref = d.issue(block)
		}
	}
	return nodes
}

func (n *Node) scrolls() bool {
	return (n.style.overflow == "auto" || n.style.overflow == "scroll") && n.Tag != "html" &&
		(n.Tag != "body" || n.parent.style.overflow != "visible")
}

// moreToScroll is empty unless the node hides some of its content above or below.
func (n *Node) moreToScroll() string {
	if !n.scrolls() || n.Box.Empty() {
		return ""
	}
	const slack = 4
	var content image.Rectangle
	for child := range n.shown() {
		content = content.Union(child.Box)
	}
	above, below := content.Min.Y < n.Box.Min.Y-slack, content.Max.Y > n.Box.Max.Y+slack
	switch {
	case content.Empty():
	case above && below:
		return "scrolls up and down"
	case above:
		return "scrolls up"
	case below:
		return "scrolls down"
	}
	return ""
}

// mayBeClicked reports whether an element without a control's role shows signs of being one.
func (n *Node) mayBeClicked(points, inControl bool) bool {
	switch n.Tag {
	case "html", "body":
		return false
	case "label":
		control := n.labelled()
		return control != nil && !control.isVisible() && inputRoles[control.inputType()] != ""
	}
	if strings.HasSuffix(n.style.cursor, "-resize") { // the edge of a column or a pane
		return false
	}
	moves := n.attribute("draggable") == "true" || n.has("ondblclick") || n.has("oncontextmenu") || n.has("ondrop")
	// Such as a day in a calendar, whose handler is on the whole month.
	isChoice := n.has("tabindex") && n.has("aria-label") && n.role() == ""
	return (n.listens && !n.Box.Empty()) || !inControl && (points || moves || isChoice)
}

func (d *Description) clickable(n *Node, node outline.Node) outline.Node {
	if node.Role != "image" && !structureRoles[node.Role] {
		node.Role = "clickable"
	}
	node.States = n.states(node.Role)
	if n.Tag == "label" && n.labelled().role() != "file" {
		control := n.labelled()
		node.Role, node.States = control.role(), control.states(control.role())
	}
	if n.attribute("draggable") == "true" {
		node.States = append(node.States, "draggable")
	}
	if n.looksChosen() && !slices.Contains(node.States, "selected") {
		node.States = append(node.States, "selected")
	}
	node.Name = n.name(node.Role)
	if node.Role == "row" {
		node = asRow(node)
	} else if text, rest := takeText(node.Children); n.attribute("aria-label") == "" && len(text) > 0 {
		node.Name, node.Children = squeeze(strings.Join(text, " ")), rest
	}
	if onlyRepeat(node.Children, node.Name) {
		node.Children = nil
	}
	if node.Name == "" && len(node.Children) == 0 {
		node = guessed(n, node)
	}
	return d.refer(n, node)
}
