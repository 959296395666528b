package launch

import (
	"cmp"

	"omacrew/agents"
	"omacrew/agents/access"
	"omacrew/agents/roster"
	"omacrew/store"
)

// Aside is how to run a Thread's Agent for something other than a Prompt: with the Access, the folders, the Instructions
// and the choices of its next Turn, but with no tools or Plugins.
type Aside struct {
	Agent  *roster.Member
	Launch agents.Launch

	launcher *Launcher
}

// Aside prepares one, on the Thread's Runner. Unless a Turn is writing to the Native Session, it brings that to where
// the Agent will look for it.
func (l *Launcher) Aside(threadID string) (Aside, error) {
	plan, err := l.Plan(threadID)
	if err != nil {
		return Aside{}, err
	}
	defer plan.Release()
	if plan.thread.State == store.TurnRunning {
		plan.box, err = l.config.Boxes.ForBot(
			access.Subject{Bot: plan.bot, Thread: plan.thread},
			plan.fixed.agent.Agent,
		)
	} else {
		var forgetErr error
		err = l.prepareSandbox(plan, func(string) { forgetErr = l.config.Store.ForgetNativeSession(threadID) })
		err = cmp.Or(err, forgetErr)
	}
	if err != nil {
		return Aside{}, err
	}
	plan.identity.Screen, plan.identity.Schedules, plan.identity.Host, plan.identity.Plugins = false, false, false, ""
	plan.identity.Memory, err = l.config.Store.Memory(plan.bot.ID)
	return Aside{launcher: l, Agent: plan.fixed.agent, Launch: agents.Launch{
		Bot:           plan.thread.Bot,
		Thread:        plan.thread.ID,
		Folder:        plan.thread.Folder,
		MoreFolders:   plan.moreFolders(),
		Sandbox:       plan.box,
		Env:           l.EnvIn(plan.box),
		Instructions:  plan.identity.Prompt(),
		Selection:     plan.selection(),
		NativeSession: plan.thread.NativeSession,
	}}, err
}

// Process lets a Session that was not started by the Agent's driver take the place of the Thread's process. No Plan
// adopts it.
func (a Aside) Process(session agents.Session) *Process {
	return &Process{
		Session:   session,
		Attended:  true,
		launcher:  a.launcher,
		fixed:     fixed{agent: a.Agent, folder: a.Launch.Folder},
		selection: a.Launch.Selection,
	}
}
