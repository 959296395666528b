// Package settings holds the dialogs in which the person sets up Bots and Agents.
package settings

import (
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents"
	"omacrew/agents/crew"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// botDialog creates or edits a Bot.
type botDialog struct {
	Dialog       adw.Dialog
	Name         adw.EntryRow
	Agent        adw.ComboRow
	Instructions *gtk.TextView
	Problem      adw.Banner
	Save         *gtk.Button
}

// newBotDialog returns a dialog that calls save off the main thread, and closes if that succeeds.
func newBotDialog(views *view.Context, prepare func(*botDialog) (save func() (store.Bot, error)), saved func(store.Bot)) *botDialog {
	d := &botDialog{}
	view.Build("bot-dialog.ui", d)
	d.Name.ConnectChanged(func() {
		d.Save.SetSensitive(strings.TrimSpace(d.Name.Text()) != "")
		d.Problem.SetRevealed(false)
	})
	d.Save.ConnectClicked(func() {
		d.Save.SetSensitive(false)
		view.Write(views, prepare(d), func(bot store.Bot, err error) {
			if err != nil {
				d.Save.SetSensitive(true)
				showProblem(d.Problem, err)
				return
			}
			d.Dialog.Close()
			saved(bot)
		})
	})
	return d
}

// NewBot asks for a new Bot, and calls created once it exists.
func NewBot(views *view.Context, parent gtk.Widgetter, known []crew.AgentInfo, created func(store.Bot)) {
	if len(known) == 0 {
		return // they are read within moments of the window opening
	}
	d := newBotDialog(views, func(d *botDialog) func() (store.Bot, error) {
		bot := store.Bot{Name: d.Name.Text(), Agent: known[d.Agent.Selected()].ID, Instructions: view.BufferText(d.Instructions)}
		return func() (store.Bot, error) { return views.Crew.CreateBot(bot) }
	}, created)

	d.Agent.SetModel(gtk.NewStringList(view.Keys(known, func(agent crew.AgentInfo) string { return agent.Name })))
	describe := func() { d.Agent.SetSubtitle(Missing(known[d.Agent.Selected()])) }
	d.Agent.SetSelected(uint(max(0, slices.IndexFunc(known, func(agent crew.AgentInfo) bool { return agent.Readiness == agents.Ready }))))
	d.Agent.NotifyProperty("selected", describe)
	describe()
	d.Dialog.Present(parent)
}

// EditBot lets the person change a Bot.
func EditBot(views *view.Context, parent gtk.Widgetter, bot store.Bot) {
	d := newBotDialog(views, func(d *botDialog) func() (store.Bot, error) {
		name, instructions := d.Name.Text(), view.BufferText(d.Instructions)
		return func() (store.Bot, error) {
			return views.Crew.EditBot(bot.ID, func(bot *store.Bot) { bot.Name, bot.Instructions = name, instructions })
		}
	}, func(store.Bot) {})
	d.Dialog.SetTitle(i18n.T("Edit Bot"))
	d.Save.SetLabel(i18n.T("_Save"))
	d.Agent.SetVisible(false) // a Bot has one Agent for life
	d.Name.SetText(view.Plain(bot.Name))
	d.Instructions.Buffer().SetText(view.Plain(bot.Instructions))
	d.Dialog.Present(parent)
}

// showProblem puts an error at the top of a dialog, where it shows however far the form is scrolled.
func showProblem(banner adw.Banner, err error) {
	banner.SetTitle(view.Plain(err.Error()))
	banner.SetRevealed(true)
}
