package inbox

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store"
	"omacrew/ui/view"
)

// wording is the name of an answer, above what the Agent says about it.
type wording struct {
	Root       *gtk.Box
	Name, Note *gtk.Label
}

func newWording() *wording {
	w := &wording{}
	view.Build(uiFiles, "option.ui", w)
	return w
}

func (w *wording) show(control gtk.Widgetter, name, note string) {
	view.SetText(w.Name, name)
	view.SetText(w.Note, view.Clip(note))
	view.SetName(control, name)
	view.SetDescription(control, note)
}

// option answers with one click.
type option struct {
	*gtk.Button
	wording *wording
	name    string
}

// tick is one of several answers that may be given together.
type tick struct {
	*gtk.CheckButton
	wording *wording
	name    string
}

func (o *option) Widget() gtk.Widgetter { return o.Button }
func (t *tick) Widget() gtk.Widgetter   { return t.CheckButton }

func newOption(chosen func(name string)) *option {
	o := &option{Button: gtk.NewButton(), wording: newWording()}
	o.SetChild(o.wording.Root)
	o.SetFocusOnClick(false)
	o.ConnectClicked(func() { chosen(o.name) })
	return o
}

// showOptions takes either all of a Request's Options, or none.
func showOptions(list *view.List[int, *option], names []string, of store.Request) {
	for i, o := range list.Set(view.Positions(len(names))) {
		o.name = names[i]
		o.wording.show(o.Button, o.name, of.NoteOn(i))
	}
}

func newTick() *tick {
	t := &tick{CheckButton: gtk.NewCheckButton(), wording: newWording()}
	t.wording.Root.SetMarginStart(4)
	t.SetChild(t.wording.Root)
	return t
}

func (t *tick) show(name, note string) {
	t.name = name
	t.SetActive(false)
	t.wording.show(t.CheckButton, name, note)
}
