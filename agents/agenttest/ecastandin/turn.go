package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omacrew/agents/agenttest/standin"
)

const (
	contextLimit = 100_000
	// callCost is the price of each call to the model, in dollars.
	callCost = 0.25
)

func (s *server) prompt(p params) json.RawMessage {
	c := s.chats[p.ChatID]
	if c == nil {
		c = &chat{ID: p.ChatID, Title: p.Message, Rules: s.config.rules()}
		s.chats[c.ID] = c
		s.conn.Notify("chat/opened", wire(`{"chatId":%s}`, c.ID))
	}
	if c.login != nil {
		s.takeKey(c, p.Message)
		return wire(`{"chatId":%s,"status":"login"}`, c.ID)
	}
	c.Model, c.Agent, c.variant = cmp.Or(p.Model, c.Model, s.config.defaultModel()), cmp.Or(p.Agent, "code"), p.Variant
	if p.Trust != nil {
		c.Trust = *p.Trust
	}
	if s.config.Chat.AutoSyncSystemPrompt {
		c.Rules = s.config.rules()
	}
	s.clearFinishedTasks(c)
	s.send(c, "user", userText(len(c.Messages), p.Message+"\n"))
	switch command, argument, _ := strings.Cut(p.Message, " "); command {
	case "/login":
		s.beginLogin(c)
	case "/model":
		c.Model = argument
		s.conn.Notify(
			"config/updated",
			wire(`{"chatId":%s,"chat":{"selectModel":%s,"variants":%s}}`, c.ID, c.Model, s.config.variants(c.Model)),
		)
		s.send(c, "system", text("Selected "+c.Model))
		s.finish(c, "idle")
	case "/compact":
		s.run(c, func(ctx context.Context) error { return s.compact(ctx, c) })
	default:
		message := messageOf(p)
		s.run(c, func(ctx context.Context) error { return s.work(ctx, c, s.loop(c), message) })
	}
	return wire(`{"chatId":%s,"model":%s,"status":"prompting"}`, c.ID, c.Model)
}

// pictureTypes are by the extension, which is all that ECA looks at.
var pictureTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp",
}

// messageOf drops a context of the type "image" as ECA does, whose JSON-RPC layer renames the key with its data.
func messageOf(p params) standin.Message {
	message := standin.Message{Role: "user", Text: p.Message}
	for _, given := range p.Contexts {
		switch given.Type {
		case "text":
			message.Text += fmt.Sprintf("\n<context label=%q>%s</context>", given.Label, given.Content)
		case "file":
			data, err := os.ReadFile(given.Path)
			mediaType := pictureTypes[strings.ToLower(filepath.Ext(given.Path))]
			if err == nil && mediaType != "" {
				message.Pictures = append(message.Pictures, standin.Picture{MediaType: mediaType, Data: data})
			}
		}
	}
	return message
}

func (s *server) run(c *chat, work func(context.Context) error) {
	ctx, stop := context.WithCancel(context.Background())
	c.stop = stop
	s.setStatus(c, "running")
	s.send(c, "system", wire(`{"type":"progress","state":"running","text":"Waiting model"}`))
	go func() {
		defer stop()
		s.Lock()
		defer s.Unlock()
		err, status := work(ctx), "idle"
		if ctx.Err() != nil {
			err, status = errors.New("Prompt stopped"), "stopping"
		}
		c.stop, c.steers = nil, nil
		if err != nil {
			s.send(c, "system", text("\n\n"+err.Error()))
		}
		s.save(c)
		s.finish(c, status)
	}()
}

func (s *server) finish(c *chat, status string) {
	s.setStatus(c, status)
	s.send(c, "system", wire(`{"type":"progress","state":"finished"}`))
}

func (s *server) work(ctx context.Context, c *chat, loop standin.Loop, prompt standin.Message) (err error) {
	if loop.Model.Key == "" {
		return errors.New("Error: API key not found.\nMake sure you have provided a key, or use /login.")
	}
	past := slices.Clone(c.Messages[c.Compacted:])
	s.unlocked(func() { err = loop.Run(ctx, past, prompt) })
	return err
}

// loop returns one whose functions take the lock themselves.
func (s *server) loop(c *chat) standin.Loop {
	thinking := false
	think := func(now bool) {
		if now && !thinking {
			s.send(c, "assistant", wire(`{"type":"reasonStarted","id":"r"}`))
		} else if thinking && !now {
			s.send(c, "assistant", wire(`{"type":"reasonFinished","id":"r","totalTimeMs":1}`))
		}
		thinking = now
	}
	return standin.Loop{
		Model: s.config.model(c.Model, c.variant), Tools: s.tools(c),
		System: fmt.Sprintf("You are the %s agent. Workspaces: %s.%s", c.Agent, strings.Join(s.folders, ", "), c.Rules),
		Said: func(words string, thought bool) {
			think(thought)
			if thought {
				s.send(c, "assistant", wire(`{"type":"reasonText","id":"r","text":%s}`, words))
			} else {
				s.send(c, "assistant", text(words))
			}
		},
		Use: func(ctx context.Context, tool standin.Tool, call standin.Call) (standin.Result, bool) {
			s.Lock()
			defer s.Unlock()
			return s.use(ctx, c, tool, call)
		},
		Keep: func(message standin.Message) {
			s.Lock()
			defer s.Unlock()
			c.Messages = append(c.Messages, message)
		},
		Used: func(tokens int) {
			s.Lock()
			defer s.Unlock()
			think(false)
			c.Cost += callCost
			s.send(
				c,
				"system",
				wire(`{"type":"usage","sessionTokens":%s,"sessionCost":%s,"limit":{"context":%s,"output":4096}}`,
					tokens, fmt.Sprintf("%.2f", c.Cost), contextLimit),
			)
		},
		Steered: func() string {
			s.Lock()
			defer s.Unlock()
			added := strings.Join(c.steers, "\n")
			c.steers = nil
			if added != "" {
				s.send(c, "user", text(added+"\n"))
			}
			return added
		},
	}
}

func (s *server) compact(ctx context.Context, c *chat) error {
	loop, before := s.loop(c), len(c.Messages)
	loop.Tools, loop.Said = nil, func(string, bool) {}
	err := s.work(ctx, c, loop, standin.Message{Role: "user", Text: "Summarize the chat so far."})
	if err == nil {
		c.Compacted = before
		s.send(c, "system", text("Compacted chat"))
	}
	return err
}
