// Package bots is what the person does with Bots and their Threads: making and changing them, sending Messages, and
// keeping drafts and Memory.
//
// It has one type for each of those jobs. All are safe for concurrent use, and their methods may wait for the disk or
// an Agent.
package bots

import (
	"omacrew/agents"
	"omacrew/agents/access"
	"omacrew/agents/crew"
	"omacrew/agents/launch"
	"omacrew/agents/roster"
	"omacrew/agents/workspace"
	"omacrew/store"
	"omacrew/store/bus"
)

// Config is what the types of this package are made from.
type Config struct {
	Store     Store
	Bus       *bus.Bus
	Crew      *crew.Crew
	Roster    *roster.Roster
	Launcher  *launch.Launcher
	Workspace *workspace.Service
	Boxes     *access.Boxes
	// Limits lets a Thread carry on, or leave its stand-in, when a usage limit is lifted.
	Limits interface {
		CarryOnAtReset(thread string, on bool) error
		ReviewLimits()
	}
	// Help ends the call for help that a Message answers.
	Help interface{ Replied(store.Thread) }
	// Snapshots begins the first one of a folder, and never waits.
	Snapshots interface{ Prepare(folder string) }
	// OwnSkills, if set, lists those that the Agent of that name reads by itself. It may wait for the disk.
	OwnSkills func(agent string) []agents.Command
}

// agentOf finds the Agent of a Bot, given its name or id.
func (c *Config) agentOf(nameOrID string) (*roster.Member, error) {
	bot, err := c.Store.FindBot(nameOrID)
	if err != nil {
		return nil, err
	}
	return c.Roster.Member(bot.Agent)
}
