package review

import (
	"path/filepath"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/workspace/changes"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/decide"
	"omacrew/ui/view"
)

// ApartBar offers Review, Merge and Discard for a Thread's own checkout. It is hidden while there is none.
type ApartBar struct {
	Root                   *gtk.Widget
	Place                  *gtk.Label
	Review, Merge, Discard *gtk.Button

	thread string
	loader *view.Loader[store.Checkout]
}

// NewApartBar returns one for no Thread. Its dialogs open over parent, and open asks for a [Pane].
func NewApartBar(views *view.Context, services Services, parent gtk.Widgetter, open func(changes.Scope)) *ApartBar {
	b := &ApartBar{}
	view.Build(uiFiles, "apart.ui", b)
	dialogs := decide.Dialogs{Views: views, Services: services.Decide, Parent: parent}
	b.Review.ConnectClicked(func() { open(changes.Scope{Work: store.Work{Thread: b.thread}, Against: changes.Fork}) })
	b.Merge.ConnectClicked(func() { dialogs.Merge(b.thread) })
	b.Discard.ConnectClicked(func() { dialogs.Discard(b.thread) })
	b.loader = view.NewLoader(views, func() func() (store.Checkout, error) {
		thread := b.thread
		return func() (store.Checkout, error) { return services.Decide.Merger.CheckoutOf(thread) }
	}, func(checkout store.Checkout, err error) {
		view.Failed(parent, err)
		b.Root.SetVisible(checkout.Path != "" && checkout.State != store.CheckoutAbsent)
		b.Place.SetText(view.Plain(i18n.Sprintf("In a copy of %s", filepath.Base(checkout.Repository))))
	})
	views.Watch(func(change bus.Event) {
		if b.thread != "" && change.Concerns(bus.TeamChanged, bus.FilesChanged) {
			b.loader.Load()
		}
	})
	return b
}

// Show turns to a Thread, or to none for "".
func (b *ApartBar) Show(thread string) {
	if thread == b.thread {
		return
	}
	b.thread = thread
	b.loader.Cancel()
	b.Root.SetVisible(false)
	if thread != "" {
		b.loader.Load()
	}
}
