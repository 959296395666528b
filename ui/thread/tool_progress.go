package thread

import (
	"cmp"
	"time"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
	"github.com/diamondburned/gotk4/pkg/pango"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/thread/wording"
	"omacrew/ui/view"
)

// lastLineBytes is how much of an output is read for its last line.
const lastLineBytes = 2 << 10

// toolProgress shows how long a tool call has been running, and the last line that it has printed.
type toolProgress struct {
	line, clock *gtk.Label
	card        *gtk.Widget
	loader      *view.Loader[string]

	// entry is zero while no call is followed.
	entry int64
	began time.Time
	// ticking means that a timer runs, which it does only while the card can be seen.
	ticking bool
}

func newToolProgress(f *rowFactory, card *gtk.Widget, clock *gtk.Label) *toolProgress {
	p := &toolProgress{line: gtk.NewLabel(""), clock: clock, card: card}
	p.line.SetXAlign(0)
	p.line.SetEllipsize(pango.EllipsizeEnd)
	p.line.SetCSSClasses([]string{"details", "dimmed", "last-line"})
	p.line.SetVisible(false)
	p.loader = view.NewLoader(f.views, func() func() (string, error) {
		entry := p.entry
		return func() (string, error) { return f.services.Entries.OutputEnd(entry, lastLineBytes) }
	}, func(printed string, _ error) { view.SetText(p.line, wording.LastLine(printed)) }) // without it, there is no line
	card.ConnectMap(p.tick)
	return p
}

func runningFor(began time.Time) string {
	return cmp.Or(wording.Duration(time.Since(began)), i18n.T("Running"))
}

func (p *toolProgress) follow(entry store.Entry, began time.Time) {
	p.entry, p.began = entry.ID, began
	if entry.HasDetails {
		p.loader.Load()
	}
	p.tick()
}

func (p *toolProgress) tick() {
	if p.entry == 0 || !p.card.Mapped() {
		return
	}
	view.SetText(p.clock, runningFor(p.began))
	if p.ticking {
		return
	}
	p.ticking = true
	untilNextSecond := time.Second - time.Since(p.began).Abs()%time.Second
	coreglib.TimeoutAdd(uint(untilNextSecond.Milliseconds()+1), func() {
		p.ticking = false
		p.tick()
	})
}

func (p *toolProgress) stop() {
	p.entry = 0
	p.loader.Cancel()
	view.SetText(p.line, "")
}
