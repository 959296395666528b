package team

import (
	"cmp"
	"math"
	"strconv"
	"time"

	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// The heights of the tallest bar, and of the shortest for a day on which anything was used, in pixels.
const tallestBar, shortestBar = 132, 3

// usage has a bar for each day, and lists the Bots of the day that is chosen.
type usage struct {
	Root, Days  *gtk.Box
	Total, Peak *gtk.Label
	// Measure has the cost first, and then the tokens.
	Measure adw.ToggleGroup

	bars     []*dayBar
	sections *view.Sections
	shown    snapshot
}

type dayBar struct {
	Root       *gtk.ToggleButton
	Track, Bar *gtk.Widget
	Date       *gtk.Label
}

func newUsage() *usage {
	u := &usage{sections: view.NewSections()}
	view.Build(uiFiles, "usage.ui", u)
	u.Root.Append(u.sections.Root)
	for range recentDays {
		bar := &dayBar{}
		view.Build(uiFiles, "usage-day.ui", bar)
		bar.Track.SetSizeRequest(-1, tallestBar)
		u.bars = append(u.bars, bar)
		u.Days.Append(bar.Root)
	}
	today := u.bars[recentDays-1]
	for _, bar := range u.bars[:recentDays-1] {
		bar.Root.SetGroup(today.Root)
	}
	today.Root.SetActive(true)
	for _, bar := range u.bars {
		bar.Root.ConnectToggled(func() {
			if bar.Root.Active() {
				u.show(u.shown)
			}
		})
	}
	u.Measure.ConnectActive(func() { u.show(u.shown) })
	return u
}

func (u *usage) show(s snapshot) {
	u.shown = s
	days := daysUntil(time.Now(), s.spending)
	var total, peak store.Spent
	for _, d := range days {
		total.Tokens, total.Cost = total.Tokens+d.Tokens, total.Cost+d.Cost
		peak.Tokens, peak.Cost = max(peak.Tokens, d.Tokens), max(peak.Cost, d.Cost)
	}
	view.SetText(u.Total, inFull(total))
	u.Measure.SetVisible(total.Cost > 0 && total.Tokens > 0)
	byCost := total.Cost > 0 && (total.Tokens == 0 || u.Measure.Active() == 0)
	share := func(spent store.Spent) float64 {
		if byCost {
			return spent.Cost / peak.Cost
		}
		return float64(spent.Tokens) / float64(max(peak.Tokens, 1))
	}
	if byCost {
		view.SetText(u.Peak, peak.Brief())
	} else {
		view.SetText(u.Peak, store.Spent{Tokens: peak.Tokens}.Brief())
	}

	var sections []view.Section
	for i, bar := range u.bars {
		bar.show(days[i], share(days[i].Spent))
		if bar.Root.Active() {
			sections = append(sections, botsOn(days[i]))
		}
	}
	u.sections.Show(append(sections, unattended(s)))
}

// show takes the day's share of the highest day, from 0 to 1.
func (b *dayBar) show(d day, share float64) {
	b.Bar.SetVisible(share > 0)
	b.Bar.SetSizeRequest(-1, max(int(math.Round(share*tallestBar)), shortestBar))
	b.Date.SetText(strconv.Itoa(d.date.Day()))
	words := view.Dotted(dayName(d.date), cmp.Or(inFull(d.Spent), i18n.T("Nothing Used")))
	b.Root.SetTooltipText(words)
	view.SetName(b.Root, words)
}

func botsOn(d day) view.Section {
	section := view.Section{Title: dayName(d.date), Note: inFull(d.Spent)}
	for _, row := range d.bots {
		look := view.Look{Title: row.BotName, Aside: inFull(row.Spent)}
		section.Lines = append(section.Lines, view.Line{Key: row.Bot, Look: look})
	}
	if len(d.bots) == 0 {
		section.Lines = []view.Line{{Look: view.Look{Title: i18n.T("Nothing Used")}}}
	}
	return section
}

// inFull gives both the tokens and the cost, as far as they are known.
func inFull(spent store.Spent) string {
	return view.Dotted(store.Spent{Tokens: spent.Tokens}.Brief(), store.Spent{Cost: spent.Cost}.Brief())
}

// unattended shows how near today's work is to each cap.
func unattended(s snapshot) view.Section {
	line := func(title, used, limit string, hasLimit bool) view.Line {
		if hasLimit {
			used = i18n.Sprintf("%s of %s", used, limit)
		}
		return view.Line{Key: title, Look: view.Look{Title: title, Aside: used}}
	}
	dollars := func(amount float64) string { return i18n.Sprintf("$%.2f", amount) }
	used, limits := s.today, s.settings
	return view.Section{
		Title: i18n.T("Unattended Today"),
		Note:  i18n.T("Mail, Workers and Schedules"),
		Lines: []view.Line{
			line(i18n.T("Cost"), dollars(used.Cost), dollars(limits.DailyCost), limits.DailyCost > 0),
			line(
				i18n.T("Uncached Tokens"),
				i18n.Count(used.Tokens),
				i18n.Count(limits.DailyTokens),
				limits.DailyTokens > 0,
			),
			line(i18n.T("Turns"), strconv.Itoa(used.Turns), strconv.Itoa(limits.DailyTurns), limits.DailyTurns > 0),
		},
	}
}

func dayName(date time.Time) string {
	if store.Day(date) == store.Day(time.Now()) {
		return i18n.T("Today")
	}
	// Translators: a format of g_date_time_format.
	return glib.NewDateTimeFromUnixLocal(date.Unix()).Format(i18n.T("%A, %-d %B"))
}
