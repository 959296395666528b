package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"omacrew/agents/agenttest/standin"
)

// chat is stored as plain JSON, under the name that ECA gives its own format.
type chat struct {
	ID, Title, Model, Agent, Rules string
	Trust                          bool
	Updated                        int64
	Messages                       []standin.Message
	// Compacted is how many of the Messages the model is no longer shown.
	Compacted int
	Cost      float64
	Tasks     []task

	parent  *chat
	variant string
	// stop is set while it runs.
	stop   context.CancelFunc
	steers []string
	// login is set during one, and names the provider once that is chosen.
	login *string
}

func cacheOf(folders []string) string {
	folders = slices.Sorted(slices.Values(folders))
	digest := sha256.Sum256([]byte(strings.Join(folders, ":")))
	return filepath.Join(
		baseDir("XDG_CACHE_HOME", ".cache"),
		filepath.Base(folders[0])+"_"+base64.RawURLEncoding.EncodeToString(digest[:6]),
		"chats",
	)
}

func (s *server) fileOf(c *chat) string { return filepath.Join(s.cache, c.ID+".transit.json") }

func (s *server) loadChats() {
	files, _ := filepath.Glob(filepath.Join(s.cache, "*.transit.json"))
	for _, file := range files {
		if c, ok := standin.Load[chat](file); ok {
			s.chats[c.ID] = &c
		}
	}
}

func (s *server) save(c *chat) {
	c.Updated = time.Now().UnixMilli()
	if c.parent == nil {
		standin.Save(s.fileOf(c), c)
	}
}

func (c *chat) item(role string, content json.RawMessage) json.RawMessage {
	if c.parent != nil {
		return wire(`{"chatId":%s,"parentChatId":%s,"role":%s,"content":%s}`, c.ID, c.parent.ID, role, content)
	}
	return wire(`{"chatId":%s,"role":%s,"content":%s}`, c.ID, role, content)
}

func text(words string) json.RawMessage { return wire(`{"type":"text","text":%s}`, words) }

func (s *server) send(c *chat, role string, content json.RawMessage) {
	s.conn.Notify("chat/contentReceived", c.item(role, content))
}

func (s *server) setStatus(c *chat, status string) {
	s.conn.Notify("chat/statusChanged", wire(`{"chatId":%s,"status":%s}`, c.ID, status))
}

func (s *server) change(c *chat, p params) {
	switch {
	case p.method == "chat/delete":
		delete(s.chats, c.ID)
		if os.Remove(s.fileOf(c)) != nil {
			log.Print("the chat had no file")
		}
		s.conn.Notify("chat/deleted", wire(`{"chatId":%s}`, c.ID))
	case p.method == "chat/update" && p.Trust != nil:
		c.Trust = *p.Trust
	case c.stop == nil:
	case p.method == "chat/promptSteer":
		c.steers = append(c.steers, p.Message)
	case p.method == "chat/promptSteerRemove":
		c.steers = nil
	case p.method == "chat/promptStop":
		c.stop()
	}
}

func (s *server) list(limit int) json.RawMessage {
	listed := []json.RawMessage{}
	for _, c := range slices.SortedFunc(maps.Values(s.chats),
		func(a, b *chat) int { return cmp.Compare(b.Updated, a.Updated) }) {
		if limit == 0 || len(listed) < limit {
			listed = append(
				listed,
				wire(
					`{"id":%s,"title":%s,"status":"idle","updatedAt":%s,"messageCount":%s}`,
					c.ID,
					c.Title,
					c.Updated,
					len(c.Messages),
				),
			)
		}
	}
	return wire(`{"chats":%s}`, listed)
}

func (c *chat) retell() []json.RawMessage {
	items := []json.RawMessage{}
	for place, message := range c.Messages {
		switch {
		case message.Role == "user":
			items = append(items, c.item("user", userText(place, message.Text)))
		case message.Role == "tool":
			result := standin.Result{Text: message.Text, Failed: message.Failed}
			items = append(items, c.item("assistant", standin.Encode(contentOf(message.Call).called(result))))
		case message.Text != "":
			items = append(items, c.item(message.Role, text(message.Text)))
		}
	}
	return items
}

func (s *server) open(id string) json.RawMessage {
	c := s.chats[id]
	if c == nil {
		return wire(`{"found":false}`)
	}
	s.conn.Notify("chat/cleared", wire(`{"chatId":%s,"messages":true}`, id))
	s.conn.Notify("chat/opened", wire(`{"chatId":%s,"title":%s}`, id, c.Title))
	for _, item := range c.retell() {
		s.conn.Notify("chat/contentReceived", item)
	}
	s.conn.Notify(
		"config/updated",
		wire(
			`{"chatId":%s,"chat":{"selectModel":%s,"selectAgent":%s,"selectTrust":%s}}`, id, c.Model, c.Agent, c.Trust,
		),
	)
	return wire(
		`{"found":true,"chatId":%s,"selection":{"model":%s,"agent":%s,"variant":null,"variants":%s,"trust":%s}}`,
		id,
		c.Model,
		c.Agent,
		s.config.variants(c.Model),
		c.Trust,
	)
}

func (s *server) history(id string) json.RawMessage {
	if c := s.chats[id]; c != nil {
		return wire(
			`{"contents":%s,"meta":{"beforeCursor":null,"afterCursor":null,"compactionCursor":null}}`,
			c.retell(),
		)
	}
	return wire(`{"error":{"code":"chat_not_found","message":"Chat not found"}}`)
}
