package sidebar

import (
	"cmp"
	"reflect"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// row shows a Bot, a Thread, or the way to more Threads.
type row struct {
	Root             *gtk.ListBoxRow
	Avatar           adw.Avatar
	Upper, Unread    *gtk.Widget
	Name, Time, Line *gtk.Label
	Full, Pin, State *gtk.Image

	avatar *view.Avatar
	item   item
	time   string
}

// item is what a row stands for. One without a Thread is a Bot's own row, unless it leads to more Threads.
type item struct {
	bot    store.BotSummary
	thread store.Thread
	more   bool
	// inLine means that it waits for the seat or for its Screen.
	inLine bool
}

func (i item) place() place { return place{i.bot.ID, i.thread.ID, i.more} }

func (r *row) Widget() gtk.Widgetter { return r.Root }

func (r *row) show(to item) {
	time := view.When(to.bot.Updated)
	if reflect.DeepEqual(to, r.item) && time == r.time {
		return
	}
	r.item, r.time = to, time
	class, name, line, activity := "thread-row", to.thread.Title, to.thread.Title, to.thread.Activity
	switch {
	case to.more:
		class, name, line = "more-row", i18n.T("Earlier Threads"), i18n.T("Earlier Threads")
	case to.bot.Worker:
		name, line = to.bot.Name, "↳ "+to.bot.Name
	case to.thread.ID == "":
		class = "bot-row"
		name = to.bot.Name
		line = cmp.Or(to.bot.LastLine, i18n.T("No Threads yet"))
		activity = to.bot.Activity
		r.avatar.Show(to.bot.Bot)
		view.SetText(r.Name, name)
		r.Time.SetText(time)
		r.Pin.SetVisible(to.bot.Pinned)
		r.Full.SetVisible(to.bot.FullAccess)
	}
	r.Root.SetCSSClasses([]string{"activatable", class})
	view.SetClass(r.Root, "unread", activity.Unread)
	view.SetName(r.Root, name)
	view.SetText(r.Line, line)
	r.Avatar.SetVisible(class == "bot-row")
	r.Upper.SetVisible(class == "bot-row")
	r.Unread.SetVisible(activity.Unread)
	r.showState(activity)
}

func (r *row) showState(activity store.Activity) {
	var icon, style, words string
	switch {
	case activity.Waiting:
		icon, style, words = "dialog-question-symbolic", "warning", i18n.T("Needs you")
	case r.item.inLine:
		icon, style, words = "input-keyboard-symbolic", "dimmed", i18n.T("Waiting for the keyboard and the pointer")
	case activity.State == store.TurnRunning:
		icon, style, words = "content-loading-symbolic", "accent", i18n.T("Working")
	case activity.State == store.TurnFailed:
		icon, style, words = "dialog-warning-symbolic", "error", i18n.T("Failed")
	}
	r.State.SetVisible(icon != "")
	if icon != "" {
		r.State.SetFromIconName(icon)
		r.State.SetCSSClasses([]string{style})
		r.State.SetTooltipText(words)
		view.SetName(r.State, words)
	}
}
