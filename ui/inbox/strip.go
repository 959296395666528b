package inbox

import (
	"strconv"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

// Strip is one line about the Requests of other Threads, which unfolds into their cards.
type Strip struct {
	Root                *gtk.Box
	Toggle              *gtk.ToggleButton
	Who, Summary, Count *gtk.Label

	cards    *Cards
	requests []store.Request
}

// NewStrip returns a hidden Strip. Open shows a Thread.
func NewStrip(views *view.Context, services Services, open func(bot, thread string)) *Strip {
	s := &Strip{cards: NewCardsOfAll(views, services, open)}
	view.Build(uiFiles, "request-strip.ui", s)
	s.Root.Append(s.cards.Root)
	s.Toggle.ConnectToggled(func() { s.Show(s.requests) })
	return s
}

// Focus unfolds the Strip and moves the focus into its first Request, if it has any.
func (s *Strip) Focus() {
	if len(s.requests) > 0 {
		s.Toggle.SetActive(true)
		s.cards.Focus()
	}
}

// Show brings the Strip up to date.
func (s *Strip) Show(requests []store.Request) {
	grew := len(requests) > len(s.requests)
	s.requests = requests
	if len(requests) == 0 {
		s.cards.Show(nil)
		if s.Toggle.IsFocus() {
			view.Window(s.Root).SetFocus(nil) // or GTK would hand it to a Request's button
		}
		s.Toggle.SetActive(false)
		s.Root.SetVisible(false)
		return
	}
	summary, _, _ := strings.Cut(requests[0].Summary, "\n")
	view.SetText(s.Who, i18n.Sprintf("%s needs you", requests[0].BotName))
	view.SetText(s.Summary, view.Clip(summary))
	s.Count.SetText(strconv.Itoa(len(requests)))
	s.Count.SetVisible(len(requests) > 1)
	s.Root.SetVisible(true)
	if grew {
		s.Root.Announce(s.Who.Text(), gtk.AccessibleAnnouncementPriorityLow)
	}
	if !s.Toggle.Active() {
		requests = nil
	}
	s.cards.Show(requests)
}
