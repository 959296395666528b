package acp_test

import (
	"slices"
	"testing"

	"omacrew/store"
)

func TestWhatACommandPrintsIsKeptWhileItRuns(t *testing.T) {
	r := newRig(t)
	p, _ := r.begin()
	p.update(`"sessionUpdate": "tool_call", "toolCallId": "a", "title": "make", "kind": "execute"`)
	for _, piece := range []string{"one ", "two"} {
		p.update(
			`"sessionUpdate": "tool_call_update", "toolCallId": "a", "_meta": {"terminal_output_delta": {"data": %q}}`,
			piece,
		)
	}
	r.await("the output so far", func() bool {
		return slices.ContainsFunc(r.entries(), func(entry store.Entry) bool {
			return entry.State == store.EntryOpen && must(r.Store.Body(entry.ID)).Details == "one two"
		})
	})
}
