package manage

import (
	"slices"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/roles"
)

// offerRoles adds a button for each role. It never replaces a name that the person typed, and Undo brings their
// Instructions back.
func (d *botDialog) offerRoles() {
	all := roles.All()
	for _, r := range slices.Backward(all) {
		button := gtk.NewButtonWithLabel(r.Name)
		button.SetCSSClasses([]string{"small", "chip"})
		button.SetTooltipText(r.Summary)
		button.ConnectClicked(func() {
			name := d.Name.Text()
			if name == "" || slices.ContainsFunc(all, func(other roles.Role) bool { return other.Name == name }) {
				d.Name.SetText(r.Name)
			}
			buffer := d.Instructions.Buffer()
			buffer.BeginUserAction()
			buffer.Delete(buffer.Bounds())
			buffer.InsertAtCursor(r.Instructions)
			buffer.EndUserAction()
		})
		d.Roles.InsertChildAfter(button, nil)
	}
	d.Roles.SetVisible(true)
}
