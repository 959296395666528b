package crew

import (
	"cmp"
	"encoding/json"
	"log/slog"
	"maps"
	"reflect"
	"slices"

	"omacrew/store"
)

// Shot is a frame of a replay that has yet to be stored.
type Shot struct {
	store.Frame
	PNG []byte
}

// Record adds frames to the replay of the running Turn, for a call to a tool that has yet to be answered. A
// replay is worth no failure, so that is only logged.
func (c *Crew) Record(caller Caller, tool string, arguments json.RawMessage, shots []Shot) {
	if len(shots) == 0 {
		return
	}
	var entry int64
	_ = c.ask(caller.thread(), func(r *runner) error { // it fails only if the crew is closing
		if entry = r.transcript.claimCall(tool, arguments); entry == 0 && r.turn != nil {
			r.transcript.awaitReport(unreportedCall{tool, arguments, shots})
		}
		return nil
	})
	if entry != 0 {
		c.storeShots(caller.thread(), entry, shots)
	}
}

func (c *Crew) storeShots(thread store.Thread, entry int64, shots []Shot) {
	var err error
	for _, shot := range shots {
		if shot.Entry = entry; err == nil {
			err = c.config.Store.AddFrame(thread, shot.Frame, shot.PNG)
		}
	}
	c.Announce(Change{Kind: EntryChanged, Bot: thread.Bot, Thread: thread.ID, Entry: entry})
	if err == nil {
		err = c.trimReplays()
	}
	if err != nil {
		slog.Warn("could not record a replay", "thread", thread.ID, "error", err)
	}
}

func (c *Crew) trimReplays() error {
	settings, err := c.Settings()
	if err != nil {
		return err
	}
	entries, err := c.config.Store.TrimFrames(int64(settings.ReplayMB) << 20)
	for _, entry := range entries {
		c.Announce(Change{Kind: EntryChanged, Thread: entry.Thread, Entry: entry.ID})
	}
	return err
}

// claimCall returns the Entry of the oldest open call to a tool with those arguments, or else with none reported,
// since MCP does not pass on the Agent's id for a call. It returns none twice: a call stays open until the Agent
// reports its result, which may be after the next has run.
func (r *recorder) claimCall(name string, arguments json.RawMessage) int64 {
	calls := slices.DeleteFunc(slices.Collect(maps.Values(r.tools)), func(call *openTool) bool {
		return call.name != name || call.unclaimed == 0 || call.arguments != "" && !sameJSON([]byte(call.arguments), arguments)
	})
	if len(calls) == 0 {
		return 0
	}
	slices.SortFunc(calls, func(a, b *openTool) int { return cmp.Compare(a.entry, b.entry) })
	call := calls[max(slices.IndexFunc(calls, func(call *openTool) bool { return call.arguments != "" }), 0)]
	entry := call.unclaimed
	call.unclaimed = 0
	return entry
}

// unreportedCall has been answered before the Agent told of it. The call and its report travel apart, and opencode's
// report can be the slower by 300 ms.
type unreportedCall struct {
	name      string
	arguments json.RawMessage
	shots     []Shot
}

// maxUnreported bounds the pictures in memory, since an Agent may never report a call.
const maxUnreported = 8

func (r *recorder) awaitReport(call unreportedCall) {
	if r.unreported = append(r.unreported, call); len(r.unreported) > maxUnreported {
		r.unreported = slices.Delete(r.unreported, 0, 1)
	}
}

// storeWaitingShots is for a call that has ended. Other arguments will do unless it failed, when it may have no frames.
func (r *recorder) storeWaitingShots(ended *openTool, failed bool) {
	at := slices.IndexFunc(r.unreported, func(call unreportedCall) bool {
		return call.name == ended.name && sameJSON([]byte(ended.arguments), call.arguments)
	})
	if at < 0 && !failed {
		at = slices.IndexFunc(r.unreported, func(call unreportedCall) bool { return call.name == ended.name })
	}
	if at >= 0 && ended.unclaimed != 0 {
		r.crew.storeShots(r.thread, ended.unclaimed, r.unreported[at].shots)
		r.unreported, ended.unclaimed = slices.Delete(r.unreported, at, at+1), 0
	}
}

// passOnUnclaimed is for a call that has ended. If it overtook one that is alike, it has claimed that one's Entry,
// so the other gets its own.
func (r *recorder) passOnUnclaimed(ended *openTool) {
	for _, call := range r.tools {
		if call.unclaimed == 0 && call.name == ended.name && sameJSON([]byte(call.arguments), []byte(ended.arguments)) {
			call.unclaimed = ended.unclaimed
			return
		}
	}
}

func sameJSON(a, b []byte) bool {
	var first, second any
	return json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil && reflect.DeepEqual(first, second)
}
