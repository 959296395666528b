package bus

import "slices"

// Kind says what a subscriber should read again.
type Kind int

// The kinds of Event.
const (
	// Lagged replaces Events that a subscriber was too slow to take. Anything may have changed.
	Lagged Kind = iota
	BotChanged
	// ThreadChanged covers a Thread's own fields, its queue and the state of its Turn.
	ThreadChanged
	EntryChanged
	// TextAppended carries the text itself, so that streaming needs no reads.
	TextAppended
	RequestsChanged
	AgentsChanged
	PauseChanged
	// ScreenChanged says that a Bot's Screen has appeared or gone.
	ScreenChanged
	// SeatChanged says that the rest of a Bot's state on its Screen has changed.
	SeatChanged
	// TeamChanged covers Chains, Projects, the action log and the states and status lines of Workers.
	TeamChanged
	MemoryChanged
	SchedulesChanged
	// HostChanged covers the gate before the Host tools: its feed, clients, settings and input lock.
	HostChanged
	// PluginsChanged covers MCP servers, Skills, connected accounts and Slack.
	PluginsChanged
	SettingsChanged
	PasswordsChanged
	// FilesChanged says that an undo, a commit or a merge has changed the files of a Thread, or of any if none is named.
	FilesChanged
	BackupProgressed
	// StoreFailed says that something of a Thread could not be written, and so is in no notice either.
	StoreFailed
)

// Event announces something that has been written already.
type Event struct {
	Kind        Kind
	Bot, Thread string
	Entry       int64
	// Text was appended at byte Offset of the Entry's text. For StoreFailed it is the error.
	Text   string
	Offset int
}

// Concerns reports whether a view that shows one of those kinds should read again.
func (e Event) Concerns(kinds ...Kind) bool {
	return e.Kind == Lagged || slices.Contains(kinds, e.Kind)
}
