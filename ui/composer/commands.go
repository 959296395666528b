package composer

import (
	"cmp"
	"context"
	"log/slog"
	"omacrew/resources/plain"
	"slices"
	"strings"
	"unicode"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents"
	"omacrew/resources/i18n"
	"omacrew/ui/view"
)

const maxCommandLength = 80

// commands offers the Agent's commands and Skills while the draft is a slash and the start of a name.
type commands struct {
	views       *view.Context
	services    Services
	text        *gtk.TextView
	list        *suggestions
	bot, folder string

	// cancel is not nil while a command is being typed. Known is asked for each time that begins.
	cancel   context.CancelFunc
	known    []agents.Command
	answered bool
}

func (c *commands) setSource(bot, folder string) {
	if bot != c.bot || folder != c.folder {
		c.bot, c.folder, c.known = bot, folder, nil
		c.close()
	}
}

// typed returns what follows the slash, if the draft is no more than that.
func (c *commands) typed() (name string, ok bool) {
	if c.text.Buffer().CharCount() > maxCommandLength {
		return "", false
	}
	name, ok = strings.CutPrefix(view.BufferText(c.text), "/")
	return strings.ToLower(name), ok && !strings.ContainsFunc(name, func(r rune) bool {
		return unicode.IsSpace(r) || r == '/'
	})
}

func (c *commands) update(typing bool) {
	if _, ok := c.typed(); !ok || !typing {
		c.close()
		return
	}
	if c.cancel == nil {
		bot, folder := c.bot, c.folder
		c.answered = false
		c.cancel = view.Async(c.views, func(ctx context.Context) ([]agents.Command, error) {
			return c.services.Drafts.Commands(ctx, bot, folder)
		},
			func(known []agents.Command, err error) {
				if err != nil {
					slog.Info("could not list an Agent's commands", "error", err)
				}
				c.known, c.answered = known, true
				c.filter()
			})
	}
	c.filter()
}

func (c *commands) close() {
	if c.cancel != nil {
		c.cancel()
		c.list.close()
	}
	c.cancel = nil
}

func (c *commands) filter() {
	name, _ := c.typed()
	position := func(command agents.Command) int { return strings.Index(strings.ToLower(command.Name), name) }
	matches := slices.DeleteFunc(slices.Clone(c.known), func(command agents.Command) bool {
		return position(command) < 0
	})
	slices.SortStableFunc(matches, func(a, b agents.Command) int {
		return cmp.Or(cmp.Compare(position(a), position(b)), cmp.Compare(a.Name, b.Name))
	})
	note := i18n.T("Looking for commands and Skills…")
	if c.answered {
		note = i18n.T("No command or Skill matches")
	}
	items := view.Each(matches, func(command agents.Command) suggestion {
		return suggestion{
			name:        "/" + command.Name,
			description: plain.OneLine(command.Description),
			typed:       strings.EqualFold(name, command.Name),
			accept:      func() { c.complete(command) },
		}
	})
	c.list.show(offer{title: i18n.T("Commands and Skills"), note: note, items: items, dismiss: c.close})
}

func (c *commands) complete(command agents.Command) {
	c.text.Buffer().SetText(view.Plain("/" + command.Name + " "))
	c.text.GrabFocus()
}
