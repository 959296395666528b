package decide

import (
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/workspace/changes"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// UndoOffer is a part of another question, in which the person can ask for an undo as well. It starts switched off.
type UndoOffer struct {
	Root           *gtk.Widget
	Wanted         *gtk.CheckButton
	Label, Remarks *gtk.Label
	Files          adw.Bin

	list *ticks
}

// NewUndoOffer returns nil for a plan that has nothing to tell.
func NewUndoOffer(plan changes.Plan) *UndoOffer {
	choices := choicesOf(changes.Request{}, plan)
	if len(choices) == 0 && len(plan.Remarks) == 0 {
		return nil
	}
	o := &UndoOffer{list: newTicks(choices)}
	view.Build(uiFiles, "undo-offer.ui", o)
	label := i18n.Plural("Undo the %d file changed since then", "Undo the %d files changed since then", len(choices))
	view.SetText(o.Label, label)
	view.SetName(o.Wanted, label)
	view.SetText(o.Remarks, strings.Join(plan.Remarks, " "))
	o.Wanted.SetVisible(len(choices) > 0)
	o.Files.SetChild(o.list.Root)
	return o
}

// Chosen lists the absolute paths of the files to undo. It may be called on nil.
func (o *UndoOffer) Chosen() []string {
	if o == nil || !o.Wanted.Active() {
		return nil
	}
	return o.list.chosen()
}
