package team

import (
	"strconv"
	"time"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

func actionLog(actions []store.Action) []view.Section {
	if len(actions) == 0 {
		return nil
	}
	return []view.Section{{Lines: view.Each(actions, func(action store.Action) view.Line {
		return view.Line{Key: strconv.FormatInt(action.ID, 10), Look: view.Look{
			Title: action.Action, Text: view.Dotted(action.BotName, action.Reason), Aside: view.When(action.Created),
		}}
	})}}
}

// usage has a section for each day, with its total.
func usage(s snapshot) (sections []view.Section) {
	both := func(spent store.Spent) string {
		if spent.Cost == 0 {
			return spent.Brief()
		}
		return view.Dotted(store.Spent{Tokens: spent.Tokens}.Brief(), spent.Brief())
	}
	var total store.Spent
	for i, row := range s.spending {
		if i == 0 || row.Day != s.spending[i-1].Day {
			sections, total = append(sections, view.Section{Title: dayName(row.Day)}), store.Spent{}
		}
		total.Tokens, total.Cost = total.Tokens+row.Tokens, total.Cost+row.Cost
		day := &sections[len(sections)-1]
		day.Lines = append(
			day.Lines,
			view.Line{Key: row.Bot, Look: view.Look{Title: row.BotName, Aside: both(row.Spent)}},
		)
		day.Note = both(total)
	}
	if len(sections) == 0 && s.today.Turns == 0 {
		return nil
	}
	return append([]view.Section{unattended(s)}, sections...)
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

func dayName(day string) string {
	date, err := time.ParseInLocation(time.DateOnly, day, time.Local)
	if err != nil || day == store.Day(time.Now()) {
		return i18n.T("Today")
	}
	return view.When(store.Time(date.UnixMilli()))
}
