package search

import (
	"slices"
	"strings"

	"omacrew/store"
)

// onlyCommands begins a query that looks for nothing else.
const onlyCommands = ">"

// Command is an action of the window that can be found by its name.
type Command struct {
	Name, Action string
	// Key is its accelerator, if it has one.
	Key string
	// Weighty keeps it from being offered to someone who is looking for a Bot or a Thread.
	Weighty bool
}

// matching returns a few commands for an ordinary query, and all that match for one that asks for them.
func matching(commands []Command, query string) []Command {
	const beforeHits = 4
	words, isOnly := strings.CutPrefix(query, onlyCommands)
	var found []Command
	for _, command := range commands {
		if isOnly && strings.TrimSpace(words) == "" ||
			(isOnly || !command.Weighty) && store.Matches(command.Name, words) {
			found = append(found, command)
		}
	}
	slices.SortStableFunc(found, func(a, b Command) int { return strings.Compare(a.Name, b.Name) })
	if isOnly {
		return found
	}
	return found[:min(len(found), beforeHits)]
}
