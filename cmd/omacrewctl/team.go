package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func spent(s client.Spent) []string {
	return []string{i18n.Sprintf("%d tokens", s.Tokens), fmt.Sprintf("$%.2f", s.Cost)}
}

// limited adds --limit to a verb that lists.
func limited[R any](
	c *cli,
	usage, summary string,
	list client.Verb[client.Limit, []R],
	row func(R) []string,
) *cobra.Command {
	var limit client.Limit
	command := verb(usage, summary, 0, 0, func([]string) error { return perform(c, list, limit, table(c, row)) })
	command.Flags().IntVar(&limit.Limit, "limit", 50, i18n.T("list at most this many"))
	return command
}

func (c *cli) team() *cobra.Command {
	var finished client.Limit
	list := verb(
		"list",
		i18n.T("List the Workers that have not finished, each below its parent, and those whose files are kept"),
		0,
		0,
		func([]string) error {
			return perform(c, client.ListWorkers, finished, func(workers []client.Worker) {
				table(c, workerRow)(inTreeOrder(workers))
			})
		},
	)
	list.Flags().IntVar(&finished.Limit, "recent", 0, i18n.T("also list this many of the latest, finished or not"))
	log := limited(
		c,
		"log",
		i18n.T("Print what Bots did and why, the latest first"),
		client.ListActions,
		func(a client.Action) []string {
			return []string{a.Time.Format(minutes), a.Bot, a.Action, a.Reason}
		},
	)
	summary := i18n.T("Delete the kept copies of Workers with everything in them. Only their branches stay")
	discard := confirmed(verb("discard WORKER… --yes", summary, 1, math.MaxInt, func(args []string) error {
		var discarded []client.Worker
		for _, worker := range args {
			one, err := call(client.DiscardFiles, client.Target{Bot: worker})
			if err != nil {
				return err
			}
			discarded = append(discarded, one)
		}
		return show(c, discarded, nil, nil)
	}))
	return group("team", i18n.T("Look at the Workers that Bots have spawned"), list, log, discard)
}

func workerRow(w client.Worker) []string {
	row := append(
		[]string{w.ID, strings.Repeat("· ", w.Depth-1) + w.Name, w.Health, w.Project, w.Status},
		spent(w.Spent)...)
	if w.Kept {
		row = append(row, i18n.Sprintf("%s kept in %s", size(w.Size), w.Worktree))
	}
	return row
}

func inTreeOrder(workers []client.Worker) (ordered []client.Worker) {
	listed, children := map[string]bool{}, map[string][]client.Worker{}
	for _, worker := range workers { // which come oldest first, and so after their parents
		listed[worker.ID] = true
		if !listed[worker.Parent] {
			worker.Parent = ""
		}
		children[worker.Parent] = append(children[worker.Parent], worker)
	}
	var add func(parent string)
	add = func(parent string) {
		for _, worker := range children[parent] {
			ordered = append(ordered, worker)
			add(worker.ID)
		}
	}
	add("")
	return ordered
}

func (c *cli) chain() *cobra.Command {
	list := limited(
		c,
		"list",
		i18n.T("List the Chains: paused ones, then the latest"),
		client.ListChains,
		func(chain client.Chain) []string {
			return append(
				[]string{chain.ID, chain.State, strconv.Itoa(chain.Mails), chain.Bot, chain.Title},
				spent(chain.Spent)...)
		},
	)
	stop := verb(
		"stop ID",
		i18n.T("Stop all of a Chain’s Turns and Workers, and hold its mail"),
		1,
		1,
		func(args []string) error {
			return perform(c, client.StopChain, client.ChainRef{ID: args[0]}, nil)
		},
	)
	resume := verb("resume ID", i18n.T("Let a paused Chain go on"), 1, 1, func(args []string) error {
		return perform(c, client.ResumeChain, client.ChainRef{ID: args[0]}, nil)
	})
	return group(
		"chain", i18n.T("See and stop all the mail and Workers that stem from one Message"), list, stop, resume,
		c.receipt(), c.undoChain(false), c.undoChain(true),
	)
}

func (c *cli) usage() *cobra.Command {
	var days client.Limit
	var unattended bool
	command := verb(
		"usage",
		i18n.T("List what each Bot used, with its Workers, day by day"),
		0,
		0,
		func([]string) error {
			if unattended {
				return perform(c, client.GetUnattended, client.None{}, func(used client.Unattended) {
					c.println(
						i18n.Plural("%d Turn", "%d Turns", used.Turns) + "  " + strings.Join(spent(used.Spent), "  "),
					)
				})
			}
			return perform(c, client.ListSpending, days, table(c, func(row client.Spending) []string {
				return append([]string{row.Day, row.Bot}, spent(row.Spent)...)
			}))
		},
	)
	command.Flags().IntVar(&days.Limit, "days", 7, i18n.T("how many days to go back, today included"))
	command.Flags().BoolVar(&unattended, "unattended", false, i18n.T("print only what counts against today’s cap"))
	return command
}
