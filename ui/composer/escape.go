package composer

import (
	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
)

// secondEscapeWithin is in milliseconds.
const secondEscapeWithin = 2000

// StopOnEscape makes Escape, pressed twice anywhere in a widget, stop the Bot. One that closes something does not count, and
// neither does a key that is held down.
func (c *Composer) StopOnEscape(within gtk.Widgetter) {
	var expiry glib.SourceHandle
	disarm := func() {
		if expiry != 0 {
			glib.SourceRemove(expiry)
		}
		expiry = 0
		c.Hint.SetVisible(false)
	}
	released := false
	keys := gtk.NewEventControllerKey()
	keys.ConnectKeyReleased(func(uint, uint, gdk.ModifierType) { released = true })
	keys.ConnectKeyPressed(func(key, _ uint, _ gdk.ModifierType) bool {
		switch {
		case key != gdk.KEY_Escape || !c.working:
			disarm()
			return false
		case expiry == 0:
			released = false
			c.Hint.SetVisible(true)
			c.Hint.Announce(c.Hint.Text(), gtk.AccessibleAnnouncementPriorityMedium)
			expiry = glib.TimeoutAdd(secondEscapeWithin, func() {
				expiry = 0
				disarm()
			})
		case released:
			disarm()
			c.Root.ActivateAction("thread.stop", nil)
		}
		return true
	})
	gtk.BaseWidget(within).AddController(keys)
}
