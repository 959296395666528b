package preferences

import (
	"context"

	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/disk"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// storage is the group that shows what takes space.
type storage struct {
	Group adw.PreferencesGroup
	List  *gtk.ListBox

	views    *view.Context
	services Services
	rows     *view.List[string, *storageRow]
	loader   *view.Loader[[]disk.Use]
}

type storageRow struct {
	Row   adw.ActionRow
	Size  *gtk.Label
	Clear *gtk.Button

	use disk.Use
}

func (r *storageRow) Widget() gtk.Widgetter { return r.Row.Widget }

func addStorage(views *view.Context, services Services, dialog adw.Dialog, page adw.PreferencesPage) {
	s := &storage{views: views, services: services}
	view.Build(uiFiles, "storage.ui", s)
	s.rows = view.NewRowList[string](s.List, func() *storageRow {
		r := &storageRow{}
		view.Build(uiFiles, "storage-row.ui", r)
		r.Clear.ConnectClicked(func() { s.clear(r.use) })
		return r
	})
	s.loader = view.NewLoader(views, func() func() ([]disk.Use, error) { return s.measure }, s.show)
	dialog.ConnectClosed(s.loader.Cancel)
	s.loader.Load()
	page.Add(s.Group)
}

func (s *storage) measure() ([]disk.Use, error) { return s.services.Disk.Uses(), nil }

func (s *storage) show(uses []disk.Use, _ error) {
	var total int64
	for i, r := range s.rows.Set(view.Keys(uses, func(use disk.Use) string { return use.Name })) {
		r.use = uses[i]
		total += r.use.Size
		r.Row.SetTitle(r.use.Title)
		r.Row.SetSubtitle(r.use.Hint)
		r.Size.SetText(glib.FormatSize(uint64(r.use.Size)))
		r.Clear.SetVisible(r.use.Loss != "" && r.use.Size > 0)
		r.Clear.SetTooltipText(i18n.Sprintf("Clear %s", r.use.Title))
	}
	s.Group.SetDescription(view.Escape(i18n.Sprintf("%s in all", glib.FormatSize(uint64(total)))))
}

func (s *storage) clear(use disk.Use) {
	question := view.Question{
		Heading: i18n.Sprintf("Clear %s?", use.Title), Body: use.Loss, Accept: i18n.T("C_lear"), Destructive: true,
	}
	view.Ask(s.List, question, func() {
		work := func(context.Context) (struct{}, error) { return struct{}{}, s.services.Disk.Clear(use.Name) }
		view.Async(s.views, work, func(_ struct{}, err error) {
			view.Failed(s.List, err)
			s.loader.Load()
		})
	})
}
