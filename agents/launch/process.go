package launch

import (
	"sync/atomic"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/agents/roster"
	"omacrew/store"
)

// Process is a Thread's running Agent. Like its Session, it belongs to one goroutine.
type Process struct {
	agents.Session
	// Blank means that it began a new Native Session, and has had no Message yet.
	Blank bool
	// Attended means that the person has spoken to it.
	Attended bool

	launcher *Launcher
	token    string
	caller   agents.Caller
	fixed    fixed
	// kit is nil without plugins.
	kit Kit
	// selection and memory are what it was last told.
	selection choices.Selection
	memory    string
	// expectsTools means that it was given MCP servers, and connected that one of them has presented the token.
	expectsTools bool
	connected    atomic.Bool
	// unmetered means that it has resumed a Native Session of whose use we know nothing, as one begun elsewhere.
	unmetered bool
	// window is the last that it has reported.
	window modelWindow
}

// Agent is the one that it runs.
func (p *Process) Agent() *roster.Member { return p.fixed.agent }

// Folder is where it works.
func (p *Process) Folder() string { return p.fixed.folder }

// Close ends the process and its token. The Native Session remains, for the next process to resume.
func (p *Process) Close() {
	p.launcher.revoke(p.token)
	p.Session.Close()
	if p.kit != nil {
		p.kit.Release()
	}
}

// Adopt readies a resting process for a Plan. It reports false if that takes a new process.
func (p *Process) Adopt(plan *Plan) bool {
	return p.fixed == plan.fixed && p.Choose(plan.selection()) && !p.Stale()
}

// Choose tells the process what has changed of its Selection. It reports false if a value has become empty, since
// only a new process goes back to its default.
func (p *Process) Choose(wanted choices.Selection) (complete bool) {
	merged := wanted.Or(p.selection)
	if merged != p.selection {
		p.selection = merged
		p.Select(merged)
	}
	return p.selection == wanted
}

// Switched notes a choice that the Agent has changed by itself.
func (p *Process) Switched(change agents.Switched) { *p.selection.Field(change.Kind) = change.Value }

// Expand applies a Skill of ours if the person's Message calls for one, and reports whether it has.
func (p *Process) Expand(sender store.Sender, text string) (string, bool) {
	if p.kit == nil || sender != "" || !agents.IsCommand(text) {
		return text, false
	}
	return p.kit.Expand(text)
}

// MemoryNews returns what to tell the Agent if the Bot's Memory has changed since it was last told. Starting a new
// process instead would end what the Bot has left running.
func (p *Process) MemoryNews() (string, error) {
	memory, err := p.launcher.config.Store.Memory(p.caller.Bot)
	if err != nil || memory == p.memory {
		return "", err
	}
	p.memory = memory
	return "Your Memory has changed. It is now:\n\n<memory>\n" + memory + "\n</memory>\n\n", nil
}

// MissedTools reports whether the Agent has failed to connect to our MCP servers. It reports that only once.
func (p *Process) MissedTools() bool {
	missed := p.expectsTools && !p.connected.Load()
	p.expectsTools = false
	return missed
}

// Meter turns the Agent's report into one for the store. The first figures of a Native Session that was begun
// elsewhere are marked as inherited, or all its past would count against today's cap.
func (p *Process) Meter(report agents.Usage) store.UsageReport {
	usage := store.Usage{
		InputTokens:   report.InputTokens,
		OutputTokens:  report.OutputTokens,
		Cost:          report.Cost,
		ContextTokens: report.ContextTokens,
		ContextWindow: report.ContextWindow,
	}
	p.rememberWindow(report.ContextWindow)
	inherited := p.unmetered && !report.NewTokens
	if inherited {
		p.unmetered = isNothing(usage)
	}
	return store.UsageReport{
		Usage:        usage,
		CachedTokens: report.CachedTokens,
		NewTokens:    report.NewTokens,
		Inherited:    inherited,
	}
}

func isNothing(usage store.Usage) bool {
	return usage.InputTokens+usage.OutputTokens == 0 && usage.Cost == 0
}
