package agenttest

// Request is a call to the model, in terms that do not depend on the API.
type Request struct {
	Key      string
	Model    string
	Effort   string
	System   string
	Tools    []string
	Messages []Message

	// aside marks a call that an Agent makes for itself, such as for a title.
	aside bool
}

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
