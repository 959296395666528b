// Package fork gives a Thread another course: a new Thread that knows it up to a point, and nothing after that. To edit
// or retry a Message is to fork just before it, and send it again.
package fork

import (
	"context"
	"errors"
	"omacrew/agents/workspace"
	"slices"

	"omacrew/agents/bots"
	"omacrew/agents/choices"
	"omacrew/agents/crew"
	"omacrew/agents/grant"
	"omacrew/agents/launch"
	"omacrew/agents/workspace/changes"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// Store is the part of [store.Store] that a Service uses.
type Store interface {
	Bot(nameOrID string) (store.Bot, error)
	Entry(id int64) (store.Entry, error)
	EntriesBefore(thread string, before int64, limit int) ([]store.Entry, error)
	FindThread(id string) (store.Thread, error)
	FirstTurnAfter(thread string, entry int64) (int64, error)
	Fork(store.Fork) (store.Forked, error)
	HasUntoldNote(thread, text string, upTo int64) (bool, error)
	HeardBetween(thread string, after, upTo int64) (bool, error)
	LastForkPoint(thread, agent string, upTo int64) (store.ForkPoint, error)
	LastMessage(thread string, upTo int64) (store.Entry, error)
	Leading(thread string) (int, error)
	MemberThreads(thread string) ([]store.Thread, error)
	Queue(thread string) ([]store.Message, error)
	Record(work store.Work) (store.Record, error)
	Threads(bot string) ([]store.Thread, error)
	ToolsAround(thread string, entry int64) (store.ToolsAround, error)
}

// Config is what a Service is made from.
type Config struct {
	Store     Store
	Bus       *bus.Bus
	Crew      *crew.Crew
	Launcher  *launch.Launcher
	Undoer    *changes.Undoer
	Workspace *workspace.Service
}

// Service is safe for concurrent use. Its methods may wait for an Agent's program.
type Service struct{ config Config }

// New returns a Service.
func New(config Config) *Service { return &Service{config: config} }

// Kind says how the new course differs from the earlier one.
type Kind string

// The kinds of fork.
const (
	// Plain keeps an Entry and all before it, and then rests.
	Plain Kind = "fork"
	// Retry sends again the Message that led to an Entry, and Edit sends other words in place of a Message.
	Retry Kind = "retry"
	Edit  Kind = "edit"
)

// Request asks for a fork.
type Request struct {
	Kind   Kind
	Thread string
	// Entry is zero for the last.
	Entry int64
	// Text is that of an Edit. The Message keeps its attachments.
	Text string
	// Undo first takes back what the Thread has changed since that point. Files limits that as in [changes.Request].
	Undo  bool
	Files []string
}

// Result is what a fork has come to.
type Result struct {
	Thread store.Thread
	Method Method
	// Later are the Turns of the earlier course that come after the point. Its Since is zero if there are none.
	Later store.Work
	// Undone is what became of their files, and Left counts those that are still changed.
	Undone changes.Plan
	Left   int
}

// Preview is what the person should know before a fork.
type Preview struct {
	// Message is the one that would be sent again.
	Message store.Entry
	// Stops means that the Bot is working on the earlier course or is about to, and would be stopped.
	Stops bool
	// Undo is what would become of the files that have changed since that point.
	Undo changes.Plan
}

// Preview changes nothing. It needs no Text.
func (s *Service) Preview(ctx context.Context, request Request) (Preview, error) {
	at, err := s.locate(request)
	if err != nil {
		return Preview{}, err
	}
	preview := Preview{Message: at.message}
	preview.Stops, err = s.mustStop(at)
	if err != nil {
		return preview, err
	}
	preview.Undo, err = s.planUndo(ctx, at)
	return preview, err
}

// Fork makes the new Thread. A Retry or an Edit first stops the earlier course, which would work in the same folders.
// The new Thread has the folders and the choices of the other, so it is a grant unless the Bot has those anyway.
func (s *Service) Fork(ctx context.Context, actor grant.Actor, request Request) (Result, error) {
	at, err := s.locate(request)
	if err != nil {
		return Result{}, err
	}
	fork := store.Fork{From: at.thread.ID, UpTo: at.upTo}
	fork.Message, err = messageOf(request, at.message)
	if err != nil {
		return Result{}, err
	}
	if request.Kind == Edit {
		if err := s.config.Workspace.CheckMentions(at.bot, at.thread.Folder, fork.Message.Text); err != nil {
			return Result{}, err
		}
	}
	if err := actor.MayGrantIf(s.exceedsBot(at)); err != nil {
		return Result{}, err
	}
	result, err := s.leave(ctx, request, at)
	if err != nil {
		return result, err
	}
	past, err := s.carryPast(ctx, at)
	if err != nil {
		return result, err
	}
	result.Method, fork.Natives = past.method, past.natives
	fork.Arrival, fork.Departure = arrival(request.Kind, past), departure(request.Kind)
	if at.message.Sender == store.Slack {
		fork.Arrival.Text += " " + i18n.T("The answer is not posted in Slack.")
	}
	fork.Title, err = s.titleOf(request, at, past)
	if err != nil {
		return result, err
	}
	fork.Note, err = s.noteOnFiles(at, result)
	if err != nil {
		return result, err
	}
	result.Thread, err = s.save(at.thread, fork)
	return result, err
}

func messageOf(request Request, original store.Entry) (*store.Message, error) {
	if request.Kind == Plain {
		return nil, nil //nolint:nilnil // nothing is sent
	}
	message := &store.Message{
		Sender: original.Sender, SenderName: original.SenderName, SenderThread: original.SenderThread,
		Text: original.Text, Attachments: original.Attachments,
	}
	if request.Kind == Retry {
		return message, nil
	}
	text, err := bots.MessageText(request.Text)
	if err == nil && text == "" && len(message.Attachments) == 0 {
		err = i18n.Errorf("The Message is empty.")
	}
	message.Text = text
	return message, err
}

// exceedsBot reports whether a new Thread could not be given what this one has without a grant.
func (s *Service) exceedsBot(at place) bool {
	had := slices.Concat([]string{s.config.Workspace.Shared(), at.bot.Folder}, at.bot.Shared)
	folders := slices.Concat([]string{at.thread.Folder}, at.thread.MoreFolders)
	hasOwnFolder := slices.ContainsFunc(folders, func(folder string) bool { return !slices.Contains(had, folder) })
	return hasOwnFolder || !at.thread.Selection.SameApprovals(choices.Selection{})
}

func (s *Service) save(from store.Thread, fork store.Fork) (store.Thread, error) {
	forked, err := s.config.Store.Fork(fork)
	if errors.Is(err, store.ErrNotFound) {
		return store.Thread{}, i18n.Errorf("The Thread has been deleted, so it was not forked.")
	}
	if err != nil {
		return store.Thread{}, err
	}
	s.config.Bus.Announce(bus.Event{Kind: bus.EntryChanged, Bot: from.Bot, Thread: from.ID, Entry: forked.Departure})
	s.config.Crew.Queued(forked.Thread)
	return s.config.Store.FindThread(forked.Thread)
}
