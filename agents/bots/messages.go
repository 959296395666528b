package bots

import (
	"cmp"
	"errors"
	"slices"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/agents/crew"
	"omacrew/agents/grant"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
)

// MaxMessageSize is the most text, in bytes, that a Message may hold. Anything longer should be attached.
const MaxMessageSize = 4 << 20

// Messages puts the person's Messages into the queue, changes them there, and waits for their Turns.
type Messages struct{ config Config }

// NewMessages returns a Messages.
func NewMessages(config Config) *Messages { return &Messages{config: config} }

// Outgoing is a Message that has yet to be sent.
type Outgoing struct {
	// Bot is the name or id of a Bot or a Group. Without a Thread, the Message starts a new one.
	Bot, Thread string
	Text        string
	// Files are the absolute paths of files to attach.
	Files []string
	// Folder is where a new Thread is to work, if not in the Bot's own folder.
	Folder string
	// MoreFolders and Selection are those of a new Thread.
	MoreFolders []string
	Selection   choices.Selection
	// Apart gives a new Thread a checkout of its own, of the repository that its folder lies in.
	Apart bool
	// FromDraft makes the Message take the attachments and the folder of the draft there, and replace it. With
	// Quick that is the draft of Quick Ask.
	FromDraft, Quick bool
}

func (o Outgoing) draftPlace(thread store.Thread) store.Place {
	if !o.FromDraft {
		return store.Place{}
	}
	return store.Place{Bot: thread.Bot, Thread: thread.ID, Quick: o.Quick}
}

// Send queues a Message, which is safely on disk when Send returns. During a Turn it steers the Bot if the
// Agent can; otherwise it waits for the next. It answers a call for help. Giving a new Thread its own mode, trust or folders is a grant.
func (m *Messages) Send(actor grant.Actor, outgoing Outgoing) (store.Message, error) {
	text, err := MessageText(outgoing.Text)
	if err != nil {
		return store.Message{}, err
	}
	thread, draft, err := m.destination(actor, outgoing)
	if err != nil {
		return store.Message{}, err
	}
	attached := len(outgoing.Files) + len(draft.Attachments)
	if text == "" && attached == 0 {
		return store.Message{}, i18n.Errorf("The Message is empty.")
	}
	if attached > maxAttachments {
		return store.Message{}, tooMany()
	}
	if err := m.config.checkMentions(thread, text); err != nil {
		return store.Message{}, err
	}
	answering, err := m.config.answeringThreads(thread, text)
	if err != nil {
		return store.Message{}, err
	}
	attachments, err := m.config.attach(thread.Bot, outgoing.Files)
	if err != nil {
		return store.Message{}, err
	}
	if thread.ID == "" && text != "" {
		thread.Title = TitleOf(text)
	} else if thread.ID == "" {
		firstFile := slices.Concat(draft.Attachments, attachments)[0]
		thread.Title = plain.Excerpt(firstFile.Name, titleLength)
	}

	var checkout store.Checkout
	if outgoing.Apart {
		checkout, err = m.config.planApart(actor, &thread)
	}
	if err != nil {
		store.DiscardAttachments(attachments...)
		return store.Message{}, err
	}
	message, err := m.config.Store.EnqueueApart(thread, checkout, text, attachments, outgoing.draftPlace(thread))
	if err != nil {
		store.DiscardAttachments(attachments...)
		return store.Message{}, i18n.Errorf("The Message could not be saved, so it was not sent: %w", err)
	}
	for _, asked := range answering {
		if asked.ID != "" && text != agents.CompactCommand {
			m.config.Help.Replied(asked)
		}
	}
	m.config.Crew.Queued(message.Thread)
	return message, nil
}

// MessageText is what was typed, as a Message holds it.
func MessageText(typed string) (string, error) {
	if len(typed) > MaxMessageSize {
		return "", i18n.Errorf(
			"A Message can hold at most %d MiB of text. Attach it as a file instead.",
			MaxMessageSize>>20,
		)
	}
	return plain.Tidy(typed), nil
}

// destination returns the Thread that a Message goes to, which has no id if it is new, and the draft that it takes.
func (m *Messages) destination(
	actor grant.Actor,
	outgoing Outgoing,
) (thread store.Thread, draft store.Draft, err error) {
	bot, err := m.config.Store.FindBotOrGroup(outgoing.Bot)
	if err != nil {
		return thread, draft, err
	}
	thread.Bot = bot.ID
	if outgoing.Thread != "" {
		thread, err = m.existingThread(bot, outgoing)
		if err != nil {
			return thread, draft, err
		}
	}
	if outgoing.FromDraft {
		draft, err = m.config.Store.Draft(outgoing.draftPlace(thread))
		if err != nil {
			return thread, draft, err
		}
	}
	if thread.ID == "" {
		outgoing.Folder = cmp.Or(outgoing.Folder, draft.Folder)
		thread, err = m.newThread(actor, bot, outgoing)
	}
	return thread, draft, err
}

func (m *Messages) existingThread(bot store.Bot, outgoing Outgoing) (store.Thread, error) {
	thread, err := m.config.Store.FindThread(outgoing.Thread)
	switch {
	case err != nil:
		return thread, err
	case thread.Bot != bot.ID || store.IsMemberThread(thread.ID):
		return thread, i18n.Errorf("Thread %s does not belong to %s.", thread.ID, bot.Name)
	case outgoing.Folder != "":
		return thread, i18n.Errorf("Only a new Thread can be given a folder. Move this one instead.")
	case outgoing.Apart:
		return thread, i18n.Errorf("Only a new Thread can work apart.")
	case outgoing.Selection != choices.Selection{} || len(outgoing.MoreFolders) > 0:
		return thread, i18n.Errorf("Only a new Thread takes its choices with a Message. Change this one first.")
	default:
		return thread, nil
	}
}

func (m *Messages) newThread(actor grant.Actor, bot store.Bot, outgoing Outgoing) (thread store.Thread, err error) {
	if bot.Worker {
		return thread, i18n.Errorf("A Worker has only one Thread.")
	}
	if bot.IsGroup() && (outgoing.Selection != choices.Selection{} || len(outgoing.MoreFolders) > 0) {
		return thread, errOnlyForBots()
	}
	// Even the Bot's own mode is a grant here: the Thread would keep it when the Bot is tightened.
	followsBot := outgoing.Selection.SameApprovals(choices.Selection{})
	if err := actor.MayGrantIf(!followsBot); err != nil {
		return thread, err
	}
	thread = store.Thread{Bot: bot.ID, Folder: m.config.Workspace.DefaultFolder(bot)}
	if outgoing.Folder != "" {
		thread.Folder, err = m.config.Workspace.ResolveFolder(outgoing.Folder)
		if err != nil {
			return thread, err
		}
	}
	// The Bot's own folder needs no grant. If its sandbox cannot have that, the Message waits for another.
	if thread.Folder != m.config.Workspace.DefaultFolder(bot) {
		if err := m.config.mayGiveFolders(actor, store.Thread{Bot: bot.ID}, thread.Folder); err != nil {
			return thread, err
		}
	}
	thread.MoreFolders, err = m.config.tidyMoreFolders(actor, thread, outgoing.MoreFolders)
	if err != nil {
		return thread, err
	}
	thread.Selection, err = m.config.tidySelection(bot, "", outgoing.Selection)
	return thread, err
}

// Continue asks the Bot to take up a Turn that was cut short, in the same Chain. In a Group it asks each such member.
func (m *Messages) Continue(threadID string) error {
	thread, err := m.config.Store.FindThread(threadID)
	if err != nil {
		return err
	}
	cutShort, err := m.config.Store.CutShortMembers(thread.ID)
	if err != nil {
		return err
	}
	if len(cutShort) == 0 {
		cutShort = []string{thread.ID}
	}
	for _, id := range cutShort {
		if err := m.config.Store.EnqueueFrom("", id, i18n.T("Continue where you left off.")); err != nil {
			return err
		}
		m.config.Crew.Queued(id)
	}
	return nil
}

// Compact queues a Message that makes the Agent summarise the Thread's Native Session, to make room.
func (m *Messages) Compact(threadID string) (store.Message, error) {
	thread, err := m.config.Store.FindThread(threadID)
	if err != nil {
		return store.Message{}, err
	}
	agent, err := m.config.agentOf(thread.Bot)
	if err != nil {
		return store.Message{}, err
	}
	if !agent.Probed().Capabilities.Compact {
		return store.Message{}, i18n.Errorf("%s cannot compact a Thread.", agent.Name())
	}
	return m.Send(grant.Actor{}, Outgoing{Bot: thread.Bot, Thread: thread.ID, Text: agents.CompactCommand})
}

// TakeOffer does what a notice offers, unless that [store.Offer.NeedsWindow].
func (m *Messages) TakeOffer(threadID string, offer store.Offer) error {
	var err error
	if offer == store.OfferCarryOn {
		err = m.config.Limits.CarryOnAtReset(threadID, true)
	} else {
		err = m.Continue(threadID)
	}
	if err != nil {
		return err
	}
	return m.config.markRead(threadID)
}

// EditMessage replaces the text of a queued Message, which keeps its place.
func (m *Messages) EditMessage(id int64, typed string) error {
	text, err := MessageText(typed)
	if err != nil {
		return err
	}
	return m.amend(id, func() error {
		message, err := m.config.Store.Message(id)
		if err != nil {
			return err
		}
		if message.Turn == 0 && text == "" && len(message.Attachments) == 0 {
			return i18n.Errorf("The Message is empty.")
		}
		if message.Cue != 0 {
			return i18n.Errorf(
				"That Message is in the transcript already. Remove %s from the line, or send another.",
				message.Member,
			)
		}
		thread, err := m.config.Store.Thread(message.Thread)
		if err != nil {
			return err
		}
		if err := m.config.checkMentions(thread, text); err != nil {
			return err
		}
		return m.config.Store.EditMessage(id, text)
	})
}

// RemoveMessage takes a Message out of the queue.
func (m *Messages) RemoveMessage(id int64) error {
	return m.amend(id, func() error { return m.config.Store.RemoveMessage(id) })
}

func (m *Messages) amend(id int64, change func() error) (err error) {
	defer func() {
		if errors.Is(err, store.ErrNotFound) {
			err = i18n.Errorf("That Message is no longer queued.")
		}
	}()
	message, err := m.config.Store.Message(id)
	if err != nil {
		return err
	}
	thread, err := m.config.Store.Thread(message.Thread)
	if err != nil {
		return err
	}
	return m.config.Crew.Amend(thread, id, change)
}

// ReleaseQueue sends the Messages that a Stop held back.
func (m *Messages) ReleaseQueue(threadID string) error {
	return m.config.changeThread(threadID, func(thread store.Thread) error {
		return m.config.Crew.Do(thread, func(*crew.Runner) error { return m.config.Store.HoldQueue(thread.ID, false) })
	})
}
