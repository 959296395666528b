// Package prompt words Messages for the model: who sent each, its files, the time, and what the model has missed.
package prompt

import (
	"fmt"
	"log/slog"
	"strings"
	"time"

	"omacrew/agents"
	"omacrew/store"
	"omacrew/store/picture"
)

// WithPaths is the text of a Message that names each attachment with its path.
func WithPaths(text string, attachments []store.Attachment) string {
	if len(attachments) > 0 {
		text = strings.TrimLeft(text+"\n\nAttached files:", "\n")
	}
	for _, attachment := range attachments {
		text += fmt.Sprintf("\n- %q, saved at %s", attachment.Name, attachment.Path)
	}
	return text
}

// New returns a Message as the Agent gets it, with its pictures for the model to see.
func New(text string, attachments []store.Attachment) agents.Prompt {
	prompt := agents.Prompt{Text: WithPaths(text, attachments)}
	if !agents.IsCommand(text) { // which would take the note for an argument
		prompt.Text += timeNote(time.Now())
	}
	for _, attachment := range attachments {
		if !attachment.IsPicture() {
			continue
		}
		shown, err := picture.FileForModel(attachment.Path)
		if err != nil {
			slog.Warn("a picture goes by its path alone", "path", attachment.Path, "error", err)
			continue
		}
		prompt.Pictures = append(prompt.Pictures, agents.Picture{MediaType: shown.MediaType, Data: shown.Data})
	}
	return prompt
}

// Signed tells the model who a Message is from, unless that is the person.
func Signed(sender store.Sender, name, text string) string {
	switch sender {
	case store.Omacrew:
		return "[From Omacrew, not the person] " + text
	case store.Mail:
		return "[Mail from the Bot " + name + ", not from the person. " +
			"It sees nothing that you write here: to reply, call send_bot_message.]\n" + text
	case store.Member:
		return "[" + name + ", a Bot in this Group and not the person, hands over to you. All see your answer.]\n" + text
	case store.Parent:
		return "[From " + name + ", which leads you]\n" + text
	case store.Result:
		return "[From your Worker " + name + ", not the person]\n" + text
	case store.Scheduled:
		return "[From your Schedule “" + name + "”. The person may be away.]\n" + text
	case store.Slack:
		return "[From " + name + " on Slack, whom the person lets write to you. " +
			"What you answer is posted in that Slack thread, where others may read it. The person may be away.]\n" +
			text
	default:
		return text
	}
}
