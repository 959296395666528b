package view

import (
	"math"
	"time"

	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// Countdown shows how long the person has left to answer a Request. It has a timer only while it is in sight.
type Countdown struct {
	Root *gtk.Box
	Bar  *gtk.ProgressBar
	Left *gtk.Label

	from, until time.Time
	// timer is zero without one.
	timer glib.SourceHandle
}

// NewCountdown returns one that is hidden.
func NewCountdown() *Countdown {
	c := &Countdown{}
	Build(uiFiles, "countdown.ui", c)
	c.Root.ConnectMap(c.tick)
	c.Root.ConnectUnmap(c.stop)
	return c
}

// Show counts down to a Request's deadline, and hides the Countdown if it has none.
func (c *Countdown) Show(request store.Request) {
	deadline, has := request.Deadline()
	c.from, c.until = request.Created.Local(), deadline.Local()
	c.Root.SetVisible(has)
	c.tick()
}

func (c *Countdown) stop() {
	if c.timer != 0 {
		glib.SourceRemove(c.timer)
		c.timer = 0
	}
}

func (c *Countdown) tick() {
	c.stop()
	if !c.Root.Mapped() {
		return
	}
	left := max(time.Until(c.until), 0)
	c.Left.SetText(i18n.Sprintf("Denied in %d s", int(math.Ceil(left.Seconds()))))
	c.Bar.SetFraction(left.Seconds() / max(c.until.Sub(c.from).Seconds(), 1))
	if left == 0 {
		return
	}
	untilNextSecond := left%time.Second + time.Millisecond
	c.timer = glib.TimeoutAdd(uint(untilNextSecond.Milliseconds()), func() {
		c.timer = 0
		c.tick()
	})
}
