package ui

import "testing"

func TestBackPassesOverWhatWasDeletedOrNeverBegun(t *testing.T) {
	first, deleted, inbox := stop{bot: "ada", thread: "1"}, stop{bot: "ada", thread: "2"}, stop{page: inboxPage}
	var way trail
	for _, at := range []stop{inbox, {bot: "ada"}, first, first, deleted} {
		way.visit(at)
	}
	way.forget(deleted)
	way.visit(stop{bot: "ada"})
	for _, want := range []stop{first, inbox, {}} {
		if got, _ := way.back(); got != want {
			t.Fatalf("Back leads to %+v, want %+v", got, want)
		}
	}
}
