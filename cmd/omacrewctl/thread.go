package main

import (
	"cmp"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) thread() *cobra.Command {
	list := verb("list BOT", i18n.T("List a Bot’s Threads, the latest first"), 1, 1, func(args []string) error {
		return perform(
			c,
			client.ListThreads,
			client.Target{Bot: args[0]},
			table(c, func(thread client.Thread) []string {
				return []string{thread.ID, thread.Updated.Format(minutes), thread.State, thread.Title}
			}),
		)
	})
	display := verb("show ID", i18n.T("Print a Thread’s Entries and queued Messages"), 1, 1, func(args []string) error {
		return perform(c, client.ShowThread, client.Target{Thread: args[0]}, c.printTranscript)
	})
	stop := verb(
		"stop ID",
		i18n.T("Stop a Thread’s Turn and hold its queued Messages"),
		1,
		1,
		func(args []string) error {
			return perform(c, client.Stop, client.Target{Thread: args[0]}, nil)
		},
	)
	release := verb("release ID", i18n.T("Send the Messages that a Stop held back"), 1, 1, func(args []string) error {
		return perform(c, client.ReleaseQueue, client.Target{Thread: args[0]}, nil)
	})
	goOn := verb(
		"continue ID",
		i18n.T("Ask the Bot to go on with a Turn that failed or was cut short"),
		1,
		1,
		func(args []string) error {
			return perform(c, client.Continue, client.Target{Thread: args[0]}, nil)
		},
	)
	rename := verb("rename ID TITLE", i18n.T("Change a Thread’s title"), 2, 2, func(args []string) error {
		return perform(c, client.RenameThread, client.ThreadEdit{Thread: args[0], Value: args[1]}, nil)
	})
	move := verb(
		"move ID FOLDER",
		i18n.T("Let a Thread work in another folder, from a recap"),
		2,
		2,
		func(args []string) error {
			return perform(c, client.MoveThread, client.ThreadEdit{Thread: args[0], Value: absolute(args[1])}, nil)
		},
	)
	read := verb("read ID", i18n.T("Clear a Thread’s unread mark"), 1, 1, func(args []string) error {
		return perform(c, client.MarkRead, client.Target{Thread: args[0]}, nil)
	})
	export := verb("export ID", i18n.T("Print a Thread as Markdown"), 1, 1, func(args []string) error {
		return perform(c, client.ExportThread, client.Target{Thread: args[0]}, func(export client.Export) {
			c.println(strings.TrimSuffix(export.Markdown, "\n"))
		})
	})
	files := verb(
		"files ID",
		i18n.T("List the files that the Bot wrote or downloaded"),
		1,
		1,
		func(args []string) error {
			return perform(c, client.ListFiles, client.Target{Thread: args[0]}, func(files []client.File) {
				for _, file := range files {
					c.println(file.Path)
				}
			})
		},
	)
	summary := i18n.T("Stop Threads and delete them")
	remove := confirmed(verb("delete ID… --yes", summary, 1, math.MaxInt, func(args []string) error {
		return perform(c, client.DeleteThreads, client.ThreadIDs{Threads: args}, c.printDeleted)
	}))
	return group(
		"thread",
		i18n.T("Read and control Threads"),
		list,
		display,
		stop,
		release,
		goOn,
		rename,
		move,
		read,
		c.threadMark("unread", i18n.T("Mark Threads as unread"), "unread", true),
		c.threadMark("pin", i18n.T("Keep Threads at the top of their Bot’s list"), "pinned", true),
		c.threadMark("unpin", i18n.T("Let pinned Threads take their usual place"), "pinned", false),
		c.threadMark("archive", i18n.T("Put Threads out of sight until something happens in them"), "archived", true),
		c.threadMark("unarchive", i18n.T("Bring Threads back from the archive"), "archived", false),
		export,
		files,
		remove,
		c.threadSelect(),
		c.threadCompact(),
		c.threadAlso(),
		c.threadCarryOn(),
		c.threadEndStandIn(),
		c.threadFork(),
		c.threadRetry(),
		c.threadEdit(),
		c.threadTerminal(),
		c.threadTakeBack(),
	)
}

func (c *cli) threadMark(name, summary, mark string, on bool) *cobra.Command {
	return verb(name+" ID…", summary, 1, math.MaxInt, func(args []string) error {
		return perform(c, client.MarkThreads, client.ThreadMark{Threads: args, Mark: mark, On: on}, nil)
	})
}

func (c *cli) printDeleted(deleted client.Deleted) {
	remark(i18n.Plural("Deleted %d Thread.", "Deleted %d Threads.", deleted.Threads) + " " + copiesLast())
}

func copiesLast() string {
	return i18n.T("Deleted text stays for up to seven days in the daily copies of the database, " +
		"and in any copy from before an upgrade or a restore until you clear that.")
}

func (c *cli) threadCompact() *cobra.Command {
	return verb(
		"compact ID",
		i18n.T("Make the Agent summarise a Thread to make room, and wait for that"),
		1,
		1,
		func(args []string) error {
			return c.showSent(call(client.Compact, client.Target{Thread: args[0]}))
		},
	)
}

func (c *cli) threadAlso() *cobra.Command {
	return verb(
		"also ID [FOLDER…]",
		i18n.T("Replace the folders that a Thread works in besides its own"),
		1,
		math.MaxInt,
		func(args []string) error {
			return perform(
				c, client.SetMoreFolders, client.ThreadFolders{Thread: args[0], Folders: allAbsolute(args[1:])}, nil,
			)
		},
	)
}

func (c *cli) threadCarryOn() *cobra.Command {
	var cancel bool
	command := verb(
		"carry-on ID",
		i18n.T("Let the Bot go on when the usage limit that ended its Turn is lifted"),
		1,
		1,
		func(args []string) error {
			return perform(
				c,
				client.CarryOn,
				client.ThreadSwitch{Thread: args[0], On: !cancel},
				func(thread client.Thread) {
					if thread.CarryOn {
						c.println(i18n.Sprintf("The Bot carries on after %s.", thread.LimitReset.Format(minutes)))
					}
				},
			)
		},
	)
	command.Flags().BoolVar(&cancel, "cancel", false, i18n.T("stop waiting"))
	return command
}

func (c *cli) printTranscript(transcript client.Transcript) {
	item := func(label string, attachments []client.Attachment, parts ...string) {
		c.println("\n[" + label + "]")
		for _, part := range parts {
			if strings.TrimSpace(part) != "" {
				c.println(strings.TrimRight(part, "\n"))
			}
		}
		for _, attachment := range attachments {
			c.println(attachment.Name + ": " + attachment.Path)
		}
	}
	c.println(transcript.Title)
	for _, entry := range transcript.Entries {
		label := strings.TrimSpace(entry.Kind + " " + cmp.Or(entry.SenderName, entry.Sender, entry.Member))
		if entry.Sender != "" && entry.Member != "" {
			label += " → " + entry.Member
		}
		if entry.State != "done" {
			label += ", " + entry.State
		}
		item(
			label,
			entry.Attachments,
			strings.TrimRight(entry.Text+" "+string(entry.Arguments), " "),
			entry.Output,
			entry.Diff,
			entry.Details,
			entry.Link,
		)
	}
	for _, message := range transcript.Queued {
		label := i18n.Sprintf("queued %s", message.ID)
		if message.Member != "" {
			label += " → " + message.Member
		}
		item(label, message.Attachments, message.Text)
	}
}
