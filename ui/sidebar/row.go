package sidebar

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// row shows a Bot, a Thread, or the way to more Threads.
type row struct {
	Root        *gtk.ListBoxRow
	Avatar      adw.Avatar
	Title, Line *gtk.Label
	State       *gtk.Image

	place place
}

func newRow() *row {
	r := &row{}
	view.Build("sidebar-row.ui", r)
	return r
}

func (r *row) Widget() gtk.Widgetter { return r.Root }

func (r *row) fill(class, title, line string, activity store.Activity) {
	r.Root.SetCSSClasses([]string{"activatable", class})
	r.Avatar.SetVisible(class == "bot-row")
	view.SetText(r.Title, title)
	view.SetText(r.Line, line)
	view.SetName(r.Root, title)

	var icon, style, words string
	switch {
	case activity.Waiting:
		icon, style, words = "dialog-question-symbolic", "warning", i18n.T("Needs you")
	case activity.State == store.TurnRunning:
		icon, style, words = "content-loading-symbolic", "accent", i18n.T("Working")
	case activity.State == store.TurnFailed:
		icon, style, words = "dialog-warning-symbolic", "error", i18n.T("Failed")
	}
	if r.State.SetVisible(icon != ""); icon != "" {
		r.State.SetFromIconName(icon)
		r.State.SetCSSClasses([]string{style})
		r.State.SetTooltipText(words)
		view.SetName(r.State, words)
	}
}

func (r *row) showBot(bot store.BotSummary) {
	r.Avatar.SetText(view.Plain(bot.Name))
	r.fill("bot-row", bot.Name, "", bot.Activity)
}

func (r *row) showThread(thread store.Thread) {
	r.fill("thread-row", thread.Title, "", thread.Activity)
}

func (r *row) showMore() { r.fill("more-row", i18n.T("Earlier Threads"), "", store.Activity{}) }
