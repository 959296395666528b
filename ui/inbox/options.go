package inbox

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
	"github.com/diamondburned/gotk4/pkg/pango"

	"omacrew/ui/view"
)

// option answers with one click.
type option struct {
	*gtk.Button
	label *gtk.Label
	name  string
}

// tick is one of several answers that may be given together.
type tick struct {
	*gtk.CheckButton
	label *gtk.Label
	name  string
}

func (o *option) Widget() gtk.Widgetter { return o.Button }
func (t *tick) Widget() gtk.Widgetter   { return t.CheckButton }

func newLabel() *gtk.Label {
	label := gtk.NewLabel("")
	label.SetWrap(true)
	label.SetWrapMode(pango.WrapWordChar)
	label.SetMaxWidthChars(44)
	return label
}

func newOption(chosen func(name string)) *option {
	o := &option{Button: gtk.NewButton(), label: newLabel()}
	o.SetChild(o.label)
	o.SetFocusOnClick(false)
	o.ConnectClicked(func() { chosen(o.name) })
	return o
}

func showOptions(list *view.List[int, *option], names []string) {
	for i, o := range list.Set(view.Positions(len(names))) {
		o.name = names[i]
		view.SetText(o.label, o.name)
		view.SetName(o.Button, o.name)
	}
}

func newTick() *tick {
	t := &tick{CheckButton: gtk.NewCheckButton(), label: newLabel()}
	t.label.SetXAlign(0)
	t.label.SetMarginStart(4)
	t.SetChild(t.label)
	return t
}

func (t *tick) show(name string) {
	t.name = name
	t.SetActive(false)
	view.SetText(t.label, name)
	view.SetName(t.CheckButton, name)
}
