package team

import (
	"errors"
	"slices"
	"sync"
	"unicode/utf8"

	"omacrew/agents/bots"
	"omacrew/agents/grant"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
	"omacrew/store/bus"
)

// The bounds on the members of a Group. It can have fewer once Bots are deleted.
const (
	MinMembers = 2
	MaxMembers = 6
)

// Groups creates, changes and deletes them. In what it is given, a member need only have an ID, which may be a name.
type Groups struct {
	config Config
	// editing makes reading, changing and writing a Group one step.
	editing sync.Mutex
}

// NewGroups returns a Groups.
func NewGroups(config Config) *Groups { return &Groups{config: config} }

// CreateGroup creates one. Its first member is the lead.
func (g *Groups) CreateGroup(actor grant.Actor, group store.Bot) (store.Bot, error) {
	if err := g.tidy(actor, store.Bot{}, &group); err != nil {
		return group, err
	}
	group, err := g.config.Store.CreateGroup(group)
	return group, g.written(group, err)
}

// EditGroup applies edit to a Group and stores the result. A member that leaves is stopped there, and its words stay.
func (g *Groups) EditGroup(actor grant.Actor, nameOrID string, edit func(*store.Bot)) (store.Bot, error) {
	g.editing.Lock()
	defer g.editing.Unlock()
	before, err := g.config.Store.FindGroup(nameOrID)
	if err != nil {
		return before, err
	}
	group := before
	group.Members = slices.Clone(before.Members)
	edit(&group)
	if err := g.tidy(actor, before, &group); err != nil {
		return group, err
	}
	update := func() error { return g.written(group, g.config.Store.UpdateGroup(group)) }
	for _, member := range before.Members {
		if slices.ContainsFunc(group.Members, hasID(member.ID)) {
			continue
		}
		threads, err := g.config.Store.ThreadsAsMember(group.ID, member.ID)
		if err != nil {
			return group, err
		}
		for _, thread := range threads {
			if err := g.config.Crew.StopThread(thread); err != nil { // with its Workers
				return group, err
			}
			update = g.whileEvicted(member.ID, thread, update)
		}
	}
	if err := update(); err != nil {
		return group, err
	}
	g.config.Bus.Announce(bus.Event{Kind: bus.RequestsChanged})
	return group, g.config.Crew.ResumeQueue() // a member that has left may have been next
}

func (g *Groups) whileEvicted(bot, thread string, change func() error) func() error {
	return func() error { return g.config.Crew.Evict(bot, thread, change) }
}

// DeleteGroup stops a Group's work and removes it with its Threads and Schedules. Its members stay.
func (g *Groups) DeleteGroup(nameOrID string) (store.Bot, error) {
	group, err := g.config.Store.FindGroup(nameOrID)
	if err != nil {
		return group, err
	}
	return group, g.config.Bots.DeleteWithThreads(group)
}

func (g *Groups) written(group store.Bot, err error) error {
	if errors.Is(err, store.ErrNameTaken) {
		return i18n.Errorf("There is already a Bot or a Group named “%s”.", group.Name)
	}
	if err == nil {
		g.config.Bus.Announce(bus.Event{Kind: bus.BotChanged, Bot: group.ID})
	}
	return err
}

// tidy counts any change to the members as a grant. A new one gets the folders of the Group's Threads, and their order decides
// with whose Access its Schedules' checks run.
func (g *Groups) tidy(actor grant.Actor, before store.Bot, group *store.Bot) (err error) {
	group.Members, err = g.findMembers(group.Members)
	if err != nil {
		return err
	}
	if group.Folder == g.config.Workspace.Shared() {
		group.Folder = ""
	}
	isNew := func(bot store.Bot) bool { return !slices.ContainsFunc(before.Members, hasID(bot.ID)) }
	gainsFolder := group.Folder != before.Folder && group.Folder != ""
	hasSameMembers := slices.EqualFunc(group.Members, before.Members, func(a, b store.Bot) bool { return a.ID == b.ID })
	if err := actor.MayGrantIf(gainsFolder || !hasSameMembers); err != nil {
		return err
	}
	count := len(group.Members)
	if count > MaxMembers || count < MinMembers && (before.ID == "" || count < len(before.Members)) {
		return i18n.Errorf("A Group has %d to %d Bots.", MinMembers, MaxMembers)
	}
	if gainsFolder {
		group.Folder, err = g.config.Workspace.ResolveFolder(group.Folder)
		if err != nil {
			return err
		}
	}
	for _, member := range group.Members {
		if group.Folder == "" || !gainsFolder && !isNew(member) {
			continue
		}
		if err := g.config.Boxes.CheckFolder(member, group.Folder); err != nil {
			return err
		}
	}
	group.Name = plain.OneLine(group.Name)
	if plain.IsBlank(group.Name) {
		return i18n.Errorf("A Group needs a name.")
	}
	if utf8.RuneCountInString(group.Name) > bots.MaxNameLength {
		return i18n.Errorf("A Group’s name can have at most %d characters.", bots.MaxNameLength)
	}
	return nil
}

// findMembers lists a Bot that is named twice once.
func (g *Groups) findMembers(named []store.Bot) (members []store.Bot, err error) {
	for _, name := range named {
		bot, err := g.config.Store.FindBot(name.ID)
		if err != nil {
			return nil, err
		}
		if bot.Worker {
			return nil, i18n.Errorf("A Worker cannot be in a Group.")
		}
		if !slices.ContainsFunc(members, hasID(bot.ID)) {
			members = append(members, bot)
		}
	}
	return members, nil
}
