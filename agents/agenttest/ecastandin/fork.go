package main

import (
	"crypto/rand"
	"encoding/json"
	"slices"
	"strconv"
)

// userText has the message's place in its chat as its id.
func userText(place int, words string) json.RawMessage {
	return wire(`{"type":"text","contentId":%s,"text":%s}`, strconv.Itoa(place), words)
}

// find returns nil unless the chat has a message of the user's with that id.
func (s *server) find(p params) (_ *chat, place int) {
	c := s.chats[p.ChatID]
	place, err := strconv.Atoi(p.ContentID)
	if c == nil || err != nil || place >= len(c.Messages) || c.Messages[place].Role != "user" {
		return nil, 0
	}
	return c, place
}

// fork keeps the message that is named, and does nothing for one that is unknown.
func (s *server) fork(p params) {
	c, place := s.find(p)
	if c == nil {
		return
	}
	forked := &chat{ID: rand.Text(), Title: c.Title, Model: c.Model, Messages: slices.Clone(c.Messages[:place+1])}
	s.chats[forked.ID] = forked
	s.save(forked)
	s.conn.Notify("chat/opened", wire(`{"chatId":%s,"title":%s}`, forked.ID, forked.Title))
}

func (s *server) rollBack(p params) {
	if c, place := s.find(p); c != nil {
		c.Messages = c.Messages[:place]
		s.save(c)
	}
}
