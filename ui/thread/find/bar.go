// Package find is the bar that finds a phrase in one Thread, also in the Entries that the transcript has not loaded.
package find

import (
	"cmp"
	"context"
	"embed"
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/ui/prose/marks"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// Events is what a Bar needs of its transcript.
type Events struct {
	// Source returns that of the Thread which is shown.
	Source func() Source
	// Show asks for all that a Search finds to be marked, and for one Match to be brought into view. The Search is nil
	// for no marks, and the Match is the zero value for none.
	Show func(*marks.Search, Match)
	// Closed is called when the person has put the Bar away.
	Closed func()
}

// Bar begins at the latest match, and Enter goes back from there.
type Bar struct {
	Root           *gtk.SearchBar
	Query          *gtk.SearchEntry
	Count          *gtk.Label
	Earlier, Later *gtk.Button
	Stop           *gtk.Button

	views  *view.Context
	events Events

	// typed is what the matches are for, and search marks it. That is nil while nothing is typed.
	typed   string
	search  *marks.Search
	matches []Match
	current Match
	// cancel is that of the scan in flight, and nil without one.
	cancel context.CancelFunc
	// changedFrom is the first Entry that has changed since it was scanned, or zero.
	changedFrom int64
	// steps were asked for before there were matches to step through.
	steps int
}

// NewBar returns a Bar that is put away.
func NewBar(views *view.Context, events Events) *Bar {
	b := &Bar{views: views, events: events}
	view.Build(uiFiles, "find.ui", b)
	b.Root.ConnectEntry(b.Query)
	b.Query.ConnectSearchChanged(b.begin)
	b.Earlier.ConnectClicked(func() { b.step(-1) })
	b.Later.ConnectClicked(func() { b.step(1) })
	b.Stop.ConnectClicked(b.Close)
	b.Root.NotifyProperty("search-mode-enabled", func() {
		if !b.Root.SearchMode() {
			b.Query.SetText("")
			b.begin()
			events.Closed()
		}
	})

	keys := gtk.NewEventControllerKey()
	keys.SetPropagationPhase(gtk.PhaseCapture)
	keys.ConnectKeyPressed(func(key, _ uint, modifiers gdk.ModifierType) bool {
		isEnter := key == gdk.KEY_Return || key == gdk.KEY_KP_Enter
		switch {
		case key == gdk.KEY_Down || isEnter && modifiers.Has(gdk.ShiftMask):
			b.step(1)
		case key == gdk.KEY_Up:
			b.step(-1)
		default:
			return false
		}
		return true
	})
	b.Query.AddController(keys)
	b.Query.ConnectActivate(func() { b.step(-1) })
	b.showCount()
	return b
}

// Open shows the Bar, ready for typing.
func (b *Bar) Open() {
	b.Root.SetSearchMode(true)
	b.Query.GrabFocus()
	b.Query.SelectRegion(0, -1)
}

// Close puts the Bar away.
func (b *Bar) Close() { b.Root.SetSearchMode(false) }

// Changed has the Entries from that id on scanned again.
func (b *Bar) Changed(entry int64) {
	if b.search == nil {
		return
	}
	b.changedFrom = min(entry, cmp.Or(b.changedFrom, entry))
	if b.cancel == nil {
		b.scan()
	}
}

// begin looks for what is typed, unless that is what it has looked for.
func (b *Bar) begin() {
	typed := b.Query.Text()
	if typed == b.typed {
		return
	}
	if b.cancel != nil {
		b.cancel()
	}
	b.typed, b.search, b.matches, b.current, b.cancel, b.steps = typed, nil, nil, Match{}, nil, 0
	if strings.TrimSpace(typed) == "" {
		b.events.Show(nil, Match{})
		b.showCount()
		return
	}
	b.search = &marks.Search{In: NewPhrase(typed).In}
	b.events.Show(b.search, Match{})
	b.Changed(1)
}

func (b *Bar) scan() {
	source, phrase, from := b.events.Source(), NewPhrase(b.typed), b.changedFrom
	b.changedFrom = 0
	read := func(ctx context.Context) ([]Match, error) { return source.scan(ctx, phrase, from) }
	b.cancel = view.Async(b.views, read, func(found []Match, err error) {
		b.cancel = nil
		if view.Failed(b.Root, err) {
			return
		}
		kept, _ := slices.BinarySearchFunc(b.matches, Match{Entry: from}, compare)
		b.matches = append(b.matches[:kept], found...)
		if b.current == (Match{}) && len(b.matches) > 0 {
			b.moveTo(len(b.matches) - 1 + b.steps)
		}
		b.showCount()
		if b.changedFrom != 0 {
			b.scan()
		}
	})
}

func compare(a, b Match) int { return cmp.Or(cmp.Compare(a.Entry, b.Entry), a.Index-b.Index) }

// position is the index of the current match, or of its nearest neighbour if it is gone.
func (b *Bar) position() int {
	index, _ := slices.BinarySearchFunc(b.matches, b.current, compare)
	return min(index, len(b.matches)-1)
}

func (b *Bar) step(by int) {
	switch {
	case b.Query.Text() != b.typed: // a key can come before the entry's delay is over, and then only hurries it
		b.begin()
	case len(b.matches) == 0:
		b.steps += by
	default:
		b.moveTo(b.position() + by)
		b.showCount()
	}
}

// moveTo wraps around at either end.
func (b *Bar) moveTo(index int) {
	count := len(b.matches)
	b.current, b.steps = b.matches[(index%count+count)%count], 0
	b.events.Show(b.search, b.current)
}

func (b *Bar) showCount() {
	var count string
	switch {
	case len(b.matches) >= maxMatches:
		count = i18n.Sprintf("%d of %d", b.position()+1, len(b.matches)) + "+"
	case len(b.matches) > 0:
		count = i18n.Sprintf("%d of %d", b.position()+1, len(b.matches))
	case b.search != nil:
		count = i18n.T("No matches")
	}
	b.Count.SetText(count)
	view.SetClass(b.Query, "error", b.search != nil && len(b.matches) == 0)
	b.Earlier.SetSensitive(len(b.matches) > 0)
	b.Later.SetSensitive(len(b.matches) > 0)
}
