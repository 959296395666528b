package bots

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
)

// Export writes out all that a Thread holds as Markdown, whatever the window hides.
func (t *Threads) Export(threadID string) (string, error) {
	thread, err := t.config.Store.FindThread(threadID)
	if err != nil {
		return "", err
	}
	bot, err := t.config.Store.Bot(thread.Bot)
	if err != nil {
		return "", err
	}
	entries, queue, err := t.config.Store.Transcript(thread.ID)
	if err != nil {
		return "", err
	}

	var doc document
	doc.block("# " + plain.Markdown(thread.Title))
	var speaker string
	for _, entry := range entries {
		name := speakerOf(entry, bot)
		if name != speaker || entry.Kind == store.UserEntry {
			doc.block("## " + name + " · " + entry.Created.Local().Format("2006-01-02 15:04"))
			speaker = name
		}
		body, err := t.config.Store.Body(entry.ID)
		if err != nil {
			return "", err
		}
		doc.entry(entry, body)
	}
	for _, message := range queue {
		if message.Cue != 0 { // which is among the Entries
			continue
		}
		doc.block("## " + i18n.T("Queued"))
		doc.entry(
			store.Entry{Kind: store.UserEntry, Text: message.Text, Attachments: message.Attachments},
			store.Body{},
		)
	}
	return strings.TrimSuffix(doc.String(), "\n"), nil
}

func speakerOf(entry store.Entry, bot store.Bot) string {
	switch {
	case entry.Sender == store.Omacrew:
		return "Omacrew"
	case entry.Sender == store.Member:
		return plain.Markdown(entry.SenderName + " → " + entry.Member)
	case entry.Sender != "":
		return plain.Markdown(entry.SenderName)
	case entry.Kind == store.UserEntry:
		return i18n.T("You")
	default:
		return plain.Markdown(cmp.Or(entry.Member, bot.Name))
	}
}

type document struct{ strings.Builder }

func (d *document) block(text string) {
	text = strings.TrimRight(text, "\n")
	if text != "" {
		d.WriteString(text + "\n\n")
	}
}

// code uses a fence that is longer than any in the text.
func (d *document) code(language, text string) {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	if text != "" {
		d.block(fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence)
	}
}

func (d *document) quote(text string) {
	d.block("> " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n> "))
}

func (d *document) entry(entry store.Entry, body store.Body) {
	switch entry.Kind {
	case store.UserEntry, store.TextEntry:
		if leavesBlockOpen(entry.Text) {
			d.quote(entry.Text) // which closes it
		} else {
			d.block(entry.Text)
		}
	case store.ThinkingEntry:
		d.quote("*" + i18n.T("Thinking") + "*\n\n" + entry.Text)
	case store.NoticeEntry:
		d.quote(plain.Markdown(entry.Text))
	case store.ChangesEntry:
	case store.ToolEntry:
		d.block(strings.TrimSpace("**" + plain.Markdown(entry.Text) + "** " + plain.Markdown(entry.Subject)))
		d.code("json", body.Arguments)
		d.code("diff", body.Diff)
	}
	d.code("", plain.Printed(body.Details))
	switch {
	case entry.State == store.EntryCutOff:
		d.block("*" + i18n.T("Interrupted") + "*")
	case entry.State == store.EntryFailed && entry.Kind == store.ToolEntry:
		d.block("*" + i18n.T("Failed") + "*")
	}

	var list strings.Builder
	for _, step := range entry.Plan {
		box := "[ ]"
		if step.Done {
			box = "[x]"
		}
		fmt.Fprintf(&list, "- %s %s\n", box, plain.Markdown(step.Text))
	}
	for _, attachment := range entry.Attachments {
		fmt.Fprintf(
			&list,
			"- [%s](<%s>)\n",
			plain.Markdown(attachment.Name),
			&url.URL{Scheme: "file", Path: attachment.Path},
		)
	}
	d.block(list.String())
}
