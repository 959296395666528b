package eca

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"omacrew/agents"
	"omacrew/agents/driver/jsonrpc"
	"omacrew/resources/i18n"
)

// inquiry is an approval or a question that waits for the person.
type inquiry struct {
	id string
	// chat may be a subagent's, and call is the tool call that it is about, if any.
	chat, call string
	// typed marks our own question in a login.
	approval, typed bool
	respond         func(agents.Reply)
}

func everyInquiry(*inquiry) bool { return true }

func (s *session) ask(asked agents.Asked, waiting *inquiry) {
	if s.turn != nil && s.turn.cancelled {
		waiting.respond(agents.Reply{})
		return
	}
	s.inquiries++
	asked.ID = strconv.Itoa(s.inquiries)
	waiting.id, waiting.approval = asked.ID, asked.Approval
	s.asked = append(s.asked, waiting)
	s.Emit(asked)
}

func (s *session) replied(id string, reply agents.Reply) {
	if i := slices.IndexFunc(s.asked, func(asked *inquiry) bool { return asked.id == id }); i >= 0 {
		asked := s.asked[i]
		s.asked = slices.Delete(s.asked, i, i+1)
		asked.respond(reply)
	}
}

// withdraw answers a question even so, since it is a request. An approval that ECA has dropped needs no answer.
func (s *session) withdraw(matches func(*inquiry) bool) {
	s.asked = slices.DeleteFunc(s.asked, func(asked *inquiry) bool {
		if !matches(asked) {
			return false
		}
		if !asked.approval && !asked.typed {
			asked.respond(agents.Reply{})
		}
		s.Emit(agents.Withdrawn{ID: asked.id})
		return true
	})
}

func (s *session) approvalAsked(it item) {
	c := it.Content
	asked := agents.Asked{
		Approval: true, Summary: cmp.Or(c.Summary, i18n.Sprintf("Use %s", c.Name)), Diff: c.Details.unifiedDiff(),
		Options: []string{i18n.T("For the session")},
	}
	if it.ChatID != s.chat {
		asked.Details = i18n.T("A subagent asks for this.")
	}
	// Arguments beside a command, such as its folder, change what it does.
	var arguments map[string]json.RawMessage
	_ = json.Unmarshal(c.Arguments, &arguments) // a tool may take none
	if c.Origin != "mcp" && json.Unmarshal(arguments["command"], &asked.Command) == nil {
		delete(arguments, "command")
	}
	if rest, _ := json.Marshal(arguments); len(arguments) > 0 && asked.Diff == "" {
		if asked.Command == "" {
			var indented bytes.Buffer
			_ = json.Indent(&indented, c.Arguments, "", "  ") // it was decoded above
			asked.Command = indented.String()
		} else {
			asked.Details = joined("\n", asked.Details, string(rest))
		}
	}
	s.ask(asked, &inquiry{chat: it.ChatID, call: c.ID, respond: func(reply agents.Reply) {
		method, params := "chat/toolCallReject", chatParams{Chat: it.ChatID, Call: c.ID}
		if reply.Accepted {
			method = "chat/toolCallApprove"
			if len(reply.Chosen) > 0 {
				params.Save = "session"
			}
		}
		s.rpc.Notify(method, params)
	}})
}

func (s *session) questionAsked(id jsonrpc.ID, q question) {
	s.transcript.flush()
	s.passOnRemark()
	s.withdraw(func(asked *inquiry) bool { return asked.typed })
	asked := agents.Asked{Summary: q.Question, Freeform: q.AllowFreeform == nil || *q.AllowFreeform}
	for _, option := range q.Options {
		asked.Options = append(asked.Options, option.Label)
		asked.OptionNotes = append(asked.OptionNotes, option.Description)
	}
	if cmp.Or(asked.OptionNotes...) == "" {
		asked.OptionNotes = nil
	}
	s.ask(asked, &inquiry{chat: q.ChatID, call: q.ToolCallID, respond: func(reply agents.Reply) {
		if t := s.turn; t != nil && t.login { // which a cancelled question ends
			t.asksFor, t.leaving = "", t.leaving || !reply.Accepted
		}
		response := answer{Cancelled: true}
		if reply.Accepted {
			response = answer{Answer: new(joined("\n", strings.Join(reply.Chosen, ", "), reply.Text))}
		}
		s.rpc.Respond(id, response)
	}})
}
