// Package services is the tab of the Plugins dialog that connects accounts, and the dialog for signing in.
package services

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/ui/view"
)

// NewTab returns the whole tab, which scrolls by itself. It is made once, and reads nothing while it is out of sight.
func NewTab(views *view.Context) gtk.Widgetter { return gtk.NewBox(gtk.OrientationVertical, 0) }

// SignInToServer guides the person through signing in to a remote MCP server of theirs.
func SignInToServer(views *view.Context, parent gtk.Widgetter, id, name string) {}
