package launch

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"

	"omacrew/agents/access"
	"omacrew/computer/sandbox"
	"omacrew/resources"
	"omacrew/store"
)

// Subject reads a Bot and one of its Threads, as [store.AsRun] has them. For a Thread that is empty, gone or another's,
// it has the Bot's own folder, or the Shared Workspace if its sandbox cannot have that.
func (l *Launcher) Subject(botID, threadID string) (access.Subject, error) {
	bot, err := l.config.Store.Bot(botID)
	if err != nil {
		return access.Subject{}, err
	}
	thread, err := l.config.Store.Thread(threadID)
	if errors.Is(err, store.ErrNotFound) || err == nil && thread.Bot != bot.ID {
		thread, err = store.Thread{Folder: cmp.Or(bot.Folder, l.config.Folders.Shared())}, nil
		if l.config.Boxes.CheckFolder(bot, thread.Folder) != nil {
			thread.Folder = l.config.Folders.Shared()
		}
	}
	bot, thread = store.AsRun(bot, thread)
	return access.Subject{Bot: bot, Thread: thread}, err
}

// SandboxOf returns the Box for any program of a Subject, which is nil with full access.
func (l *Launcher) SandboxOf(s access.Subject) (*sandbox.Box, error) {
	agent, err := l.config.Roster.Member(s.Bot.Agent)
	if err != nil {
		return nil, err
	}
	return l.config.Boxes.ForBot(s, agent.Agent)
}

// Sandbox is [Launcher.SandboxOf] by ids. With Files and BrowserProfile, it tells the Bot Computer about a Bot.
func (l *Launcher) Sandbox(bot, thread string) (*sandbox.Box, error) {
	s, err := l.Subject(bot, thread)
	if err != nil {
		return nil, err
	}
	return l.SandboxOf(s)
}

// Files is [access.Boxes.Files] by ids.
func (l *Launcher) Files(bot, thread string) (*sandbox.Box, error) {
	s, err := l.Subject(bot, thread)
	if err != nil {
		return nil, err
	}
	return l.config.Boxes.Files(s)
}

// BrowserProfile is [access.Boxes.BrowserProfile] by an id.
func (l *Launcher) BrowserProfile(botID string) (string, error) {
	bot, err := l.config.Store.Bot(botID)
	if err != nil {
		return "", err
	}
	return l.config.Boxes.BrowserProfile(bot)
}

// EnvIn is the environment of a Bot's programs in a Box, or outside any for nil.
func (l *Launcher) EnvIn(box *sandbox.Box) []string {
	if box == nil {
		return l.config.Env()
	}
	return slices.Clone(box.Env)
}

// prepareSandbox builds the Plan's Box, and brings the Native Session to where the Agent will look for it. If
// that fails, it calls lost.
func (l *Launcher) prepareSandbox(plan *Plan, lost func(nativeSession string)) (err error) {
	s, agent := access.Subject{Bot: plan.bot, Thread: plan.thread}, plan.fixed.agent.Agent
	plan.box, err = l.config.Boxes.ForBot(s, agent)
	if err == nil && plan.box == nil && l.config.BeforeAgent != nil {
		err = l.config.BeforeAgent()
	}
	if err != nil {
		return err
	}
	if plan.box != nil && plan.kit != nil {
		for _, folder := range plan.kit.Folders() {
			plan.box.Show(folder)
		}
	}
	wasInside, err := l.config.Store.NativeInSandbox(s.Thread.ID)
	if isInside := plan.box != nil; err != nil || wasInside == isInside {
		return err
	}
	if s.Thread.NativeSession != "" {
		if err := l.config.Boxes.CarrySession(context.Background(), s, agent); err != nil {
			slog.Warn(
				"could not carry a Native Session, so its Thread goes on from a recap",
				"thread",
				s.Thread.ID,
				"error",
				err,
			)
			lost(s.Thread.NativeSession)
			plan.thread.NativeSession = "" // an older copy may be there
		}
	}
	return l.config.Store.SetNativeInSandbox(s.Thread.ID, !wasInside)
}

// moreFolders has the shared ones too, or an Agent with a sandbox of its own would refuse them.
func (p *Plan) moreFolders() []string {
	if p.bot.FullAccess {
		return p.thread.MoreFolders
	}
	folders := access.Subject{Bot: p.bot, Thread: p.thread}.Folders()[1:]
	return slices.DeleteFunc(folders, func(folder string) bool {
		_, err := os.Stat(folder)
		return err != nil
	})
}

// describeSandbox returns nil for a Bot with full access.
func describeSandbox(s access.Subject) *resources.Sandbox {
	if s.Bot.FullAccess {
		return nil
	}
	described := &resources.Sandbox{Folders: s.Folders(), Lent: slices.Clone(s.Bot.Variables)}
	if s.Bot.SSHAgent {
		described.Lent = append(described.Lent, "SSH agent")
	}
	if s.Bot.GitHub {
		described.Lent = append(described.Lent, "GitHub login")
	}
	return described
}
