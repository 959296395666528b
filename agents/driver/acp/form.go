package acp

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"omacrew/agents"
	"omacrew/agents/driver/jsonrpc"
	"omacrew/resources/i18n"
)

// otherSuffix ends the name of the field that Claude Code adds to each of its questions for a typed answer.
const otherSuffix = "_custom"

// form is an elicitation. One shape for all its fields reads more simply than the SDK's union.
type form struct {
	Mode, Message   string
	ToolCallID      sdk.ToolCallId
	RequestedSchema struct {
		Properties map[string]field
		Required   []string
	}
}

type field struct {
	Type, Title, Description string
	enumeration
	Items enumeration
}

type enumeration struct {
	Enum         []string
	OneOf, AnyOf []struct{ Const, Title, Description string }
}

type formAnswer struct {
	Action  string                                 `json:"action"`
	Content map[string]sdk.ElicitationContentValue `json:"content,omitzero"`
}

// formRequested asks for the fields one by one, in the order of their names.
func (s *session) formRequested(id jsonrpc.ID, f form) {
	if f.Mode != "form" {
		s.rpc.Fail(id, jsonrpc.InvalidParams, "only forms are supported")
		return
	}
	fields, content := f.RequestedSchema.Properties, map[string]sdk.ElicitationContentValue{}
	var questions []question
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if of, isOther := strings.CutSuffix(name, otherSuffix); !isOther || fields[of].Type == "" {
			questions = append(questions, f.question(name, content))
		}
	}
	switch len(questions) {
	case 0:
		questions = []question{{Asked: agents.Asked{Approval: true, Summary: f.Message}}}
	case 1: // the message is then the question, and the field's own words a hint
		only := &questions[0]
		only.Summary, only.Details = f.Message, strings.TrimSpace(only.Summary+"\n"+only.Details)
	default:
		questions[0].Details = strings.TrimSpace(f.Message + "\n" + questions[0].Details)
	}
	s.ask(id, f.ToolCallID, questions, func(end ending) {
		answer := formAnswer{Action: [...]string{agreed: "accept", declined: "decline", dropped: "cancel"}[end]}
		if end == agreed {
			answer.Content = content
		}
		s.rpc.Respond(id, answer)
	})
}

// question returns one that puts its answer into content.
func (f form) question(name string, content map[string]sdk.ElicitationContentValue) question {
	field := f.RequestedSchema.Properties[name]
	_, freeform := f.RequestedSchema.Properties[name+otherSuffix]
	choices, notes := field.options()
	asked := agents.Asked{
		Summary: cmp.Or(field.Description, field.Title, name),
		Options: choices.names, OptionNotes: notes, Freeform: freeform, Multiple: field.Type == "array",
	}
	return question{Asked: asked, take: func(reply agents.Reply) (err error) {
		chosen := choices.values(reply.Chosen)
		if freeform && reply.Text != "" {
			content[name+otherSuffix] = sdk.NewElicitationContentValueString(reply.Text)
		} else if len(chosen) == 0 && reply.Text != "" {
			chosen = []string{reply.Text}
		}
		switch {
		case len(chosen) > 0:
			content[name], err = field.value(chosen)
		case slices.Contains(f.RequestedSchema.Required, name):
			err = i18n.Errorf("This needs an answer.")
		}
		if err != nil {
			delete(content, name)
		}
		return err
	}}
}

// options also returns what the Agent says about each, or nil if it says nothing.
func (f field) options() (choices options, notes []string) {
	if f.Type == "boolean" {
		choices.add(i18n.T("Yes"), "true")
		choices.add(i18n.T("No"), "false")
	}
	for _, value := range slices.Concat(f.Enum, f.Items.Enum) {
		choices.add(value, value)
	}
	notes = make([]string, len(choices.names))
	for _, option := range slices.Concat(f.OneOf, f.AnyOf, f.Items.OneOf, f.Items.AnyOf) {
		choices.add(option.Title, option.Const)
		notes = append(notes, option.Description)
	}
	if cmp.Or(notes...) == "" {
		return choices, nil
	}
	return choices, notes
}

func (f field) value(given []string) (sdk.ElicitationContentValue, error) {
	switch first := strings.TrimSpace(given[0]); f.Type {
	case "array":
		return sdk.NewElicitationContentValueStringArray(given...), nil
	case "boolean":
		return sdk.NewElicitationContentValueBoolean(first == "true"), nil
	case "integer":
		if n, err := strconv.ParseInt(first, 10, 64); err == nil {
			return sdk.NewElicitationContentValueInteger(n), nil
		}
		return sdk.ElicitationContentValue{}, i18n.Errorf("“%s” is not a whole number.", first)
	case "number":
		if n, err := strconv.ParseFloat(first, 64); err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) {
			return sdk.NewElicitationContentValueNumber(n), nil
		}
		return sdk.ElicitationContentValue{}, i18n.Errorf("“%s” is not a number.", first)
	}
	return sdk.NewElicitationContentValueString(given[0]), nil
}
