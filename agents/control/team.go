package control

import (
	"errors"
	"slices"
	"time"

	"omacrew/agents/control/client"
	"omacrew/store"
)

func (s *Server) handleTeam() {
	handle(s, client.ListWorkers, func(_ *call, finished client.Limit) ([]client.Worker, error) {
		workers, err := s.Crew.Workers(finished.Limit)
		projects, failure := s.Crew.Projects("")
		return each(workers, func(w store.Worker) client.Worker { return s.wireWorker(w, projects) }), errors.Join(err, failure)
	})
	handle(s, client.ListActions, func(_ *call, limit client.Limit) ([]client.Action, error) {
		actions, err := s.Crew.Actions(limit.Limit)
		return each(actions, func(a store.Action) client.Action {
			return client.Action{Time: a.Created.Local(), Bot: a.BotName, Action: a.Action, Reason: a.Reason}
		}), err
	})
	handle(s, client.ListChains, func(_ *call, limit client.Limit) ([]client.Chain, error) {
		chains, err := s.Crew.Chains(limit.Limit)
		return each(chains, wireChain), err
	})
	handle(s, client.StopChain, s.changeChain(s.Crew.StopChain))
	handle(s, client.ResumeChain, func(c *call, ref client.ChainRef) (client.Chain, error) {
		if err := s.mayGrant(c); err != nil {
			return client.Chain{}, err
		}
		return s.changeChain(s.Crew.ResumeChain)(c, ref)
	})
	handle(s, client.ListSpending, func(_ *call, days client.Limit) ([]client.Spending, error) {
		spending, err := s.Crew.SpendingSince(store.Day(time.Now().AddDate(0, 0, 1-days.Limit)))
		return each(spending, func(row store.Spending) client.Spending {
			return client.Spending{Day: row.Day, Bot: row.BotName, BotID: row.Bot, Spent: client.Spent(row.Spent)}
		}), err
	})
	handle(s, client.EditMemory, s.editMemory)
}

func (s *Server) wireWorker(w store.Worker, projects []store.Project) client.Worker {
	worker := client.Worker{
		ID: w.Bot, Name: w.Name, Thread: w.Thread, Parent: w.Parent, Lead: w.Lead, Depth: w.Depth, Chain: wireID(w.Chain), Agent: w.Agent, Task: w.Task,
		Health: string(s.Crew.HealthOf(w)), Status: w.Status, Branch: w.Branch, Worktree: w.Worktree, Spent: client.Spent(w.Spent),
	}
	if i := slices.IndexFunc(projects, func(project store.Project) bool { return project.ID == w.Project }); i >= 0 {
		worker.Project = projects[i].Name
	}
	return worker
}

func wireChain(c store.Chain) client.Chain {
	return client.Chain{
		ID: wireID(c.ID), Thread: c.Thread, Bot: c.BotName, Title: c.Title, State: string(c.State), Busy: c.Busy, Mails: c.Mails,
		Updated: c.Updated.Local(), Spent: client.Spent(c.Spent),
	}
}

func (s *Server) changeChain(change func(int64) error) func(*call, client.ChainRef) (client.Chain, error) {
	return func(_ *call, ref client.ChainRef) (client.Chain, error) {
		chain, err := s.Crew.FindChain(ref.ID)
		if err == nil {
			err = change(chain.ID)
		}
		if err == nil {
			chain, err = s.Crew.Chain(chain.ID)
		}
		return wireChain(chain), err
	}
}

func (s *Server) editMemory(_ *call, edit client.MemoryEdit) (memory client.Memory, err error) {
	bot, err := s.Crew.FindBot(edit.Bot)
	if err == nil {
		memory.Text, err = s.Crew.Memory(bot.ID)
	}
	switch {
	case err != nil || edit.Text == nil:
	case edit.Append:
		memory.Text, err = s.Crew.Remember(bot.ID, "", *edit.Text)
	default:
		memory.Text, err = s.Crew.SaveMemory(bot.ID, memory.Text, *edit.Text)
	}
	return memory, err
}
