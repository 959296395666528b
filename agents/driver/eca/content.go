package eca

import (
	"cmp"
	"encoding/json"
	"strconv"

	"omacrew/agents"
	"omacrew/resources/i18n"
)

// received sorts a live item: what steers the Turn is handled here, and what makes Entries by the transcript.
func (s *session) received(it item) {
	t, c := s.turn, it.Content
	switch {
	case it.ChatID == "" && c.Type == "text": // about no chat, as on a broken configuration
		s.notice(c.Text, true)
	case !s.ready || it.ChatID != s.chat && it.ParentChatID == "":
		// The retelling of a resumed chat, or a fork's.
	case c.Type == "usage":
		if it.ChatID == s.chat {
			s.Emit(usageOf(c))
		}
	case c.Type == "metadata":
		if it.ChatID == s.chat && c.Title != "" {
			s.Emit(agents.Titled{Title: c.Title})
		}
	case t == nil || !t.sent:
		if it.ChatID == s.chat && it.Role == "system" && c.Type == "text" {
			s.notice(c.Text, false)
		}
	case it.ChatID != s.chat:
		if c.Type == "progress" && c.State == "finished" {
			s.withdraw(func(asked *inquiry) bool { return asked.chat == it.ChatID })
		}
		s.worked(it)
	default:
		s.receivedInTurn(it)
	}
}

func (s *session) receivedInTurn(it item) {
	t, c := s.turn, it.Content
	if c.Type != "image" {
		s.transcript.flush()
	}
	switch {
	case c.Type == "progress" && c.State == "finished":
		t.finished = t.finished || t.heard
		s.advance()
	case c.Type == "progress":
		s.passOnRemark()
	case c.Type == "text" && it.Role == "system":
		s.passOnRemark()
		t.heard, t.remark = true, c.Text
	case c.Type == "text" && it.Role == "user":
		s.passOnRemark()
		t.message = c.ContentID
		s.echoed(c.Text)
		t.heard = true
		s.advance()
	case c.Type == "url":
		s.passOnRemark()
		s.Emit(agents.Notice{Text: joined(": ", c.Title, c.URL)})
	case c.Type == "hookActionFinished":
		if status := string(c.Status); status != "" && status != "0" {
			var problem string
			_ = json.Unmarshal(c.Error, &problem) // it may have none
			s.Emit(
				agents.Notice{Text: i18n.Sprintf("ECA’s hook “%s” failed.", c.Name), Details: problem, Warning: true},
			)
		}
	case it.Role == "assistant" && (c.ID != "" || c.Type != "toolCalled"): // one without an id clears the last Turn's tasks
		s.passOnRemark()
		s.promptTaken()
		t.rejected = c.Type == "toolCallRejected"
		s.worked(it)
	}
}

// worked handles the model's work, in the chat or in a subagent's.
func (s *session) worked(it item) {
	s.transcript.add(it)
	switch c := it.Content; c.Type {
	case "toolCallRun":
		if c.ManualApproval {
			s.approvalAsked(it)
		}
	case "toolCallRunning", "toolCalled", "toolCallRejected":
		// A question belongs to a call that is running, and an approval to one that is not yet.
		s.withdraw(func(asked *inquiry) bool {
			return asked.chat == it.ChatID && asked.call == c.ID && (asked.approval || c.Type != "toolCallRunning")
		})
	}
}

// usageOf takes sessionTokens as the context in use, which is what ECA holds against the model's limit.
func usageOf(c content) agents.Usage {
	cost, _ := strconv.ParseFloat(c.SessionCost, 64) // a model without prices has none
	return agents.Usage{
		ContextTokens: cmp.Or(c.SessionTokens, c.ContextBreakdown.UsedTokens),
		ContextWindow: cmp.Or(c.Limit.Context, c.ContextBreakdown.ContextLimit),
		Cost:          cost,
	}
}
