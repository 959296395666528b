package main

import (
	"strings"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) thread() *cobra.Command {
	list := verb("list BOT", i18n.T("List a Bot’s Threads, the latest first"), 1, 1, func(args []string) error {
		return perform(c, client.ListThreads, client.Target{Bot: args[0]}, table(c, func(thread client.Thread) []string {
			return []string{thread.ID, thread.Updated.Format("2006-01-02 15:04"), thread.State, thread.Title}
		}))
	})
	display := verb("show ID", i18n.T("Print a Thread’s Entries and queued Messages"), 1, 1, func(args []string) error {
		return perform(c, client.ShowThread, client.Target{Thread: args[0]}, c.printTranscript)
	})
	stop := verb("stop ID", i18n.T("Stop a Thread’s Turn and hold its queued Messages"), 1, 1, func(args []string) error {
		return perform(c, client.Stop, client.Target{Thread: args[0]}, nil)
	})
	release := verb("release ID", i18n.T("Send the Messages that a Stop held back"), 1, 1, func(args []string) error {
		return perform(c, client.ReleaseQueue, client.Target{Thread: args[0]}, nil)
	})
	return group("thread", i18n.T("Read and control Threads"), list, display, stop, release)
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
		label := entry.Kind
		if entry.State != "done" {
			label += ", " + entry.State
		}
		item(label, entry.Attachments, strings.TrimRight(entry.Text+" "+string(entry.Arguments), " "), entry.Output, entry.Details)
	}
	for _, message := range transcript.Queued {
		item(i18n.Sprintf("queued %s", message.ID), message.Attachments, message.Text)
	}
}
