package review

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store"
	"omacrew/ui/view"
)

// node is a folder or a file of the tree.
type node struct {
	// path is absolute.
	path, name string
	depth      int
	// file is the place in the list of files, or -1 for a folder.
	file int
}

// nodesOf lists folders before files. A folder that has only one other in it shares its row. The Thread's own folders get
// rows only if there are several.
func nodesOf(files []store.ChangedFile) (nodes []node) {
	var folders []string
	inFolder := map[string][]int{}
	for i, file := range files {
		if inFolder[file.Folder] == nil {
			folders = append(folders, file.Folder)
		}
		inFolder[file.Folder] = append(inFolder[file.Folder], i)
	}
	if len(folders) == 1 {
		return addBelow(nil, files, inFolder[folders[0]], "", 0)
	}
	for _, folder := range folders {
		nodes = append(nodes, node{path: folder, name: filepath.Base(folder), file: -1})
		nodes = addBelow(nodes, files, inFolder[folder], "", 1)
	}
	return nodes
}

// addBelow adds some files whose paths begin with a prefix, which is empty or ends in a slash.
func addBelow(nodes []node, files []store.ChangedFile, places []int, prefix string, depth int) []node {
	var direct []node
	var names []string
	below := map[string][]int{}
	for _, i := range places {
		name, _, isBelow := strings.Cut(files[i].Path[len(prefix):], "/")
		if !isBelow {
			direct = append(direct, node{files[i].FullPath(), name, depth, i})
			continue
		}
		if below[name] == nil {
			names = append(names, name)
		}
		below[name] = append(below[name], i)
	}
	for _, name := range names {
		first, last := files[below[name][0]], files[below[name][len(below[name])-1]]
		shared := filepath.Dir(first.Path)
		for !strings.HasPrefix(last.Path, shared+"/") {
			shared = filepath.Dir(shared)
		}
		nodes = append(nodes, node{filepath.Join(first.Folder, shared), shared[len(prefix):], depth, -1})
		nodes = addBelow(nodes, files, below[name], shared+"/", depth+1)
	}
	return append(nodes, direct...)
}

// tree lists changed files by their folders, which fold.
type tree struct {
	list      *gtk.ListView
	items     *view.LongList[*treeRow]
	selection *gtk.SingleSelection
	files     []store.ChangedFile
	// all has every node, and shown those that are in no folded folder.
	all, shown []node
	folded     map[string]bool
	entered    func()
	// filling means that the selection changes without the person.
	filling bool
}

type treeRow struct {
	Root                 *gtk.Widget
	Icon, Flag           *gtk.Image
	Name, Added, Removed *gtk.Label

	position int
}

func (r *treeRow) Widget() gtk.Widgetter { return r.Root }

// newTree calls chosen when a file is selected, and entered for Enter or a click on one.
func newTree(list *gtk.ListView, chosen func(store.ChangedFile), entered func()) *tree {
	t := &tree{list: list, folded: map[string]bool{}, entered: entered}
	t.items = view.NewLongList(list, func() *treeRow {
		row := &treeRow{}
		view.Build(uiFiles, "tree-row.ui", row)
		click := gtk.NewGestureClick()
		click.ConnectReleased(func(int, float64, float64) {
			click.SetState(gtk.EventSequenceClaimed)
			t.activate(row.position)
		})
		row.Root.AddController(click)
		return row
	}, t.fill)
	t.selection = gtk.NewSingleSelection(t.items.Model)
	t.selection.SetAutoselect(false)
	list.SetModel(t.selection)
	t.selection.NotifyProperty("selected", func() {
		if file, isFile := t.selected(); isFile && !t.filling {
			chosen(file)
		}
	})
	list.ConnectActivate(func(position uint) { t.activate(int(position)) })
	return t
}

func (t *tree) activate(position int) {
	n := t.shown[position]
	if n.file < 0 {
		t.folded[n.path] = !t.folded[n.path]
		t.arrange(n.path)
	}
	t.list.ScrollTo(uint(position), gtk.ListScrollFocus|gtk.ListScrollSelect, nil)
	if n.file >= 0 {
		t.entered()
	}
}

func (t *tree) selected() (file store.ChangedFile, isFile bool) {
	position := t.selection.Selected()
	if position >= uint(len(t.shown)) || t.shown[position].file < 0 {
		return file, false
	}
	return t.files[t.shown[position].file], true
}

// show selects the file at a path if it is among them, and otherwise the first. It returns that.
func (t *tree) show(files []store.ChangedFile, path string) store.ChangedFile {
	nodes := nodesOf(files)
	place := slices.IndexFunc(nodes, func(n node) bool { return n.file >= 0 && n.path == path })
	if place >= 0 && slices.Equal(nodes, t.all) { // so the folds and the focus stay
		t.files = files
		t.items.Refresh()
		return files[nodes[place].file]
	}
	t.setLength(0)
	t.files, t.all = files, nodes
	clear(t.folded)
	if place < 0 {
		place = slices.IndexFunc(t.all, func(n node) bool { return n.file >= 0 })
	}
	if place < 0 {
		return store.ChangedFile{}
	}
	t.arrange(t.all[place].path)
	return files[t.all[place].file]
}

func (t *tree) setLength(length int) {
	t.filling = true
	t.items.Splice(0, t.items.Len(), length)
	t.filling = false
}

// arrange shows the nodes that are in no folded folder, and selects one by its path.
func (t *tree) arrange(selected string) {
	t.setLength(0)
	t.shown = nil
	hideBelow := -1
	for _, n := range t.all {
		if hideBelow >= 0 && n.depth > hideBelow {
			continue
		}
		t.shown, hideBelow = append(t.shown, n), -1
		if n.file < 0 && t.folded[n.path] {
			hideBelow = n.depth
		}
	}
	t.setLength(len(t.shown))
	t.filling = true
	t.list.ScrollTo(
		uint(slices.IndexFunc(t.shown, func(n node) bool { return n.path == selected })),
		gtk.ListScrollSelect,
		nil,
	)
	t.filling = false
}

// step selects the next file, or for -1 the one before, and reports whether there is one.
func (t *tree) step(step int) bool {
	for i := int(t.selection.Selected()) + step; i >= 0 && i < len(t.shown); i += step {
		if t.shown[i].file >= 0 {
			t.list.ScrollTo(uint(i), gtk.ListScrollSelect, nil)
			return true
		}
	}
	return false
}

func (t *tree) fill(row *treeRow, position int) (name string) {
	const indent, deepest = 12, 6
	n := t.shown[position]
	var file store.ChangedFile
	icon, style := "pan-down-symbolic", "dimmed"
	name = n.name
	if n.file >= 0 {
		file = t.files[n.file]
		icon, style = iconOf(file)
		name = strings.TrimSpace(file.Path + ", " + statusOf(file) + " " + flagsOf(file))
	} else if t.folded[n.path] {
		icon = "pan-end-symbolic"
	}
	row.Icon.SetFromIconName(icon)
	row.Icon.SetCSSClasses([]string{style})
	row.Icon.SetMarginStart(indent * min(n.depth, deepest))
	view.SetText(row.Name, view.FileName(n.name))
	view.SetClass(row.Name, "dimmed", n.file < 0 || file.Undone)
	view.SetText(row.Added, signed("+", file.Added))
	view.SetText(row.Removed, signed("−", file.Removed))
	row.Flag.SetVisible(flagsOf(file) != "")
	row.Flag.SetTooltipText(flagsOf(file))
	row.position = position
	return name
}

func iconOf(file store.ChangedFile) (icon, style string) {
	switch {
	case file.Undone:
		return "edit-undo-symbolic", "dimmed"
	case file.Status == store.FileAdded:
		return "list-add-symbolic", "success"
	case file.Status == store.FileDeleted:
		return "list-remove-symbolic", "error"
	case file.Status == store.FileRenamed:
		return "mail-forward-symbolic", "accent"
	}
	return "document-edit-symbolic", "accent"
}

func signed(sign string, lines int) string {
	if lines == 0 {
		return ""
	}
	return fmt.Sprint(sign, lines)
}
