package fork

import (
	"context"
	"errors"
	"maps"
	"slices"

	"omacrew/agents"
	"omacrew/agents/crew"
	"omacrew/agents/launch"
	"omacrew/store"
)

// Method says how the model of a fork learns what came before.
type Method string

// The kinds of Method.
const (
	// Native is the Agent's own fork of its Native Session.
	Native Method = "native"
	// Partly is such a fork from an earlier point, and a recap of the rest.
	Partly Method = "native_and_recap"
	Recap  Method = "recap"
	// Afresh means that nothing came before.
	Afresh Method = "afresh"
)

// past is what the model of a fork is to know.
type past struct {
	method Method
	// natives is for [store.Fork.Natives].
	natives map[string]store.ForkedSession
	// forkers and recapped name the members of a Group whose Agents have forked, and those that get only a recap.
	forkers, recapped []store.Bot
	// agent is the Agent's name, and failure why its own fork was given up.
	agent   string
	failure error
}

// carryPast does so for each member of a Group that has spoken by then. The others hear what was said as they always do.
func (s *Service) carryPast(ctx context.Context, at place) (past, error) {
	if !at.bot.IsGroup() {
		return s.carryOne(ctx, at)
	}
	threads, err := s.config.Store.MemberThreads(at.thread.ID)
	if err != nil {
		return past{}, err
	}
	all := past{method: Afresh, natives: map[string]store.ForkedSession{}}
	for _, member := range at.bot.Members {
		own := slices.IndexFunc(threads, func(thread store.Thread) bool { return thread.Bot == member.ID })
		if own < 0 {
			continue
		}
		one, err := s.carryOne(ctx, place{thread: threads[own], upTo: at.upTo})
		if err != nil {
			return past{}, err
		}
		all.add(member, one)
	}
	hasPast, err := s.config.Store.HeardBetween(at.thread.ID, 0, at.upTo)
	if all.method == Afresh && hasPast {
		all.method = Recap
	}
	return all, err
}

func (p *past) add(member store.Bot, one past) {
	switch one.method {
	case Afresh:
		return
	case Recap:
		p.recapped = append(p.recapped, member)
	case Native, Partly:
		p.forkers = append(p.forkers, member)
	}
	maps.Copy(p.natives, one.natives)
	p.failure = errors.Join(p.failure, one.failure)
	if p.method == Afresh {
		p.method = one.method
	} else if p.method != one.method {
		p.method = Partly
	}
}

// carryOne has the Agent fork its Native Session if it can. Any failure of the Agent leads to a recap.
func (s *Service) carryOne(ctx context.Context, at place) (past, error) {
	hasPast, err := s.config.Store.HeardBetween(at.thread.ID, 0, at.upTo)
	if err != nil || !hasPast {
		return past{method: Afresh}, err
	}
	var aside launch.Aside
	err = s.config.Crew.Do(at.thread, func(*crew.Runner) (err error) {
		aside, err = s.config.Launcher.Aside(at.thread.ID)
		return err
	})
	if err != nil { // the fork's first Turn meets the same obstacle, and says what to do
		return past{method: Recap, failure: err}, ctx.Err()
	}
	forker, canFork := aside.Agent.Agent.(agents.Forker)
	point, err := s.config.Store.LastForkPoint(at.thread.ID, aside.Agent.ID(), at.upTo)
	if !canFork || errors.Is(err, store.ErrNotFound) {
		return past{method: Recap}, nil
	}
	if err != nil {
		return past{}, err
	}
	hasRest, err := s.config.Store.HeardBetween(at.thread.ID, point.Entry, at.upTo)
	if err != nil {
		return past{}, err
	}

	// Without a Thread, the process keeps clear of the files of one that is running.
	aside.Launch.Thread, aside.Launch.NativeSession = "", point.NativeSession
	forked, err := forker.Fork(ctx, aside.Launch, point.Point)
	if err != nil {
		return past{method: Recap, failure: err}, ctx.Err()
	}
	carried := past{method: Native, agent: aside.Agent.Name(), natives: map[string]store.ForkedSession{
		at.thread.ID: {
			ID: forked.NativeSession, InSandbox: aside.Launch.Sandbox != nil, Knows: point.Entry,
			Inherited: totalsOf(forked.Inherited),
		},
	}}
	if hasRest {
		carried.method = Partly
	}
	return carried, nil
}

func totalsOf(used agents.Usage) store.UsageReport {
	return store.UsageReport{
		Usage:        store.Usage{InputTokens: used.InputTokens, OutputTokens: used.OutputTokens, Cost: used.Cost},
		CachedTokens: used.CachedTokens,
	}
}
