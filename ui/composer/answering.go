package composer

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

// answering is the line that says which members of a Group would answer the draft. It is hidden for a Bot.
type answering struct {
	label  *gtk.Label
	loader *view.Loader[forecast]
	group  store.Bot
	folder string
}

type forecast struct {
	text      string
	isProblem bool
}

func newAnswering(views *view.Context, services Services, label *gtk.Label, draft *gtk.TextView) *answering {
	a := &answering{label: label}
	prepare := func() func() (forecast, error) {
		group, folder, text := a.group, a.folder, view.BufferText(draft)
		return func() (forecast, error) {
			return forecastOf(group.Answering(text), services.Workspace.UnknownMention(group, folder, text)), nil
		}
	}
	a.loader = view.NewLoader(views, prepare, func(f forecast, _ error) {
		view.SetText(label, f.text)
		view.SetClass(label, "warning", f.isProblem)
		view.SetClass(label, "dimmed", !f.isProblem)
	})
	return a
}

func forecastOf(members []store.Bot, unknown string) forecast {
	switch {
	case len(members) == 0:
		return forecast{i18n.T("This Group has no Bots left"), true}
	case unknown != "":
		return forecast{i18n.Sprintf("No member is called “%.80s”", unknown), true}
	case len(members) == 1:
		return forecast{text: i18n.Sprintf("%s will answer", members[0].Name)}
	default:
		return forecast{text: i18n.Sprintf("%s will answer, in that order", store.Names(members))}
	}
}

func (a *answering) setTarget(bot store.Bot, folder string) {
	a.group, a.folder = bot, folder
	a.update()
}

func (a *answering) update() {
	if a.group.IsGroup() {
		a.loader.Load()
		return
	}
	a.loader.Cancel()
	a.label.SetVisible(false)
}
