// Package launch starts an Agent's process for a Thread, with the Bot's Instructions, Memory, tools and Plugins. Each
// process gets a token, by which our tools know the Thread that calls them.
package launch

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"sync"

	"omacrew/agents"
	"omacrew/agents/access"
	"omacrew/agents/choices"
	"omacrew/agents/roster"
	"omacrew/computer/sandbox"
	"omacrew/resources"
	"omacrew/store"
)

// Folders are those that Threads work in.
type Folders interface {
	Shared() string
	EnsureFolder(folder string) error
}

// Config is what a Launcher is made from.
type Config struct {
	Store   Store
	Roster  *roster.Roster
	Folders Folders
	Boxes   *access.Boxes
	// Env returns the environment of Agent processes. It may take seconds the first time.
	Env func() []string
	// BeforeAgent, if set, prepares what Env names. It is called before each process starts outside a sandbox, on any
	// goroutine.
	BeforeAgent func() error
	// Tools returns the MCP servers for a process. They present the token to [Launcher.Connect].
	Tools func(token string) []agents.MCPServer
	// Plugins, if set, holds the present Kit without waiting, and PluginServer is the MCP server that leads to it.
	Plugins      func(store.Bot) Kit
	PluginServer func(token string) agents.MCPServer
}

// Launcher is safe for concurrent use.
type Launcher struct {
	config Config

	mu        sync.Mutex
	processes map[string]*Process // by token
}

// New returns a Launcher.
func New(config Config) *Launcher {
	return &Launcher{config: config, processes: map[string]*Process{}}
}

// Connect is for an MCP server that presents a token. It returns the Thread and the Kit, which may be nil, of the
// process that was given the token. A token dies with its process.
func (l *Launcher) Connect(token string) (caller agents.Caller, kit Kit, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	p, ok := l.processes[token]
	if !ok {
		return agents.Caller{}, nil, false
	}
	p.connected.Store(true)
	return p.caller, p.kit, true
}

// Plan is what a Thread's next Turn needs of its process.
type Plan struct {
	fixed    fixed
	bot      store.Bot
	thread   store.Thread
	identity resources.Identity
	kit      Kit
	// box is set when a process is about to start, unless the Bot has full access.
	box *sandbox.Box
}

// fixed is what a process cannot change. A Turn that needs any of it to differ needs a new process.
type fixed struct {
	agent                    *roster.Member
	agentRevision            int
	toolsOff                 store.ToolGroups
	instructions, folder     string
	kitRevision, boxRevision string
	// moreFolders are joined by NUL, to be comparable.
	moreFolders string
}

// Plan reads a Thread and its Bot as they are now, for the Agent that answers there. The caller releases the Plan.
func (l *Launcher) Plan(threadID string) (*Plan, error) {
	thread, bot, err := l.config.Store.ThreadAndBot(threadID)
	if err != nil {
		return nil, err
	}
	bot, thread = store.AsRun(bot, thread)
	for _, folder := range slices.Concat(thread.MoreFolders, []string{thread.Folder}) {
		if err := l.config.Folders.EnsureFolder(folder); err != nil {
			return nil, err
		}
	}
	agent, err := l.config.Roster.Member(bot.Agent)
	if err != nil {
		return nil, err
	}
	toolsOff, err := l.config.Store.ToolsOff(bot.ID)
	if err != nil {
		return nil, err
	}
	identity, err := l.identity(bot, toolsOff)
	if err != nil {
		return nil, err
	}

	subject := access.Subject{Bot: bot, Thread: thread}
	boxRevision, err := l.config.Boxes.Revision(subject)
	if err != nil {
		return nil, err
	}
	identity.Sandbox = describeSandbox(subject)

	plan := &Plan{bot: bot, thread: thread, identity: identity, kit: l.HoldKit(bot, toolsOff)}
	plan.fixed = fixed{
		agent:         agent,
		agentRevision: agent.Revision(),
		toolsOff:      toolsOff,
		boxRevision:   boxRevision,
		folder:        thread.Folder,
		moreFolders:   strings.Join(thread.MoreFolders, "\x00"),
	}
	if plan.kit != nil {
		plan.fixed.kitRevision = plan.kit.Revision()
		plan.identity.Plugins = plan.kit.Instructions()
	}
	plan.fixed.instructions = plan.identity.Prompt()
	return plan, nil
}

// identity leaves out the Memory, whose changes need no new process.
func (l *Launcher) identity(bot store.Bot, off store.ToolGroups) (resources.Identity, error) {
	const screenTools = store.ComputerTools | store.BrowserTools
	identity := resources.Identity{
		Name:         bot.Name,
		Instructions: bot.Instructions,
		Workspace:    l.config.Folders.Shared(),
		Screen:       off&screenTools != screenTools,
		Schedules:    off&store.ScheduleTools == 0,
		Host:         bot.HasHostTools(),
	}
	if !bot.Worker {
		return identity, nil
	}
	worker, err := l.config.Store.Worker(bot.ID)
	if err != nil {
		return identity, err
	}
	checkout, err := l.config.Store.Checkout(worker.Worktree)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return identity, err
	}
	identity.EmptySubmodules = strings.Join(checkout.Unfilled, ", ")
	parent, err := l.config.Store.Bot(worker.Parent)
	identity.Parent, identity.Branch = parent.Name, worker.Branch
	return identity, err
}

func (p *Plan) selection() choices.Selection { return p.thread.Selection.Or(p.bot.Selection) }

// Release lets go of the Plan's Plugins, unless a process has taken them over.
func (p *Plan) Release() {
	if p.kit != nil {
		p.kit.Release()
	}
}

// Start begins a process. If it is plain that the Agent no longer has the Thread's Native Session, it calls lost with
// that session's id and begins a new one.
func (l *Launcher) Start(plan *Plan, lost func(nativeSession string)) (*Process, error) {
	if err := l.prepareSandbox(plan, lost); err != nil {
		return nil, err
	}
	memory, err := l.config.Store.Memory(plan.bot.ID)
	if err != nil {
		return nil, err
	}
	plan.identity.Memory = memory
	p, err := l.start(plan, plan.thread.NativeSession)
	if errors.Is(err, agents.ErrSessionLost) {
		lost(plan.thread.NativeSession)
		p, err = l.start(plan, "")
	}
	return p, err
}

func (l *Launcher) start(plan *Plan, nativeSession string) (*Process, error) {
	thread := plan.thread
	if nativeSession == "" {
		if err := l.config.Store.ForgetNativeSession(thread.ID); err != nil {
			return nil, err
		}
	}
	p := &Process{
		Blank:     nativeSession == "",
		launcher:  l,
		token:     rand.Text(),
		caller:    agents.Caller{Bot: thread.Bot, Thread: thread.ID},
		fixed:     plan.fixed,
		kit:       plan.kit,
		selection: plan.selection(),
		memory:    plan.identity.Memory,
		unmetered: nativeSession != "" && isNothing(thread.Usage),
	}
	if err := p.expectWindow(thread); err != nil {
		return nil, err
	}
	l.mu.Lock()
	l.processes[p.token] = p // before the Agent starts, since its servers may connect at once
	l.mu.Unlock()

	servers := l.config.Tools(p.token)
	if p.kit != nil {
		servers = append(servers, l.config.PluginServer(p.token))
	}
	session, err := plan.fixed.agent.Start(agents.Launch{
		Bot:           thread.Bot,
		Thread:        thread.ID,
		Folder:        thread.Folder,
		MoreFolders:   plan.moreFolders(),
		Sandbox:       plan.box,
		Env:           l.EnvIn(plan.box),
		Instructions:  plan.identity.Prompt(),
		Selection:     p.selection,
		NativeSession: nativeSession,
		Servers:       servers,
	})
	if err != nil {
		l.revoke(p.token)
		return nil, err
	}
	p.Session, p.expectsTools = session, len(servers) > 0
	plan.kit = nil
	return p, nil
}

func (l *Launcher) revoke(token string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.processes, token)
}
