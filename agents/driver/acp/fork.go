package acp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	sdk "github.com/coder/acp-go-sdk"
	"golang.org/x/mod/semver"

	"omacrew/agents"
	"omacrew/resources/i18n"
)

// A fork point is the id of the reply that ended a Turn. The protocol's own "session/fork" copies a whole session, so
// each Agent has its own way to name such a point.

func (s *session) noteReply(update sdk.SessionUpdate) {
	switch chunk := update.AgentMessageChunk; {
	case chunk != nil && chunk.MessageId != nil:
		s.reply = *chunk.MessageId
	case chunk != nil || update.AgentThoughtChunk != nil || update.ToolCall != nil:
		s.reply = ""
	}
}

func (s *session) announceForkPoint() {
	if s.reply != "" && s.driver.fork != nil {
		s.Emit(agents.ForkPoint{Point: string(s.reply)})
	}
}

// Fork implements [agents.Forker].
func (d *driver) Fork(ctx context.Context, launch agents.Launch, point string) (agents.Forked, error) {
	if d.fork == nil {
		return agents.Forked{}, agents.ErrNoForkPoint
	}
	var forked agents.Forked
	_, err := d.runErrand(ctx, launch, func(ctx context.Context, s *session) (err error) {
		forked, err = d.fork(ctx, s, point)
		return err
	})
	if err != nil {
		return agents.Forked{}, err
	}
	original, told := splitNativeSession(launch.NativeSession)
	if forked.NativeSession == "" || forked.NativeSession == original {
		return agents.Forked{}, errors.New("the fork has no id of its own")
	}
	forked.NativeSession += " " + told
	return forked, nil
}

// forkAtMessage uses an extension that the adapters of Claude Code and Codex share. An older version would ignore it, and
// copy what comes after the point too.
func forkAtMessage(ctx context.Context, s *session, reply string) (agents.Forked, error) {
	tested := s.driver.pinned.Version()
	if info := s.peer.AgentInfo; info == nil || semver.Compare("v"+info.Version, "v"+tested) < 0 {
		return agents.Forked{}, i18n.Errorf("To fork, %s needs version %s of its adapter.", s.driver.name, tested)
	}
	id, _ := json.Marshal(reply) // it is a string
	meta := sdk.Meta{"jetbrains": fmt.Appendf(nil, `{"air": {"fork": {"version": 1, "messageId": %s}}}`, id)}
	var copied sdk.SessionId
	err := callAbout(ctx, s, "session/fork", meta, func(result opened) { copied = result.SessionID })
	if err != nil {
		return agents.Forked{}, err
	}
	return agents.Forked{NativeSession: string(copied)}, nil
}
