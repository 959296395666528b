// Package receipt tells all that one Message has caused, on one timeline: its Chain's Bots, mail, approvals, sites, files
// and cost.
package receipt

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"omacrew/agents/workspace/changes"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// Store is the part of [store.Store] that this package uses.
type Store interface {
	AddDeed(thread string, deed store.Deed) error
	ChainHistory(chain int64) (store.ChainHistory, error)
	FindThread(id string) (store.Thread, error)
	LastTurn(thread string) (store.Turn, error)
}

// Receipts is safe for concurrent use. Its methods wait for the disk.
type Receipts struct {
	Store   Store
	Reviews *changes.Reviews
}

// Kind says what an [Event] is.
type Kind string

// The kinds of Event. A Message is the person's, or from Omacrew, a Schedule or Slack. Task goes to a Worker, and Result
// comes from one.
const (
	Message  Kind = "message"
	Mail     Kind = "mail"
	Task     Kind = "task"
	Result   Kind = "result"
	Approved      = Kind(store.Accepted)
	Rejected      = Kind(store.Refused)
	Site     Kind = "site"
	// Outside is a call that acts beyond the Bot's folders and Screen, such as to a Plugin.
	Outside Kind = "outside"
	Files   Kind = "files"
	// End is that of a Turn, with what it has used.
	End Kind = "end"
)

// Event is one line of a Receipt.
type Event struct {
	Time store.Time
	Kind Kind
	// These say in whose Turn it happened.
	Bot, BotName, Thread string
	Turn                 int64
	// Title says what happened, and Text more about it.
	Title, Text string
	// Files is set for that Kind, and Spent for an End.
	Files []store.ChangedFile
	store.Spent
}

// Receipt is that of a Chain.
type Receipt struct {
	Chain int64
	// Title is the start of its first Message.
	Title  string
	Bots   []string
	Events []Event
	store.Spent
	// Busy means that a Turn of it still runs.
	Busy bool
	// CanUndo and CanRedo are about its files. Lasting says what no undo takes back.
	CanUndo, CanRedo bool
	Lasting          []string
}

// Find returns the id of a Chain, given that id or the id of a Thread for the Chain of its latest Turn.
func (r *Receipts) Find(typed string) (int64, error) {
	if id, err := strconv.ParseInt(strings.TrimSpace(typed), 10, 64); err == nil && id > 0 {
		return id, nil
	}
	thread, err := r.Store.FindThread(typed)
	if err != nil {
		return 0, i18n.Errorf("There is no Chain “%s”.", typed)
	}
	turn, err := r.Store.LastTurn(thread.ID)
	if errors.Is(err, store.ErrNotFound) || err == nil && turn.Chain == 0 {
		return 0, i18n.Errorf("This Thread has no receipt yet.")
	}
	return turn.Chain, err
}

// Receipt reads that of a Chain. It lacks what happened in Threads that have been deleted, apart from the cost.
func (r *Receipts) Receipt(ctx context.Context, chain int64) (Receipt, error) {
	changed, err := r.Reviews.Turns(ctx, store.Work{Chain: chain})
	if err != nil {
		return Receipt{}, err
	}
	history, err := r.Store.ChainHistory(chain)
	if err != nil {
		return Receipt{}, err
	}
	if len(history.Turns) == 0 {
		return Receipt{}, i18n.Errorf("There is no Chain “%s”.", strconv.FormatInt(chain, 10))
	}
	t := newTimeline(history, changed)
	receipt := Receipt{Chain: chain, Events: t.events, Spent: history.Spent, Lasting: t.lasting()}
	slices.SortStableFunc(receipt.Events, func(a, b Event) int { return cmp.Compare(a.Time, b.Time) })
	if len(receipt.Events) > 0 {
		receipt.Title = receipt.Events[0].Text
	}
	isCounted := map[string]bool{}
	for _, turn := range history.Turns {
		receipt.Busy = receipt.Busy || turn.State == store.TurnRunning
		if !isCounted[turn.Bot] && !store.IsGroup(turn.Bot) {
			isCounted[turn.Bot] = true
			receipt.Bots = append(receipt.Bots, turn.BotName)
		}
	}
	for _, turn := range changed {
		receipt.CanUndo = receipt.CanUndo || turn.CanUndo && !turn.IsUndone()
		receipt.CanRedo = receipt.CanRedo || turn.CanRedo
	}
	return receipt, nil
}

// NoteVisits records the sites of the pages that a Thread's Bot has been on. It keeps no more of an address than its host.
func (r *Receipts) NoteVisits(thread string, addresses []string) (err error) {
	for _, site := range sitesOf(addresses) {
		deed := store.Deed{Created: store.Time(time.Now().UnixMilli()), Kind: store.Visited, Text: site}
		err = errors.Join(err, r.Store.AddDeed(thread, deed))
	}
	return err
}

// sitesOf has each once, and only those on the web.
func sitesOf(addresses []string) (sites []string) {
	for _, address := range addresses {
		parsed, err := url.Parse(address)
		if err == nil && strings.HasPrefix(parsed.Scheme, "http") && !slices.Contains(sites, parsed.Host) {
			sites = append(sites, parsed.Host)
		}
	}
	return sites
}
