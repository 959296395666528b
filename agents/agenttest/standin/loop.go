// Package standin has what the programs that play an Agent in tests share: a loop over OpenAI's chat API, tools, and
// the Agent's end of JSON-RPC. It uses none of the drivers' code, so that a misreading there does not cancel out.
package standin

import (
	"context"
	"encoding/json"
	"slices"
)

// Message is one item of a conversation, whose Role is "user", "assistant" or "tool".
type Message struct {
	Role, Text string
	Pictures   []Picture
	// Calls are the model's, and Call is the one that a tool's Message answers.
	Calls  []Call
	Call   Call
	Failed bool
}

// Picture is an encoded image.
type Picture struct {
	MediaType string
	Data      []byte
}

// Call is the model's wish to use a tool.
type Call struct {
	ID, Name  string
	Arguments json.RawMessage
}

// Loop is one Turn.
type Loop struct {
	Model  Model
	System string
	Tools  []Tool
	// Said gets each piece of the model's words or thoughts.
	Said func(text string, thinking bool)
	// Use runs a tool, or does not. It reports whether the Turn goes on.
	Use func(context.Context, Tool, Call) (result Result, goOn bool)
	// Keep gets each further Message. The prompt comes first, once the model has answered it.
	Keep func(Message)
	// Used, if set, gets the tokens of each call to the model.
	Used func(tokens int)
	// Steered, if set, returns what the person has added while tools ran.
	Steered func() string
}

// Run calls the model and its tools in turn, until it rests.
func (l Loop) Run(ctx context.Context, past []Message, prompt Message) error {
	messages, kept := append(slices.Clone(past), prompt), len(past)
	add := func(message Message) {
		for messages = append(messages, message); kept < len(messages); kept++ {
			l.Keep(messages[kept])
		}
	}
	for {
		answer, tokens, err := l.Model.complete(ctx, l.System, messages, l.Tools, l.Said)
		if answer.Text != "" || answer.Calls != nil {
			add(answer)
		}
		if err == nil && l.Used != nil {
			l.Used(tokens)
		}
		if err != nil || answer.Calls == nil {
			return err
		}
		goOn := true
		for _, call := range answer.Calls {
			result := Result{Text: "The tool was not run.", Failed: true}
			if i := slices.IndexFunc(l.Tools, func(tool Tool) bool { return tool.Name == call.Name }); i >= 0 && goOn {
				result, goOn = l.Use(ctx, l.Tools[i], call)
			}
			add(Message{Role: "tool", Call: call, Text: result.Text, Pictures: result.Pictures, Failed: result.Failed})
		}
		if !goOn || ctx.Err() != nil {
			return ctx.Err()
		}
		if l.Steered != nil {
			if text := l.Steered(); text != "" {
				add(Message{Role: "user", Text: text})
			}
		}
	}
}
