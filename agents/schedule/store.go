package schedule

import "omacrew/store"

// Store is the part of [store.Store] that a Service uses.
type Store interface {
	AddRuns(schedule int64, next store.Time, runs ...store.Run) error
	AddSchedule(n store.Schedule, ask *store.Request) (id int64, err error)
	ArgumentsWith(turn int64, text string) ([]string, error)
	Bot(nameOrID string) (store.Bot, error)
	ClaimRun(run store.Run, fresh store.Thread, limits store.ChainLimits) (thread string, err error)
	FindBotOrGroup(nameOrID string) (store.Bot, error)
	FindThread(id string) (store.Thread, error)
	FollowUp(id int64) (last store.Turn, pending bool, err error)
	JoinChain(thread string) (id int64, err error)
	LastTurn(thread string) (store.Turn, error)
	Message(id int64) (message store.Message, err error)
	OpenRuns() ([]store.Run, error)
	RemoveSchedule(id int64) error
	Requests() ([]store.Request, error)
	Runs(schedule int64) ([]store.Run, error)
	SaveRun(run store.Run, from store.RunState) error
	SaveSchedule(n store.Schedule) error
	Schedule(id int64) (store.Schedule, error)
	Schedules(bot string) ([]store.Schedule, error)
	Scrub() error
	Settings() (store.Settings, error)
	SetSingleRuns(bot, day string, count int) error
	SingleRuns(bot, day string) (int, error)
	SpareThread(schedule int64, keep int) (string, error)
	TurnEntries(turn int64) ([]store.Entry, error)
}
