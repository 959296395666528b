package crew

import (
	"omacrew/agents/choices"
	"omacrew/agents/prompt"
	"omacrew/agents/transcript"
	"omacrew/store"
)

// Store is the part of [store.Store] that the engine uses.
type Store interface {
	prompt.Store
	transcript.Store

	AddForkPoint(thread, agent, point string) error
	BeginLentTurn(thread string) (id int64, err error)
	BeginTurn(thread string) (id int64, outOfTurn bool, err error)
	Bot(nameOrID string) (store.Bot, error)
	CarryingOn() ([]string, error)
	CloseRequest(id int64) error
	DropNotes(thread string, last int64) error
	DueThreads() ([]string, error)
	EnqueueFrom(sender store.Sender, thread, text string) error
	FindBotOrGroup(nameOrID string) (store.Bot, error)
	FindThread(id string) (store.Thread, error)
	FollowsGivingWay(id int64) (bool, error)
	ForgetNativeSession(thread string) error
	HoldQueue(thread string, held bool) error
	LastTurn(thread string) (store.Turn, error)
	LatestIDs() (turn, request int64, err error)
	Leading(thread string) (int, error)
	MarkGaveWay(id int64) error
	MarkHeard(thread string, until int64) error
	MarkTold(thread string) error
	NativeState(thread string) (store.NativeState, error)
	OfferTitle(id, title string) error
	OpenRounds() ([]string, error)
	OpenRequest(request store.Request) (id int64, err error)
	Queue(thread string) (queue []store.Message, err error)
	ResumeCost(thread string, cost float64) error
	RecordUsage(thread string, report store.UsageReport) error
	Requests() ([]store.Request, error)
	ReturnToNativeSession(thread string, n store.NativeState) error
	RunningTurns() ([]store.Turn, error)
	SetCarryOn(thread string, on bool) error
	SetLimitReset(thread string, reset store.Time) error
	SetNativeSession(thread, nativeSession string) error
	SetSelection(id string, own choices.Selection) error
	StopSubtree(thread string, itself bool) (threads []string, err error)
	ThreadsByID(ids ...string) ([]store.Thread, error)
	Workers(limit int) ([]store.Worker, error)

	ClearLastAnswerer(thread, note string) error
	EndSubstitute(thread string) error
	MarkCramped(thread string) error
	SetSubstitute(thread string, substitute store.Substitute, note string) error
	ThreadAndBot(id string) (store.Thread, store.Bot, error)
	UpdateSubstitute(thread string, substitute store.Substitute) error
}
