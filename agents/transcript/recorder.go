// Package transcript turns what an Agent says and does into a Thread's Entries.
package transcript

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"omacrew/agents"
	"omacrew/store"
	"omacrew/store/bus"
)

const (
	// flushInterval is the longest that streamed text or tool output waits in memory, and so the most that a crash
	// can lose. It is about two frames.
	flushInterval = 33 * time.Millisecond
	// retryInterval is how often the end of a Turn is offered to a store that has refused it, as on a full disk.
	retryInterval = 2 * time.Second
)

// Recorder writes what happens in a Thread to the store, in order, and announces each write. It keeps the first
// error for [Recorder.TakeError], so that its caller need not check every step. It belongs to one goroutine.
type Recorder struct {
	// Turn is the id of the running Turn, or zero. Folder is where the Agent is working.
	Turn   int64
	Folder string

	store  Store
	bus    *bus.Bus
	thread store.Thread

	text  openText
	calls map[string]*openCall // by the Agent's id
	timer *time.Timer          // runs while something waits to be flushed
	err   error
	// unwritten is the end of a Turn that the store has refused, or nil.
	unwritten *turnEnd
	// unreported has the frames that wait for an Entry, oldest first.
	unreported []unreportedCall
}

// openText is the text or thinking Entry that is streaming. Its entry is zero until there is more than space.
type openText struct {
	kind  store.EntryKind
	entry int64
	// stored counts the bytes that are in the store, and pending has those that are not yet.
	stored  int
	pending []byte
}

// openCall is a tool call whose result has yet to come.
type openCall struct {
	entry                            int64
	name, server, arguments, subject string
	began                            time.Time
	// pending is output so far that has not been stored, or nil.
	pending *string
	// unclaimed is the Entry that is to get the call's frames, or zero once the replay has them.
	unclaimed int64
}

// turnEnd is the end of a Turn, with any of its text that is not stored yet.
type turnEnd struct {
	turn   int64
	text   openText
	state  store.TurnState
	notice *store.Notice
}

// NewRecorder returns the Recorder of a Thread.
func NewRecorder(database Store, events *bus.Bus, thread store.Thread) *Recorder {
	return &Recorder{store: database, bus: events, thread: thread, calls: map[string]*openCall{}}
}

// Check reports whether err is nil, and keeps it for [Recorder.TakeError] if not.
func (r *Recorder) Check(err error) bool {
	r.err = cmp.Or(r.err, err)
	return err == nil
}

// TakeError returns the first error since it was last called.
func (r *Recorder) TakeError() error {
	err := r.err
	r.err = nil
	return err
}

// wrote announces a changed Entry, or keeps the error of the write.
func (r *Recorder) wrote(entry int64, err error) {
	if r.Check(err) {
		r.bus.Announce(bus.Event{Kind: bus.EntryChanged, Bot: r.thread.Bot, Thread: r.thread.ID, Entry: entry})
	}
}

// Text adds to the text or thinking that is streaming.
func (r *Recorder) Text(text agents.Text) {
	kind := kindOf(text)
	if kind != r.text.kind {
		r.CloseText()
		r.text.kind = kind
	}
	r.text.pending = append(r.text.pending, text.Delta...)
	if r.text.entry != 0 {
		r.flushSoon()
		return
	}
	if len(bytes.TrimSpace(r.text.pending)) == 0 {
		return
	}
	entry := store.Entry{Thread: r.thread.ID, Turn: r.Turn, Kind: kind, Text: string(r.text.pending)}
	id, err := r.store.OpenEntry(entry)
	r.text = openText{kind: kind, entry: id, stored: len(entry.Text)}
	r.wrote(id, err)
}

func kindOf(text agents.Text) store.EntryKind {
	if text.Thinking {
		return store.ThinkingEntry
	}
	return store.TextEntry
}

// CloseText ends the Entry that is streaming, if there is one.
func (r *Recorder) CloseText() {
	r.Flush()
	if r.text.entry != 0 {
		r.wrote(r.text.entry, r.store.CloseEntry(r.text.entry))
		// The Thread's last line has changed with it.
		r.bus.Announce(bus.Event{Kind: bus.ThreadChanged, Bot: r.thread.Bot, Thread: r.thread.ID})
	}
	r.text = openText{}
}

// ToolCalled records a call, or what has become known about it. It reports whether the call is a new one.
func (r *Recorder) ToolCalled(called agents.ToolCalled) (isNew bool) {
	call, known := r.calls[called.ID]
	if !known {
		r.CloseText()
		entry := store.Entry{
			Thread: r.thread.ID,
			Turn:   r.Turn,
			Kind:   store.ToolEntry,
			Text:   called.Name,
			Server: called.Server,
		}
		id, err := r.store.OpenEntry(entry)
		r.wrote(id, err)
		if err != nil {
			return false
		}
		call = &openCall{entry: id, name: called.Name, server: called.Server, began: time.Now(), unclaimed: id}
		r.calls[called.ID] = call
	}
	arguments := cmp.Or(string(called.Arguments), call.arguments)
	subject := subjectOf(called)
	if arguments != call.arguments || subject != "" && subject != call.subject {
		call.arguments, call.subject = arguments, subject
		r.wrote(call.entry, r.store.SetArguments(call.entry, subject, arguments))
	}
	return !known
}

// ToolOutput records a call's output so far, or its result. With a result it returns the call.
func (r *Recorder) ToolOutput(output agents.ToolOutput) (_ Call, ended bool) {
	call := r.calls[output.ID]
	if call == nil {
		return Call{}, false
	}
	if !output.Done {
		call.pending = &output.Text
		r.flushSoon()
		return Call{}, false
	}
	delete(r.calls, output.ID)
	failed := output.Failed || call.server != "" && strings.HasPrefix(output.Text, agents.FailedCall)
	r.saveWaitingShots(call, failed)
	r.passOnUnclaimed(call)

	result := store.Output{Text: output.Text, Diff: output.Diff, Effect: effectOf(output, r.Folder)}
	r.savePictures(call.entry, output.Pictures)
	state := store.EntryDone
	if failed {
		state = store.EntryFailed
	}
	r.wrote(call.entry, r.store.SetOutput(call.entry, state, result))
	return call.summary(), true
}

// OldestCall is the tool call that has been open the longest, or the zero Call.
func (r *Recorder) OldestCall() Call {
	if len(r.calls) == 0 {
		return Call{}
	}
	byEntry := func(a, b *openCall) int { return cmp.Compare(a.entry, b.entry) }
	return slices.MinFunc(slices.Collect(maps.Values(r.calls)), byEntry).summary()
}

// CutOffCalls marks the open tool calls as unfinished. The end of a Turn that is done would mark them as done.
func (r *Recorder) CutOffCalls() {
	r.Flush()
	for _, call := range r.calls {
		r.wrote(call.entry, r.store.CutOffEntry(call.entry))
	}
	clear(r.calls)
}

// Notice adds a notice.
func (r *Recorder) Notice(notice store.Notice) {
	r.CloseText()
	r.wrote(r.store.AddNotice(r.thread.ID, r.Turn, notice))
}

// Deliver moves a Message from the queue into the running Turn, or into a new one if there is none.
func (r *Recorder) Deliver(message int64) (store.Entry, error) {
	r.CloseText()
	entry, err := r.store.Deliver(message, r.Turn)
	if err == nil {
		r.wrote(entry.ID, nil)
	}
	return entry, err
}

// EndTurn records the end of the Turn. If the store refuses that, the Recorder is [Recorder.Behind].
func (r *Recorder) EndTurn(state store.TurnState, notice *store.Notice) {
	r.Flush()
	r.unwritten = &turnEnd{turn: r.Turn, text: r.text, state: state, notice: notice}
	r.Turn, r.text, r.unreported = 0, openText{}, nil
	clear(r.calls)
	r.Check(r.CatchUp())
}

// Behind reports whether the end of a Turn has yet to be stored. No other Turn may begin until it is.
func (r *Recorder) Behind() bool { return r.unwritten != nil }

// CatchUpDue delivers when [Recorder.CatchUp] should be tried again.
func (r *Recorder) CatchUpDue() <-chan time.Time {
	if !r.Behind() {
		return nil
	}
	return time.After(retryInterval)
}

// CatchUp stores the end of a Turn. It is only for a Recorder that is behind.
func (r *Recorder) CatchUp() error {
	changed, err := r.writeEnd(r.unwritten)
	if err != nil {
		if _, lookupErr := r.store.Turn(r.unwritten.turn); errors.Is(lookupErr, store.ErrNotFound) {
			r.unwritten = nil // the Thread has been deleted
		}
		return err
	}
	r.unwritten = nil
	for _, entry := range changed {
		r.wrote(entry, nil)
	}
	return nil
}

func (r *Recorder) writeEnd(end *turnEnd) (changedEntries []int64, err error) {
	if len(end.text.pending) > 0 && end.text.entry != 0 {
		if err := r.store.AppendText(end.text.entry, string(end.text.pending)); err != nil {
			return nil, err
		}
		end.text.pending = nil
	}
	return r.store.EndTurn(end.turn, end.state, end.notice)
}

func (r *Recorder) flushSoon() {
	if r.timer == nil {
		// All Threads keep one beat, so that they share a transaction and one wake-up of each view.
		r.timer = time.NewTimer(flushInterval - time.Duration(time.Now().UnixNano())%flushInterval)
	}
}

// FlushDue delivers when [Recorder.Flush] should be called.
func (r *Recorder) FlushDue() <-chan time.Time {
	if r.timer == nil {
		return nil
	}
	return r.timer.C
}

// Flush stores the text and the output that wait in memory.
func (r *Recorder) Flush() {
	if r.timer == nil {
		return
	}
	r.timer.Stop()
	r.timer = nil
	r.flushText()
	for _, call := range r.calls {
		if call.pending != nil {
			r.wrote(call.entry, r.store.SetOutput(call.entry, store.EntryOpen, store.Output{Text: *call.pending}))
			call.pending = nil
		}
	}
}

func (r *Recorder) flushText() {
	text := string(r.text.pending)
	if text == "" || r.text.entry == 0 {
		return
	}
	if !r.Check(r.store.AppendText(r.text.entry, text)) {
		return
	}
	r.bus.Announce(bus.Event{
		Kind: bus.TextAppended, Bot: r.thread.Bot, Thread: r.thread.ID,
		Entry: r.text.entry, Text: text, Offset: r.text.stored,
	})
	r.text.stored += len(text)
	r.text.pending = r.text.pending[:0]
}
