package search

import (
	"regexp"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// emphasis matches the signs of bold text and of code, which a snippet has as the Bot wrote them.
var emphasis = regexp.MustCompile(`\*\*([^*\s](?:[^*]*[^*\s])?)\*\*|` + "`([^`]+)`")

// row shows a hit or a command.
type row struct {
	Root                 *gtk.ListBoxRow
	Avatar               adw.Avatar
	Icon                 *gtk.Image
	Title, Time, Snippet *gtk.Label

	avatar *view.Avatar
	hit    store.Hit
	// action is empty for a hit.
	action string
}

func newRow(views *view.Context) *row {
	r := &row{}
	view.Build(uiFiles, "search-row.ui", r)
	r.avatar = view.NewAvatar(views, r.Avatar)
	return r
}

func (r *row) Widget() gtk.Widgetter { return r.Root }

func (r *row) show(hit store.Hit, bot store.Bot) {
	r.hit, r.action = hit, ""
	r.Avatar.SetVisible(true)
	r.Icon.SetVisible(false)
	r.avatar.Show(bot)
	title := bot.Name
	if hit.Thread != "" {
		title = i18n.Sprintf("%s · %s", bot.Name, hit.Title)
	}
	view.SetText(r.Title, title)
	view.SetText(r.Time, view.When(hit.Time))
	view.SetName(r.Root, title)

	var markup strings.Builder
	for _, part := range hit.Snippet {
		if part.Match {
			markup.WriteString("<b>" + view.Escape(part.Text) + "</b>")
		} else {
			markup.WriteString(`<span alpha="70%">` + view.Escape(part.Text) + "</span>")
		}
	}
	r.Snippet.SetMarkup(emphasis.ReplaceAllString(markup.String(), "$1$2"))
	r.Snippet.SetVisible(hit.Snippet.String() != "")
}

func (r *row) showCommand(command Command) {
	r.action = command.Action
	r.Avatar.SetVisible(false)
	r.Icon.SetVisible(true)
	view.SetText(r.Title, command.Name)
	view.SetName(r.Root, command.Name)
	view.SetText(r.Snippet, "")
	key, modifiers, _ := gtk.AcceleratorParse(command.Key)
	view.SetText(r.Time, gtk.AcceleratorGetLabel(key, modifiers))
}
