package sidebar

import (
	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/ui/files"
	"omacrew/ui/manage"
	"omacrew/ui/view"
)

// newRow returns one that takes drops, and the clicks and keys for its menu and for selecting it.
func (s *Sidebar) newRow() *row {
	r := &row{}
	view.Build(uiFiles, "sidebar-row.ui", r)
	r.avatar = view.NewAvatar(s.views, r.Avatar)
	files.AcceptDrops(r.Root, func(incoming files.Incoming) {
		if r.item.role != toNewBot {
			s.events.Dropped(r.item.bot.ID, r.item.thread.ID, incoming)
		}
	})

	click := gtk.NewGestureClick()
	click.SetButton(0)
	click.ConnectPressed(func(_ int, x, y float64) {
		if s.clicked(r, click.CurrentButton(), click.CurrentEventState(), x, y) {
			click.SetState(gtk.EventSequenceClaimed)
		}
	})
	r.Root.AddController(click)
	keys := gtk.NewEventControllerKey()
	keys.SetPropagationPhase(gtk.PhaseCapture)
	keys.ConnectKeyPressed(
		func(key, _ uint, modifiers gdk.ModifierType) bool { return s.keyPressed(r, key, modifiers) },
	)
	r.Root.AddController(keys)
	return r
}

// clicked reports false for an ordinary click, which activates the row.
func (s *Sidebar) clicked(r *row, button uint, modifiers gdk.ModifierType, x, y float64) bool {
	switch {
	case button == gdk.BUTTON_SECONDARY:
		s.showMenu(r, x, y)
	case button != gdk.BUTTON_PRIMARY || !r.item.selectable():
		return false
	case modifiers.Has(gdk.ShiftMask):
		s.selection.extend(s.chosen.thread, r.item.thread.ID)
		r.Root.GrabFocus()
	case modifiers.Has(gdk.ControlMask) || s.selection.active():
		s.selection.toggle(r.item.thread.ID)
		r.Root.GrabFocus()
	default:
		return false
	}
	return true
}

func (s *Sidebar) keyPressed(r *row, key uint, modifiers gdk.ModifierType) bool {
	control, selecting := modifiers.Has(gdk.ControlMask), s.selection.active()
	switch {
	case key == gdk.KEY_Menu || key == gdk.KEY_F10 && modifiers.Has(gdk.ShiftMask):
		s.showMenu(r, float64(r.Root.Width())/2, float64(r.Root.Height())/2)
	case key == gdk.KEY_space && (control || selecting) && r.item.selectable():
		s.selection.toggle(r.item.thread.ID)
	case key == gdk.KEY_a && control:
		s.selection.add(s.selection.listed())
	case key == gdk.KEY_Escape && selecting:
		s.selection.end()
	default:
		return false
	}
	return true
}

func (s *Sidebar) showMenu(r *row, x, y float64) {
	bounds, ok := r.Root.ComputeBounds(s.MenuParent)
	if !ok || r.item.role != toBot && r.item.role != toThread {
		return
	}
	actions, thread := gio.NewSimpleActionGroup(), r.item.thread.ID
	if r.item.selectable() {
		view.Action(actions, "select", func() { s.selection.add([]string{thread}) })
	}
	s.Root.InsertActionGroup("sidebar", actions)
	s.manage.SetTarget(r.item.bot.Bot, r.item.thread)
	s.Menu.SetMenuModel(manage.Menu(r.item.bot.Bot, thread != "", thread == ""))
	s.Menu.SetPointingTo(new(gdk.NewRectangle(int(float64(bounds.X())+x), int(float64(bounds.Y())+y), 1, 1)))
	s.Menu.Popup()
}

// followPointer keeps track of where the pointer is, so that rows can hold still there until it leaves.
func (s *Sidebar) followPointer() {
	motion := gtk.NewEventControllerMotion()
	moved := func(_, y float64) { s.pointerY = int(y) }
	motion.ConnectEnter(moved)
	motion.ConnectMotion(moved)
	motion.ConnectLeave(func() {
		s.pointerY = noPointer
		s.Refresh()
	})
	s.List.AddController(motion)
}
