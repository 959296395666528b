package bots

import (
	"io"

	"omacrew/agents/choices"
	"omacrew/store"
)

// Store is the part of [store.Store] that this package uses.
type Store interface {
	AddToDraft(at store.Place, attachment store.Attachment) error
	Adopt(thread store.Thread, past []store.WholeEntry) (id string, err error)
	AsWorker(bot string) (worker store.Worker, isWorker bool, err error)
	Body(entry int64) (store.Body, error)
	Bot(nameOrID string) (store.Bot, error)
	ChangeAgent(bot store.Bot, change store.AgentChange) error
	CreateBot(bot store.Bot) (store.Bot, error)
	CutShortMembers(thread string) ([]string, error)
	DeleteBot(id string) error
	DeleteThread(id string) error
	Descendants(threadOrBot string) ([]store.Worker, error)
	Draft(at store.Place) (draft store.Draft, err error)
	EditMemory(bot string, edit func(current string) (string, error)) (memory string, err error)
	EditMessage(id int64, text string) error
	EnqueueApart(
		thread store.Thread, checkout store.Checkout, text string, attachments []store.Attachment, draft store.Place,
	) (store.Message, error)
	EnqueueFrom(sender store.Sender, thread, text string) error
	FindBot(nameOrID string) (store.Bot, error)
	FindBotOrGroup(nameOrID string) (store.Bot, error)
	FindThread(id string) (store.Thread, error)
	FollowUp(id int64) (last store.Turn, pending bool, err error)
	ForgetMissedRuns(schedules ...int64) error
	ForgetNativeSession(thread string) error
	HoldQueue(thread string, held bool) error
	Line(thread string) (store.Line, error)
	MakeRoom()
	MarkAllRead() error
	MarkRead(id string) error
	MemberThreads(thread string) ([]store.Thread, error)
	Message(id int64) (message store.Message, err error)
	MoveThread(id, folder string) error
	RemoveFromDraft(attachment string) error
	RemoveMessage(id int64) error
	RenameThread(id, title string) error
	SaveAttachment(bot, name string, content io.Reader) (store.Attachment, error)
	SaveDraft(at store.Place, text string, cursor int) error
	Scrub() error
	SetDraftFolder(at store.Place, folder string) error
	SetMark(mark store.Mark, on bool, threads ...string) error
	SetMoreFolders(id string, folders store.List[string]) error
	SetPicture(bot string, png []byte) error
	SetSelection(id string, own choices.Selection) error
	Thread(id string) (store.Thread, error)
	Threads(bot string) ([]store.Thread, error)
	ThreadsIn(folder, agent string) ([]store.Thread, error)
	ToolsOff(botID string) (store.ToolGroups, error)
	Transcript(thread string) (entries []store.Entry, queue []store.Message, err error)
	Turn(id int64) (store.Turn, error)
	TurnEntries(turn int64) ([]store.Entry, error)
	UpdateBot(bot store.Bot) error
}
