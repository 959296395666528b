package transcript

import (
	"omacrew/store"
)

// Store is the part of [store.Store] that this package uses.
type Store interface {
	AddFrame(thread store.Thread, frame store.Frame, png []byte) error
	AddNotice(thread string, turn int64, notice store.Notice) (int64, error)
	AddToolPicture(thread store.Thread, entry int64, place int, content []byte) error
	AppendText(entry int64, text string) error
	CloseEntry(entry int64) error
	CutOffEntry(entry int64) error
	Deliver(message, turn int64) (entry store.Entry, err error)
	EndTurn(id int64, state store.TurnState, notice *store.Notice) (changed []int64, err error)
	OpenEntry(entry store.Entry) (int64, error)
	SetArguments(entry int64, subject, arguments string) error
	SetOutput(entry int64, state store.EntryState, output store.Output) error
	Settings() (store.Settings, error)
	TrimFrames(limit int64) (entries []store.Entry, err error)
	Turn(id int64) (store.Turn, error)
}
