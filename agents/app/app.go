// Package app builds, starts and stops everything but the window. It uses no GTK.
package app

import (
	"image"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"omacrew/agents"
	"omacrew/agents/app/core"
	"omacrew/agents/backup"
	"omacrew/agents/control"
	"omacrew/agents/control/client"
	"omacrew/agents/disk"
	"omacrew/agents/driver/acp"
	"omacrew/agents/driver/program"
	"omacrew/agents/passwords"
	"omacrew/agents/plugins"
	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/secrets"
	"omacrew/agents/plugins/skills"
	"omacrew/agents/schedule"
	"omacrew/agents/slack"
	"omacrew/agents/tools"
	"omacrew/computer"
	"omacrew/computer/host"
	"omacrew/computer/host/integration"
	"omacrew/computer/host/scope"
	"omacrew/computer/host/session"
	"omacrew/store"
	"omacrew/store/bus"
)

// Config is what an App is made from.
type Config struct {
	Paths client.Paths
	// Env is the environment that the app was started with.
	Env []string
	// Relay is the path of omacrewctl.
	Relay   string
	Session session.Finder

	// Show opens the window at a Destination whose Bot and Thread are ids.
	Show func(client.Destination) error
	// Quit begins to end the app, and Restart to start it afresh.
	Quit, Restart func()
	// Browse opens an address in the person's browser.
	Browse func(address string) error
	// DrawAvatar draws that of a Bot without a picture.
	DrawAvatar func(seed string, size int) *image.NRGBA

	// Tests shorten these. Zero values are the defaults of [computer.Limits] and [tools.Server].
	ScreenLimits computer.Limits
	HelpTimeout  time.Duration
}

// App is the running parts. Its fields do not change after [Start].
type App struct {
	*core.Core
	Skills      *skills.Library
	Accounts    accounts.Manager
	Plugins     *plugins.Service
	Sharing     *plugins.Sharing
	Computer    *computer.Computer
	Passwords   *passwords.Service
	Host        *host.Gate
	Integration *integration.Service
	Schedules   *schedule.Service
	Slack       *slack.Bridge
	Backups     *backup.Service
	Disk        *disk.Service
	Control     *control.Server
	// LastTurn and LastRequest are the latest ids that earlier runs of the app gave out.
	LastTurn, LastRequest int64

	config   Config
	database *store.Store
	events   *bus.Bus
	search   *program.Search
	vault    *secrets.Vault
	// scopes is nil without systemd.
	scopes  *scope.Manager
	closers []func()
}

// Start builds every part from those before it, resumes the queue last, and then serves the control socket. If it
// fails, nothing is left running.
func Start(config Config) (*App, error) {
	a := &App{config: config, events: &bus.Bus{}}
	a.search = newSearch(config.Env, a.screensConfig().Display(), a.linkFolder())
	for _, step := range []func() error{
		a.enterScope,
		a.openFolders,
		a.startPlugins,
		a.buildCore,
		a.limitBots,
		a.stayAwake,
		a.startScreens,
		a.startGate,
		a.startIntegration,
		a.startSchedules,
		a.sharePlugins,
		a.startSlack,
		a.startBackups,
		a.serve,
	} {
		if err := step(); err != nil {
			a.Close()
			return nil, err
		}
	}
	return a, nil
}

// Close stops the parts in the reverse order of their start, and waits for each.
func (a *App) Close() {
	for _, closePart := range slices.Backward(a.closers) {
		closePart()
	}
	a.closers = nil
}

func (a *App) onClose(closePart func()) { a.closers = append(a.closers, closePart) }

// DropCaches frees the memory that the store keeps for speed.
func (a *App) DropCaches() { a.database.DropCaches() }

func (a *App) variable(name string) string { return program.Variable(a.config.Env, name) }

func (a *App) sharedWorkspace() string {
	return filepath.Join(a.config.Paths.Data, store.WorkspaceName)
}

func (a *App) linkFolder() string { return filepath.Join(a.config.Paths.Runtime, client.LinkFolder) }

func (a *App) openFolders() (err error) {
	a.database, err = store.Open(a.config.Paths.Data)
	if err != nil {
		return err
	}
	a.onClose(func() { a.database.Close() })
	a.database.KeepReserve()
	a.LastTurn, a.LastRequest, err = a.database.LatestIDs()
	if err != nil {
		return err
	}
	a.clearRuntimeFolder()
	a.onClose(a.clearRuntimeFolder)
	return os.MkdirAll(a.sharedWorkspace(), 0o700)
}

// clearRuntimeFolder removes sockets and the like, which a killed app leaves behind.
func (a *App) clearRuntimeFolder() {
	folder := a.config.Paths.Runtime
	entries, _ := os.ReadDir(folder) // one that cannot be read fails the first socket in it
	for _, entry := range entries {
		if err := os.RemoveAll(filepath.Join(folder, entry.Name())); err != nil {
			slog.Warn("could not clear the runtime folder", "error", err)
		}
	}
}

func (a *App) buildCore() (err error) {
	paths := a.config.Paths
	a.Core, err = core.New(core.Config{
		Store:     a.database,
		Bus:       a.events,
		DataDir:   paths.Data,
		PauseFile: paths.PauseFile(),
		Home:      a.variable("HOME"),
		Private:   a.privateFolders(),
		Furnish:   a.furnish,
		BotFiles:  func(bot string) []string { return []string{filepath.Join(a.pluginFiles(), bot)} },
		BuiltIn:   builtInAgents(paths, a.search),
		Other: func(id string, command []string) agents.Agent {
			return acp.Other(acpConfig(paths, a.search), id, command)
		},
		InTerminal:  func(command []string) ([]string, error) { return a.search.InTerminal(paths.Runtime, command) },
		Env:         a.search.Env,
		PersonsEnv:  func() []string { return personsEnvironment(a.config.Env, a.search) },
		BeforeAgent: func() error { return linkPrograms(a.linkFolder(), a.config.Relay, a.screensConfig()) },
		Tools: func(token string) []agents.MCPServer {
			return []agents.MCPServer{a.relay(tools.ServerName, token)}
		},
		Plugins:      a.Plugins.Hold,
		PluginServer: func(token string) agents.MCPServer { return a.relay(client.PluginServer, token) },
		OwnSkills:    a.ownSkills,
	})
	if err != nil {
		return err
	}
	a.onClose(a.Core.Close)
	a.Inbox.Handle(store.SignedOut, a.Accounts.Decide)
	return nil
}

// relay is how an Agent reaches one of our MCP servers.
func (a *App) relay(server, token string) agents.MCPServer {
	return agents.MCPServer{Name: server, Command: a.config.Relay, Args: []string{"mcp"}, Env: map[string]string{
		client.SocketVariable: a.config.Paths.Socket(),
		client.TokenVariable:  token,
		client.ServerVariable: server,
	}}
}

func (a *App) startSchedules() (err error) {
	a.Schedules, err = schedule.Start(schedule.Config{
		Store: a.database, Bus: a.Bus, Crew: a.Crew, Workspace: a.Workspace, Threads: a.Bots, Inbox: a.Inbox,
		Launcher: a.Launcher, Boxes: a.Boxes,
	})
	if err != nil {
		return err
	}
	a.onClose(a.Schedules.Close)
	return nil
}

func (a *App) startSlack() (err error) {
	a.Slack, err = slack.Start(slack.Config{
		Store: a.database, Bus: a.Bus, Crew: a.Crew, Workspace: a.Workspace, Vault: a.vault,
		API: a.variable("SLACK_API_URL"),
	})
	a.onClose(a.Slack.Close)
	return err
}

func (a *App) serve() error {
	listener, err := control.Listen(a.config.Paths.Socket()) // before the queue resumes, since Agents will connect
	if err != nil {
		return err
	}
	forBots, err := control.Listen(a.botSocket())
	if err != nil {
		listener.Close()
		return err
	}
	if err := a.Start(); err != nil {
		listener.Close()
		forBots.Close()
		return err
	}
	a.Control = control.Serve(listener, control.Services{
		Core: a.Core, Computer: a.Computer, Schedules: a.Schedules, Host: a.Host, Desktop: a.Host,
		Integration: a.Integration, Plugins: a.Plugins, Skills: a.Skills, Accounts: a.Accounts, Slack: a.Slack,
		Backups: a.Backups, Disk: a.Disk, Passwords: a.Passwords,
		Tools: &tools.Server{
			Core: a.Core, Computer: a.Computer, Schedules: a.Schedules, Host: a.Host, Slack: a.Slack,
			Version: client.Version, HelpTimeout: a.config.HelpTimeout,
		},
		Session: a.config.Session, Show: a.config.Show, Quit: a.config.Quit,
	})
	a.Control.ServeSandboxes(forBots)
	a.onClose(func() {
		// These may be closed twice. They go first, so that Turns end as interrupted before their tools go away.
		a.Slack.Close()
		a.Schedules.Close()
		a.Interrupt()
		a.Control.Close()
	})
	return nil
}
