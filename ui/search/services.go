package search

import (
	"omacrew/store"
)

// Services is what a [Dialog] needs of the app.
type Services struct {
	Store interface {
		BotsAndGroups() ([]store.BotSummary, error)
		Search(typed string, limit int) ([]store.Hit, error)
	}
}
