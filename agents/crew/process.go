package crew

import (
	"crypto/rand"
	"errors"
	"os"

	"omacrew/agents"
	"omacrew/resources"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// agentProcess is a Thread's running Agent.
type agentProcess struct {
	agents.Session
	capabilities agents.Capabilities
	settings     launchSettings
	token        string
}

// launchSettings is what a process cannot change. A Turn with other settings needs a new process.
type launchSettings struct {
	instructions, model, folder string
	setUps                      int64
}

// ensureAgent leaves the runner with a process that has the Bot's current settings.
func (r *runner) ensureAgent() error {
	bot, err := r.crew.Bot(r.thread.Bot)
	if err != nil {
		return err
	}
	thread, err := r.crew.Thread(r.thread.ID)
	if err != nil {
		return err
	}
	settings := launchSettings{
		instructions: resources.Identity{Name: bot.Name, Instructions: bot.Instructions}.Prompt(),
		model:        bot.Model,
		folder:       thread.Folder,
		setUps:       r.crew.probes.setUps.Load(),
	}
	if r.agent != nil && r.agent.settings == settings && !r.agent.Stale() {
		return nil
	}
	r.closeAgent()

	agent, err := r.crew.agent(bot.Agent)
	if err != nil {
		return err
	}
	if err := r.crew.ensureFolder(thread.Folder); err != nil {
		return err
	}
	if prepare := r.crew.config.BeforeAgent; prepare != nil {
		if err := prepare(); err != nil {
			return err
		}
	}
	err = r.startAgent(agent, settings, thread.NativeSession)
	if errors.Is(err, agents.ErrSessionLost) {
		r.transcript.notice(store.Notice{
			Text:    i18n.Sprintf("%s no longer has its record of this Thread. It starts afresh with a recap.", agent.Name()),
			Details: thread.NativeSession,
		})
		err = r.startAgent(agent, settings, "")
	}
	return err
}

// ensureFolder creates the Shared Workspace, which is ours, but no folder of the person's.
func (c *Crew) ensureFolder(folder string) error {
	if folder == c.config.Workspace {
		return os.MkdirAll(folder, 0o700)
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return &agents.Failure{Summary: i18n.Sprintf("The folder %s is not there. Choose another for this Thread.", folder)}
	}
	return nil
}

func (r *runner) startAgent(agent agents.Agent, settings launchSettings, nativeSession string) error {
	if nativeSession == "" {
		if err := r.crew.config.Store.ForgetNativeSession(r.thread.ID); err != nil {
			return err
		}
	}
	token := rand.Text()
	r.crew.mu.Lock()
	r.crew.callers[token] = Caller{Bot: r.thread.Bot, Thread: r.thread.ID}
	r.crew.mu.Unlock()

	session, err := agent.Start(agents.Launch{
		Bot:           r.thread.Bot,
		Folder:        settings.folder,
		Env:           r.crew.config.Env,
		Instructions:  settings.instructions,
		Model:         settings.model,
		NativeSession: nativeSession,
		Servers:       r.crew.config.Tools(token),
	})
	if err != nil {
		r.crew.revoke(token)
		return err
	}
	r.transcript.folder = settings.folder
	r.agent = &agentProcess{Session: session, capabilities: agent.Capabilities(), settings: settings, token: token}
	return nil
}

func (c *Crew) revoke(token string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.callers, token)
}

// closeAgent ends the process. The Native Session remains, for the next one to resume.
func (r *runner) closeAgent() {
	if r.agent == nil {
		return
	}
	r.withdrawRequests(everyRequest)
	r.crew.revoke(r.agent.token)
	r.agent.Close()
	r.agent = nil
}

// agentExited handles a process that ended without being asked to.
func (r *runner) agentExited() {
	failure := asFailure(r.agent.Err(), i18n.T("The Agent stopped unexpectedly."))
	r.closeAgent()
	r.turnEnded(failure)
	r.advance()
}

// asFailure gives an error a plain summary, unless it has one.
func asFailure(err error, summary string) *agents.Failure {
	var failure *agents.Failure
	if errors.As(err, &failure) {
		return failure
	}
	return &agents.Failure{Summary: summary, Details: err.Error()}
}
