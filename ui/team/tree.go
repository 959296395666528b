package team

import (
	"slices"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/ui/view"
)

// tree shows the Bots with their Workers, and remembers what the person has folded.
type tree struct {
	Root *gtk.Box
	List *gtk.ListBox
	Hint *gtk.Label

	rows  *view.List[string, *treeRow]
	roots []*node
	// chosen says, by key, whether the person has folded or unfolded a node.
	chosen map[string]bool
}

// place is a node as it lies in the list.
type place struct {
	*node
	// onward has a value for each level below the Bots, down to the node's own. It says whether a further node of
	// that level follows.
	onward []bool
	// unfolded means that its children follow it.
	unfolded bool
}

func newTree(views *view.Context, open func(bot, thread string), stop func(thread string)) *tree {
	t := &tree{chosen: map[string]bool{}}
	view.Build(uiFiles, "tree.ui", t)
	t.rows = view.NewRowList[string](t.List, func() *treeRow {
		r := newTreeRow(views)
		r.Stop.ConnectClicked(func() { stop(r.at.thread) })
		r.Fold.ConnectClicked(func() { t.toggle(r.at) })
		return r
	})
	t.List.ConnectRowActivated(func(row *gtk.ListBoxRow) {
		at := t.rows.Rows()[row.Index()].at
		if at.bot.ID == "" {
			t.toggle(at)
		} else {
			open(at.bot.ID, at.thread)
		}
	})
	return t
}

func (t *tree) toggle(at place) {
	t.chosen[at.key] = at.unfolded
	t.show(t.roots)
}

func (t *tree) show(roots []*node) {
	t.roots = roots
	var places []place
	for _, root := range roots {
		places = append(places, lay(root, nil, t.chosen)...)
	}
	for i, row := range t.rows.Set(view.Keys(places, func(at place) string { return at.key })) {
		row.show(places[i])
	}
	t.Root.SetVisible(len(roots) > 0)
	t.Hint.SetVisible(!slices.ContainsFunc(roots, func(root *node) bool { return len(root.children) > 0 }))
}

// lay lists a node and those below it that are in sight.
func lay(n *node, onward []bool, chosen map[string]bool) []place {
	folded, isChosen := chosen[n.key]
	if !isChosen {
		folded = n.folded
	}
	places := []place{{node: n, onward: onward, unfolded: !folded && len(n.children) > 0}}
	if folded {
		return places
	}
	for i, child := range n.children {
		below := append(slices.Clone(onward), i < len(n.children)-1)
		places = append(places, lay(child, below, chosen)...)
	}
	return places
}
