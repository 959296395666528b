package manage

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/roles"
	"omacrew/agents/roster"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// Suggestions lists a few Bots, each of which is created with one click.
type Suggestions struct {
	Root *gtk.Box
	List *gtk.ListBox
	Note *gtk.Label

	agent string
	// creating keeps a double click from creating a Bot twice.
	creating bool
}

// NewSuggestions calls created once the chosen Bot exists. It needs an Agent before it is shown.
func NewSuggestions(views *view.Context, services Services, created func(store.Bot)) *Suggestions {
	s := &Suggestions{}
	view.Build(uiFiles, "suggestions.ui", s)
	var bots []store.Bot
	for _, role := range roles.Suggested() {
		bot := store.Bot{Name: role.Name, Instructions: role.Instructions, Avatar: store.NewAvatar()}
		var row struct {
			Root   adw.ActionRow
			Avatar adw.Avatar
		}
		view.Build(uiFiles, "suggestion.ui", &row)
		row.Root.SetTitle(role.Name)
		row.Root.SetSubtitle(role.Summary)
		view.NewAvatar(views, row.Avatar).Show(bot)
		s.List.Append(row.Root)
		bots = append(bots, bot)
	}
	s.List.ConnectRowActivated(func(row *gtk.ListBoxRow) {
		if s.creating {
			return
		}
		s.creating = true
		actor, bot := views.Actor(), bots[row.Index()]
		bot.Agent = s.agent
		create := func() (store.Bot, error) { return services.Bots.CreateBot(actor, bot) }
		view.Write(views, create, func(bot store.Bot, err error) {
			s.creating = false
			if !view.Failed(s.Root, err) {
				created(bot)
			}
		})
	})
	return s
}

// SetAgent says which Agent the Bots will run on.
func (s *Suggestions) SetAgent(agent roster.Info) {
	s.agent = agent.ID
	view.SetText(s.Note, i18n.Sprintf(
		"Each runs on %s and works in a sandbox, mostly without asking.",
		agent.Name,
	))
}

// Focus puts the keyboard on the first of them.
func (s *Suggestions) Focus() { s.List.RowAtIndex(0).GrabFocus() }
