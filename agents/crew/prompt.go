package crew

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"omacrew/agents"
	"omacrew/store"
	"omacrew/store/picture"
)

const (
	// maxPictureSide is the most pixels a side that every model provider accepts.
	maxPictureSide = 2000

	recapEntries = 200
	recapSize    = 24_000
)

// promptFor is a Message as the Agent gets it. Every attachment is named with its path, and pictures are also
// shown to the model.
func promptFor(text string, attachments []store.Attachment, capabilities agents.Capabilities) agents.Prompt {
	prompt := agents.Prompt{Text: text}
	if len(attachments) > 0 {
		prompt.Text = strings.TrimLeft(text+"\n\nAttached files:", "\n")
	}
	for _, attachment := range attachments {
		prompt.Text += fmt.Sprintf("\n- %q, saved at %s", attachment.Name, attachment.Path)
		if !attachment.IsPicture() || !capabilities.Pictures {
			continue
		}
		mediaType, data, err := picture.Encoded(attachment.Path, maxPictureSide)
		if err != nil {
			slog.Warn("a picture goes by its path alone", "path", attachment.Path, "error", err)
			continue
		}
		prompt.Pictures = append(prompt.Pictures, agents.Picture{MediaType: mediaType, Data: data})
	}
	return prompt
}

// recap retells the end of a Thread for an Agent that has no record of it. It is empty if the Bot never spoke.
func (c *Crew) recap(thread string, before int64) (string, error) {
	entries, err := c.EntriesBefore(thread, before, recapEntries)
	if err != nil || !slices.ContainsFunc(entries, func(e store.Entry) bool { return e.Kind != store.UserEntry && e.Kind != store.NoticeEntry }) {
		return "", err
	}
	var told string
	for _, entry := range slices.Backward(entries) {
		switch entry.Kind {
		case store.UserEntry:
			told = "Person: " + entry.Text + "\n\n" + told
		case store.TextEntry:
			told = "You: " + entry.Text + "\n\n" + told
		case store.ToolEntry:
			told = "You used " + entry.Text + ": " + entry.Subject + "\n\n" + told
		case store.ThinkingEntry, store.NoticeEntry:
		}
		if len(told) > recapSize {
			told = "…" + strings.ToValidUTF8(told[len(told)-recapSize:], "")
			break
		}
	}
	return "Your own record of this conversation is gone. This is how it went so far:\n\n<recap>\n" + told + "</recap>\n\n", nil
}
