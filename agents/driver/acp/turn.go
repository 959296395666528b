package acp

import (
	"cmp"
	"encoding/base64"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"omacrew/agents"
	"omacrew/agents/driver/jsonrpc"
	"omacrew/resources/i18n"
)

// turn follows the Agent from a Prompt until it rests.
type turn struct {
	prompt agents.Prompt
	// told is the digest of the Instructions that the Agent has once it takes the prompt.
	told                   string
	sent, taken, cancelled bool
	// unanswered counts the prompts and the steering calls that are out.
	unanswered int
	// offer is a steering Prompt that has yet to be sent.
	offer   *agents.Prompt
	failure *agents.Failure
	// failed means that the Agent has reported a failure, whose words are to follow as text.
	failed bool
	// speaking means that the model is in the middle of its reply, which may well have the words of an error.
	speaking bool
	// held is text that may be the Agent's error and not the model's words. What follows it shows which.
	held  string
	reset time.Time
}

func (s *session) begin(prompt agents.Prompt) {
	s.turn, s.reply = &turn{prompt: prompt}, ""
	s.Emit(agents.Break{})
	s.advance()
}

// advance takes whatever step has become possible.
func (s *session) advance() {
	settled, t := s.ready && s.choose(), s.turn
	switch {
	case t == nil:
	case t.sent && t.unanswered == 0:
		s.endTurn()
	case t.sent:
		s.steer()
	case t.cancelled || s.broken != nil:
		t.failure = s.broken
		s.endTurn()
	case settled:
		t.failure = s.refusal()
		if t.failure != nil {
			s.endTurn()
			return
		}
		t.sent = true
		whole := s.instructed(s.withLost(t.prompt))
		if s.launch.NativeSession == "" && s.firstPrompt == "" {
			s.firstPrompt = whole.Text
		}
		s.send(whole)
		s.steer()
	}
}

func (s *session) withLost(prompt agents.Prompt) agents.Prompt {
	if s.lost != "" && !agents.IsCommand(prompt.Text) {
		prompt.Text = "Your record lacks the first message of this conversation, which you have dealt with. It was:\n\n<recap>\n" +
			s.lost + "\n</recap>\n\n" + prompt.Text
		s.lost = ""
	}
	return prompt
}

// instructed puts the Instructions before a Prompt, for an Agent that has no other way to learn of them.
func (s *session) instructed(prompt agents.Prompt) agents.Prompt {
	s.turn.told = s.told
	if s.told == digest(s.launch.Instructions) || agents.IsCommand(prompt.Text) {
		return prompt
	}
	s.turn.told = digest(s.launch.Instructions)
	prompt.Text = "These are your standing instructions. They replace any earlier ones from Omacrew.\n\n<instructions>\n" +
		s.launch.Instructions + "\n</instructions>\n\n" + prompt.Text
	return prompt
}

func (s *session) blocks(prompt agents.Prompt) []sdk.ContentBlock {
	if prompt.Text == agents.CompactCommand {
		prompt.Text = cmp.Or(s.driver.compact, prompt.Text)
	}
	blocks := []sdk.ContentBlock{sdk.TextBlock(prompt.Text)}
	for _, picture := range prompt.Pictures {
		if s.peer.AgentCapabilities.PromptCapabilities.Image {
			blocks = append(blocks, sdk.ImageBlock(base64.StdEncoding.EncodeToString(picture.Data), picture.MediaType))
		}
	}
	return blocks
}

func (s *session) send(prompt agents.Prompt) {
	t := s.turn
	t.unanswered++
	jsonrpc.Call(
		s.rpc,
		"session/prompt",
		sdk.PromptRequest{SessionId: s.id, Prompt: s.blocks(prompt)},
		func(result sdk.PromptResponse, err *jsonrpc.Error) {
			s.count(result)
			t.unanswered--
			switch {
			case err != nil && s.unproven && notFound.MatchString(err.Error()):
				s.Emit(agents.SessionLost{Details: err.Error()})
				return
			case err != nil:
				t.failure = s.failure(i18n.Sprintf("%s ended the Turn with an error.", s.driver.name), err)
				t.failure.FromModel = true
				if strings.Contains(err.Message, strings.TrimSpace(t.held)) || t.failed {
					t.held = ""
				}
			case t.failed || t.held != "" && s.driver.endsErrorsAsUsual:
				t.failure = &agents.Failure{
					Summary:   i18n.T("The model returned an error."),
					Details:   strings.TrimSpace(t.held),
					FromModel: true,
				}
				t.held = ""
			case result.StopReason == sdk.StopReasonRefusal:
				t.failure = &agents.Failure{Summary: i18n.T("The model refused to go on.")}
			case result.StopReason == sdk.StopReasonMaxTokens:
				s.Emit(agents.Notice{Text: i18n.T("The reply reached the model’s length limit."), Warning: true})
			case result.StopReason == sdk.StopReasonMaxTurnRequests:
				s.Emit(
					agents.Notice{
						Text:    i18n.Sprintf("%s reached its limit of steps for one Turn.", s.driver.name),
						Warning: true,
					},
				)
			}
			s.releaseHeld()
			if err == nil && !t.cancelled {
				s.promptTaken()
			}
			s.advance()
		},
	)
}

// promptTaken is called on any sign that the Agent works on the prompt.
func (s *session) promptTaken() {
	if t := s.turn; t != nil && t.sent && !t.taken {
		t.taken, s.told, s.unproven = true, t.told, false
		s.announceSession()
		s.Emit(agents.PromptTaken{})
	}
}

func (s *session) endTurn() {
	t := s.turn
	s.dropInquiries(func(*inquiry) bool { return true })
	s.closeCalls(t.cancelled || t.failure != nil)
	s.turn = nil
	if t.cancelled {
		t.failure = nil
	} else if t.failure != nil && !t.reset.IsZero() {
		t.failure.Reset = t.reset
	}
	if !t.cancelled && t.failure == nil {
		s.announceForkPoint()
	}
	s.Emit(agents.TurnEnded{Failure: t.failure})
}

func (s *session) cancel() {
	if t := s.turn; t != nil {
		t.cancelled = true
		s.retract()
		if t.sent {
			s.rpc.Notify("session/cancel", sdk.CancelNotification{SessionId: s.id})
		}
	}
	s.dropInquiries(func(*inquiry) bool { return true })
	s.advance()
}
