package acp

import (
	"cmp"
	"fmt"
	"omacrew/resources/plain"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/resources/i18n"
)

// strayPause ends text that comes between Turns, as from work in the background. No other end is announced.
const strayPause = 2 * time.Second

// transcript is what updates refer back to.
type transcript struct {
	calls map[sdk.ToolCallId]*toolCall
	// message is the id of the one that is streaming, where the Agent gives ids.
	message sdk.MessageId
	// reply is that id while the words of that message are the last that the model has done, and otherwise empty.
	reply sdk.MessageId
	// shown counts the calls that are ours, and compaction is the last that was told of.
	shown      int
	compaction sdk.CompactionId
	stray      *time.Timer
	// firstPrompt is that of a Native Session which this process has begun, and empty for one that it has resumed.
	firstPrompt string
}

func (s *session) updated(notification sdk.SessionNotification) {
	update := notification.Update
	switch {
	case s.id != "" && notification.SessionId != s.id:
	case s.launch.errand != nil:
		s.retold(update)
	case update.AvailableCommandsUpdate != nil:
		s.commands = []agents.Command{}
		for _, command := range update.AvailableCommandsUpdate.AvailableCommands {
			if !s.driver.isInternal(command.Name) {
				s.commands = append(s.commands, agents.Command{Name: command.Name, Description: command.Description})
			}
		}
		s.driver.commands.Store(s.launch.Folder, s.commands)
	case update.Notice != nil:
		s.Emit(
			agents.Notice{
				Text:    update.Notice.Title,
				Details: text(update.Notice.Description),
				Warning: update.Notice.Severity != sdk.NoticeSeverityInfo,
			},
		)
	case update.UserMessageChunk != nil:
		if retold, _ := split(update.UserMessageChunk.Content); s.driver.lostMessage != nil {
			s.lost = cmp.Or(s.lost, s.driver.lostMessage(retold))
		}
	case !s.ready || s.unproven && (s.turn == nil || !s.turn.sent) && update.ConfigOptionUpdate == nil &&
		update.CurrentModeUpdate == nil:
		// The retelling of a resumed session, which has gaps. We have our own.
	case update.CurrentModeUpdate != nil:
		s.noticeSwitch(func() { s.setCurrent(choices.Mode, string(update.CurrentModeUpdate.CurrentModeId)) })
	case update.ConfigOptionUpdate != nil:
		s.noticeSwitch(func() { s.readOptions(update.ConfigOptionUpdate.ConfigOptions) })
	case update.UsageUpdate != nil:
		s.used(update.UsageUpdate)
	case update.SessionInfoUpdate != nil:
		if meta, _ := update.SessionInfoUpdate.Meta.Value(); s.turn != nil && s.driver.readInfo != nil {
			s.driver.readInfo(s, meta)
		}
		if title, _ := update.SessionInfoUpdate.Title.Value(); s.isOwnTitle(title) {
			s.Emit(agents.Titled{Title: title})
		}
	default:
		s.worked(update)
	}
}

// isOwnTitle tells a title that the Agent has thought of from the start of the first prompt, which it gives until it has one.
// That may be our words and not the person's.
func (t *transcript) isOwnTitle(title string) bool {
	const compared = 30
	start := strings.TrimRight(plain.Excerpt(title, compared), ".…")
	return t.firstPrompt != "" && !strings.Contains(plain.OneLine(t.firstPrompt), start)
}

// worked handles the updates that make Entries.
func (s *session) worked(update sdk.SessionUpdate) {
	if s.saysOwnWords(update) {
		return
	}
	s.releaseHeld()
	if s.turn != nil {
		s.turn.speaking = update.AgentMessageChunk != nil
	}
	s.promptTaken()
	s.noteReply(update)
	switch {
	case update.AgentMessageChunk != nil:
		s.said(update.AgentMessageChunk.MessageId, update.AgentMessageChunk.Content, false)
		if s.driver.tokensInChunks {
			s.countChunk(update.AgentMessageChunk.Meta)
		}
	case update.AgentThoughtChunk != nil:
		s.said(update.AgentThoughtChunk.MessageId, update.AgentThoughtChunk.Content, true)
	case update.ToolCall != nil:
		s.callUpdated(asUpdate(update.ToolCall))
	case update.ToolCallUpdate != nil:
		u := update.ToolCallUpdate
		s.callUpdated(sdk.ToolCallUpdate{
			ToolCallId: u.ToolCallId,
			Content:    u.Content,
			Kind:       u.Kind,
			Name:       u.Name,
			RawInput:   u.RawInput,
			RawOutput:  u.RawOutput,
			Status:     u.Status,
			Title:      u.Title,
			Meta:       u.Meta,
		})
	case update.Plan != nil:
		var steps []agents.Step
		for _, entry := range update.Plan.Entries {
			steps = append(steps, agents.Step{Text: entry.Content, Done: entry.Status == sdk.PlanEntryStatusCompleted})
		}
		s.showPlan(steps)
	case update.CompactionUpdate != nil:
		s.compacted(update.CompactionUpdate)
	}
	if s.turn != nil && s.turn.offer != nil {
		s.advance()
	}
}

// saysOwnWords takes text that is, or may be, the Agent's own and not the model's. That is no sign that the prompt has
// reached the model.
func (s *session) saysOwnWords(update sdk.SessionUpdate) bool {
	var words string
	switch {
	case update.AgentMessageChunk != nil:
		words, _ = split(update.AgentMessageChunk.Content)
	case update.AgentThoughtChunk != nil:
		words, _ = split(update.AgentThoughtChunk.Content)
	default:
		return false
	}
	thinking, t := update.AgentThoughtChunk != nil, s.turn
	switch {
	case s.driver.readText != nil && s.driver.readText(s, words, thinking):
		return true
	case t == nil || thinking:
		return false
	case t.failed:
		t.held += words
		return true
	case s.driver.errorText != nil && s.driver.errorText.MatchString(words) &&
		(!t.speaking || !s.driver.endsErrorsAsUsual):
		s.releaseHeld()
		t.held = words
		return true
	}
	return false
}

// releaseHeld passes on text that has turned out to be the model's.
func (s *session) releaseHeld() {
	if t := s.turn; t != nil && t.held != "" && !t.failed {
		s.Emit(agents.Text{Delta: t.held})
		t.held = ""
	}
}

func (s *session) said(message *sdk.MessageId, content sdk.ContentBlock, thinking bool) {
	if message != nil && *message != s.message {
		s.message = *message
		s.Emit(agents.Break{})
	}
	words, pictures := split(content)
	if pictures != nil {
		s.showCall("image", agents.ToolOutput{Pictures: pictures})
	}
	if words == "" {
		return
	}
	if thinking && s.driver.wholeThoughts {
		words = strings.TrimPrefix(words, "****\n") + "\n\n"
	}
	s.Emit(agents.Text{Delta: words, Thinking: thinking})
	if s.turn != nil || s.launch.errand != nil {
		return
	}
	if s.stray != nil {
		s.stray.Stop()
	}
	s.stray = time.AfterFunc(strayPause, func() {
		s.Post(func() {
			if s.turn == nil {
				s.Emit(agents.Break{})
			}
		})
	})
}

// showCall makes a finished tool call of something that has no other place in a transcript.
func (s *session) showCall(name string, output agents.ToolOutput) {
	s.shown++
	output.ID, output.Done = fmt.Sprint("omacrew-", s.shown), true
	s.Emit(agents.ToolCalled{ID: output.ID, Name: name})
	s.Emit(output)
}

func (s *session) showPlan(steps []agents.Step) {
	if len(steps) > 0 {
		s.showCall("plan", agents.ToolOutput{Plan: steps})
	}
}

func (s *session) used(update *sdk.SessionUsageUpdate) {
	usage := agents.Usage{ContextTokens: update.Used, ContextWindow: update.Size, NewTokens: true}
	if update.Cost != nil && strings.EqualFold(cmp.Or(update.Cost.Currency, "USD"), "USD") {
		usage.Cost = update.Cost.Amount
	}
	s.Emit(usage)

	var limit struct {
		Status   string
		ResetsAt int64
	}
	if update.Meta.Get("_claude/rateLimit", &limit) == nil && limit.Status == "rejected" && limit.ResetsAt > 0 &&
		s.turn != nil {
		s.turn.reset = time.Unix(limit.ResetsAt, 0)
	}
}

// tokens is a count in the shape of Gemini's.
type tokens struct {
	Input  int64 `json:"input_tokens"`
	Output int64 `json:"output_tokens"`
	// Cached is part of Input. It comes only from the protocol's own count.
	Cached int64 `json:"-"`
}

// count adds the tokens that the answer to a prompt reports. Gemini has them in its _meta.
func (s *session) count(result sdk.PromptResponse) {
	var quota struct {
		Count tokens `json:"token_count"`
	}
	_ = result.Meta.Get("quota", &quota) // few have it
	reported := quota.Count
	if used := result.Usage; used != nil {
		reported = tokens{Input: max(used.TotalTokens-used.OutputTokens, used.InputTokens), Output: used.OutputTokens}
		if used.CachedReadTokens != nil {
			reported.Cached = *used.CachedReadTokens
		}
	}
	if reported == (tokens{}) {
		return
	}
	added := reported
	if s.driver.tokensAreTotals && reported.Input >= s.counted.Input {
		added = tokens{Input: reported.Input - s.counted.Input, Output: max(reported.Output-s.counted.Output, 0)}
		added.Cached = max(reported.Cached-s.counted.Cached, 0)
	}
	s.counted = reported
	s.Emit(
		agents.Usage{InputTokens: added.Input, OutputTokens: added.Output, CachedTokens: added.Cached, NewTokens: true},
	)
}

func (s *session) countChunk(meta sdk.Meta) {
	var used struct{ InputTokens, OutputTokens, CachedReadTokens int64 }
	if meta.Get("usage", &used) == nil && used.InputTokens+used.OutputTokens > 0 {
		s.Emit(
			agents.Usage{
				InputTokens:  used.InputTokens,
				OutputTokens: used.OutputTokens,
				CachedTokens: used.CachedReadTokens,
				NewTokens:    true,
			},
		)
	}
}

// retrying passes on a failed model call of the running Turn.
func (s *session) retrying(retry agents.Retrying) {
	if s.turn != nil && s.turn.sent {
		s.turn.speaking = false
		s.Emit(retry)
	}
}

func (s *session) compacted(update *sdk.SessionCompactionUpdate) {
	switch problem, _ := update.Error.Value(); {
	case update.Status == sdk.CompactionStatusCompleted && update.CompactionId != s.compaction:
		s.compaction = update.CompactionId
		s.Emit(agents.Notice{Text: i18n.Sprintf("%s summarised the earlier conversation to make room.", s.driver.name)})
	case update.Status == sdk.CompactionStatusFailed:
		s.Emit(
			agents.Notice{
				Text:    i18n.Sprintf("%s could not summarise the earlier conversation.", s.driver.name),
				Details: problem,
				Warning: true,
			},
		)
	}
}
