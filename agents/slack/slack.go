// Package slack brings Slack's mentions and direct messages to a Bot, and its answers back.
package slack

import (
	"omacrew/agents/crew"
	"omacrew/agents/plugins/secrets"
	"omacrew/store"
)

// Config is what a Bridge is made from.
type Config struct {
	Store *store.Store
	Crew  *crew.Crew
	Vault *secrets.Vault
	// API is the base address of Slack's Web API. Empty means the real one.
	API string
}

// Bridge is safe for concurrent use.
type Bridge struct{}

// Start waits neither for the keyring nor for Slack.
func Start(Config) (*Bridge, error) { return &Bridge{}, nil }

// Close comes before the Crew closes. It may be called twice.
func (b *Bridge) Close() {}
