package agenttest

import (
	"encoding/json"
	"regexp"
)

// Request is a call to the model, in terms that do not depend on the API.
type Request struct {
	Key    string
	Model  string
	Effort string
	System string
	// Tools names those that the model can call at once, without searching for them or writing a script.
	Tools []string
	// ToolText is their definitions as they were sent.
	ToolText string
	// ToolBytes has the length of each definition, for the chat API only.
	ToolBytes map[string]int
	Messages  []Message
	// Tokens is the size of the whole request.
	Tokens int
	// Bytes is the size of its body.
	Bytes int

	// aside is the answer to a call that an Agent makes for itself, such as for a title. It is nil for any other.
	aside Answer
	// review means that the aside asks whether a tool call may run.
	review bool
	// unstreamed means that the answer is wanted in one piece. Only Anthropic's API can, and only with text.
	unstreamed        bool
	declared          []declaredTool
	failedWithPicture bool
}

// declare adds a tool under the name by which the model calls it.
func (r *Request) declare(name, description string, schema json.RawMessage) {
	r.Tools = append(r.Tools, name)
	r.ToolText += name + "\n" + description + "\n" + string(schema) + "\n"
	r.declared = append(r.declared, declaredTool{name: name, schema: schema})
}

func (r Request) pictures() (all []sentPicture) {
	for _, message := range r.Messages {
		for i, data := range message.Pictures {
			all = append(all, sentPicture{mediaType: message.pictureTypes[i], data: data})
		}
	}
	return all
}

// PictureCount counts the pictures in all of its Messages.
func (r Request) PictureCount() int { return len(r.pictures()) }

// add leaves out a user message that held only what belongs elsewhere.
func (r *Request) add(message Message) {
	if message.Role != User || message.Text != "" || len(message.Pictures) > 0 {
		r.Messages = append(r.Messages, message)
	}
}

// Role says who a [Message] is from.
type Role string

// The roles.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Message is one item of the conversation that the model is shown.
type Message struct {
	Role     Role
	Text     string
	Pictures [][]byte
	// Time is what Omacrew has noted at the end of a user message, and is not part of Text.
	Time string

	pictureTypes []string
}

func (m *Message) addPicture(mediaType string, data []byte) {
	m.Pictures = append(m.Pictures, data)
	m.pictureTypes = append(m.pictureTypes, mediaType)
}

// sincePrompt returns the latest user message and all that follows it.
func (r Request) sincePrompt() []Message {
	for i := len(r.Messages) - 1; i >= 0; i-- {
		if r.Messages[i].Role == User {
			return r.Messages[i:]
		}
	}
	return []Message{{}}
}

// Prompt is the latest user message.
func (r Request) Prompt() Message { return r.sincePrompt()[0] }

// Round counts the model's answers since the latest user message.
func (r Request) Round() (answers int) {
	for _, message := range r.sincePrompt() {
		if message.Role == Assistant {
			answers++
		}
	}
	return answers
}

// Texts lists the text of each message with that role.
func (r Request) Texts(role Role) (texts []string) {
	for _, message := range r.Messages {
		if message.Role == role {
			texts = append(texts, message.Text)
		}
	}
	return texts
}

// LastMessage is the one that the model is to answer.
func (r Request) LastMessage() Message {
	since := r.sincePrompt()
	return since[len(since)-1]
}

var timeNote = regexp.MustCompile(`\n\n<time>(.*)</time>`)

// CutTime takes Omacrew's note of the time out of a prompt.
func CutTime(prompt string) (text, time string) {
	found := timeNote.FindStringSubmatch(prompt)
	if found == nil {
		return prompt, ""
	}
	return timeNote.ReplaceAllString(prompt, ""), found[1]
}
