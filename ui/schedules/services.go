package schedules

import (
	"context"
	"time"

	"omacrew/agents/grant"
	"omacrew/agents/schedule"
	"omacrew/store"
)

// Services is what a [Page] needs of the app.
type Services struct {
	Store interface {
		BotsAndGroups() ([]store.BotSummary, error)
		LastRun(schedule int64) (store.LastRun, error)
		Runs(schedule int64) ([]store.Run, error)
		Schedules(bot string) ([]store.Schedule, error)
	}
	Schedules interface {
		// Now never waits.
		Now() time.Time
		Add(actor grant.Actor, draft schedule.Draft) (store.Schedule, error)
		DeleteThreads(ctx context.Context, id int64) (int, error)
		Edit(actor grant.Actor, id int64, draft schedule.Draft) error
		Pause(id int64) error
		Resume(id int64) error
		Silence(id int64, silent bool) error
		RunNow(id int64) error
		Remove(id int64) error
	}
}
