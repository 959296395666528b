package manage

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
	"github.com/google/renameio/v2"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/files"
	"omacrew/ui/view"
)

// Actions is what can be done to a Bot and to one of its Threads. A [Menu] expects the Group under the name
// "manage".
type Actions struct {
	Group *gio.SimpleActionGroup

	views                *view.Context
	services             Services
	parent               gtk.Widgetter
	bot                  store.Bot
	thread               store.Thread
	silence              *gio.SimpleAction
	pinThread, archive   *gio.SimpleAction
	markRead, markUnread *gio.SimpleAction
	pin, thinking, tools *gio.SimpleAction
	needBot, needThread  []*gio.SimpleAction
	notForWorkers        []*gio.SimpleAction
	onlyForBots          []*gio.SimpleAction
}

// Menu returns the items for a Thread, those for its Bot or Group, or both.
func Menu(of store.Bot, forThread, forBot bool) *gio.Menu {
	var menus struct{ ForThread, ForBot, ForGroup *gio.Menu }
	view.Build(uiFiles, "menus.ui", &menus)
	whole := gio.NewMenu()
	addSections := func(from *gio.Menu) { // nested, they would get no separators
		for i := range from.NItems() {
			whole.AppendItem(gio.NewMenuItemFromModel(from, i))
		}
	}
	if forThread {
		addSections(menus.ForThread)
	}
	if forBot && of.IsGroup() {
		addSections(menus.ForGroup)
	} else if forBot {
		addSections(menus.ForBot)
	}
	return whole
}

// NewActions returns Actions without a target, whose dialogs open over parent. Detach opens a Thread in a window
// of its own, and is nil where that makes no sense. Created is called for a duplicate.
func NewActions(
	views *view.Context,
	services Services,
	parent gtk.Widgetter,
	detach func(store.Thread),
	created func(store.Bot),
) *Actions {
	a := &Actions{Group: gio.NewSimpleActionGroup(), views: views, services: services, parent: parent}
	botSwitch := func(name string, set func(bot *store.Bot, on bool)) *gio.SimpleAction {
		return view.Switch(a.Group, name, func(on bool) {
			actor, id := views.Actor(), a.bot.ID
			edit := func(bot *store.Bot) { set(bot, on) }
			apply := services.Bots.EditBot
			if a.bot.IsGroup() {
				apply = services.Groups.EditGroup
			}
			view.Write(
				views,
				func() (store.Bot, error) { return apply(actor, id, edit) },
				func(_ store.Bot, err error) {
					if view.Failed(parent, err) {
						a.SetTarget(a.bot, a.thread) // which turns the switch back
					} else if a.bot.ID == id {
						edit(&a.bot)
					}
				},
			)
		})
	}
	a.pin = botSwitch("pin", func(bot *store.Bot, on bool) { bot.Pinned = on })
	a.silence = botSwitch("silence", func(bot *store.Bot, on bool) { bot.Silent = on })
	a.thinking = botSwitch("show-thinking", func(bot *store.Bot, on bool) { bot.HideThinking = !on })
	a.tools = botSwitch("show-tools", func(bot *store.Bot, on bool) { bot.HideTools = !on })
	a.needBot = []*gio.SimpleAction{
		a.thinking, a.tools,
		view.Action(a.Group, "delete-bot", a.deleteBot),
	}
	a.notForWorkers = []*gio.SimpleAction{
		a.pin, a.silence,
		view.Action(a.Group, "edit-bot", a.editBot),
	}
	a.onlyForBots = []*gio.SimpleAction{
		view.Action(a.Group, "memory", func() { editMemory(views, services, parent, a.bot) }),
		view.Action(a.Group, "duplicate", func() { duplicateBot(views, services, parent, a.bot, created) }),
	}
	a.pinThread = view.Switch(a.Group, "pin-thread", func(on bool) { a.mark(store.MarkPinned, on) })
	a.archive = view.Switch(a.Group, "archive", func(on bool) { a.mark(store.MarkArchived, on) })
	a.markRead = view.Action(a.Group, "mark-read", func() { a.mark(store.MarkUnread, false) })
	a.markUnread = view.Action(a.Group, "mark-unread", func() { a.mark(store.MarkUnread, true) })
	a.needThread = []*gio.SimpleAction{
		view.Action(a.Group, "rename", a.rename),
		view.Action(a.Group, "export", a.export),
		view.Action(a.Group, "delete-thread", a.deleteThread),
	}
	if detach != nil {
		a.needThread = append(a.needThread, view.Action(a.Group, "detach", func() { detach(a.thread) }))
	}
	a.SetTarget(store.Bot{}, store.Thread{})
	return a
}

// SetTarget says what the actions apply to. Either may be the zero value.
func (a *Actions) SetTarget(bot store.Bot, thread store.Thread) {
	a.bot, a.thread = bot, thread
	a.pin.SetState(glib.NewVariantBoolean(bot.Pinned))
	a.silence.SetState(glib.NewVariantBoolean(bot.Silent))
	a.thinking.SetState(glib.NewVariantBoolean(!bot.HideThinking))
	a.tools.SetState(glib.NewVariantBoolean(!bot.HideTools))
	for _, action := range a.needBot {
		action.SetEnabled(bot.ID != "")
	}
	for _, action := range a.notForWorkers {
		action.SetEnabled(bot.ID != "" && !bot.Worker)
	}
	for _, action := range a.onlyForBots {
		action.SetEnabled(bot.ID != "" && !bot.Worker && !bot.IsGroup())
	}
	for _, action := range a.needThread {
		action.SetEnabled(thread.ID != "")
	}
	isListed := thread.ID != "" && !bot.Worker
	a.pinThread.SetState(glib.NewVariantBoolean(thread.Pinned))
	a.pinThread.SetEnabled(isListed)
	a.archive.SetState(glib.NewVariantBoolean(thread.Archived))
	a.archive.SetEnabled(isListed)
	a.markRead.SetEnabled(isListed && thread.Unread)
	a.markUnread.SetEnabled(isListed && !thread.Unread)
}

func (a *Actions) mark(mark store.Mark, on bool) { a.Mark(mark, on, a.thread.ID) }

// Mark puts a Mark on any Threads, or takes it off them.
func (a *Actions) Mark(mark store.Mark, on bool, threads ...string) {
	write := func() (struct{}, error) { return struct{}{}, a.services.Threads.SetMark(mark, on, threads...) }
	view.Write(a.views, write, func(_ struct{}, err error) {
		switch {
		case view.Failed(a.parent, err):
			a.SetTarget(a.bot, a.thread) // which turns the switch back
		case mark == store.MarkArchived && on:
			view.Toast(a.parent, i18n.Plural("Archived %d Thread", "Archived %d Threads", len(threads)))
		}
	})
}

// Delete deletes any Threads, once the person has agreed. Then it calls done.
func (a *Actions) Delete(threads []string, done func()) {
	view.Ask(a.parent, view.Question{
		Heading: i18n.Plural("Delete %d Thread?", "Delete %d Threads?", len(threads)),
		Body: i18n.T("They are stopped, and deleted with their attachments. The files in their folders stay.") +
			"\n\n" + copiesLast(),
		Accept:      i18n.T("_Delete"),
		Destructive: true,
	}, func() {
		a.views.Do(a.parent, func() error {
			_, err := a.services.Bots.DeleteThreads(threads...)
			return err
		})
		done()
	})
}

func copiesLast() string {
	return i18n.T("Deleted text stays for up to seven days in the daily copies of the database, " +
		"and in any copy from before an upgrade or a restore until you clear that.")
}

func (a *Actions) editBot() {
	if a.bot.IsGroup() {
		editGroup(a.views, a.services, a.parent, a.bot, nil)
	} else {
		editBot(a.views, a.services, a.parent, a.bot)
	}
}

func (a *Actions) deleteBot() {
	bot := a.bot
	if bot.IsGroup() {
		deleteGroup(a.views, a.services, a.parent, bot)
		return
	}
	view.Ask(a.parent, view.Question{
		Heading: i18n.Sprintf("Delete %s?", bot.Name),
		Body: i18n.T(
			"Its work is stopped, and its Threads, Workers, Memory, Schedules, Screen and home are deleted.",
		) + " " +
			copiesLast() + "\n\n" + i18n.T(
			"The files in its folders and the Shared Workspace, those that its Workers changed, "+
				"and the shared browser profile stay.",
		),
		Accept:      i18n.T("_Delete"),
		Destructive: true,
	}, func() {
		a.views.Do(a.parent, func() error {
			_, err := a.services.Bots.DeleteBot(bot.ID)
			return err
		})
	})
}

func (a *Actions) deleteThread() {
	thread := a.thread
	view.Ask(a.parent, view.Question{
		Heading: i18n.T("Delete This Thread?"),
		Body: i18n.Sprintf(
			"“%s” is stopped, and deleted with its attachments. The files in its folder stay.",
			thread.Title,
		) +
			"\n\n" + copiesLast(),
		Accept:      i18n.T("_Delete"),
		Destructive: true,
	}, func() { a.views.Do(a.parent, func() error { return a.services.Bots.DeleteThread(thread.ID) }) })
}

func (a *Actions) rename() {
	id := a.thread.ID
	entry := gtk.NewEntry()
	entry.SetText(view.Plain(a.thread.Title))
	entry.SetActivatesDefault(true)
	view.SetName(entry, i18n.T("Title"))
	question := view.Question{Heading: i18n.T("Rename Thread"), Accept: i18n.T("_Rename"), Extra: entry, Field: entry}
	view.Ask(a.parent, question, func() {
		title := entry.Text()
		a.views.Do(a.parent, func() error { return a.services.Threads.RenameThread(id, title) })
	})
}

func (a *Actions) export() {
	id := a.thread.ID
	name := strings.Trim(strings.ReplaceAll(a.thread.Title, "/", "-"), ".… ")
	files.ChooseDestination(a.parent, i18n.T("Export as Markdown"), fmt.Sprintf("%.60s.md", name), func(path string) {
		view.Async(a.views, func(context.Context) (string, error) {
			markdown, err := a.services.Threads.Export(id)
			if err == nil {
				err = renameio.WriteFile(path, []byte(markdown), 0o600)
			}
			return filepath.Base(path), err
		}, func(name string, err error) {
			if !view.Failed(a.parent, err) {
				view.Toast(a.parent, i18n.Sprintf("Exported to “%s”", name))
			}
		})
	})
}
