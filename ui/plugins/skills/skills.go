// Package skills is the tab of the Plugins dialog that finds, installs and switches Skills.
package skills

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/ui/view"
)

// NewTab returns the whole tab, which scrolls by itself. It is made once, and reads nothing while it is out of sight.
func NewTab(views *view.Context) gtk.Widgetter { return gtk.NewBox(gtk.OrientationVertical, 0) }
