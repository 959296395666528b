package thread

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/roles"
	"omacrew/store"
	"omacrew/ui/view"
)

// starters are the Messages that a new Thread offers, if its Bot has a role.
type starters struct {
	Root *gtk.Box

	buttons *view.List[string, *starter]
}

type starter struct {
	Root *gtk.Button
	Text *gtk.Label
}

func (s *starter) Widget() gtk.Widgetter { return s.Root }

func newStarters(chosen func(text string)) *starters {
	s := &starters{}
	view.Build(uiFiles, "starters.ui", s)
	s.buttons = view.NewBoxList[string](s.Root, func() *starter {
		button := &starter{}
		view.Build(uiFiles, "starter.ui", button)
		button.Root.ConnectClicked(func() { chosen(button.Text.Text()) })
		return button
	})
	return s
}

func (s *starters) show(bot store.Bot) {
	role, found := roles.Of(bot.Instructions)
	for i, button := range s.buttons.Set(role.Starters) {
		button.Text.SetText(role.Starters[i])
	}
	s.Root.SetVisible(found)
}

// OfferStarters adds the starters to the page of a Thread that has not begun.
func (p *Pane) OfferStarters() {
	offered := newStarters(p.startWith)
	p.BlankTitle.Parent().(*gtk.Box).Append(offered.Root)
	p.BlankTitle.NotifyProperty("label", func() { offered.show(p.state.bot) }) // it names the Bot
}

// startWith sends a starter. If the person has begun a draft, it only adds to that.
func (p *Pane) startWith(text string) {
	hasDraft := p.composer.Send.Sensitive()
	p.composer.AddParagraph(p.bot, p.thread, text)
	p.Focus()
	if !hasDraft {
		p.composer.Send.Emit("clicked")
	}
}
