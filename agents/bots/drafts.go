package bots

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"omacrew/agents"
	"omacrew/agents/access"
	"omacrew/agents/grant"
	"omacrew/store"
)

// Drafts keeps what the person has typed and attached but not sent, and knows what they can type.
type Drafts struct{ config Config }

// NewDrafts returns a Drafts.
func NewDrafts(config Config) *Drafts { return &Drafts{config: config} }

// SaveDraft records the text of a draft. The cursor counts characters.
func (d *Drafts) SaveDraft(at store.Place, text string, cursor int) error {
	return d.config.Store.SaveDraft(at, text, cursor)
}

// OpenDraft returns the draft at a place. That of Quick Ask thereby passes to the Bot, with copies of its attachments,
// since those go with the Bot that they were made for.
func (d *Drafts) OpenDraft(at store.Place) (store.Draft, error) {
	draft, err := d.config.Store.Draft(at)
	if err != nil || draft.Bot == "" || draft.Bot == at.Bot || !at.Quick {
		return draft, err
	}
	for _, attachment := range draft.Attachments {
		if err := d.passOn(attachment, at); err != nil {
			return draft, err
		}
	}
	if err := d.SaveDraft(at, draft.Text, draft.Cursor); err != nil {
		return draft, err
	}
	return d.config.Store.Draft(at)
}

func (d *Drafts) passOn(old store.Attachment, to store.Place) error {
	attachment, err := d.config.copyIn(to.Bot, old.Path)
	if err != nil {
		return err
	}
	attachment.Name = old.Name
	if err := d.config.Store.AddToDraft(to, attachment); err != nil {
		return err
	}
	return d.Detach(old)
}

// SetDraftFolder chooses the folder of a Thread that has not begun.
func (d *Drafts) SetDraftFolder(actor grant.Actor, at store.Place, typed string) error {
	folder, err := d.config.Workspace.ResolveFolder(typed)
	if err != nil {
		return err
	}
	if err := d.config.mayGiveFolders(actor, store.Thread{Bot: at.Bot}, folder); err != nil {
		return err
	}
	return d.config.Store.SetDraftFolder(at, folder)
}

// AttachFile adds our own copy of a file to a draft, so that later changes to the original do not matter.
func (d *Drafts) AttachFile(at store.Place, path string) error {
	return d.add(at, func() (store.Attachment, error) { return d.config.copyIn(at.Bot, path) })
}

// Attach adds content that has no file, such as a pasted picture, to a draft.
func (d *Drafts) Attach(at store.Place, name string, content io.Reader) error {
	return d.add(at, func() (store.Attachment, error) { return d.config.keep(at.Bot, name, content) })
}

func (d *Drafts) add(at store.Place, save func() (store.Attachment, error)) error {
	draft, err := d.config.Store.Draft(at)
	if err != nil {
		return err
	}
	if len(draft.Attachments) >= maxAttachments {
		return tooMany()
	}
	attachment, err := save()
	if err != nil {
		return err
	}
	if err := d.config.Store.AddToDraft(at, attachment); err != nil {
		store.DiscardAttachments(attachment)
		return err
	}
	return nil
}

// Detach removes an attachment from its draft.
func (d *Drafts) Detach(attachment store.Attachment) error {
	return d.config.Store.RemoveFromDraft(attachment.ID)
}

// Commands lists our Skills, and then the commands and Skills that a Bot's Agent has in a folder. Ours come even
// with an error of the Agent's.
func (d *Drafts) Commands(ctx context.Context, nameOrID, folder string) ([]agents.Command, error) {
	bot, err := d.config.Store.FindBotOrGroup(nameOrID)
	if err != nil {
		return nil, err
	}
	if len(bot.Members) > 0 { // a command has nothing before it, not even a mention
		bot = bot.Members[0]
	}
	agent, err := d.config.Roster.Member(bot.Agent)
	if err != nil {
		return nil, err
	}
	commands, err := d.ourSkills(bot)
	lister, ok := agent.Agent.(agents.CommandLister)
	if err != nil || !ok {
		return commands, err
	}
	if folder == "" {
		folder = d.config.Workspace.DefaultFolder(bot)
	}
	if d.config.Workspace.Checkouts.Holds(folder) { // which is not made, or marked as in use, only for this
		if _, err := os.Stat(folder); err != nil {
			return commands, nil //nolint:nilerr // it is absent between the Worker's tasks
		}
	} else if err := d.config.Workspace.EnsureFolder(folder); err != nil {
		return commands, err
	}
	box, err := d.config.Launcher.SandboxOf(access.Subject{Bot: bot, Thread: store.Thread{Folder: folder}})
	if err != nil {
		return commands, err
	}
	own, err := lister.Commands(ctx, folder, box)
	for _, command := range d.withOwnSkills(agent.Name(), own) {
		sameName := func(other agents.Command) bool { return strings.EqualFold(other.Name, command.Name) }
		if !slices.ContainsFunc(commands, sameName) {
			commands = append(commands, command)
		}
	}
	return commands, err
}

// ourSkills lists those that a Bot has from us.
func (d *Drafts) ourSkills(bot store.Bot) ([]agents.Command, error) {
	off, err := d.config.Store.ToolsOff(bot.ID)
	if err != nil {
		return nil, err
	}
	kit := d.config.Launcher.HoldKit(bot, off)
	if kit == nil {
		return nil, nil
	}
	defer kit.Release()
	return kit.Commands(), nil
}

// withOwnSkills adds an Agent's Skills to its commands if those have none of them, as with Gemini. Its model knows
// them by name.
func (d *Drafts) withOwnSkills(agent string, commands []agents.Command) []agents.Command {
	if d.config.OwnSkills == nil {
		return commands
	}
	skills := d.config.OwnSkills(agent)
	for _, skill := range skills {
		runsSkill := func(command agents.Command) bool { return strings.HasSuffix(command.Name, skill.Name) }
		if slices.ContainsFunc(commands, runsSkill) {
			return commands
		}
	}
	return slices.Concat(commands, skills)
}
