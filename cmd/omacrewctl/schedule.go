package main

import (
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/agents/schedule/when"
	"omacrew/resources/i18n"
)

func (c *cli) schedule() *cobra.Command {
	list := verb("list [BOT]", i18n.T("List them with their next runs"), 0, 1, func(args []string) error {
		return perform(c, client.ListSchedules, client.Target{Bot: optional(args)}, table(c, scheduleRow))
	})
	change := func(usage, summary string, change client.Verb[client.ScheduleRef, client.Schedule]) *cobra.Command {
		return verb(usage, summary, 1, 1, func(args []string) error {
			return perform(c, change, client.ScheduleRef{Schedule: args[0]}, nil)
		})
	}
	history := verb(
		"history SCHEDULE",
		i18n.T("List its runs, the latest first: when each was due, started and finished"),
		1,
		1,
		func(args []string) error {
			return perform(c, client.ListRuns, client.ScheduleRef{Schedule: args[0]}, table(c, runRow))
		},
	)
	return group("schedule", i18n.T("Give Bots Messages at set times. SCHEDULE is an id or a name"),
		c.addSchedule(), list,
		change("remove SCHEDULE", i18n.T("Remove it with its history"), client.RemoveSchedule),
		change("pause SCHEDULE", i18n.T("Start no runs until it is resumed"), client.PauseSchedule),
		change("resume SCHEDULE", i18n.T("Let it go on from now"), client.ResumeSchedule),
		change("run SCHEDULE", i18n.T("Start a run now, without its check"), client.RunSchedule),
		change("silence SCHEDULE", i18n.T("Show no notifications of its runs"), client.SilenceSchedule),
		change("notify SCHEDULE", i18n.T("Show notifications of its runs again"), client.NotifyOfSchedule),
		history, c.keepRuns(), c.deleteRuns(), c.previewSchedule())
}

func (c *cli) keepRuns() *cobra.Command {
	summary := i18n.T("Keep the Threads of only that many runs, or of all")
	return verb("keep SCHEDULE COUNT|all", summary, 2, 2, func(args []string) error {
		keep, err := strconv.Atoi(strings.Replace(lowered(args[1]), "all", "0", 1))
		if err != nil {
			return i18n.Errorf("“%s” is neither a number nor “all”.", args[1])
		}
		return perform(
			c,
			client.KeepRuns,
			client.RunsToKeep{ScheduleRef: client.ScheduleRef{Schedule: args[0]}, Keep: keep},
			nil,
		)
	})
}

func (c *cli) deleteRuns() *cobra.Command {
	summary := i18n.T("Delete its runs’ Threads, except those that are unread or that you wrote in")
	return confirmed(verb("clear SCHEDULE --yes", summary, 1, 1, func(args []string) error {
		return perform(c, client.DeleteRuns, client.ScheduleRef{Schedule: args[0]}, c.printDeleted)
	}))
}

func scheduleRow(s client.Schedule) []string {
	return []string{s.ID, s.Bot, s.Name, s.Rhythm, s.Outlook, s.LastResult}
}

func runRow(run client.Run) []string {
	when := func(t time.Time) string {
		if t.IsZero() {
			return "-"
		}
		return t.Format(minutes)
	}
	if run.Count > 1 {
		run.State += " ×" + strconv.Itoa(run.Count)
	}
	if run.Waiting {
		run.State = "waiting"
	}
	if !run.Retry.IsZero() {
		run.State, run.Note = "failed", run.Note+" "+i18n.Sprintf("Next try: %s.", when(run.Retry))
	}
	return []string{run.State, when(run.Due), when(run.Started), when(run.Finished), run.Thread, run.Note}
}

func whenFlags(command *cobra.Command, typed *client.When) {
	flags := command.Flags()
	flags.StringVar(
		&typed.At,
		"at",
		"",
		i18n.T("once at this time, such as “tomorrow 9am”; with --every, the first run"),
	)
	flags.StringVar(&typed.In, "in", "", i18n.T("as --at, after this long, such as 30m, 2h or 3d"))
	flags.StringVar(
		&typed.Every,
		"every",
		"",
		i18n.T("at this interval, from 1m, or on days such as “weekdays at 8:30”"),
	)
	flags.StringVar(&typed.Cron, "cron", "", i18n.T("by this cron expression, such as “0 9 * * 1-5”"))
	flags.StringVar(&typed.Zone, "zone", "", i18n.T("the time zone, such as Europe/Paris, if not this computer’s"))
	command.MarkFlagsOneRequired("at", "in", "every", "cron")
	command.MarkFlagsMutuallyExclusive("at", "in", "cron")
	command.MarkFlagsMutuallyExclusive("every", "cron")
}

func (c *cli) addSchedule() *cobra.Command {
	var n client.NewSchedule
	var keep int
	var command *cobra.Command
	command = verb("add BOT TEXT", i18n.T("Add a Schedule"), 2, 2, func(args []string) (err error) {
		n.Text, err = c.text(args[1], queuedText)
		if err != nil {
			return err
		}
		n.Bot, n.CheckFolder = args[0], absolute(n.CheckFolder)
		n.Keep = ifGiven(command, "keep", &keep)
		return perform(c, client.AddSchedule, n, func(added client.Schedule) {
			added.Outlook = added.Upcoming
			table(c, scheduleRow)([]client.Schedule{added})
			offerLogin()
		})
	})
	whenFlags(command, &n.When)
	flags := command.Flags()
	flags.StringVar(&n.Name, "name", "", i18n.T("its name, if not the start of TEXT"))
	flags.BoolVar(&n.OneThread, "one-thread", false, i18n.T("keep all runs in one Thread"))
	flags.StringVar(&n.Thread, "thread", "", i18n.T("keep all runs in this Thread"))
	flags.StringVar(
		&n.CheckCommand, "check-command", "", i18n.T("skip a run unless this shell command’s output has changed"),
	)
	flags.StringVar(&n.CheckFolder, "check-folder", "", i18n.T("skip a run unless a file in this folder has changed"))
	flags.IntVar(&keep, "keep", 0, i18n.T("keep the Threads of this many runs, if not 50; 0 keeps all"))
	command.MarkFlagsMutuallyExclusive("check-command", "check-folder")
	return command
}

func (c *cli) previewSchedule() *cobra.Command {
	var preview client.Preview
	command := verb("preview", i18n.T("List the times at which a Schedule would run"), 0, 0, func([]string) error {
		return perform(c, client.PreviewSchedule, preview, func(runs []time.Time) {
			for _, at := range runs {
				c.println(at.Format(time.RFC3339))
			}
			remark(when.NextRuns(runs[:min(len(runs), 5)], time.Now()))
		})
	})
	whenFlags(command, &preview.When)
	command.Flags().StringVar(&preview.From, "from", "", i18n.T("list those after this time, if not now"))
	command.Flags().IntVar(&preview.Count, "count", 5, i18n.T("how many to list"))
	return command
}
