package slack

import (
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// botChoice keeps a combo row in step with the Bots.
type botChoice struct {
	row     adw.ComboRow
	options []botOption
	// showing means that a change of the row is not the person's.
	showing bool
}

type botOption struct{ id, name string }

func newBotChoice(row adw.ComboRow, chosen func(id string)) *botChoice {
	c := &botChoice{row: row}
	row.ConnectSelected(func() {
		if !c.showing && c.selected() != "" {
			chosen(c.selected())
		}
	})
	return c
}

// selected is empty for none.
func (c *botChoice) selected() string {
	if at := c.row.Selected(); at < uint(len(c.options)) {
		return c.options[at].id
	}
	return ""
}

// show offers None only while no Bot has that id.
func (c *botChoice) show(bots []store.BotSummary, id string) {
	var options []botOption
	for _, bot := range bots {
		if !bot.Worker {
			options = append(options, botOption{bot.ID, view.Plain(view.MarkedName(bot.Bot))})
		}
	}
	slices.SortFunc(options, func(a, b botOption) int {
		return strings.Compare(strings.ToLower(a.name), strings.ToLower(b.name))
	})
	at := slices.IndexFunc(options, func(option botOption) bool { return option.id == id })
	if at < 0 {
		options, at = slices.Insert(options, 0, botOption{name: i18n.T("None")}), 0
	}
	c.showing = true
	if !slices.Equal(options, c.options) {
		c.options = options
		c.row.SetModel(gtk.NewStringList(view.Each(options, func(option botOption) string { return option.name })))
	}
	c.row.SetSelected(uint(at))
	c.showing = false
}
