// Package team is how Bots work together: mail, Workers and their Projects, Groups, and the Chains that bound all of it.
//
// A method that takes an [agents.Caller] serves a tool call, so its errors speak to the model, in English.
package team

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"omacrew/agents/access"
	"omacrew/agents/workspace/changes"
	"strings"
	"unicode/utf8"

	"omacrew/agents"
	"omacrew/agents/bots"
	"omacrew/agents/crew"
	"omacrew/agents/inbox"
	"omacrew/agents/launch"
	"omacrew/agents/roster"
	"omacrew/agents/workspace"
	"omacrew/resources/plain"
	"omacrew/store"
	"omacrew/store/bus"
)

const (
	// MaxMailLength is the most characters of a mail, a task or a Message to a Worker.
	MaxMailLength = 32_000
	// leastDelegated is how many Workers, and Messages to them, a Chain may ask for before more are refused. It keeps
	// what is parked from filling the disk, and grows with the Workers that the person allows.
	leastDelegated = 500
)

// Config is what the types of this package are made from. All of those are safe for concurrent use, and their methods
// may wait for the disk, git or an Agent.
type Config struct {
	Store     Store
	Bus       *bus.Bus
	Crew      *crew.Crew
	Inbox     *inbox.Inbox
	Roster    *roster.Roster
	Launcher  *launch.Launcher
	Workspace *workspace.Service
	Boxes     *access.Boxes
	Changes   *changes.Changes
	Bots      *bots.Bots
	Threads   *bots.Threads
	Messages  *bots.Messages
	// Errands tells whether a Thread waits for a command that runs outside its sandbox.
	Errands interface{ IsRunning(thread string) bool }
}

func (c *Config) announceTeam() { c.Bus.Announce(bus.Event{Kind: bus.TeamChanged}) }

// allowed returns the Caller's Bot, unless a group of tools is off for it.
func (c *Config) allowed(caller agents.Caller, group store.ToolGroups) (store.Bot, error) {
	if err := c.Bots.Allowed(caller.Bot, group); err != nil {
		return store.Bot{}, err
	}
	return c.Store.Bot(caller.Bot)
}

// callKey tells a retried tool call from a new one. MCP passes on no id for a call, so two calls in one Turn with the
// same parts count as one.
func callKey(parts ...string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

// act stores something that the Caller does to another Thread, within the limits of its Chain. Write runs on the
// Caller's Runner, so that it comes wholly before or after a Stop.
func (c *Config) act(
	caller agents.Caller, group store.ToolGroups, key string, write func(store.Act) (store.Receipt, error),
) (store.Receipt, error) {
	bot, err := c.allowed(caller, group)
	if err != nil {
		return store.Receipt{}, err
	}
	settings, err := c.Store.Settings()
	if err != nil {
		return store.Receipt{}, err
	}
	limits := ChainLimits(settings)
	var receipt store.Receipt
	err = c.Crew.During(caller, func(_ *crew.Runner, turn crew.Turn) (err error) {
		receipt, err = write(store.Act{
			Turn: turn.ID, Thread: caller.Thread, BotName: bot.Name, Key: key, Limits: limits,
		})
		return err
	})
	switch {
	case errors.Is(err, store.ErrChainStopped):
		return receipt, errors.New("Nothing was done: the person has stopped this line of work.")
	case errors.Is(err, store.ErrOverLimit):
		return receipt, fmt.Errorf(
			"Nothing was done: this line of work has had its %d Workers and messages to them.", limits.Delegated)
	case err != nil:
		return receipt, err
	}
	if receipt.Parked || receipt.AwaitsPermit {
		c.Bus.Announce(bus.Event{Kind: bus.RequestsChanged})
	}
	c.announceTeam()
	c.Crew.Queued(receipt.Thread)
	return receipt, nil
}

func mailText(typed string) (string, error) {
	text := plain.Tidy(typed)
	if text == "" {
		return "", errors.New("Nothing was done: the text is empty.")
	}
	if utf8.RuneCountInString(text) > MaxMailLength {
		return "", fmt.Errorf(
			"Nothing was done: the text has more than %d characters. Put it into a file and send the path.",
			MaxMailLength,
		)
	}
	return text, nil
}
