package team

import (
	"time"

	"omacrew/store"
)

// day is what was spent on one.
type day struct {
	date time.Time
	store.Spent
	// bots has the dearest first.
	bots []store.Spending
}

// daysUntil returns each of the recent days, the oldest first and today last.
func daysUntil(now time.Time, spending []store.Spending) []day {
	days := make([]day, recentDays)
	places := map[string]int{}
	for i := range days {
		// Noon is on the same day whatever the clocks do.
		days[i].date = time.Date(now.Year(), now.Month(), now.Day()+i+1-recentDays, 12, 0, 0, 0, time.Local)
		places[store.Day(days[i].date)] = i
	}
	for _, row := range spending {
		i, isRecent := places[row.Day]
		if isRecent {
			days[i].Tokens += row.Tokens
			days[i].Cost += row.Cost
			days[i].bots = append(days[i].bots, row)
		}
	}
	return days
}
