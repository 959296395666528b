package review

import (
	"context"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

// opinionButton has the first of some Bots review a Turn, and has the others in its menu.
type opinionButton struct {
	Root   *gtk.Box
	Ask    *gtk.Button
	Others *gtk.MenuButton

	work      store.Work
	reviewers []store.Bot
}

// newOpinionButton calls open with the Thread of the review.
func newOpinionButton(views *view.Context, services Services, open func(bot, thread string)) *opinionButton {
	b := &opinionButton{}
	view.Build(uiFiles, "opinion.ui", b)
	ask := func(reviewer string) {
		actor, work := views.Actor(), b.work
		b.Root.SetSensitive(false)
		write := func() (store.Thread, error) {
			message, err := services.Opinions.Ask(context.Background(), actor, work, reviewer)
			if err != nil {
				return store.Thread{}, err
			}
			return services.Store.Thread(message.Thread)
		}
		view.Write(views, write, func(thread store.Thread, err error) {
			b.Root.SetSensitive(true)
			if !view.Failed(b.Root, err) {
				open(thread.Bot, thread.ID)
			}
		})
	}
	b.Ask.ConnectClicked(func() { ask(b.reviewers[0].ID) })
	b.Others.SetCreatePopupFunc(func(*gtk.MenuButton) { b.Others.SetMenuModel(b.menu()) })
	actions := gio.NewSimpleActionGroup()
	view.TextAction(actions, "ask", ask)
	b.Root.InsertActionGroup("opinion", actions)
	return b
}

func (b *opinionButton) show(work store.Work, reviewers []store.Bot) {
	b.work, b.reviewers = work, reviewers
	b.Others.SetVisible(len(reviewers) > 1)
	if len(reviewers) > 0 {
		b.Ask.SetTooltipText(
			view.Plain(i18n.Sprintf("Have %s review these changes, in this folder", reviewers[0].Name)),
		)
	}
}

func (b *opinionButton) menu() *gio.Menu {
	menu := gio.NewMenu()
	for _, bot := range b.reviewers {
		item := gio.NewMenuItem(strings.ReplaceAll(view.Plain(view.MarkedName(bot)), "_", "__"), "")
		item.SetActionAndTargetValue("opinion.ask", glib.NewVariantString(bot.ID))
		menu.AppendItem(item)
	}
	return menu
}
