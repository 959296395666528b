package eca

import (
	"context"
	"errors"
	"slices"

	"omacrew/agents"
	"omacrew/agents/driver/jsonrpc"
	"omacrew/resources/i18n"
)

// Fork implements [agents.Forker]. A point is the id of a Turn's last Message. ECA forks just after a Message, and gives
// replies no id. So the fork is made at the next Message, which is then rolled back in the copy.
func (a *Agent) Fork(ctx context.Context, launch agents.Launch, point string) (agents.Forked, error) {
	var copied string
	err := a.visit(ctx, launch.Sandbox, launch.Folder, func(ctx context.Context, s *server) error {
		next, err := messageAfter(ctx, s, launch.NativeSession, point)
		if err != nil {
			return err
		}
		jsonrpc.Handle(s.rpc, "chat/opened", func(_ jsonrpc.ID, opened struct{ ChatID string }) {
			if opened.ChatID != launch.NativeSession {
				copied = opened.ChatID
			}
		})
		_, err = request[struct{}](ctx, s, "chat/fork", chatParams{Chat: launch.NativeSession, Content: next})
		if err != nil {
			return err
		}
		if copied == "" {
			return agents.ErrNoForkPoint
		}
		return dropMessage(ctx, s, copied, next)
	})
	return agents.Forked{NativeSession: copied}, err
}

func messagesOf(ctx context.Context, s *server, chat string) (ids []string, err error) {
	items, err := readHistory(ctx, s, chat)
	for _, it := range items {
		if it.Role == "user" && it.ParentChatID == "" && it.Content.ContentID != "" {
			ids = append(ids, it.Content.ContentID)
		}
	}
	return slices.Compact(ids), err
}

func messageAfter(ctx context.Context, s *server, chat, message string) (string, error) {
	ids, err := messagesOf(ctx, s, chat)
	at := slices.Index(ids, message)
	switch {
	case err != nil:
		return "", err
	case at < 0:
		return "", agents.ErrNoForkPoint
	case at == len(ids)-1:
		return "", i18n.Errorf("ECA can fork a chat only before one of its Messages.")
	}
	return ids[at+1], nil
}

// dropMessage takes the last Message out of a chat. It leaves the files alone, which ECA would otherwise roll back too.
func dropMessage(ctx context.Context, s *server, chat, message string) error {
	params := chatParams{Chat: chat, Content: message, Include: []string{"messages"}}
	if _, err := request[struct{}](ctx, s, "chat/rollback", params); err != nil {
		return err
	}
	ids, err := messagesOf(ctx, s, chat)
	if err == nil && slices.Contains(ids, message) {
		err = errors.New("the fork still has the Message that follows it")
	}
	return err
}
