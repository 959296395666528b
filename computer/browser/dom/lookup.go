package dom

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxCandidates is the most that an error lists.
const maxCandidates = 8

// Purpose says which of several things with one name is meant.
type Purpose int

// The purposes.
const (
	ToClick Purpose = iota
	ToType
	ToSelect
	ToUpload
	// ToRead prefers a section to the link that leads to it.
	ToRead
)

func (p Purpose) suits(t Target) bool {
	switch p {
	case ToType:
		return t.isField(t.Role)
	case ToSelect:
		return listRoles[t.Role]
	case ToUpload:
		return t.Role == "file"
	case ToRead:
		return t.isField(t.Role) || !isControl(t.Role) && t.Role != "clickable"
	case ToClick:
	}
	return t.Ref != ""
}

// NoMatchError says that nothing has a name. It may yet come.
type NoMatchError struct{ message string }

func (e *NoMatchError) Error() string { return e.message }

var straightQuotes = strings.NewReplacer("’", "'", "“", `"`, "”", `"`)

// plain makes names equal that a person would take for the same.
func plain(name string) string {
	folded := strings.ToLower(squeeze(straightQuotes.Replace(name)))
	if trimmed := strings.TrimRight(folded, " *:.…"); trimmed != "" {
		return trimmed
	}
	return folded
}

// Look finds the one thing that has a name or a text. If within is not empty, that must be in the row or the section
// with those words. A part of a name is never enough, since “Delete” would then find “Delete all”.
func (d *Description) Look(name, within string, purpose Purpose) (*Node, error) {
	wanted := plain(name)
	var suited, controls, others []Target
	for _, t := range d.Targets {
		switch {
		case plain(t.Name) != wanted:
		case purpose.suits(t):
			suited = append(suited, t)
		case t.Ref != "":
			controls = append(controls, t)
		default:
			others = append(others, t)
		}
	}
	var marks []*Node
	if within != "" {
		marks = d.marksOf(plain(within))
	}
	var elsewhere []Target
	for _, tier := range []func() []Target{
		func() []Target { return suited },
		func() []Target { return controls },
		func() []Target { return append(others, d.withText(wanted)...) },
	} {
		found := inFrontOf(innermost(tier()))
		if within != "" {
			elsewhere = append(elsewhere, found...)
			found = nearestTo(marks, found)
		}
		if len(found) == 1 {
			return found[0].Node, nil
		}
		if len(found) > 1 {
			return nil, fmt.Errorf("%d things have that name; use a ref, or within and words of its row or section:%s",
				len(found), d.list(found))
		}
	}
	if len(elsewhere) > 0 {
		return nil, &NoMatchError{fmt.Sprintf("none is within %q; these have that name:%s", within, d.list(elsewhere))}
	}
	return nil, d.noMatch(wanted)
}

func (d *Description) noMatch(wanted string) error {
	var similar []Target
	for _, t := range d.Targets {
		name := plain(t.Name)
		if strings.Contains(name, wanted) || len(name) > 2 && strings.Contains(wanted, name) {
			similar = append(similar, t)
		}
	}
	if len(similar) == 0 {
		return &NoMatchError{"nothing has that name or text"}
	}
	return &NoMatchError{"nothing has exactly that name; these are like it:" + d.list(similar)}
}

func (d *Description) list(targets []Target) string {
	var text strings.Builder
	for _, t := range targets[:min(len(targets), maxCandidates)] {
		fmt.Fprintf(&text, "\n [%s] %s %s", d.issue(t.Node), t.Role, brief(t.Name))
		if around := t.wordsAround(); around != "" {
			text.WriteString(" in " + brief(around))
		}
	}
	if more := len(targets) - maxCandidates; more > 0 {
		fmt.Fprintf(&text, "\n and %d more", more)
	}
	return text.String()
}

func brief(text string) string {
	const most = 60
	if characters := []rune(text); len(characters) > most {
		text = string(characters[:most]) + "…"
	}
	return strconv.QuoteToGraphic(text)
}

// wordsAround are those of the nearest node that has more than the Target's own.
func (t Target) wordsAround() string {
	own := t.words(nil)
	for above := t.up(); above != nil && above.Tag != "body"; above = above.up() {
		if words := above.words(nil); words != own {
			return words
		}
	}
	return ""
}

// texts calls found with each run of text that the outline has, and its plain words.
func (d *Description) texts(n *Node, found func(text *Node, words string)) {
	if n == n.Document.Root && n.Document.modal != nil {
		n = n.Document.modal
	}
	for child := range n.shown() {
		switch {
		case child.isText():
			if child.isVisible() && strings.TrimSpace(child.value) != "" {
				found(child, plain(child.value))
			}
		case !child.has("inert") && !child.isBehindDialog():
			d.texts(child, found)
		}
	}
}

// withText finds the elements whose text is that, whether in one run or in several.
func (d *Description) withText(wanted string) (found []Target) {
	d.texts(d.root, func(text *Node, words string) {
		for holder := text.parent; holder != nil && strings.HasPrefix(wanted, words); holder = holder.parent {
			if words != wanted {
				words = plain(holder.words(nil))
			}
			if words == wanted {
				found = append(found, Target{Node: holder, Role: "text", Name: wanted})
				return
			}
		}
	})
	return found
}

// innermost leaves out a Target that holds another, since both stand for one thing, and any second one of a node.
func innermost(targets []Target) (kept []Target) {
	holds := map[*Node]bool{}
	for _, t := range targets {
		for above := t.up(); above != nil && !holds[above]; above = above.up() {
			holds[above] = true
		}
	}
	for _, t := range targets {
		if !holds[t.Node] {
			kept = append(kept, t)
			holds[t.Node] = true
		}
	}
	return kept
}

// inFrontOf keeps those in a modal dialog, if there are any, since it covers the rest.
func inFrontOf(targets []Target) []Target {
	isModal := func(n *Node) bool { return n.isDialog() && n.attribute("aria-modal") == "true" }
	inside := slices.DeleteFunc(slices.Clone(targets), func(t Target) bool { return t.closest(isModal) == nil })
	if len(inside) > 0 {
		return inside
	}
	return targets
}

// marksOf finds the elements that have some words: as their whole text or name if any has, and else among others.
func (d *Description) marksOf(wanted string) (marks []*Node) {
	for _, t := range d.withText(wanted) {
		marks = append(marks, t.Node)
	}
	for _, t := range d.Targets {
		if plain(t.Name) == wanted || t.Ref != "" && plain(t.Value()) == wanted {
			marks = append(marks, t.Node)
		}
	}
	if len(marks) > 0 {
		return marks
	}
	d.texts(d.root, func(text *Node, words string) {
		if hasWords(words, wanted) {
			marks = append(marks, text.parent)
		}
	})
	return marks
}

// hasWords is false for “Order 1” in “Order 10”.
func hasWords(text, words string) bool {
	inWord := func(r rune) bool { return r < unicode.MaxLatin1 && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	for from := 0; ; from++ {
		i := strings.Index(text[from:], words)
		if i < 0 || words == "" {
			return false
		}
		from += i
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(words):])
		if !inWord(before) && !inWord(after) {
			return true
		}
	}
}

// nearestTo keeps the Targets that share the smallest row or section with one of the marks.
func nearestTo(marks []*Node, targets []Target) (nearest []Target) {
	best := 1
	for _, t := range targets {
		closeness := 0
		for _, mark := range marks {
			closeness = max(closeness, closenessOf(mark, t.Node))
		}
		if closeness > best {
			best, nearest = closeness, nil
		}
		if closeness == best {
			nearest = append(nearest, t)
		}
	}
	return nearest
}

// closenessOf is higher the smaller the part is that holds both a mark and a node. It is 0 if they are in different rows
// or sections, or share only the page.
func closenessOf(mark, node *Node) int {
	heading := mark.closest(func(n *Node) bool { return n.role() == "heading" })
	shared, towardMark, towardNode := common(mark, node)
	switch {
	case towardMark == nil || towardNode == nil:
	case towardMark.isLike(towardNode) && (heading == nil || towardMark.role() != ""):
		return 0
	case heading != nil && towardMark.contains(heading):
		if !heading.heads(towardMark, towardNode) {
			return 0
		}
	case shared.Tag == "body" || towardMark.hasRowAround(mark):
		return 0
	}
	return shared.depth()
}

// hasRowAround reports whether a row or an item of a list lies between a node and one inside it.
func (n *Node) hasRowAround(inner *Node) bool {
	isRow := func(above *Node) bool { return above == n.up() || above.role() == "row" || above.role() == "listitem" }
	return inner.closest(isRow) != n.up()
}

// heads reports whether a heading's section, which begins at one node, has a later sibling of that node in it.
func (n *Node) heads(begin, sibling *Node) bool {
	if sibling.order < begin.order {
		return false
	}
	for _, between := range begin.parent.children {
		if between.order > begin.order && between.order <= sibling.order && between.beginsSection(n.level()) {
			return false
		}
	}
	return true
}

// beginsSection reports whether a node is, or has, a heading of that level or a higher one.
func (n *Node) beginsSection(level string) bool {
	isHeading := func(n *Node) bool { return n.drawn && n.role() == "heading" && n.level() <= level }
	for inner := range n.descendants() {
		if isHeading(inner) {
			return true
		}
	}
	return isHeading(n)
}

// Section returns a heading with all that stands under it, and any other node alone.
func (n *Node) Section() []*Node {
	section := []*Node{n}
	if n.role() != "heading" {
		return section
	}
	for sibling := range n.parent.shown() {
		if sibling.order <= n.order {
			continue
		}
		if sibling.beginsSection(n.level()) {
			break
		}
		section = append(section, sibling)
	}
	return section
}

// DropZone returns what stands under a heading, since nothing is dropped on a column's title. For any other node it
// returns that node.
func (n *Node) DropZone() *Node {
	for _, part := range n.Section()[1:] {
		if !part.isText() && !part.Box.Empty() {
			return part
		}
	}
	return n
}

// Drawing returns the part of an editor that has its text, given the element that takes its keys.
func (n *Node) Drawing() *Node {
	return n.closest(func(above *Node) bool { return above.parent == nil || strings.TrimSpace(above.Text()) != "" })
}

// FieldsWith returns the fields that hold a text, and the editors that draw it.
func (d *Description) FieldsWith(text string) (fields []*Node) {
	for _, t := range d.Targets {
		if !t.isField(t.Role) {
			continue
		}
		held := t.Value()
		if t.isProxy() {
			held = t.Drawing().Text()
		}
		if strings.Contains(held, text) {
			fields = append(fields, t.Node)
		}
	}
	return fields
}
