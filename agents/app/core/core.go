// Package core builds the parts of the app that run Bots, without Screens, Plugins, Schedules or any face.
package core

import (
	"cmp"
	"omacrew/agents/fork"
	"omacrew/agents/terminal"
	"os"
	"path/filepath"
	"time"

	"omacrew/agents"
	"omacrew/agents/access"
	"omacrew/agents/alarm"
	"omacrew/agents/bots"
	"omacrew/agents/boundary"
	"omacrew/agents/budget"
	"omacrew/agents/crew"
	"omacrew/agents/help"
	"omacrew/agents/inbox"
	"omacrew/agents/launch"
	"omacrew/agents/prefs"
	"omacrew/agents/receipt"
	"omacrew/agents/roster"
	"omacrew/agents/team"
	"omacrew/agents/transcript"
	"omacrew/agents/workspace"
	"omacrew/agents/workspace/changes"
	"omacrew/agents/workspace/commit"
	"omacrew/computer/sandbox"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/store/setting"
)

// Config is what a Core is made from. Each field is that of the same name in the Config of the part that takes it.
type Config struct {
	// Store stays open until the Core is closed.
	Store *store.Store
	Bus   *bus.Bus
	// DataDir holds the Shared Workspace and the checkouts of Workers.
	DataDir   string
	PauseFile string

	// Home is this process's if it is empty.
	Home     string
	Private  []string
	Furnish  func(box *sandbox.Box, bot, thread string) error
	BotFiles func(bot string) []string

	BuiltIn    []agents.Agent
	Other      func(id string, command []string) agents.Agent
	InTerminal func(command []string) ([]string, error)

	Env func() []string
	// PersonsEnv is that of the person's own git. It is Env if nil.
	PersonsEnv   func() []string
	BeforeAgent  func() error
	Tools        func(token string) []agents.MCPServer
	Plugins      func(store.Bot) launch.Kit
	PluginServer func(token string) agents.MCPServer
	OwnSkills    func(agent string) []agents.Command

	crew.Timeouts
	Clock       alarm.Clock
	ResetMargin time.Duration
	// ChangeLimits are those of package changes.
	ChangeLimits changes.Limits
}

// Core is those parts, each built from the ones above it in this list.
type Core struct {
	// Store is for reading. Every change goes through one of the parts, which announces it on the Bus.
	Store *store.Reader
	Bus   *bus.Bus

	Prefs     *prefs.Service
	Inbox     *inbox.Inbox
	Boxes     *access.Boxes
	Roster    *roster.Roster
	Workspace *workspace.Service
	Launcher  *launch.Launcher
	Crew      *crew.Crew
	Help      *help.Desk
	Budget    *budget.Budget

	Changes   *changes.Changes
	Committer *commit.Committer
	Publisher *commit.Publisher
	Merger    *commit.Merger
	Receipts  *receipt.Receipts

	Bots     *bots.Bots
	Threads  *bots.Threads
	Messages *bots.Messages
	Drafts   *bots.Drafts
	Memories *bots.Memories
	History  *bots.History

	Forks     *fork.Service
	Terminals *terminal.Service

	Errands *boundary.Errands
	watch   *boundary.Watch

	Mail     *team.Mail
	Chains   *team.Chains
	Projects *team.Projects
	Workers  *team.Workers
	Groups   *team.Groups
	Opinions *team.Opinions
	results  *team.Results
}

// New builds the parts. No Turn begins before [Core.Start]. If it fails, nothing is left running.
func New(config Config) (*Core, error) {
	c := &Core{Store: &config.Store.Reader, Bus: config.Bus}
	if err := c.buildEngine(config); err != nil {
		c.Close()
		return nil, err
	}
	if err := c.buildChanges(config); err != nil {
		c.Close()
		return nil, err
	}
	c.buildBots(config)
	c.buildCourses(config)
	if err := c.buildBoundary(config); err != nil {
		c.Close()
		return nil, err
	}
	c.buildTeam(config)
	guards := budget.Config{Store: config.Store, Bus: c.Bus, Crew: c.Crew, Inbox: c.Inbox}
	// The Budget counts a Turn when it lets one begin, so it is the last that may say no.
	c.Crew.Observe(budget.NewLoops(guards), budget.NewStalls(guards), c.Budget, c.Help, c.results)
	return c, nil
}

func (c *Core) buildEngine(config Config) (err error) {
	c.Prefs = prefs.New(config.Store, c.Bus)
	c.Inbox, err = inbox.Open(config.Store, c.Bus)
	if err != nil {
		return err
	}
	c.Boxes = access.New(access.Config{
		Store:    config.Store,
		Data:     config.DataDir,
		Home:     cmp.Or(config.Home, os.Getenv("HOME")),
		Private:  config.Private,
		Env:      config.Env,
		Furnish:  config.Furnish,
		BotFiles: config.BotFiles,
	})
	c.Roster, err = roster.Open(roster.Config{
		Store: config.Store, Bus: c.Bus, BuiltIn: config.BuiltIn, Other: config.Other, InTerminal: config.InTerminal,
		Boxes: c.Boxes, Env: config.Env,
	})
	if err != nil {
		return err
	}
	c.Workspace = workspace.New(workspace.Config{
		Store:     config.Store,
		Roster:    c.Roster,
		Boxes:     c.Boxes,
		Shared:    filepath.Join(config.DataDir, store.WorkspaceName),
		Bus:       c.Bus,
		Checkouts: filepath.Join(config.DataDir, store.CheckoutsName),
		Env:       config.Env,
	})
	c.Launcher = launch.New(launch.Config{
		Store:        config.Store,
		Roster:       c.Roster,
		Folders:      c.Workspace,
		Boxes:        c.Boxes,
		Env:          config.Env,
		BeforeAgent:  config.BeforeAgent,
		Tools:        config.Tools,
		Plugins:      config.Plugins,
		PluginServer: config.PluginServer,
	})
	c.Crew, err = crew.New(crew.Config{
		Store: config.Store, Bus: c.Bus, Roster: c.Roster, Launcher: c.Launcher, Inbox: c.Inbox,
		PauseFile: config.PauseFile, Timeouts: config.Timeouts,
	})
	if err != nil {
		return err
	}
	c.Workspace.Checkouts.Start()
	if err := c.followSettings(config); err != nil {
		return err
	}
	c.Help = help.New(config.Store, c.Crew, c.Inbox)
	c.Budget, err = budget.Start(budget.Config{
		Store: config.Store, Bus: c.Bus, Crew: c.Crew, Prefs: c.Prefs, Inbox: c.Inbox,
		Clock: config.Clock, ResetMargin: config.ResetMargin,
	})
	return err
}

func (c *Core) followSettings(config Config) error {
	replayMB := -1
	return c.Prefs.Follow(func(settings store.Settings) error {
		c.Crew.SetMaxAgents(cmp.Or(settings.MaxAgents, setting.UsualMaxAgents()))
		shrunk := settings.ReplayMB < replayMB
		replayMB = settings.ReplayMB
		if shrunk {
			return transcript.TrimReplays(config.Store, c.Bus)
		}
		return nil
	})
}

func (c *Core) buildChanges(config Config) (err error) {
	c.Changes, err = changes.Open(changes.Config{
		Store: config.Store, Bus: c.Bus, Crew: c.Crew, Workspace: c.Workspace, Boxes: c.Boxes,
		Dir: filepath.Join(config.DataDir, store.ChangesName), Limits: config.ChangeLimits,
	})
	if err != nil {
		return err
	}
	shared := commit.Config{
		Store: config.Store, Bus: c.Bus, Crew: c.Crew, Workspace: c.Workspace,
		Reviews: c.Changes.Reviews, Occupancy: c.Changes.Occupancy, Env: config.PersonsEnv,
	}
	if shared.Env == nil {
		shared.Env = config.Env
	}
	c.Committer, c.Publisher, c.Merger = commit.NewCommitter(
		shared,
	), commit.NewPublisher(
		shared,
	), commit.NewMerger(
		shared,
	)
	c.Receipts = &receipt.Receipts{Store: config.Store, Reviews: c.Changes.Reviews}
	c.Crew.Observe(commit.NewBaseline(shared), c.Changes.Recorder)
	return nil
}

func (c *Core) buildBots(config Config) {
	shared := bots.Config{
		Store: config.Store, Bus: c.Bus, Crew: c.Crew, Roster: c.Roster, Launcher: c.Launcher, Workspace: c.Workspace,
		Boxes: c.Boxes, Limits: c.Budget, Help: c.Help, OwnSkills: config.OwnSkills, Snapshots: c.Changes.Recorder,
	}
	c.Bots = bots.NewBots(shared)
	c.Threads = bots.NewThreads(shared)
	c.Messages = bots.NewMessages(shared)
	c.Drafts = bots.NewDrafts(shared)
	c.Memories = bots.NewMemories(shared)
	c.History = bots.NewHistory(shared)
}

func (c *Core) buildCourses(config Config) {
	c.Forks = fork.New(fork.Config{
		Store: config.Store, Bus: c.Bus, Crew: c.Crew, Launcher: c.Launcher, Undoer: c.Changes.Undoer,
		Workspace: c.Workspace,
	})
	c.Terminals = terminal.New(terminal.Config{Store: config.Store, Bus: c.Bus, Crew: c.Crew, Launcher: c.Launcher})
	c.Crew.Observe(c.Terminals.Returns)
}

func (c *Core) buildTeam(config Config) {
	shared := team.Config{
		Store:     config.Store,
		Bus:       c.Bus,
		Crew:      c.Crew,
		Inbox:     c.Inbox,
		Roster:    c.Roster,
		Launcher:  c.Launcher,
		Workspace: c.Workspace,
		Bots:      c.Bots,
		Threads:   c.Threads,
		Messages:  c.Messages,
		Errands:   c.Errands,
		Boxes:     c.Boxes,
		Changes:   c.Changes,
	}
	c.Mail = team.NewMail(shared)
	c.Chains = team.NewChains(shared)
	c.Projects = team.NewProjects(shared)
	c.Workers = team.NewWorkers(shared, c.Projects)
	c.Groups = team.NewGroups(shared)
	c.Opinions = team.NewOpinions(shared, c.Groups)
	c.results = team.NewResults(shared)
	c.Crew.Observe(team.NewFloor(shared))
}

func (c *Core) buildBoundary(config Config) error {
	shared := boundary.Config{
		Store: config.Store, Crew: c.Crew, Inbox: c.Inbox, Roster: c.Roster, Launcher: c.Launcher, Boxes: c.Boxes,
		Workspace: c.Workspace, Bots: c.Bots, Threads: c.Threads,
	}
	c.Errands, c.watch = boundary.NewErrands(shared), boundary.NewWatch(shared)
	logins := boundary.NewLogins(shared)
	c.Crew.Observe(logins, boundary.NewGate(shared, logins), c.Errands, c.watch)
	return boundary.TellOfUpgrade(shared)
}

// Start lets Turns begin, and resumes the queue. It is the last step of building the app.
func (c *Core) Start() error {
	if err := c.Crew.Start(); err != nil {
		return err
	}
	return c.Terminals.Returns.Start()
}

// Interrupt ends the running Turns, and whatever waits for an Agent. The parts still answer calls until Close.
func (c *Core) Interrupt() {
	if c.Roster != nil {
		c.Roster.Cancel() // first, since a Runner may be waiting for a probe
	}
	if c.Errands != nil {
		c.Errands.Close()
	}
	if c.Crew != nil {
		c.Workspace.Checkouts.Close() // or for git
		c.Crew.Close()
	}
}

// Close interrupts the running Turns, and waits until nothing of the Core runs.
func (c *Core) Close() {
	c.Interrupt()
	if c.Terminals != nil {
		c.Terminals.Returns.Close()
	}
	if c.Changes != nil {
		c.Changes.Close()
	}
	if c.watch != nil {
		c.watch.Close()
	}
	if c.results != nil {
		c.results.Close()
	}
	if c.Budget != nil {
		c.Budget.Close()
	}
	if c.Roster != nil {
		c.Roster.Close()
	}
}
