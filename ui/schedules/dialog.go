package schedules

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/schedule"
	"omacrew/agents/schedule/when"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// The choices of the row Check.
const (
	noCheck = iota
	commandCheck
	folderCheck
)

const previewed = 3

type dialog struct {
	Dialog                                      adw.Dialog
	Problem                                     adw.Banner
	Save                                        *gtk.Button
	Name, At, Time, Cron, Zone, Command, Folder adw.EntryRow
	Bot, Repeat, Day, Unit, Check               adw.ComboRow
	Text                                        *gtk.TextView
	IntervalRow                                 *gtk.Widget
	Amount, Keep                                *gtk.SpinButton
	KeepRow                                     *gtk.Widget
	Preview                                     *gtk.Label
	OneThread                                   adw.SwitchRow

	views    *view.Context
	services Services
	bots     []store.Bot
	old      store.Schedule
	// opened is what the rows said at first. While they still do, the old Timing stays as it is.
	opened form
}

// edit adds a Schedule if old is the zero value.
func (p *Page) edit(old store.Schedule) {
	if len(p.bots) == 0 {
		return
	}
	d := &dialog{views: p.views, services: p.services, bots: p.bots, old: old}
	view.Build(uiFiles, "schedule-dialog.ui", d)
	d.fill()
	preview := view.NewLoader(p.views, d.preview, func(words string, err error) {
		if err != nil {
			words = err.Error()
		}
		view.SetText(d.Preview, words)
		view.SetClass(d.Preview, "error", err != nil)
		view.SetClass(d.Preview, "dimmed", err == nil)
	})
	changed := func() {
		d.arrange()
		preview.Load()
	}
	for _, entry := range []adw.EntryRow{d.At, d.Time, d.Cron, d.Zone} {
		entry.ConnectChanged(changed)
	}
	for _, combo := range []adw.ComboRow{d.Repeat, d.Day, d.Unit, d.Check} {
		combo.ConnectSelected(changed)
	}
	d.Amount.ConnectValueChanged(changed)
	d.OneThread.ConnectToggled(d.arrange)
	d.Save.ConnectClicked(d.save)
	d.Dialog.ConnectClosed(preview.Cancel)
	d.Text.Buffer().ConnectChanged(func() { d.Dialog.SetCanClose(view.BufferText(d.Text) == old.Text) })
	view.AskBeforeDiscarding(d.Dialog)
	changed()
	d.Dialog.Present(p.Root)
	d.Name.GrabFocus()
}

func (d *dialog) fill() {
	d.Bot.SetModel(
		gtk.NewStringList(view.Keys(d.bots, func(bot store.Bot) string { return view.Plain(view.MarkedName(bot)) })),
	)
	d.Day.SetModel(gtk.NewStringList(view.Keys(view.Positions(7), func(i int) string {
		return when.Weekday(time.Weekday((i + 1) % 7))
	})))
	f := formOf(d.old.Timing, d.services.Schedules.Now())
	d.Repeat.SetSelected(f.repeat)
	d.Day.SetSelected(f.day)
	d.Unit.SetSelected(f.unit)
	d.Amount.SetValue(float64(f.amount))
	for entry, text := range map[adw.EntryRow]string{
		d.At: f.at, d.Time: f.clock, d.Cron: f.cron, d.Zone: f.zone, d.Name: d.old.Name, d.Command: d.old.Command,
		d.Folder: d.old.Folder,
	} {
		entry.SetText(view.Plain(text))
	}
	d.Keep.SetRange(0, schedule.MaxKeep)
	d.Keep.SetValue(schedule.DefaultKeep)
	d.opened = d.form()
	if d.old.ID == 0 {
		return
	}
	d.Dialog.SetTitle(i18n.T("Edit Schedule"))
	d.Save.SetLabel(i18n.T("_Save"))
	d.Bot.SetSelected(uint(max(slices.IndexFunc(d.bots, func(bot store.Bot) bool { return bot.ID == d.old.Bot }), 0)))
	d.Bot.SetSensitive(false)
	d.Text.Buffer().SetText(view.Plain(d.old.Text))
	d.OneThread.SetActive(d.old.OneThread)
	d.Keep.SetValue(float64(d.old.Keep))
	if d.old.Command != "" {
		d.Check.SetSelected(commandCheck)
	} else if d.old.Folder != "" {
		d.Check.SetSelected(folderCheck)
	}
}

func (d *dialog) form() form {
	return form{
		repeat: d.Repeat.Selected(), day: d.Day.Selected(), unit: d.Unit.Selected(), amount: d.Amount.ValueAsInt(),
		at: d.At.Text(), clock: d.Time.Text(), cron: d.Cron.Text(), zone: d.Zone.Text(),
	}
}

// arrange shows only the rows that the choices need.
func (d *dialog) arrange() {
	repeat := d.Repeat.Selected()
	d.At.SetVisible(repeat == never)
	d.Day.SetVisible(repeat == weekly)
	d.Time.SetVisible(repeat == daily || repeat == weekdays || repeat == weekly)
	d.IntervalRow.SetVisible(repeat == interval)
	d.Unit.SetVisible(repeat == interval)
	d.Cron.SetVisible(repeat == byCron)
	d.Zone.SetVisible(repeat != never && repeat != interval)
	d.KeepRow.SetVisible(!d.OneThread.Active())
	d.Command.SetVisible(d.Check.Selected() == commandCheck)
	d.Folder.SetVisible(d.Check.Selected() == folderCheck)
}

// timing returns a function for off the main thread, since a zone is read from the disk.
func (d *dialog) timing() func() (store.Timing, error) {
	f := d.form()
	return func() (store.Timing, error) {
		if d.old.ID != 0 && f == d.opened {
			return d.old.Timing, nil
		}
		return f.timing(d.services.Schedules.Now())
	}
}

func (d *dialog) preview() func() (string, error) {
	read := d.timing()
	return func() (string, error) {
		timing, err := read()
		if err != nil {
			return "", err
		}
		now := d.services.Schedules.Now()
		runs, err := schedule.Preview(timing, now, previewed)
		if err != nil || timing.Once() {
			return when.NextRuns(runs, now), err
		}
		return schedule.Rhythm(timing) + "\n" + when.NextRuns(runs, now), nil
	}
}

func (d *dialog) save() {
	d.Amount.Update()
	d.Keep.Update()
	draft := schedule.Draft{
		Bot:       d.bots[d.Bot.Selected()].ID,
		Name:      d.Name.Text(),
		Text:      view.BufferText(d.Text),
		OneThread: d.OneThread.Active(),
		Keep:      new(d.Keep.ValueAsInt()),
	}
	actor, check, timing := d.views.Actor(), d.Check.Selected(), d.timing()
	switch check {
	case commandCheck:
		draft.Command = d.Command.Text()
	case folderCheck:
		draft.Folder = d.Folder.Text()
	}
	d.Save.SetSensitive(false)
	d.Problem.SetRevealed(false)
	view.Async(d.views, func(context.Context) (_ struct{}, err error) {
		draft.Timing, err = timing()
		switch {
		case err != nil:
		case check != noCheck && strings.TrimSpace(draft.Command+draft.Folder) == "":
			err = i18n.Errorf("The condition needs its command or folder.")
		case d.old.ID == 0:
			_, err = d.services.Schedules.Add(actor, draft)
		default:
			err = d.services.Schedules.Edit(actor, d.old.ID, draft)
		}
		return struct{}{}, err
	}, func(_ struct{}, err error) {
		d.Save.SetSensitive(true)
		if err != nil {
			view.ShowProblem(d.Problem, err)
			return
		}
		d.Dialog.ForceClose()
	})
}
