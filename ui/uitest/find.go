package uitest

import (
	"fmt"
	"strings"
	"time"
)

// unannounced is how often a wait looks again without an event. GTK sends none when a widget merely moves.
const unannounced = time.Second

// Await waits until condition holds, checking it again after accessibility events.
func (d *Desktop) Await(what string, condition func() bool) {
	d.t.Helper()
	deadline := time.Now().Add(d.patience)
	for began := time.Now(); !condition(); began = time.Now() {
		if time.Now().After(deadline) {
			d.fail("gave up waiting for %s", what)
		}
		time.Sleep(min(time.Since(began), unannounced)) // looking must leave the program time for what is awaited
		select {
		case <-d.events:
		case <-time.After(unannounced):
		}
	}
}

// Find waits for a showing node with exactly this name, and returns the first in document order. The role is
// one that [Desktop.Tree] prints, or "" for any.
func (d *Desktop) Find(role, name string) *Node {
	d.t.Helper()
	return d.desktop().Find(role, name)
}

// Find is [Desktop.Find] among the node's descendants.
func (n *Node) Find(role, name string) *Node {
	n.d.t.Helper()
	return n.awaitMatch(describe(role, name), named(role, name))
}

// FindText waits for a showing node whose name or text contains substring.
func (d *Desktop) FindText(substring string) *Node {
	d.t.Helper()
	return d.desktop().awaitMatch(fmt.Sprintf("the text %q", substring), search{everything, func(o *outline) bool {
		return strings.Contains(o.name, substring) || strings.Contains(o.text, substring)
	}})
}

// Has reports whether [Desktop.Find] would succeed now.
func (d *Desktop) Has(role, name string) bool { return d.desktop().match(named(role, name)) != nil }

// AwaitGone waits until no such node is showing.
func (d *Desktop) AwaitGone(role, name string) {
	d.t.Helper()
	d.Await(describe(role, name)+" to go", func() bool { return !d.Has(role, name) })
}

func describe(role, name string) string { return strings.TrimSpace(fmt.Sprintf("%s %q", role, name)) }

// search picks a node by no more than its interest has read.
type search struct {
	interest
	matches func(*outline) bool
}

func named(role, name string) search {
	wanted := search{matches: func(o *outline) bool { return o.name == name && (role == "" || o.role == role) }}
	if role != "" {
		wanted.roles = []string{role}
	}
	return wanted
}

func (n *Node) match(wanted search) *Node {
	for o := range n.read(wanted.interest).descendants() {
		if wanted.matches(o) {
			return o.node
		}
	}
	return nil
}

func (n *Node) awaitMatch(what string, wanted search) (found *Node) {
	n.d.t.Helper()
	n.d.Await(what, func() bool {
		found = n.match(wanted)
		return found != nil
	})
	return found
}
