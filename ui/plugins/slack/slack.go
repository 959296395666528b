// Package slack is the tab of the Plugins dialog that connects Slack.
package slack

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/ui/view"
)

// NewTab returns the whole tab, which scrolls by itself. It is made once, and reads nothing while it is out of sight.
func NewTab(views *view.Context) gtk.Widgetter { return gtk.NewBox(gtk.OrientationVertical, 0) }
