package bots

import (
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"unicode/utf8"

	"omacrew/agents/choices"
	"omacrew/agents/grant"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/resources/userpath"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/store/picture"
)

const (
	// MaxNameLength is the most characters in the name of a Bot.
	MaxNameLength         = 80
	maxInstructionsLength = 100_000
	// avatarSide is enough for the largest avatar on a HiDPI display.
	avatarSide = 256
)

// Bots creates, changes and deletes them.
type Bots struct {
	approvalFollowers
	config Config
	// These are filled while the app is built, and only read afterwards.
	releases, deletions []func(bot string)
	reachFollowers      []func(before, after store.Bot) error
	// editing makes reading, changing and writing a Bot one step.
	editing sync.Mutex
}

// NewBots returns a Bots.
func NewBots(config Config) *Bots { return &Bots{config: config} }

// CreateBot creates a Bot. Its Agent need not be ready yet.
func (b *Bots) CreateBot(actor grant.Actor, bot store.Bot) (store.Bot, error) {
	agent, err := b.config.Roster.Member(bot.Agent)
	if err != nil {
		return bot, err
	}
	bot.Agent, bot.StandIn.Waived = agent.ID(), 0
	if err := b.tidy(actor, store.Bot{}, &bot); err != nil {
		return bot, err
	}
	bot, err = b.config.Store.CreateBot(bot)
	return bot, b.written(bot, err)
}

// EditBot applies edit to a Bot and stores the result. New Instructions, or another Agent by [store.Bot.SetAgent], apply
// from each Thread's next Turn. It fails with a [*LooserError] if that Agent or a stand-in would ask less than the Bot.
func (b *Bots) EditBot(actor grant.Actor, nameOrID string, edit func(*store.Bot)) (store.Bot, error) {
	return b.EditBotWith(actor, nameOrID, Consent{}, edit)
}

// EditBotWith is [Bots.EditBot] after the person has been asked.
func (b *Bots) EditBotWith(
	actor grant.Actor, nameOrID string, consent Consent, edit func(*store.Bot),
) (store.Bot, error) {
	b.editing.Lock()
	defer b.editing.Unlock()
	before, err := b.config.Store.FindBot(nameOrID)
	if err != nil {
		return before, err
	}
	bot := before
	edit(&bot)
	bot.StandIn.Waived = before.StandIn.Waived
	if err := actor.MayGrantIf(widens(before, bot) || consent != Consent{}); err != nil {
		return bot, err
	}
	move, err := b.config.planMove(before, &bot, consent.Agent)
	if err != nil {
		return bot, err
	}
	if err := b.tidy(actor, before, &bot); err != nil {
		return bot, err
	}
	if err := b.config.tidyStandIn(before, &bot, consent.StandIn); err != nil {
		return bot, err
	}
	bot.HasPicture = before.HasPicture && bot.Avatar == before.Avatar
	if move == nil {
		err = b.config.Store.UpdateBot(bot)
	} else {
		err = b.config.Store.ChangeAgent(bot, move.change())
	}
	if err := b.written(bot, err); err != nil {
		return bot, err
	}
	return bot, b.follow(before, bot)
}

// follow brings the running parts in line with a change that is stored.
func (b *Bots) follow(before, after store.Bot) (err error) {
	hasMoved := after.Agent != before.Agent
	if hasMoved || after.Selection != before.Selection {
		b.config.Crew.Reselect(after.ID)
	}
	if hasMoved || after.StandIn != before.StandIn {
		b.config.Limits.ReviewLimits()
	}
	if hasMoved || !after.SameApprovals(before.Selection) {
		err = b.approvalsChanged(after.ID)
	}
	err = errors.Join(err, b.reachChanged(before, after))
	if hasMoved { // Threads that waited for a usage limit go on
		err = errors.Join(err, b.config.Crew.ResumeQueue())
	}
	return err
}

// DuplicateBot creates a Bot like another, without its Threads or the Host tools. Edit gives it a name, and may change
// the rest, its Agent included. It is always a grant: the copy has the original's mode and trust, or on another Agent
// that Agent's own, which may ask less.
func (b *Bots) DuplicateBot(actor grant.Actor, nameOrID string, edit func(*store.Bot)) (store.Bot, error) {
	if err := actor.MayGrant(); err != nil {
		return store.Bot{}, err
	}
	original, err := b.config.Store.FindBot(nameOrID)
	if err != nil {
		return store.Bot{}, err
	}
	bot := original
	bot.Pinned, bot.HostTools = false, false
	edit(&bot)
	if !strings.EqualFold(bot.Agent, original.Agent) && bot.Selection == original.Selection {
		bot.Selection = choices.Selection{} // each Agent has names of its own
	}
	if !strings.EqualFold(bot.Agent, original.Agent) && bot.SignIn == original.SignIn {
		bot.SignIn = ""
	}
	if !strings.EqualFold(bot.Agent, original.Agent) {
		bot.StandIn = store.StandIn{}
	}
	return b.CreateBot(actor, bot)
}

// ReadAvatar makes an image file into a picture for [Bots.SetAvatar].
func ReadAvatar(path string) ([]byte, error) {
	png, err := picture.Square(userpath.Read(path), avatarSide)
	if err != nil {
		return nil, i18n.Errorf("“%s” cannot be an avatar. %w", filepath.Base(path), err)
	}
	return png, nil
}

// SetAvatar gives a Bot a picture in place of its drawn avatar.
func (b *Bots) SetAvatar(nameOrID string, png []byte) (store.Bot, error) {
	b.editing.Lock()
	defer b.editing.Unlock()
	bot, err := b.config.Store.FindBot(nameOrID)
	if err != nil {
		return bot, err
	}
	if err := b.written(bot, b.config.Store.SetPicture(bot.ID, png)); err != nil {
		return bot, err
	}
	return b.config.Store.Bot(bot.ID)
}

// written announces a Bot that was written, or words the error of the write.
func (b *Bots) written(bot store.Bot, err error) error {
	if errors.Is(err, store.ErrNameTaken) {
		return i18n.Errorf("There is already a Bot named “%s”.", bot.Name)
	}
	if err == nil {
		b.config.Bus.Announce(bus.Event{Kind: bus.BotChanged, Bot: bot.ID})
	}
	return err
}

// widens reports whether a change to a Bot could give it more than it had.
func widens(before, after store.Bot) bool {
	gainsHostTools := after.HostTools && !before.HostTools
	gainsTools := before.ToolsOff&^after.ToolsOff != 0
	gainsFolder := after.Folder != before.Folder && after.Folder != ""
	gainsAgent := before.ID != "" && after.Agent != before.Agent
	gainsStandIn := after.StandIn.Agent != "" && after.StandIn != before.StandIn
	return gainsHostTools || gainsTools || gainsFolder || gainsAgent || gainsStandIn || after.Exceeds(before.Reach) ||
		!after.SameApprovals(before.Selection)
}

// tidy checks the folder and the Selection only if they have changed, since a disk or a mode may be away.
func (b *Bots) tidy(actor grant.Actor, before store.Bot, bot *store.Bot) (err error) {
	if err := actor.MayGrantIf(widens(before, *bot)); err != nil {
		return err
	}
	if bot.Selection != before.Selection || bot.Agent != before.Agent {
		bot.Selection, err = b.config.tidySelection(*bot, "", bot.Selection)
		if err != nil {
			return err
		}
	}
	if bot.Folder != before.Folder && bot.Folder != "" {
		bot.Folder, err = b.config.Workspace.ResolveFolder(bot.Folder)
		if err != nil {
			return err
		}
	}
	if bot.Folder == b.config.Workspace.Shared() {
		bot.Folder = ""
	}
	if err := b.tidyReach(before, bot); err != nil {
		return err
	}
	bot.Name = plain.OneLine(bot.Name)
	bot.Instructions = plain.Tidy(bot.Instructions)
	switch {
	case plain.IsBlank(bot.Name):
		return i18n.Errorf("A Bot needs a name.")
	case utf8.RuneCountInString(bot.Name) > MaxNameLength:
		return i18n.Errorf("A Bot’s name can have at most %d characters.", MaxNameLength)
	case utf8.RuneCountInString(bot.Instructions) > maxInstructionsLength:
		return i18n.Errorf("Instructions can have at most %d characters.", maxInstructionsLength)
	}
	return nil
}

// Allowed refuses a call to a tool that has been switched off since the Bot's process started. It speaks to the model.
func (b *Bots) Allowed(bot string, group store.ToolGroups) error {
	off, err := b.config.Store.ToolsOff(bot)
	if err == nil && off&group != 0 {
		return errors.New("Nothing was done: the person has switched this tool off for you.")
	}
	return err
}
