package screen

import (
	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// fullWindow borrows a Pane's Viewer, with its connection and any takeover.
type fullWindow struct {
	Window *gtk.Window
	Toasts adw.ToastOverlay
}

// ToggleFullScreen shows the live Screen on the whole monitor, or brings it back.
func (p *Pane) ToggleFullScreen() {
	if p.fullScreen() {
		p.leaveFullScreen()
		return
	}
	if !p.Picture.Mapped() {
		return
	}
	if p.full == nil {
		p.full = &fullWindow{}
		view.Build(uiFiles, "screen-window.ui", p.full)
		toasts := gio.NewSimpleActionGroup()
		view.TextAction(toasts, "toast", p.full.Toasts.AddToast)
		p.full.Window.InsertActionGroup("win", toasts)
		p.full.Window.InsertActionGroup("screen", p.actions)
		p.full.Window.ConnectCloseRequest(func() bool {
			p.leaveFullScreen()
			return true
		})
	}
	p.moveViewer("view-restore-symbolic", i18n.T("Leave Full Screen"), func() {
		p.Root.Clear()
		p.full.Toasts.SetChild(p.Viewer)
		p.full.Window.SetTitle(view.Plain(p.title()))
		p.full.Window.Fullscreen()
		p.full.Window.Present()
	})
}

func (p *Pane) fullScreen() bool { return p.full != nil && p.full.Window.Visible() }

func (p *Pane) leaveFullScreen() {
	if !p.fullScreen() {
		return
	}
	p.moveViewer("view-fullscreen-symbolic", i18n.T("Full Screen"), func() {
		p.full.Toasts.Clear()
		p.full.Window.SetVisible(false)
		p.Root.SetChild(p.Viewer)
	})
}

func (p *Pane) moveViewer(icon, tooltip string, move func()) {
	if window := view.Window(p.Viewer); p.Viewer.StateFlags().Has(gtk.StateFlagFocusWithin) || p.Picture.IsFocus() {
		window.SetFocus(nil) // or GTK would move it to a neighbour later
	}
	move()
	p.arrange()
	p.FullButton.SetIconName(icon)
	p.FullButton.SetTooltipText(tooltip)
	p.focusIfHeld()
}
