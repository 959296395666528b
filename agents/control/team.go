package control

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"omacrew/agents/control/client"
	"omacrew/store"
)

func (s *Server) handleTeam() {
	reading(s, client.ListWorkers, s.listWorkers)
	tightening(s, client.DiscardFiles, func(_ *call, target client.Target) (client.Worker, error) {
		kept, err := s.Workspace.Checkouts.Find(target.Bot)
		if err != nil {
			return client.Worker{}, err
		}
		discarded := client.Worker{
			ID:       kept.Worker,
			Name:     kept.WorkerName,
			Branch:   kept.Branch,
			Worktree: kept.Path,
			Size:     kept.Size,
		}
		return discarded, s.Workspace.Checkouts.Discard(kept.Path)
	})
	reading(s, client.ListActions, func(_ *call, limit client.Limit) ([]client.Action, error) {
		actions, err := s.Store.Actions(limit.Limit)
		return each(actions, func(a store.Action) client.Action {
			return client.Action{Time: a.Created.Local(), Bot: a.BotName, Action: a.Action, Reason: a.Reason}
		}), err
	})
	reading(s, client.ListChains, func(_ *call, limit client.Limit) ([]client.Chain, error) {
		chains, err := s.Store.Chains(limit.Limit)
		return each(chains, wireChain), err
	})
	tightening(s, client.StopChain, s.changeChain(s.Chains.StopChain))
	granting(s, client.ResumeChain, func(c *call, ref client.ChainRef) (client.Chain, error) {
		return s.changeChain(func(id int64) error { return s.Chains.ResumeChain(c.actor, id) })(c, ref)
	})
	reading(s, client.ListSpending, func(_ *call, days client.Limit) ([]client.Spending, error) {
		spending, err := s.Store.SpendingSince(store.Day(time.Now().AddDate(0, 0, 1-days.Limit)))
		return each(spending, func(row store.Spending) client.Spending {
			return client.Spending{Day: row.Day, Bot: row.BotName, BotID: row.Bot, Spent: client.Spent(row.Spent)}
		}), err
	})
	reading(s, client.GetUnattended, func(*call, client.None) (client.Unattended, error) {
		used, err := s.Store.UnattendedOn(store.Day(time.Now()))
		return client.Unattended{Turns: used.Turns, Spent: client.Spent(used.Spent)}, err
	})
	tightening(s, client.EditMemory, s.editMemory)
}

func (s *Server) listWorkers(_ *call, finished client.Limit) ([]client.Worker, error) {
	kept, keptErr := s.Workspace.Checkouts.Kept()
	workers, workersErr := s.Store.Workers(finished.Limit)
	projects, projectsErr := s.Store.Projects("")
	if err := errors.Join(keptErr, workersErr, projectsErr); err != nil {
		return nil, err
	}
	listed := each(workers, func(w store.Worker) client.Worker { return s.wireWorker(w, projects) })
	for _, checkout := range slices.Backward(kept) {
		place := slices.IndexFunc(listed, func(w client.Worker) bool { return w.Worktree == checkout.Path })
		if place < 0 {
			place, listed = len(listed), append(listed, wireOrphan(checkout))
			if worker, err := s.Store.Worker(checkout.Worker); err == nil {
				listed[place] = s.wireWorker(worker, projects)
			} else if !errors.Is(err, store.ErrNotFound) {
				return nil, err
			}
		}
		listed[place].Kept, listed[place].Size = true, checkout.Size
		listed[place].Branch = cmp.Or(checkout.BranchWithWork(), checkout.Branch)
	}
	return listed, nil
}

// wireOrphan describes a Worker by its files alone.
func wireOrphan(kept store.Checkout) client.Worker {
	return client.Worker{
		ID: filepath.Base(kept.Path), Name: kept.WorkerName, Depth: 1, Health: "deleted",
		Branch: kept.Branch, Worktree: kept.Path,
	}
}

func (s *Server) wireWorker(w store.Worker, projects []store.Project) client.Worker {
	worker := client.Worker{
		ID:       w.Bot,
		Name:     w.Name,
		Thread:   w.Thread,
		Parent:   w.Parent,
		Lead:     w.Lead,
		Depth:    w.Depth,
		Chain:    wireID(w.Chain),
		Agent:    w.Agent,
		Task:     w.Task,
		Health:   string(s.Workers.HealthOf(w)),
		Status:   w.Status,
		Branch:   w.Branch,
		Worktree: w.Worktree,
		Spent:    client.Spent(w.Spent),
	}
	if i := slices.IndexFunc(projects, func(project store.Project) bool { return project.ID == w.Project }); i >= 0 {
		worker.Project = projects[i].Name
	}
	return worker
}

func wireChain(c store.Chain) client.Chain {
	return client.Chain{
		ID:      wireID(c.ID),
		Thread:  c.Thread,
		Bot:     c.BotName,
		Title:   c.Title,
		State:   string(c.State),
		Busy:    c.Busy,
		Mails:   c.Mails,
		Workers: c.Workers,
		Updated: c.Updated.Local(),
		Spent:   client.Spent(c.Spent),
	}
}

func (s *Server) changeChain(change func(int64) error) func(*call, client.ChainRef) (client.Chain, error) {
	return func(_ *call, ref client.ChainRef) (client.Chain, error) {
		chain, err := s.Store.FindChain(ref.ID)
		if err == nil {
			err = change(chain.ID)
		}
		if err == nil {
			chain, err = s.Store.Chain(chain.ID)
		}
		return wireChain(chain), err
	}
}

func (s *Server) editMemory(_ *call, edit client.MemoryEdit) (memory client.Memory, err error) {
	bot, err := s.Store.FindBot(edit.Bot)
	if err == nil {
		memory.Text, err = s.Store.Memory(bot.ID)
	}
	switch {
	case err != nil || edit.Text == nil:
	case edit.Append:
		memory.Text, err = s.Memories.Remember(bot.ID, "", *edit.Text)
	default:
		memory.Text, err = s.Memories.SaveMemory(bot.ID, memory.Text, *edit.Text)
	}
	return memory, err
}
