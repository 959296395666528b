package browser

import (
	"context"
	"errors"
	"image"

	"omacrew/computer/outline"
)

// Owner is how the caller says which pages are one Bot's.
type Owner interface {
	// Pages lists this Bot's pages only, popups included.
	Pages(ctx context.Context) ([]Page, error)
	// OpenWindow opens a blank window of this Bot, and returns once it is on the Bot's Screen.
	OpenWindow(ctx context.Context) (PageID, error)
	// Raise brings a page's window to the front of the Screen.
	Raise(ctx context.Context, page Page)
	// Clicking is told just before a click. At is in the top frame's viewport, whose size is viewport.
	Clicking(ctx context.Context, page Page, at, viewport image.Point)
}

// Driver is one Bot's state. It takes one call at a time.
type Driver struct{}

// NewDriver returns a Driver with no current tab.
func NewDriver(*Browser, Owner, *outline.Numbers) *Driver { return &Driver{} }

// Run carries out a batch.
func (d *Driver) Run(context.Context, []Action) (answer string, err error) { return "", errors.ErrUnsupported }

// Forget makes the next answer a whole outline.
func (d *Driver) Forget() {}
