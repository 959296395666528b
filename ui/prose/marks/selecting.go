package marks

import (
	"slices"
	"unicode/utf8"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/ui/view"
)

// edgeScrolling is the share of the pointer's distance beyond the view by which that scrolls in a frame.
const edgeScrolling = 0.25

// selecting turns the pointer and the keys into a selection. A drag is left to the label that it began in until it
// reaches another, so links, double clicks and dragging text out work as in any label.
type selecting struct {
	selection
	menu *gtk.PopoverMenu // made on first need

	// anchor is where the last click was, and onText means that it was on its label.
	anchor position
	onText bool
	// held means that the button is down, and spanning that the drag is no longer a label's own.
	held, spanning bool
	// pointerX and pointerY are where the drag is, as the window sees it, since the area may scroll under it.
	pointerX, pointerY float64
}

// AllowSelecting lets a selection run across the Pieces in an area, and be copied. Pieces lists them in the order of
// reading, in a slice of its own each time.
func AllowSelecting(area *gtk.Box, pieces func() []Piece) {
	s := &selecting{selection: selection{area: area, pieces: pieces, swatch: gtk.NewBox(gtk.OrientationVertical, 0)}}
	s.swatch.AddCSSClass("selection-swatch")
	s.swatch.SetVisible(false)
	area.Prepend(s.swatch)

	// A label claims the clicks on it, which ends every other gesture. So the drag is followed without one.
	click := gtk.NewGestureClick()
	click.SetButton(0)
	click.SetPropagationPhase(gtk.PhaseCapture)
	click.ConnectPressed(func(_ int, x, y float64) {
		if s.pressed(click, x, y) {
			click.SetState(gtk.EventSequenceClaimed)
		}
	})
	area.AddController(click)
	motion := gtk.NewEventControllerMotion()
	motion.SetPropagationPhase(gtk.PhaseCapture)
	motion.ConnectMotion(func(x, y float64) {
		if s.held && motion.CurrentEventState().Has(gdk.Button1Mask) {
			s.drag(x, y)
		}
	})
	area.AddController(motion)

	keys := gtk.NewShortcutController()
	keys.SetPropagationPhase(gtk.PhaseCapture)
	for trigger, act := range map[string]func() bool{
		"<Control>c|<Control>Insert": s.copy, "<Control>a": s.selectAll, "Escape": s.clear,
	} {
		action := gtk.NewCallbackAction(func(gtk.Widgetter, *glib.Variant) bool { return act() })
		keys.AddShortcut(gtk.NewShortcut(gtk.NewShortcutTriggerParseString(trigger), action))
	}
	area.AddController(keys)
}

// pressed reports whether it has dealt with the click.
func (s *selecting) pressed(click *gtk.GestureClick, x, y float64) bool {
	if click.CurrentButton() == gdk.BUTTON_SECONDARY && s.text() != "" {
		s.showMenu(x, y)
		return true
	}
	picked := s.area.Pick(x, y, gtk.PickDefault)
	if click.CurrentButton() != gdk.BUTTON_PRIMARY || picked == nil || isControl(gtk.BaseWidget(picked)) {
		return false
	}
	at := s.positionAt(x, y)
	extends := click.CurrentEventState().Has(gdk.ShiftMask) && indexOf(s.shown(), s.anchor.label) >= 0
	if extends && (s.spanning || at.label != s.anchor.label) {
		s.onText = false
		s.hold(click.CurrentEventDevice())
		s.drag(x, y)
		return true
	}
	s.clear()
	s.spanning = false
	if at.label == nil || extends {
		return false
	}
	s.anchor, s.onText = at, at.label.Widget.Eq(picked)
	if !s.onText || !inOwnSelection(at) { // or the label is about to drag its text out
		s.hold(click.CurrentEventDevice())
		s.pointerX, s.pointerY = translate(s.area, view.Window(s.area), x, y)
	}
	return false
}

func isControl(widget *gtk.Widget) bool {
	return widget.Ancestor(gtk.GTypeButton) != nil || widget.Ancestor(gtk.GTypeScrollbar) != nil
}

func inOwnSelection(at position) bool {
	start, end, selected := at.label.Widget.SelectionBounds()
	characters := utf8.RuneCountInString(at.label.Widget.Text()[:at.offset])
	return selected && start <= characters && characters <= end
}

// hold follows the pointer until its button is released.
func (s *selecting) hold(pointer gdk.Devicer) {
	if s.held {
		return
	}
	s.held = true
	s.area.AddTickCallback(func(gtk.Widgetter, gdk.FrameClocker) bool {
		_, _, buttons, _ := gdk.BaseSurface(view.Window(s.area).Surface()).DevicePosition(pointer)
		s.held = buttons.Has(gdk.Button1Mask)
		if s.held {
			s.scrollAtEdge()
		} else if s.spanning {
			s.area.PrimaryClipboard().SetText(s.text())
		}
		return s.held
	})
}

func (s *selecting) drag(x, y float64) {
	s.pointerX, s.pointerY = translate(s.area, view.Window(s.area), x, y)
	to := s.positionAt(x, y)
	if !s.spanning && (to == s.anchor || s.onText && to.label == s.anchor.label) {
		return
	}
	if !s.spanning {
		s.takeOver(s.anchor.label)
	}
	s.set(s.anchor, to)
}

// takeOver ends a label's own drag and selection, and leaves the keyboard in the area.
func (s *selecting) takeOver(label *Label) {
	s.spanning = true
	controllers := label.Widget.ObserveControllers()
	for i := range controllers.NItems() {
		gtk.BaseEventController(controllers.Item(i).Cast().(gtk.EventControllerer)).Reset()
	}
	viewport, scrolls := s.area.Ancestor(gtk.GTypeViewport).(*gtk.Viewport)
	if scrolls && viewport.ScrollToFocus() {
		viewport.SetScrollToFocus(false)
		defer viewport.SetScrollToFocus(true)
	}
	if !label.Widget.GrabFocus() {
		s.area.ChildFocus(gtk.DirTabForward)
	}
	label.Widget.SelectRegion(0, 0)
}

func (s *selecting) scrollAtEdge() {
	scrolled, scrolls := s.area.Ancestor(gtk.GTypeScrolledWindow).(*gtk.ScrolledWindow)
	if !scrolls {
		return
	}
	window := view.Window(s.area)
	_, y := translate(window, scrolled, s.pointerX, s.pointerY)
	beyond := min(y, 0) + max(y-float64(scrolled.Height()), 0)
	if beyond != 0 {
		adjustment := scrolled.VAdjustment()
		adjustment.SetValue(adjustment.Value() + beyond*edgeScrolling)
		s.drag(translate(window, s.area, s.pointerX, s.pointerY))
	}
}

func (s *selecting) copy() bool {
	text := s.text()
	if text != "" {
		s.area.Clipboard().SetText(text)
	}
	return text != ""
}

func (s *selecting) selectAll() bool {
	pieces := s.shown()
	focused := slices.IndexFunc(pieces, func(p Piece) bool { return p.Widget.IsFocus() })
	if focused >= 0 {
		s.takeOver(pieces[focused].Label)
		s.setAround(pieces[focused].Label)
	}
	return focused >= 0
}

// showMenu stands in for a label's, which knows only its own selection.
func (s *selecting) showMenu(x, y float64) {
	if s.menu == nil {
		actions, items := gio.NewSimpleActionGroup(), gio.NewMenu()
		view.Action(actions, "copy", func() { s.copy() })
		items.Append(i18n.T("_Copy"), "selection.copy")
		s.area.InsertActionGroup("selection", actions)
		s.menu = gtk.NewPopoverMenuFromModel(items)
		s.menu.SetHasArrow(false)
		s.menu.SetHAlign(gtk.AlignStart)
		s.menu.SetParent(s.area)
	}
	at := gdk.NewRectangle(int(x), int(y), 1, 1)
	s.menu.SetPointingTo(&at)
	s.menu.Popup()
}
