package workspace

import "omacrew/store"

// Store is the part of [store.Store] that this package uses.
type Store interface {
	Bot(nameOrID string) (store.Bot, error)
	BotSummaries() ([]store.BotSummary, error)
	Checkout(path string) (store.Checkout, error)
	KeptCheckouts() ([]store.Checkout, error)
	PutCheckout(c store.Checkout) error
	RecentFolders(limit int) ([]string, error)
	Settings() (store.Settings, error)
	Thread(id string) (store.Thread, error)
	UseOfCheckout(path, exceptThread string) (store.CheckoutUse, error)
}
