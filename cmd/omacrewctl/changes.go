package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) changes() *cobra.Command {
	list := verb(
		"list THREAD",
		i18n.T("List the files that each Turn has changed, oldest first"),
		1,
		1,
		func(args []string) error {
			return perform(c, client.ListChanges, client.ChangesScope{Thread: args[0]}, c.printTurns)
		},
	)
	return group(
		"changes", i18n.T("Review, undo, commit and merge what a Thread has changed"),
		list, c.diff(), c.undoTurn(false), c.undoTurn(true), c.commit(), c.push(), c.pullRequest(),
		c.merge(), c.handOver(), c.discard(), c.secondOpinion(),
	)
}

func (c *cli) printTurns(turns []client.TurnChanges) {
	for _, turn := range turns {
		heading := i18n.Sprintf("Turn %s", turn.Turn) + "  " + turn.Time.Format(minutes) + "  " + turn.Summary
		if turn.Undone {
			heading = i18n.Sprintf("%s (undone)", heading)
		}
		c.println(heading)
		table(c, fileRow)(turn.Files)
		for _, line := range turn.Remarks {
			c.println("  " + line)
		}
	}
}

func fileRow(file client.ChangedFile) []string {
	name, lines := file.Path, file.Form
	if file.OldPath != "" {
		name = file.OldPath + " → " + name
	}
	if file.Form == "text" {
		lines = fmt.Sprintf("+%d −%d", file.Added, file.Removed)
	}
	var marks []string
	if file.Undone {
		marks = append(marks, i18n.T("undone"))
	}
	if file.RunsLater {
		marks = append(marks, i18n.T("runs later"))
	}
	if file.Doubtful {
		marks = append(marks, i18n.T("may not be the Bot’s"))
	}
	return []string{"", file.Status, name, lines, strings.Join(marks, ", ")}
}

func (c *cli) diff() *cobra.Command {
	var scope client.ChangesScope
	var uncommitted, apart bool
	summary := i18n.T("Print what the whole Thread has changed, as a patch that “git apply” takes")
	command := verb("diff THREAD", summary, 1, 1, func(args []string) error {
		scope.Thread, scope.Folder = args[0], absolute(scope.Folder)
		if uncommitted {
			scope.Against = "uncommitted"
		} else if apart {
			scope.Against = "apart"
		}
		return perform(c, client.DiffChanges, scope, c.printDiff)
	})
	command.Flags().StringVar(&scope.Turn, "turn", "", i18n.T("only the Turn with this id"))
	command.Flags().BoolVar(
		&uncommitted,
		"uncommitted",
		false,
		i18n.T("all that is uncommitted in its repository instead"),
	)
	command.Flags().BoolVar(&apart, "apart", false, i18n.T("what merging its own copy would bring instead"))
	command.Flags().StringVar(&scope.Folder, "folder", "", i18n.T("the changes in another of its folders"))
	command.MarkFlagsMutuallyExclusive("turn", "uncommitted", "apart")
	return command
}

// printDiff keeps every byte, unless that could drive a terminal.
func (c *cli) printDiff(diff client.Diff) {
	if term.IsTerminal(int(os.Stdout.Fd())) {
		diff.Diff = printable(diff.Diff)
	}
	_, _ = io.WriteString(c.out, diff.Diff) // as with any output
	remark(strings.Join(diff.Remarks, "\n"))
	for _, file := range diff.Files {
		if file.Folder != diff.Folder || file.Form == "unkept" {
			remark(i18n.Sprintf("The patch leaves out %s in %s.", file.Path, file.Folder))
		}
	}
}

func (c *cli) undoTurn(redo bool) *cobra.Command {
	undo := client.Undo{Redo: redo}
	usage, summary := "undo THREAD --yes", i18n.T(
		"Take back what the latest Turn has changed, and keep any later edits",
	)
	if redo {
		usage, summary = "redo THREAD --yes", i18n.T("Put back what was undone of the latest Turn")
	}
	command := c.undoing(usage, summary, &undo, &undo.Thread)
	command.Flags().StringVar(&undo.Turn, "turn", "", i18n.T("only the Turn with this id"))
	command.Flags().BoolVar(&undo.All, "all", false, i18n.T("all of the Thread’s Turns"))
	command.Flags().StringVar(&undo.Since, "since", "", i18n.T("the Turn with this id and all after it"))
	command.MarkFlagsMutuallyExclusive("turn", "since", "all")
	if !redo {
		command.Flags().IntVar(&undo.Hunk, "hunk", 0, i18n.T("only this hunk of one file, counted from 1"))
	}
	return command
}

func (c *cli) undoChain(redo bool) *cobra.Command {
	undo := client.Undo{Redo: redo}
	usage, summary := "undo ID --yes", i18n.T("Take back what all of a Chain’s Turns have changed in files")
	if redo {
		usage, summary = "redo ID --yes", i18n.T("Put back what was undone of a Chain")
	}
	return c.undoing(usage, summary, &undo, &undo.Chain)
}

// undoing is a verb whose argument goes to target. It needs either --yes or --plan.
func (c *cli) undoing(usage, summary string, undo *client.Undo, target *string) *cobra.Command {
	command := verb(usage, summary, 1, 1, func(args []string) error {
		*target = args[0]
		return perform(c, client.UndoChanges, *undo, func(undone client.Undone) { c.printUndone(undone, undo.Plan) })
	})
	command.Flags().StringArrayVar(&undo.Files, "file", nil, i18n.T("only this file or folder; may be repeated"))
	command.Flags().BoolVar(&undo.Plan, "plan", false, i18n.T("only say what would be done"))
	yes := command.Flags().Bool("yes", false, i18n.T("go ahead and change the files"))
	command.PreRunE = func(*cobra.Command, []string) error {
		if !*yes && !undo.Plan {
			return i18n.Errorf("Add --plan to see what this would do, or --yes to go ahead.")
		}
		return nil
	}
	return command
}

func (c *cli) printUndone(undone client.Undone, isPlan bool) {
	restored := i18n.T("Restored:")
	if isPlan {
		restored = i18n.T("Would restore:")
	}
	c.printPaths(restored, undone.Restored)
	c.printPaths(i18n.T("Left alone, since they have changed again or were never kept:"), undone.Conflicts)
	c.printPaths(
		i18n.T("Left alone, since they may not be the Bot’s work. Name one with --file to undo it:"),
		undone.Doubtful,
	)
	remark(strings.Join(undone.Remarks, "\n"))
}

func (c *cli) printPaths(heading string, paths []string) {
	if len(paths) > 0 {
		c.println(heading + "\n  " + strings.Join(paths, "\n  "))
	}
}

func (c *cli) receipt() *cobra.Command {
	summary := i18n.T("Print all that a Chain has caused. A Thread’s id stands for the Chain of its latest Turn")
	return verb("receipt ID", summary, 1, 1, func(args []string) error {
		return perform(c, client.ShowReceipt, client.ChainRef{ID: args[0]}, func(receipt client.Receipt) {
			table(c, func(event client.ReceiptEvent) []string {
				if event.Spent != (client.Spent{}) {
					event.Text = strings.Join(spent(event.Spent), ", ")
				}
				return []string{event.Time.Format(minutes), event.Title, event.Text}
			})(receipt.Events)
			c.println("\n" + strings.Join(append(spent(receipt.Spent), receipt.Bots...), ", "))
			c.printPaths(i18n.T("What cannot be undone:"), receipt.Lasting)
		})
	})
}
