package thread

import (
	"cmp"
	"omacrew/ui/adw"
	"omacrew/ui/picker"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/choices"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/manage"
	"omacrew/ui/view"
)

// addAgentActions adds those of the Agent's menu in the status line.
func (p *Pane) addAgentActions(group *gio.SimpleActionGroup) {
	var list *picker.Picker // made on first need
	p.status.AgentButton.SetCreatePopupFunc(func(button *gtk.MenuButton) {
		if list == nil {
			list = picker.New(p.choose)
			button.SetPopover(list.Root)
			p.returnToComposer(list.Root)
		}
		list.Fill(p.state.selectors, p.agentActions())
	})
	p.returnToComposer(p.status.Popover)
	view.Action(group, "make-default", func() {
		actor, bot, own := p.views.Actor(), p.state.bot, p.state.thread.Selection
		p.write(func() error {
			_, err := p.services.Bots.EditBot(actor, bot.ID, func(bot *store.Bot) {
				bot.Selection = own.Or(bot.Selection)
			})
			return err
		})
	})
	view.Action(group, "compact", func() {
		thread := p.thread
		p.views.Do(p.Root, func() error {
			_, err := p.services.Messages.Compact(thread)
			return err
		})
	})
	view.Action(group, "history", func() {
		manage.ShowHistory(p.views, p.services.Manage, p.Root, p.state.bot, p.status.shown.folder, p.events.Open)
	})
	view.Action(group, "agent-menu", p.status.AgentButton.Popup)
	view.Action(group, "end-stand-in", func() {
		thread := p.state.speaker.thread.ID
		p.write(func() error { return p.services.Budget.EndStandIn(thread) })
	})
	view.Action(group, "carry-on", func() {
		thread := p.state.thread
		p.write(func() error { return p.services.Budget.CarryOnAtReset(thread.ID, !thread.Limit.CarryOn) })
	})
}

// returnToComposer moves the focus there when a popover of the status line closes, since what is typed next is meant for it.
func (p *Pane) returnToComposer(popover *gtk.Popover) {
	popover.ConnectClosed(func() {
		p.views.Post(func() { // once GTK has given the focus back to the button
			if !adw.HasDialog(p.window) {
				p.Focus()
			}
		})
	})
}

// write keeps a change ahead of a Message that is sent right after it.
func (p *Pane) write(change func() error) {
	view.Write(p.views, func() (struct{}, error) { return struct{}{}, change() }, func(_ struct{}, err error) {
		if view.Failed(p.Root, err) {
			p.loader.Load()
		}
	})
}

func (p *Pane) choose(kind choices.Kind, value string) {
	edit := func(selection *choices.Selection) { *selection.Field(kind) = value }
	thread := p.thread
	if thread != "" {
		actor := p.views.Actor()
		p.write(func() error { return p.services.Threads.Select(actor, thread, edit) })
		return
	}
	unborn := p.unborn[p.bot]
	edit(&unborn.Selection)
	p.unborn[p.bot] = unborn
	p.loader.Load()
}

// showSelectors names the model and the mode on the Agent's button, which is hidden where there is nothing to offer.
func (p *Pane) showSelectors() {
	var names []string
	for _, selector := range p.state.selectors {
		choice, _ := selector.Choice(selector.Current)
		name := picker.Name(selector.Choices, choice)
		if name != "" && (selector.Kind == choices.Model || selector.Kind == choices.Mode || choice.Unasked) {
			names = append(names, name)
		}
	}
	agent, substitute := p.state.agent, p.state.thread.Substitute
	if p.state.thread.HasSubstitute() { // the choices in the menu stay those of the Bot's own Agent
		names = []string{substitute.Name}
	}
	p.showSubstitute(substitute)
	p.dropStaleChoices()
	view.SetText(p.status.Selection, cmp.Or(strings.Join(names, " · "), agent.Name))
	hasOffers := len(p.state.selectors) > 0 || agent.Capabilities.Compact || agent.HasHistory
	p.status.AgentButton.SetVisible(hasOffers && !p.state.bot.IsGroup())
}

// showSubstitute says who answers in place of the Bot's own Agent, and for how long.
func (p *Pane) showSubstitute(substitute store.Substitute) {
	isShown := substitute.Agent != "" && (substitute.Until != 0 || p.state.thread.State == store.TurnRunning)
	p.StandInBanner.SetRevealed(isShown)
	if !isShown {
		return
	}
	title, button := i18n.Sprintf("%s finishes this Turn", substitute.Name), ""
	if substitute.Until != 0 {
		title = i18n.Sprintf("%s stands in until %s", substitute.Name, view.Clock(substitute.Until.Local()))
		button = i18n.T("Go Back Now")
	}
	p.StandInBanner.SetTitle(view.Plain(title))
	p.StandInBanner.SetButtonLabel(button)
}

// dropStaleChoices forgets what was chosen for a Thread that has not begun, where the Bot has since got an Agent that
// does not offer it.
func (p *Pane) dropStaleChoices() {
	unborn := p.unborn[p.bot]
	if p.thread != "" || p.state.bot.ID != p.bot {
		return
	}
	var offered choices.Selection
	for _, selector := range p.state.selectors {
		value := *unborn.Selection.Field(selector.Kind)
		_, isOffered := selector.Choice(value)
		if isOffered || value == *p.state.bot.Field(selector.Kind) {
			*offered.Field(selector.Kind) = value
		}
	}
	if offered != unborn.Selection {
		unborn.Selection = offered
		p.unborn[p.bot] = unborn
		p.loader.Load()
	}
}

// agentActions are those that make sense now, for below the choices.
func (p *Pane) agentActions() (actions []picker.Action) {
	s := p.state
	if s.thread.Selection.Or(s.bot.Selection) != s.bot.Selection {
		actions = append(
			actions,
			picker.Action{Label: i18n.T("Make These the Bot’s _Defaults"), Name: "thread.make-default"},
		)
	}
	if s.agent.Capabilities.Compact && p.thread != "" {
		actions = append(actions, picker.Action{Label: i18n.T("_Compact the Thread"), Name: "thread.compact"})
	}
	if s.agent.HasHistory && !s.thread.HasSubstitute() {
		actions = append(actions, picker.Action{Label: i18n.T("_Native Sessions…"), Name: "thread.history"})
	}
	return actions
}
