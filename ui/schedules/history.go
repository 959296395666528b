package schedules

import (
	"cmp"
	"strings"
	"time"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/schedule"
	"omacrew/agents/schedule/when"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

type runRow struct {
	Root  adw.ActionRow
	State *gtk.Label
	Arrow *gtk.Image

	thread string
}

func (r *runRow) Widget() gtk.Widgetter { return r.Root.Widget }

func (p *Page) showHistory(of store.Schedule) {
	var d struct {
		Dialog  adw.Dialog
		Title   adw.WindowTitle
		Content *gtk.Stack
		List    *gtk.ListBox
	}
	view.Build(uiFiles, "schedule-history.ui", &d)
	d.Title.SetSubtitle(view.Plain(of.Name))
	rows := view.NewRowList[int64](d.List, func() *runRow {
		r := &runRow{}
		view.Build(uiFiles, "schedule-run.ui", r)
		return r
	})
	read := func() ([]store.Run, error) { return p.services.Store.Runs(of.ID) }
	loader := view.NewLoader(
		p.views,
		func() func() ([]store.Run, error) { return read },
		func(runs []store.Run, err error) {
			if view.Failed(p.Root, err) {
				return
			}
			for i, r := range rows.Set(view.Keys(runs, func(run store.Run) int64 { return run.ID })) {
				r.show(runs[i], p.services.Schedules.Now())
			}
			showList(d.Content, len(runs))
		},
	)
	stop := p.views.Watch(func(change bus.Event) {
		if change.Concerns(bus.SchedulesChanged, bus.RequestsChanged) {
			loader.Load()
		}
	})
	d.Dialog.ConnectClosed(func() {
		stop()
		loader.Cancel()
	})
	d.List.ConnectRowActivated(func(row *gtk.ListBoxRow) {
		d.Dialog.Close()
		p.open(of.Bot, rows.Rows()[row.Index()].thread)
	})
	loader.Load()
	d.Dialog.Present(p.Root)
}

func (r *runRow) show(run store.Run, now time.Time) {
	clock := func(t store.Time) string { // with its day only if that is not the one when it was due
		if t.Local().YearDay() == run.Due.Local().YearDay() {
			return t.Local().Format("15:04")
		}
		return t.Local().Format(schedule.TimeLayout)
	}
	var facts []string
	if run.Count > 1 {
		facts = append(facts, i18n.Plural("%d run from then on", "%d runs from then on", run.Count))
	}
	if run.Started != 0 {
		facts = append(facts, i18n.Sprintf("Started %s", clock(run.Started)))
	}
	if run.Finished != 0 {
		facts = append(facts, i18n.Sprintf("Finished %s", clock(run.Finished)))
	}
	if run.Attempts > 1 {
		facts = append(facts, i18n.Plural("%d attempt", "%d attempts", run.Attempts))
	}
	if run.Retrying() {
		facts = append(facts, i18n.Sprintf("Next try %s", clock(run.Wake)))
	} else if run.State == store.RunDue && run.Wake.Local().After(now) {
		facts = append(facts, i18n.Sprintf("Starts %s", clock(run.Wake)))
	}
	r.thread = run.Thread
	r.Root.SetTitle(when.Moment(run.Due.Local(), now))
	r.Root.SetSubtitle(view.Plain(strings.TrimSpace(strings.Join(facts, " · ") + "\n" + run.Note)))
	r.Root.SetObjectProperty("activatable", run.Thread != "")
	r.Arrow.SetVisible(run.Thread != "")
	r.State.SetText(schedule.StateWords(run))
	r.State.SetCSSClasses([]string{"caption-heading", styleOf(run)})
}

// styleOf is the class that colours the state of a Run.
func styleOf(run store.Run) string {
	if run.Retrying() {
		return "error"
	}
	styles := map[store.RunState]string{
		store.RunDone:        "success",
		store.RunRunning:     "accent",
		store.RunFailed:      "error",
		store.RunInterrupted: "error",
		store.RunMissed:      "warning",
	}
	return cmp.Or(styles[run.State], "dimmed")
}
