package transcript

import (
	"cmp"
	"encoding/json"
	"errors"
	"log/slog"
	"reflect"
	"slices"

	"omacrew/agents"
	"omacrew/store"
	"omacrew/store/bus"
)

// maxUnreported bounds the pictures in memory, since an Agent may never report a call.
const maxUnreported = 8

// Shot is a frame of a replay that has yet to be stored.
type Shot struct {
	store.Frame
	PNG []byte
}

// unreportedCall has been answered before the Agent told of it. The call and its report travel apart, and opencode's
// report can be the slower by 300 ms.
type unreportedCall struct {
	name      string
	arguments json.RawMessage
	shots     []Shot
}

// SaveShots adds frames to an Entry's replay. A replay is not worth failing a call for, so an error is only logged.
func SaveShots(database Store, events *bus.Bus, thread store.Thread, entry int64, shots []Shot) {
	defer events.Announce(bus.Event{Kind: bus.EntryChanged, Bot: thread.Bot, Thread: thread.ID, Entry: entry})
	for _, shot := range shots {
		shot.Entry = entry
		if err := database.AddFrame(thread, shot.Frame, shot.PNG); err != nil {
			slog.Warn("could not record a replay", "thread", thread.ID, "error", err)
			return
		}
	}
	if err := TrimReplays(database, events); err != nil {
		slog.Warn("could not trim the replays", "error", err)
	}
}

// savePictures keeps those that a call returned, within the space for replays. Like a replay, they are not worth
// failing the call for.
func (r *Recorder) savePictures(entry int64, pictures []agents.Picture) {
	if len(pictures) == 0 {
		return
	}
	var err error
	for i, picture := range pictures {
		err = errors.Join(err, r.store.AddToolPicture(r.thread, entry, i+1, picture.Data))
	}
	if err := errors.Join(err, TrimReplays(r.store, r.bus)); err != nil {
		slog.Warn("could not keep the pictures of a tool call", "thread", r.thread.ID, "error", err)
	}
}

// TrimReplays removes the oldest frames and pictures until the rest fit into the space that the settings allow.
func TrimReplays(database Store, events *bus.Bus) error {
	settings, err := database.Settings()
	if err != nil {
		return err
	}
	entries, err := database.TrimFrames(int64(settings.ReplayMB) << 20)
	for _, entry := range entries {
		events.Announce(bus.Event{Kind: bus.EntryChanged, Thread: entry.Thread, Entry: entry.ID})
	}
	return err
}

// ClaimCall returns the Entry that the frames of a call to one of our tools belong to. If the Agent has not told of the
// call yet, it returns zero and keeps the frames until it does.
//
// MCP does not pass on the Agent's id for a call, so this takes the oldest open call with those arguments, or else with
// none reported. It returns none twice: a call stays open until the Agent reports its result, which may be after the
// next has run.
func (r *Recorder) ClaimCall(name string, arguments json.RawMessage, shots []Shot) (entry int64) {
	var same, unknown []*openCall
	for _, call := range r.calls {
		switch {
		case call.name != name || call.unclaimed == 0:
		case call.arguments == "":
			unknown = append(unknown, call)
		case sameJSON([]byte(call.arguments), arguments):
			same = append(same, call)
		}
	}
	if len(same) == 0 {
		same = unknown
	}
	if len(same) == 0 {
		r.awaitReport(unreportedCall{name, arguments, shots})
		return 0
	}
	oldest := slices.MinFunc(same, func(a, b *openCall) int { return cmp.Compare(a.entry, b.entry) })
	entry = oldest.unclaimed
	oldest.unclaimed = 0
	return entry
}

func (r *Recorder) awaitReport(call unreportedCall) {
	if r.Turn == 0 {
		return
	}
	r.unreported = append(r.unreported, call)
	if len(r.unreported) > maxUnreported {
		r.unreported = slices.Delete(r.unreported, 0, 1)
	}
}

// saveWaitingShots is for a call that has ended. Other arguments will do unless it failed, when it may have no frames.
func (r *Recorder) saveWaitingShots(ended *openCall, failed bool) {
	index := slices.IndexFunc(r.unreported, func(call unreportedCall) bool {
		return call.name == ended.name && sameJSON([]byte(ended.arguments), call.arguments)
	})
	if index < 0 && !failed {
		index = slices.IndexFunc(r.unreported, func(call unreportedCall) bool { return call.name == ended.name })
	}
	if index < 0 || ended.unclaimed == 0 {
		return
	}
	SaveShots(r.store, r.bus, r.thread, ended.unclaimed, r.unreported[index].shots)
	r.unreported = slices.Delete(r.unreported, index, index+1)
	ended.unclaimed = 0
}

// passOnUnclaimed is for a call that has ended. If it overtook one that is alike, it has claimed that one's Entry,
// so the other gets its own.
func (r *Recorder) passOnUnclaimed(ended *openCall) {
	for _, call := range r.calls {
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
