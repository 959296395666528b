package terminal

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"omacrew/agents/prompt"

	"omacrew/agents"
	"omacrew/agents/launch"
	"omacrew/agents/transcript"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// exchangesOf divides a Native Session into Messages, each with all that answers it.
func exchangesOf(retold []agents.Event) (exchanges [][]agents.Event) {
	for _, event := range retold {
		if _, isMessage := event.(agents.PersonSaid); isMessage {
			exchanges = append(exchanges, nil)
		}
		if last := len(exchanges) - 1; last >= 0 {
			exchanges[last] = append(exchanges[last], event)
		}
	}
	return exchanges
}

// digestOf takes in the first words of the answer, since a Message such as "yes" may be sent again.
func digestOf(exchange []agents.Event) string {
	words := exchange[0].(agents.PersonSaid).Text
	for _, event := range exchange {
		if text, isText := event.(agents.Text); isText {
			words += "\x00" + text.Delta
			break
		}
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(words)))
}

func digestsOf(retold []agents.Event) (digests []string) {
	for _, exchange := range exchangesOf(retold) {
		digests = append(digests, digestOf(exchange))
	}
	return digests
}

// saidSince returns the exchanges of a Native Session that are not among the known ones. Counting would not do, since the
// person may have compacted or rewound it.
func saidSince(retold []agents.Event, known []string) (said []agents.Event) {
	unseen := map[string]int{}
	for _, digest := range known {
		unseen[digest]++
	}
	for _, exchange := range exchangesOf(retold) {
		text, digest := exchange[0].(agents.PersonSaid).Text, digestOf(exchange)
		isOurs := prompt.WithoutTimeNote(text) != text // however the Agent has reworded it
		if unseen[digest] <= 0 && !isOurs {
			said = append(said, exchange...)
		}
		unseen[digest]--
	}
	return said
}

// readBack ends a Loan with what was said in the terminal. It returns the Agent's point for the end of that, if there is
// one. The Loan stays only if ctx ends or the store fails.
func (c Config) readBack(ctx context.Context, aside launch.Aside, loan store.Loan) (*agents.ForkPoint, error) {
	agent, isInteractive := aside.Agent.Agent.(agents.Interactive)
	if !isInteractive || aside.Agent.ID() != loan.Agent {
		return nil, c.giveUp(loan, i18n.Errorf("The Bot runs on another Agent now."))
	}
	aside.Launch.Thread, aside.Launch.NativeSession = "", loan.NativeSession
	retold, err := agent.Retell(ctx, aside.Launch)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, c.giveUp(loan, err)
	}
	said := saidSince(retold, loan.Known)
	var point *agents.ForkPoint
	for _, event := range said {
		if found, isPoint := event.(agents.ForkPoint); isPoint {
			point = &found
		}
	}
	entries := transcript.PastEntries(said, aside.Launch.Folder)
	back := notice(store.EntryDone, i18n.T("The Thread is back from the terminal."), "")
	if err := c.endLoan(loan, append(entries, back)); err != nil {
		return nil, err
	}
	return point, nil
}

// giveUp ends a Loan whose Native Session cannot be read, so that the Thread can go on.
func (c Config) giveUp(loan store.Loan, why error) error {
	details := why.Error()
	if failure, isFailure := errors.AsType[*agents.Failure](why); isFailure {
		details += "\n" + failure.Details
	}
	text := i18n.T("The Thread is back from the terminal, but what was said there could not be read.")
	return c.endLoan(loan, []store.WholeEntry{notice(store.EntryFailed, text, details)})
}

func notice(state store.EntryState, text, details string) store.WholeEntry {
	return store.WholeEntry{
		Entry: store.Entry{Kind: store.NoticeEntry, State: state, Text: text},
		Body:  store.Body{Details: details},
	}
}

func (c Config) endLoan(loan store.Loan, entries []store.WholeEntry) error {
	added, err := c.Store.EndLoan(loan, entries)
	if errors.Is(err, store.ErrNotFound) { // it has gone with its Thread
		return nil
	}
	for _, entry := range added {
		c.Bus.Announce(bus.Event{Kind: bus.EntryChanged, Thread: loan.Thread, Entry: entry})
	}
	return err
}
