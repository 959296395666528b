package bots

import (
	"context"
	"crypto/rand"
	"strings"

	"omacrew/agents/grant"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// planApart names a checkout for a Thread that is yet to be stored, and moves the Thread into that. The copy is of the whole
// repository, so it is a grant unless the Bot has all of that.
func (c *Config) planApart(actor grant.Actor, thread *store.Thread) (store.Checkout, error) {
	bot, err := c.Store.Bot(thread.Bot)
	if err != nil {
		return store.Checkout{}, err
	}
	planned, folder, err := c.Workspace.Checkouts.Plan(
		context.Background(),
		thread.Title,
		strings.ToLower(rand.Text()),
		thread.Folder,
		nil,
	)
	if err != nil {
		return planned, err
	}
	if _, isRepository := c.Workspace.RepositoryOf(thread.Folder); !isRepository || planned.Path == "" {
		return planned, i18n.Errorf("To work apart, %s must be part of a commit in a git repository.", thread.Folder)
	}
	if err := c.mayGiveFolders(actor, *thread, planned.Source); err != nil {
		return planned, err
	}
	planned.LeadName, thread.Folder = bot.Name, folder
	return planned, nil
}
