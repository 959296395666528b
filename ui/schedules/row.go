package schedules

import (
	"context"
	"slices"
	"time"

	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/schedule"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

type row struct {
	Root                  *gtk.ListBoxRow
	Avatar                adw.Avatar
	Title, Timing, Result *gtk.Label
	On                    *gtk.Switch
	More                  *gtk.MenuButton

	avatar   *view.Avatar
	silence  *gio.SimpleAction
	schedule store.Schedule
	// showing means that the switch is being set, not turned.
	showing bool
}

func (r *row) Widget() gtk.Widgetter { return r.Root }

func (p *Page) newRow() *row {
	r := &row{}
	view.Build(uiFiles, "schedule-row.ui", r)
	r.avatar = view.NewAvatar(p.views, r.Avatar)
	actions := gio.NewSimpleActionGroup()
	r.On.NotifyProperty("active", func() {
		switch {
		case r.showing:
		case r.On.Active():
			p.change(p.services.Schedules.Resume, r.schedule.ID)
		default:
			p.change(p.services.Schedules.Pause, r.schedule.ID)
		}
	})
	view.Action(actions, "run", func() { p.change(p.services.Schedules.RunNow, r.schedule.ID) })
	view.Action(actions, "history", func() { p.showHistory(r.schedule) })
	view.Action(actions, "edit", func() { p.edit(r.schedule) })
	r.silence = view.Switch(actions, "silence", func(on bool) {
		p.change(func(id int64) error { return p.services.Schedules.Silence(id, on) }, r.schedule.ID)
	})
	view.Action(actions, "delete-threads", func() { p.deleteThreads(r.schedule) })
	view.Action(actions, "remove", func() {
		id := r.schedule.ID
		view.Ask(p.Root, view.Question{
			Heading:     i18n.Sprintf("Remove “%s”?", r.schedule.Name),
			Body:        i18n.T("Its history goes with it. The Threads of its runs stay."),
			Accept:      i18n.T("_Remove"),
			Destructive: true,
		}, func() { p.change(p.services.Schedules.Remove, id) })
	})
	r.Root.InsertActionGroup("schedule", actions)
	return r
}

func (p *Page) deleteThreads(of store.Schedule) {
	view.Ask(p.Root, view.Question{
		Heading: i18n.Sprintf("Delete the Threads of “%s”?", of.Name),
		Body: i18n.T("Those that are unread, or that you have written in, stay.") + "\n\n" +
			i18n.T("Deleted text stays for up to seven days in the daily copies of the database, "+
				"and in any copy from before an upgrade or a restore until you clear that."),
		Accept:      i18n.T("_Delete"),
		Destructive: true,
	}, func() {
		work := func(ctx context.Context) (int, error) { return p.services.Schedules.DeleteThreads(ctx, of.ID) }
		view.Async(p.views, work, func(deleted int, err error) {
			if !view.Failed(p.Root, err) {
				view.Toast(p.Root, i18n.Plural("Deleted %d Thread", "Deleted %d Threads", deleted))
			}
		})
	})
}

func (p *Page) change(change func(int64) error, id int64) {
	view.Write(p.views, func() (struct{}, error) { return struct{}{}, change(id) }, func(_ struct{}, err error) {
		if view.Failed(p.Root, err) {
			p.loader.Load() // which turns the switch back
		}
	})
}

func (r *row) show(s store.Schedule, last store.LastRun, bots []store.Bot, now time.Time) {
	r.schedule = s
	if i := slices.IndexFunc(bots, func(bot store.Bot) bool { return bot.ID == s.Bot }); i >= 0 {
		r.avatar.Show(bots[i])
	}
	view.SetText(r.Title, s.Name)
	view.SetName(r.Root, s.Name)
	view.SetText(r.Timing, view.Dotted(s.BotName, schedule.Rhythm(s.Timing), schedule.Outlook(s, now)))
	view.SetText(r.Result, schedule.Result(last, now))
	r.Result.SetCSSClasses([]string{"caption"})
	view.SetClass(r.Result, "error", styleOf(last.Run) == "error")
	view.SetClass(r.Result, "accent", last.Waiting)
	r.silence.SetState(glib.NewVariantBoolean(s.Silent))
	r.showing = true
	r.On.SetActive(s.PausedBy == "")
	r.showing = false
	r.On.SetVisible(s.Next != 0 && s.Request == 0)
	view.SetName(r.On, i18n.Sprintf("Run %s on schedule", s.Name))
	view.SetName(r.More, i18n.Sprintf("More for %s", s.Name))
}
