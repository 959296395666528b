// Package inbox keeps the Requests that wait for the person, and passes each response to the part that asked.
package inbox

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"omacrew/agents/grant"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// Store is where Requests are kept.
type Store interface {
	Requests() ([]store.Request, error)
	RequestsIn(thread string) ([]store.Request, error)
	OpenRequest(store.Request) (int64, error)
	CloseRequest(id int64) error
	AddDeed(thread string, deed store.Deed) error
}

// Response is what the person has made of a Request.
type Response struct {
	// Accepted is false for a rejection or a dismissal. If it is true, the Actor has been found free to grant.
	Accepted bool
	Actor    grant.Actor
	// Chosen holds some of the Request's Options, and Text is what was typed.
	Chosen []string
	Text   string
}

// Handler acts on a Response, and closes the Request.
type Handler func(store.Request, Response) error

// Inbox is safe for concurrent use. Its methods wait for the disk.
type Inbox struct {
	store Store
	bus   *bus.Bus
	// handlers is filled while the app is built, and only read afterwards.
	handlers map[store.RequestKind]Handler

	// mu keeps hostCalls, by the id of their Requests, in step with the store.
	mu        sync.Mutex
	hostCalls map[int64]hostCall
}

// hostCall is a Host tool that waits for the person's decision.
type hostCall struct {
	// details may be the text for the clipboard, so they never reach the disk.
	details  string
	decision chan bool
}

// Open returns the Inbox, without the Requests that only the last run of the app could have acted on.
func Open(database Store, events *bus.Bus) (*Inbox, error) {
	requests, err := database.Requests()
	if err != nil {
		return nil, err
	}
	for _, request := range requests {
		if request.Kind.Standing() {
			continue
		}
		if err := database.CloseRequest(request.ID); err != nil {
			return nil, err
		}
	}
	in := &Inbox{
		store:     database,
		bus:       events,
		handlers:  map[store.RequestKind]Handler{},
		hostCalls: map[int64]hostCall{},
	}
	in.Handle(store.HostCall, in.decideHostCall)
	return in, nil
}

// Handle registers the Handler of a kind of Request. It is for the building of the app, before anyone can respond.
func (in *Inbox) Handle(kind store.RequestKind, handler Handler) { in.handlers[kind] = handler }

// Requests lists the open Requests, oldest first.
func (in *Inbox) Requests() ([]store.Request, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	requests, err := in.store.Requests()
	for i, request := range requests {
		if call, ok := in.hostCalls[request.ID]; ok {
			requests[i].Details = call.details
		}
	}
	return requests, err
}

// Asks reports whether a Thread has a Request of one of those kinds open.
func (in *Inbox) Asks(thread string, kinds ...store.RequestKind) (bool, error) {
	requests, err := in.store.RequestsIn(thread)
	isWanted := func(request store.Request) bool { return slices.Contains(kinds, request.Kind) }
	return slices.ContainsFunc(requests, isWanted), err
}

// WithdrawAll closes a Thread's Requests of one kind, if it has any.
func (in *Inbox) WithdrawAll(thread string, kind store.RequestKind) error {
	requests, err := in.store.RequestsIn(thread)
	for _, request := range requests {
		if request.Kind != kind {
			continue
		}
		if withdrawErr := in.Withdraw(request); !errors.Is(withdrawErr, store.ErrNotFound) {
			err = errors.Join(err, withdrawErr)
		}
	}
	return err
}

// FindRequest finds an open Request by its id. An empty id means the only one that is open.
func (in *Inbox) FindRequest(id string) (store.Request, error) {
	requests, err := in.Requests()
	if err != nil {
		return store.Request{}, err
	}
	id = strings.TrimSpace(id)
	if id == "" {
		return onlyRequest(requests)
	}
	for _, request := range requests {
		if strconv.FormatInt(request.ID, 10) == id {
			return request, nil
		}
	}
	return store.Request{}, store.Missing(i18n.Sprintf("Request %s is not waiting.", id))
}

func onlyRequest(requests []store.Request) (store.Request, error) {
	switch len(requests) {
	case 0:
		return store.Request{}, i18n.Errorf("No Request is waiting.")
	case 1:
		return requests[0], nil
	default:
		return store.Request{}, i18n.Errorf("Several Requests are waiting. Say which one by its id.")
	}
}

// Raise opens a Request, and returns it with its id.
func (in *Inbox) Raise(request store.Request) (store.Request, error) {
	id, err := in.store.OpenRequest(request)
	if err != nil {
		return request, err
	}
	request.ID = id
	in.announce(request)
	return request, nil
}

// Withdraw closes a Request. For one that is closed already, the error matches [store.ErrNotFound].
func (in *Inbox) Withdraw(request store.Request) error {
	defer in.announce(request)
	err := in.store.CloseRequest(request.ID)
	if errors.Is(err, store.ErrNotFound) {
		return NotWaiting(request)
	}
	return err
}

func (in *Inbox) announce(request store.Request) {
	in.bus.Announce(bus.Event{Kind: bus.RequestsChanged, Bot: request.Bot, Thread: request.Thread})
}

// NotWaiting is the error for a response to a Request that has been closed.
func NotWaiting(request store.Request) error {
	return store.Missing(i18n.Sprintf("Request %s is not waiting.", strconv.FormatInt(request.ID, 10)))
}

// AskAboutHost raises a Request of the kind [store.HostCall] and waits for the person. If ctx ends first, the
// Request is withdrawn and the error is the cause.
func (in *Inbox) AskAboutHost(ctx context.Context, request store.Request) (approved bool, err error) {
	call := hostCall{details: request.Details, decision: make(chan bool, 1)}
	request.Kind, request.Details = store.HostCall, ""
	in.mu.Lock()
	request, err = in.Raise(request)
	if err == nil {
		in.hostCalls[request.ID] = call
	}
	in.mu.Unlock()
	if err != nil {
		return false, err
	}
	select {
	case approved = <-call.decision:
		return approved, nil
	case <-ctx.Done():
		_ = in.decideHostCall(request, Response{}) // the person may have decided in the same instant, too late
		return false, context.Cause(ctx)
	}
}

func (in *Inbox) decideHostCall(request store.Request, response Response) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	call, waiting := in.hostCalls[request.ID]
	if !waiting {
		return NotWaiting(request)
	}
	delete(in.hostCalls, request.ID)
	err := in.Withdraw(request)
	call.decision <- response.Accepted && err == nil
	return err
}
