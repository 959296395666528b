package sidebar

import (
	"reflect"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// row shows an item.
type row struct {
	Root                    *gtk.ListBoxRow
	Avatar                  adw.Avatar
	Lower, Unread           *gtk.Widget
	Name, Time, Line, Needs *gtk.Label
	Tick, Full, Pin, State  *gtk.Image

	avatar *view.Avatar
	item   item
	look   look
}

// look is an item in words.
type look struct {
	class, name, line, time string
	pinned                  bool
	activity                store.Activity
}

func (r *row) Widget() gtk.Widgetter { return r.Root }

func lookOf(i item) look {
	switch {
	case i.role == toBot && i.bot.Gist == "" && len(i.bot.Members) > 0:
		return look{class: "bot-row", name: i.bot.Name, line: store.Names(i.bot.Members), pinned: i.bot.Pinned}
	case i.role == toBot && i.bot.Gist == "":
		return look{class: "bot-row", name: i.bot.Name, line: i18n.T("No Threads yet"), pinned: i.bot.Pinned}
	case i.role == toBot:
		return look{"bot-row", i.bot.Name, i.bot.Gist, view.When(i.bot.Updated), i.bot.Pinned, i.bot.Activity}
	case i.bot.Worker:
		return look{class: "thread-row", name: i.bot.Name, line: "↳ " + i.thread.Title, activity: i.thread.Activity}
	case i.role == toThread:
		line := view.Dotted(i.project, view.When(i.thread.Updated))
		return look{
			class:    "thread-row",
			name:     i.thread.Title,
			line:     line,
			pinned:   i.thread.Pinned,
			activity: i.thread.Activity,
		}
	case i.role == toArchive && i.open:
		return look{class: "more-row", name: i18n.T("Hide Archived Threads")}
	case i.role == toArchive:
		return look{class: "more-row", name: i18n.T("Archived Threads")}
	case i.role == toNewBot:
		return look{class: "new-bot-row", name: i18n.T("New Bot…")}
	default:
		return look{class: "more-row", name: i18n.T("Earlier Threads")}
	}
}

func (r *row) show(to item) {
	l := lookOf(to)
	if l == r.look && reflect.DeepEqual(to, r.item) {
		return
	}
	r.item, r.look = to, l
	if to.role == toBot {
		r.avatar.Show(to.bot.Bot)
	}
	r.Root.SetCSSClasses([]string{"activatable", l.class})
	view.SetClass(r.Root, "unread", l.activity.Unread)
	view.SetName(r.Root, l.name)
	view.SetText(r.Name, l.name)
	view.SetText(r.Line, l.line)
	view.SetText(r.Time, l.time)
	r.Name.SetHExpand(to.role != toBot)
	r.Avatar.SetVisible(to.role == toBot)
	r.Lower.SetVisible(l.line != "")
	r.Pin.SetVisible(l.pinned)
	r.Full.SetVisible(to.role == toBot && to.bot.HasFullAccess())
	r.Unread.SetVisible(l.activity.Unread && !l.activity.Waiting)
	r.Needs.SetVisible(l.activity.Waiting)
	r.showState(l.activity)
}

func (r *row) showState(activity store.Activity) {
	var icon, style, words string
	switch {
	case activity.Waiting: // the badge says more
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

// showTick shows whether the row is selected, while any is.
func (r *row) showTick(selecting, selected bool) {
	icon, name, style := "", "", "dimmed"
	switch {
	case r.item.role == toNewBot:
		icon, name = "list-add-symbolic", i18n.T("New Bot")
	case selected:
		icon, name, style = "checkbox-checked-symbolic", i18n.T("Selected"), "accent"
	case selecting && r.item.selectable():
		icon, name = "checkbox-symbolic", i18n.T("Not selected")
	}
	r.Tick.SetVisible(icon != "")
	if icon != "" && icon != r.Tick.IconName() {
		r.Tick.SetFromIconName(icon)
		r.Tick.SetCSSClasses([]string{style})
		view.SetName(r.Tick, name)
	}
}
