package team

import (
	"github.com/diamondburned/gotk4/pkg/glib/v2"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/launcher"
	"omacrew/ui/view"
)

func (p *Page) keptFiles(kept []store.Checkout) []view.Section {
	if len(kept) == 0 {
		return nil
	}
	return []view.Section{{
		Title: i18n.T("Kept Files"),
		Note:  i18n.T("What Workers changed stays until you discard it"),
		Lines: view.Each(kept, p.keptLine),
	}}
}

func (p *Page) keptLine(kept store.Checkout) view.Line {
	return view.Line{
		Key: kept.Path,
		Look: view.Look{
			Icon:   "folder-symbolic",
			Style:  "dimmed",
			State:  i18n.T("Folder"),
			Title:  kept.WorkerName,
			Text:   view.Dotted(kept.LeadName, view.ShortPath(kept.Repository), kept.BranchWithWork()),
			Aside:  glib.FormatSize(uint64(kept.Size)),
			Button: i18n.T("Discard…"),
		},
		Open:  func() { p.views.Do(p.Root, func() error { return launcher.Open(kept.Path) }) },
		Press: func() { p.discard(kept) },
	}
}

func (p *Page) discard(kept store.Checkout) {
	body := i18n.T("Its copy of the repository is deleted for good, with everything in it.")
	if branch := kept.BranchWithWork(); branch != "" {
		body += " " + i18n.Sprintf("Only the branch %s stays in your repository, unless it is merged.", branch)
	}
	view.Ask(p.Root, view.Question{
		Heading:     i18n.Sprintf("Discard the Files of %s?", kept.WorkerName),
		Body:        body,
		Accept:      i18n.T("_Discard"),
		Destructive: true,
	}, func() { p.views.Do(p.Root, func() error { return p.services.Checkouts.Discard(kept.Path) }) })
}
