// Package inbox shows open Requests and takes the person's responses.
package inbox

import (
	"embed"
	"omacrew/store/bus"
	"slices"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// Cards is a column of Requests. It never takes the focus by itself, nor lets it pass from one Request to another, so a key
// meant for something else cannot answer one.
type Cards struct {
	Root *gtk.Box

	views    *view.Context
	services Services
	cards    *view.List[int64, *card]
	// open shows a Request's Thread, and is nil where the Cards are in that Thread.
	open func(bot, thread string)
	// answers keeps what has been typed for each Request while the person looks at other Threads.
	answers map[int64]string
}

// NewCards returns an empty column for the Requests of the Thread that is shown.
func NewCards(views *view.Context, services Services) *Cards {
	c := &Cards{
		Root:     gtk.NewBox(gtk.OrientationVertical, 8),
		views:    views,
		services: services,
		answers:  map[int64]string{},
	}
	c.Root.SetVisible(false)
	c.cards = view.NewBoxList[int64](c.Root, c.newCard)
	views.Watch(func(change bus.Event) {
		if change.Concerns(bus.SeatChanged, bus.ScreenChanged) {
			for _, card := range c.cards.Rows() {
				card.showWaysToHelp()
			}
		}
	})
	return c
}

// Focus moves the focus into the first Request, and reports whether there is one. No key that follows by habit answers it.
func (c *Cards) Focus() bool {
	cards := c.cards.Rows()
	if len(cards) > 0 {
		cards[0].focus()
	}
	return len(cards) > 0
}

// NewCardsOfAll returns one for the Requests of any Thread, which open shows.
func NewCardsOfAll(views *view.Context, services Services, open func(bot, thread string)) *Cards {
	c := NewCards(views, services)
	c.open = open
	return c
}

// Show brings the column up to date.
func (c *Cards) Show(requests []store.Request) {
	ids := view.Keys(requests, func(r store.Request) int64 { return r.ID })
	moved := !slices.Equal(ids, view.Keys(c.cards.Rows(), func(card *card) int64 { return card.request.ID }))
	for _, card := range c.cards.Rows() {
		if !slices.Contains(ids, card.request.ID) {
			card.leave()
		}
	}
	for i, card := range c.cards.Set(ids) {
		changed := !saysTheSame(card.request, requests[i])
		if changed {
			card.show(requests[i])
		}
		if moved || changed {
			card.holdBack()
		}
	}
	c.Root.SetVisible(len(requests) > 0)
}

// saysTheSame reports whether a card that shows one Request would read as it does for the other. An open Request is
// reworded when more comes to wait on it.
func saysTheSame(a, b store.Request) bool {
	return a.ID == b.ID && a.Summary == b.Summary && a.Details == b.Details && a.Command == b.Command
}
