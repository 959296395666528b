package team

import (
	"io"
	"omacrew/store"
)

// Store is the part of [store.Store] that this package uses.
type Store interface {
	GroupStore

	AddProject(lead, name string) (id int64, err error)
	AsWorker(bot string) (worker store.Worker, isWorker bool, err error)
	Bot(nameOrID string) (store.Bot, error)
	Checkout(path string) (store.Checkout, error)
	CompleteProject(id int64) error
	Correspondents(thread string) ([]store.Thread, error)
	Descendants(threadOrBot string) ([]store.Worker, error)
	Instruct(act store.Act, thread, text string) (store.Receipt, error)
	LastTurn(thread string) (store.Turn, error)
	LogAction(action store.Action) error
	Mail(act store.Act, to store.Thread, text string, permit *store.Permit) (store.Receipt, error)
	Projects(lead string) ([]store.Project, error)
	Receipt(thread, key string) (string, error)
	Report(worker store.Worker, state store.WorkerState, result string) error
	ResumeChain(id int64, limits store.ChainLimits) (threads []string, err error)
	SetApprovals(worker store.Worker, mode, trust string) error
	SetStatus(thread, status string) error
	Settings() (store.Settings, error)
	Spawn(act store.Act, n store.NewWorker) (store.Receipt, error)
	StopChain(id int64) (working, queued []string, err error)
	Thread(id string) (store.Thread, error)
	Worker(bot string) (store.Worker, error)
	GivePermit(request store.Request) error
	RefusePermit(request store.Request) (senders, unused []string, err error)
	EnqueueFrom(sender store.Sender, thread, text string) error
}

// GroupStore is what Groups need besides.
type GroupStore interface {
	AdvanceGroup(thread string) (store.Advance, error)
	AskToHear(thread string, ask func(speaker, listener store.Bot) store.Permit) (raised bool, err error)
	BotSummaries() ([]store.BotSummary, error)
	CreateGroup(group store.Bot) (store.Bot, error)
	Enqueue(thread store.Thread, text string, attachments []store.Attachment, draft store.Place) (store.Message, error)
	FindBot(nameOrID string) (store.Bot, error)
	FindGroup(nameOrID string) (store.Bot, error)
	Groups() ([]store.Bot, error)
	HandOver(act store.Act, to, text string, permit *store.Permit) (store.Receipt, error)
	HoldQueue(thread string, held bool) error
	Line(thread string) (store.Line, error)
	MemberThreads(thread string) ([]store.Thread, error)
	SaveAttachment(bot, name string, content io.Reader) (store.Attachment, error)
	Seed(thread store.Thread, member string, turn int64) (id string, err error)
	ThreadsAsMember(group, bot string) ([]string, error)
	Turn(id int64) (store.Turn, error)
	UpdateGroup(group store.Bot) error
}
