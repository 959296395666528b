package pi

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"slices"

	"omacrew/agents"
	"omacrew/agents/driver/stdio"
)

// savedEntry is a line of a Native Session's file. The entries form a tree, in which the last is the end of the course
// that is in use.
type savedEntry struct {
	ID, ParentID string
	Message      savedMessage
}

type savedMessage struct {
	Role    string
	Content json.RawMessage
	// These belong to the result of a tool.
	ToolCallID, ToolName string
	IsError              bool
	Details              json.RawMessage
	// These belong to a command that the person has run.
	Command, Output string
}

// Retell implements [agents.Interactive].
func (*Agent) Retell(_ context.Context, launch agents.Launch) ([]agents.Event, error) {
	if isLost(launch.Sandbox, launch.NativeSession) {
		return nil, agents.ErrSessionLost
	}
	session, err := launch.Sandbox.Open(launch.NativeSession)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	course, err := readCourse(io.LimitReader(session, maxSessionSize))
	if err != nil {
		return nil, err
	}
	point, err := pointAtEnd(session)
	return append(retell(course), agents.ForkPoint{Point: point}), err
}

// readCourse returns the entries from the root to the last. It skips a line that is damaged, as Pi does.
func readCourse(session io.Reader) ([]savedEntry, error) {
	lines := bufio.NewScanner(session)
	lines.Buffer(nil, stdio.MaxRecord)
	entries, last := map[string]savedEntry{}, ""
	for lines.Scan() {
		var entry savedEntry
		if json.Unmarshal(lines.Bytes(), &entry) == nil && entry.ID != "" {
			entries[entry.ID], last = entry, entry.ID
		}
	}
	var course []savedEntry
	for entry, found := entries[last]; found; entry, found = entries[entry.ParentID] {
		delete(entries, entry.ID) // so that a circle ends
		course = append(course, entry)
	}
	slices.Reverse(course)
	return course, lines.Err()
}

func retell(course []savedEntry) (events []agents.Event) {
	arguments := map[string]json.RawMessage{}
	for _, entry := range course {
		switch message := entry.Message; message.Role {
		case "user":
			events = append(events, agents.PersonSaid{Text: textOf(message)})
		case "assistant":
			events = append(events, retellReply(message, arguments)...)
		case "toolResult":
			output := agents.ToolOutput{
				ID:     message.ToolCallID,
				Text:   textOf(message),
				Done:   true,
				Failed: message.IsError,
			}
			if !message.IsError {
				addEffect(&output, message.ToolName, arguments[message.ToolCallID], message.Details)
			}
			events = append(events, output)
		case "bashExecution":
			command, _ := json.Marshal(map[string]string{"command": message.Command}) // it holds only a string
			events = append(events,
				agents.PersonSaid{Text: "!" + message.Command},
				toolCalled(entry.ID, "bash", command),
				agents.ToolOutput{ID: entry.ID, Text: message.Output, Done: true})
		}
	}
	return events
}

func textOf(message savedMessage) string {
	var blocks content
	_ = json.Unmarshal(message.Content, &blocks) // it may have none
	text, _ := blocks.split()
	return text
}

// retellReply also notes the arguments of each call, by its id.
func retellReply(message savedMessage, arguments map[string]json.RawMessage) (events []agents.Event) {
	var blocks []struct {
		Type, Text, Thinking, ID, Name string
		Arguments                      json.RawMessage
	}
	_ = json.Unmarshal(message.Content, &blocks) // one that failed may have none
	for _, block := range blocks {
		switch block.Type {
		case "text":
			events = append(events, agents.Text{Delta: block.Text}, agents.Break{})
		case "thinking":
			events = append(events, agents.Text{Delta: block.Thinking, Thinking: true}, agents.Break{})
		case "toolCall":
			arguments[block.ID] = block.Arguments
			events = append(events, toolCalled(block.ID, block.Name, block.Arguments))
		}
	}
	return events
}
