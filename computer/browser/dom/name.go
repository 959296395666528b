package dom

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
)

// maxName bounds the bytes that are gathered for a name, since a link may hold a whole article.
const maxName = 2000

// name follows the order of the accessible name. It is empty if the page gives none.
func (n *Node) name(role string) string {
	var labels []*Node
	for id := range strings.FieldsSeq(n.attribute("aria-labelledby")) {
		if label := n.referred(id); label != nil {
			labels = append(labels, label)
		}
	}
	name := cmp.Or(n.wordsOf(labels), squeeze(n.attribute("aria-label")), n.wordsOf(n.Document.labels[n]))
	if name == "" {
		name = n.nativeName(role)
	}
	return cmp.Or(name, squeeze(n.attribute("title")), squeeze(n.attribute("placeholder")),
		squeeze(n.attribute("aria-placeholder")))
}

var (
	captionTags   = map[string]string{"fieldset": "legend", "table": "caption", "figure": "figcaption", "svg": "title"}
	defaultLabels = map[string]string{"submit": "Submit", "reset": "Reset"}
)

func (n *Node) nativeName(role string) string {
	switch {
	case n.Tag == "img" || n.inputType() == "image":
		return squeeze(n.attribute("alt"))
	case n.Tag == "input" && role == "button":
		return cmp.Or(squeeze(n.value), defaultLabels[n.inputType()])
	case buttonRoles[role]:
		return n.words(nil)
	case role == "heading":
		return n.words(n.permalink())
	}
	for _, child := range n.children {
		if child.Tag == captionTags[n.Tag] {
			return child.words(nil)
		}
	}
	return ""
}

// permalink returns the sign in a heading that links to it, or nil.
func (n *Node) permalink() *Node {
	for inner := range n.descendants() {
		if inner.Tag == "a" && strings.Trim(inner.source(), " #¶§🔗") == "" {
			return inner
		}
	}
	return nil
}

func (n *Node) wordsOf(labels []*Node) string {
	var words []string
	for _, label := range labels {
		if label == n {
			words = append(words, cmp.Or(n.attribute("aria-label"), n.words(nil)))
		} else {
			words = append(words, cmp.Or(label.attribute("aria-label"), label.words(n)))
		}
	}
	return squeeze(strings.Join(words, " "))
}

// words is a node's content on one line, as a name would have it. The content of except, which may be nil, is left out.
func (n *Node) words(except *Node) string {
	if !n.drawn { // such as a label that is meant for screen readers only
		return squeeze(n.source())
	}
	var text strings.Builder
	n.writeWords(&text, except)
	return squeeze(text.String())
}

func (n *Node) writeWords(text *strings.Builder, except *Node) {
	for child := range n.shown() {
		if text.Len() > maxName {
			return
		}
		if child.isText() {
			if child.isVisible() {
				text.WriteString(child.value)
			}
			continue
		}
		role := child.role()
		if child == except || child.attribute("aria-hidden") == "true" || role == "menu" || role == "group" {
			continue
		}
		apart := child.style.display != "inline" || child.Tag == "br" || role == "image"
		if apart {
			text.WriteByte(' ')
		}
		switch label := child.attribute("aria-label"); {
		case child.isField(role) || role == "select":
			text.WriteString(child.Value())
		case label != "":
			text.WriteString(label)
		case role == "image":
			text.WriteString(child.nativeName(role))
		default:
			child.writeWords(text, except)
		}
		if apart {
			text.WriteByte(' ')
		}
	}
}

// maxGuess is the most words of a guess, and guessDepth how many nodes of a control are looked at for it.
const (
	maxGuess   = 3
	guessDepth = 8
)

// styleWords say how a thing looks or which library drew it, and not what it does.
var styleWords = set("btn button icon icons ico svg img image png jpg gif fa fas far fab solid regular bi ri mdi " +
	"material outlined symbols glyphicon codicon lucide js ui ql is has sm md lg xs xl small large primary " +
	"secondary default active flex inline block wrapper container item link pointer cursor rounded text px py " +
	"mx my mr ml mt mb css items center justify hover focus relative absolute")

// guess finds words for a control that has no name: text that is hidden from screen readers, such as an icon's ligature,
// or else what a title, a file or a class calls it.
func (n *Node) guess() string {
	if n.isRichText() { // whose classes change as it is used
		return "editor"
	}
	nodes := []*Node{n}
	for inner := range n.descendants() {
		if len(nodes) == guessDepth {
			break
		}
		nodes = append(nodes, inner)
	}
	sources := []func(*Node) string{
		func(n *Node) string {
			if n.isGenerated() {
				return n.value
			}
			return ""
		},
		func(n *Node) string { return n.attribute("title") },
		func(n *Node) string { return cmp.Or(n.attribute("data-tooltip"), n.attribute("data-icon")) },
		func(n *Node) string {
			_, symbol, _ := strings.Cut(cmp.Or(n.attribute("xlink:href"), n.attribute("href")), "#")
			return symbol
		},
		func(n *Node) string {
			file, _, _ := strings.Cut(n.attribute("src"), "?")
			if file == "" || strings.HasPrefix(file, "data:") {
				return ""
			}
			return path.Base(file)
		},
		func(n *Node) string { return n.attribute("name") },
		func(n *Node) string { return n.attribute("class") },
		func(n *Node) string { return cmp.Or(n.attribute("data-testid"), n.attribute("id")) },
	}
	if !n.isField(n.role()) && n.Tag != "select" {
		if text := squeeze(n.Text()); text != "" {
			return text
		}
	}
	for _, source := range sources {
		for _, from := range slices.Backward(nodes) { // the icon inside says more than the button around it
			if from.Tag == "input" && from != n || from.Tag == "option" {
				continue
			}
			if words := meaningfulWords(source(from)); words != "" {
				return words
			}
		}
	}
	return ""
}

// meaningfulWords keeps the last few, since a class begins with its library and ends with its part.
func meaningfulWords(text string) string {
	var words []string
	notInWord := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), notInWord) {
		generated := strings.ContainsAny(word, "0123456789")
		if len(word) > 1 && !generated && !styleWords[word] && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return strings.Join(words[max(len(words)-maxGuess, 0):], " ")
}
