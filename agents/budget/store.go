package budget

import "omacrew/store"

// Store is the part of [store.Store] that this package uses.
type Store interface {
	CarryOn(thread, text string) error
	CloseRequestAndGoOn(request store.Request, sender store.Sender, text string) error
	CountUnattendedTurn(day string) error
	FindThread(id string) (store.Thread, error)
	MemberThreads(thread string) ([]store.Thread, error)
	NextToCarryOn() (store.Thread, error)
	RecallSubstitute(thread string, until store.Time) error
	RewordRequest(request store.Request) error
	SetCarryOn(thread string, on bool) error
	Settings() (store.Settings, error)
	Substituted() ([]store.Thread, error)
	Thread(id string) (store.Thread, error)
	UnattendedOn(day string) (store.Unattended, error)
}
