package decide

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

// maxTicks is how many files get a row at a time. The rest keep the choice that was proposed for them.
const maxTicks = 200

// choice is a file that the person can include or leave out.
type choice struct {
	file   store.ChangedFile
	remark string
	ticked bool
	// isFixed means that it cannot be included.
	isFixed bool
}

// ticks is a list of choices.
type ticks struct {
	Root   *gtk.Widget
	Column *gtk.Box
	More   *gtk.Button

	choices []choice
	boxes   []*gtk.CheckButton
}

func newTicks(choices []choice) *ticks {
	t := &ticks{choices: choices}
	view.Build(uiFiles, "ticks.ui", t)
	t.More.ConnectClicked(t.extend)
	t.extend()
	return t
}

func (t *ticks) extend() {
	for _, c := range t.choices[len(t.boxes):min(len(t.choices), len(t.boxes)+maxTicks)] {
		var row struct {
			Root         *gtk.CheckButton
			Name, Remark *gtk.Label
		}
		view.Build(uiFiles, "tick.ui", &row)
		view.SetText(row.Name, view.FileName(c.file.Path))
		view.SetText(row.Remark, c.remark)
		view.SetName(row.Root, c.file.Path+", "+c.remark)
		row.Root.SetTooltipText(view.Plain(view.ShortPath(c.file.FullPath())))
		row.Root.SetActive(c.ticked)
		if c.isFixed { // it stays sensitive, so that the keyboard and a screen reader reach it
			row.Root.AddCSSClass("fixed")
			row.Root.ConnectToggled(func() { row.Root.SetActive(false) })
		}
		t.Column.Append(row.Root)
		t.boxes = append(t.boxes, row.Root)
	}
	rest := len(t.choices) - len(t.boxes)
	t.More.SetVisible(rest > 0)
	t.More.SetLabel(i18n.Plural("And %d more file", "And %d more files", rest))
}

// chosen lists their absolute paths.
func (t *ticks) chosen() (paths []string) {
	for i, c := range t.choices {
		if i < len(t.boxes) {
			c.ticked = t.boxes[i].Active()
		}
		if c.ticked {
			paths = append(paths, c.file.FullPath())
		}
	}
	return paths
}

// Doubt says why a file may not be the Bot's work, and is empty if it surely is.
func Doubt(file store.ChangedFile) string {
	switch file.Author {
	case store.MaybePerson:
		return i18n.T("You may have changed this: nothing ties it to a tool call of the Bot.")
	case store.MaybeOtherTurn, store.MaybeSameChain:
		return i18n.T("Another Turn may have changed this at the same time.")
	case store.NamedByBot, store.DuringCall:
	}
	return ""
}

// StatusName says in a word what became of a file.
func StatusName(status store.FileStatus) string {
	switch status {
	case store.FileAdded:
		return i18n.T("Added")
	case store.FileDeleted:
		return i18n.T("Deleted")
	case store.FileRenamed:
		return i18n.T("Renamed")
	case store.FileModified:
	}
	return i18n.T("Modified")
}
