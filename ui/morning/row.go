package morning

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
	"slices"

	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// row shows a line, and unfolds into a body.
type row struct {
	Root                     *gtk.ListBoxRow
	Avatar                   adw.Avatar
	State                    *gtk.Image
	Title, Facts, Gist, Time *gtk.Label
	Buried                   *gtk.Label
	Offer                    *gtk.Button
	BodyBin                  adw.Bin

	page   *Page
	avatar *view.Avatar
	// line is what it shows, and latest what it was last given. An unfolded row keeps to the reply that is being read.
	line, latest line
	// body is made when the row is first unfolded.
	body     *body
	unfolded bool
}

func (p *Page) newRow() *row {
	r := &row{page: p}
	view.Build(uiFiles, "row.ui", r)
	r.avatar = view.NewAvatar(p.views, r.Avatar)
	r.Offer.ConnectClicked(r.takeOffer)
	return r
}

func (r *row) Widget() gtk.Widgetter { return r.Root }

func (r *row) show(l line) {
	r.latest = l
	if r.unfolded && l.item.Turn != r.line.item.Turn {
		return
	}
	r.line = l
	r.avatar.Show(l.bot)
	icon, name := l.state.look()
	r.State.SetFromIconName(icon)
	r.State.SetCSSClasses([]string{"news-state", string(l.state)})
	r.State.SetTooltipText(name)
	view.SetName(r.State, name)
	view.SetName(r.Root, l.title)
	view.SetDescription(r.Root, view.Dotted(name, l.facts, l.gist))
	view.SetText(r.Title, l.title)
	view.SetText(r.Facts, l.facts)
	view.SetText(r.Time, view.When(l.time))
	view.SetText(r.Gist, l.gist)
	view.SetText(r.Buried, l.buried)
	r.Offer.SetLabel(l.item.Offer.Label())
	r.Offer.SetVisible(l.item.Offer != "")
	if r.unfolded {
		r.body.show(l)
		r.Gist.SetVisible(l.item.Failed()) // which is then the notice, and not the start of the reply
	}
}

func (r *row) activate() {
	switch {
	case r.line.state == missed:
		r.page.events.Schedules()
	case r.unfolded:
		r.fold()
	default:
		if r.body == nil {
			r.body = newBody(r.page, r.finish)
			r.BodyBin.SetChild(r.body.Root)
		}
		r.setUnfolded(true)
	}
}

func (r *row) fold() {
	if r.unfolded {
		r.body.clear()
		r.setUnfolded(false)
	}
}

// finish folds the row, and returns the Threads that the person has now read. One with a later reply is not among them.
func (r *row) finish() []string {
	read := slices.Clone(r.line.item.Threads)
	if r.latest.item.Turn != r.line.item.Turn {
		read = slices.DeleteFunc(read, func(thread string) bool { return thread == r.latest.item.Thread })
	}
	r.Root.GrabFocus()
	r.fold()
	return read
}

func (r *row) setUnfolded(unfolded bool) {
	r.unfolded = unfolded
	r.BodyBin.SetVisible(unfolded)
	view.SetClass(r.Root, "unfolded", unfolded)
	r.show(r.latest)
}

func (r *row) takeOffer() {
	page, thread := r.page, r.line.item.News
	if thread.Offer.NeedsWindow() {
		page.events.OpenOffer(thread)
		return
	}
	page.views.Do(page.Root, func() error { return page.services.Messages.TakeOffer(thread.Thread, thread.Offer) })
}
