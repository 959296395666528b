// Package recipients asks which Bots get a server, a service or a Skill that is about to be added.
package recipients

import (
	"context"
	"embed"
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/grant"
	"omacrew/agents/plugins"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// Services is what the question needs of the app.
type Services struct {
	Store interface {
		BotSummaries() ([]store.BotSummary, error)
	}
	Sharing interface {
		Add(actor grant.Actor, to plugins.Recipients, add func() (keys []string, err error)) error
	}
}

// Answer is which Bots get it, and who has said so.
type Answer struct {
	Actor grant.Actor

	services Services
	to       plugins.Recipients
}

// Add calls add, which returns the keys of what it has added, so that only the chosen Bots ever have that. It runs off
// the main thread.
func (a Answer) Add(add func() (keys []string, err error)) error {
	return a.services.Sharing.Add(a.Actor, a.to, add)
}

// Ask calls check off the main thread for the names of what is new, and then asks the person about them. It does not
// ask if nothing is new or there is no Bot. Done gets the Answer or an error, and is not called if the person cancels.
func Ask(
	views *view.Context,
	services Services,
	parent gtk.Widgetter,
	check func() (names []string, err error),
	done func(Answer, error),
) {
	answer := Answer{Actor: views.Actor(), services: services}
	var names []string
	view.Async(views, func(context.Context) (bots []store.BotSummary, err error) {
		names, err = check()
		if err != nil || len(names) == 0 {
			return nil, err
		}
		bots, err = services.Store.BotSummaries()
		return slices.DeleteFunc(bots, func(bot store.BotSummary) bool { return bot.Worker }), err
	}, func(bots []store.BotSummary, err error) {
		switch {
		case !gtk.BaseWidget(parent).Mapped(): // its dialog has been closed
		case err != nil || len(bots) == 0:
			done(answer, err)
		default:
			present(parent, names, bots, func(to plugins.Recipients) {
				done(Answer{Actor: views.Actor(), services: services, to: to}, nil)
			})
		}
	})
}

type botRow struct {
	Root adw.ActionRow
	Tick *gtk.CheckButton
}

// newBotRow ticks a Bot that has all, since that is what it is set to get.
func newBotRow(bot store.Bot) *botRow {
	row := &botRow{}
	view.Build(uiFiles, "recipient.ui", row)
	row.Root.SetTitle(view.Plain(view.MarkedName(bot)))
	view.SetName(row.Tick, bot.Name)
	explain := func() {
		switch {
		case bot.Plugins == nil && !row.Tick.Active():
			row.Root.SetSubtitle(i18n.T("Keeps what it has, and no longer gets new ones unasked"))
		case bot.ToolsOff&store.PluginTools != 0:
			row.Root.SetSubtitle(i18n.T("Its Plugins are switched off"))
		case bot.Plugins == nil:
			row.Root.SetSubtitle(i18n.T("Has all Plugins"))
		}
	}
	row.Tick.SetActive(bot.Plugins == nil)
	row.Tick.ConnectToggled(explain)
	explain()
	return row
}

func present(parent gtk.Widgetter, names []string, bots []store.BotSummary, chosen func(plugins.Recipients)) {
	var widgets struct{ List *gtk.ListBox }
	view.Build(uiFiles, "recipients.ui", &widgets)
	rows := make([]*botRow, len(bots))
	for i, bot := range bots {
		rows[i] = newBotRow(bot.Bot)
		widgets.List.Append(rows[i].Root)
	}
	question := view.Question{
		Heading: i18n.Sprintf("Which Bots Get “%s”?", names[0]),
		Body:    i18n.T("You can change this later in Edit Bot."),
		Accept:  i18n.T("C_ontinue"),
		Extra:   widgets.List,
		Field:   rows[0].Tick,
	}
	if len(names) > 1 {
		question.Heading = i18n.T("Which Bots Get These?")
		question.Body = strings.Join(names, ", ") + "\n\n" + question.Body
	}
	view.Ask(parent, question, func() {
		to := plugins.Recipients{}
		for i, bot := range bots {
			to[bot.ID] = rows[i].Tick.Active()
		}
		chosen(to)
	})
}
