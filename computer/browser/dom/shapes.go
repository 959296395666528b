package dom

import (
	"slices"
	"strconv"
	"strings"

	"omacrew/computer/outline"
)

// This file reshapes the nodes of an outline, without regard to the page that they came from.

// joinText appends nodes, making one of the runs of text that meet.
func joinText(nodes, more []outline.Node) []outline.Node {
	for _, node := range more {
		last := len(nodes) - 1
		if last < 0 || node.Role != outline.Text || nodes[last].Role != outline.Text {
			nodes = append(nodes, node)
			continue
		}
		nodes[last].Name += node.Name
		nodes[last].Distance = min(nodes[last].Distance, node.Distance)
	}
	return nodes
}

// takeText parts the runs of text that are in no control from all else. A cell gives one run, even if that is empty.
func takeText(nodes []outline.Node) (text []string, rest []outline.Node) {
	for _, node := range nodes {
		switch {
		case node.Role == "":
			innerText, innerRest := takeText(node.Children)
			if node.Cell && len(innerRest) == 0 {
				innerText = []string{strings.Join(innerText, " ")}
			}
			text, rest = append(text, innerText...), append(rest, innerRest...)
		case node.Role != outline.Text || node.Ref != "":
			rest = append(rest, node)
		case strings.TrimSpace(node.Name) != "":
			text = append(text, squeeze(node.Name))
		}
	}
	return text, rest
}

// asRow puts a row's text on its own line, and leaves its controls below that.
func asRow(row outline.Node) outline.Node {
	text, rest := takeText(row.Children)
	row.Row = true
	if name := strings.Trim(strings.Join(text, " | "), " |"); !outline.IsCut(name) {
		row.Name, row.Children = name, rest
	}
	return row
}

// onlyRepeat reports whether nodes are just the words and pictures from which a name was made.
func onlyRepeat(nodes []outline.Node, name string) bool {
	return !slices.ContainsFunc(nodes, func(node outline.Node) bool {
		isWords := node.Role == "" || node.Role == outline.Text || node.Role == "image" || node.Role == "clickable"
		return !isWords || node.Ref != "" && squeeze(node.Name) != name ||
			!strings.Contains(name, squeeze(node.Name)) || !onlyRepeat(node.Children, name)
	})
}

func countRefs(nodes []outline.Node) (count int) {
	for _, node := range nodes {
		count += countRefs(node.Children)
		if node.Ref != "" && node.Role != outline.Text {
			count++
		}
	}
	return count
}

// isOwnHandler reports whether an element with these children is there to be clicked, and does not merely listen on
// behalf of the controls in it.
func isOwnHandler(children []outline.Node, points bool) bool {
	refs := countRefs(children)
	if refs == 0 {
		text, rest := takeText(children)
		return points || len(rest) <= 1 && !outline.IsCut(strings.Join(text, " "))
	}
	text, _ := takeText(children)
	hasOwnText := slices.ContainsFunc(children, func(child outline.Node) bool {
		return child.Role == outline.Text && strings.TrimSpace(child.Name) != ""
	})
	return refs <= maxInClickable && (hasOwnText || points && len(text) > 0)
}

// bringNear puts what is in view of a dialog before all else.
func bringNear(node *outline.Node) {
	if node.Distance == 0 {
		node.Distance = -1
	}
	for i := range node.Children {
		bringNear(&node.Children[i])
	}
}

// isPlainCell reports whether a node is a cell with words. A grid listens on all of those, and they are better told as
// their row, where their words are the way to them.
func isPlainCell(node outline.Node) bool {
	text, _ := takeText(node.Children)
	return cellRoles[node.Role] && len(text) > 0
}

// areLineNumbers reports whether nodes are only a run of counting, such as an editor has in its margin.
func areLineNumbers(nodes []outline.Node) bool {
	text, rest := takeText(nodes)
	if len(text) < 2 || len(rest) > 0 {
		return false
	}
	first, _ := strconv.Atoi(text[0]) // other words fail below
	for i, number := range text {
		if number != strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}
