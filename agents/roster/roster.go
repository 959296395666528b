// Package roster knows the Agents on this computer: which there are, whether each is ready, and how it is set up.
package roster

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"omacrew/agents"
	"omacrew/agents/access"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/resources/xdg"
	"omacrew/store"
	"omacrew/store/bus"
)

// maxProbes keeps probes from crowding out the window: each may take a core and 500 MiB for seconds.
const maxProbes = 3

// Config is what a Roster is made from.
type Config struct {
	Store Store
	Bus   *bus.Bus
	// BuiltIn are the Agents that come with Omacrew. Other makes one for an ACP program that the person has added.
	BuiltIn []agents.Agent
	Other   func(id string, command []string) agents.Agent
	// InTerminal is [Roster.InTerminal].
	InTerminal func(command []string) ([]string, error)
	// Boxes has the Sign-ins, and Env returns the person's environment.
	Boxes *access.Boxes
	Env   func() []string
}

// Roster is safe for concurrent use. Methods that take a context may run an Agent's program.
type Roster struct {
	config     Config
	probeSlots chan struct{}
	// life bounds the probes that the Roster starts by itself.
	life    context.Context //nolint:containedctx // they outlast the call that started them
	end     context.CancelFunc
	running sync.WaitGroup
	// signInFollowers is filled while the app is built, and only read afterwards.
	signInFollowers []func()

	// mu guards the list, and the fields of each Member but its driver and command.
	mu      sync.Mutex
	members []*Member
}

// Open loads what earlier runs of the app found out about each Agent. It must come before any Agent process starts.
func Open(config Config) (*Roster, error) {
	stored, err := config.Store.StoredAgents()
	if err != nil {
		return nil, err
	}
	r := &Roster{config: config, probeSlots: make(chan struct{}, maxProbes)}
	r.life, r.end = context.WithCancel(context.Background())
	for _, agent := range config.BuiltIn {
		r.enlist(agent, nil)
	}
	for _, row := range stored {
		if len(row.Command) > 0 {
			// It keeps its place even if a later release brings an Agent of that name.
			r.enlist(config.Other(row.ID, row.Command), row.Command)
		}
		if m, found := r.find(row.ID); found {
			_ = json.Unmarshal([]byte(row.Status), &m.status) // without one, it is probed
		}
	}
	r.running.Go(r.removeReplacedCopies)
	r.running.Go(r.probeUnlistedEndpoints)
	return r, nil
}

// Cancel ends the probes that the Roster has started by itself, and any later one at once.
func (r *Roster) Cancel() { r.end() }

// Close is [Roster.Cancel], and waits for those probes.
func (r *Roster) Close() {
	r.Cancel()
	r.running.Wait()
}

// enlist adds an Agent, in place of any with the same id.
func (r *Roster) enlist(agent agents.Agent, command []string) *Member {
	m := &Member{Agent: agent, roster: r, command: command, probes: map[context.Context]context.CancelFunc{}}
	r.mu.Lock()
	defer r.mu.Unlock()
	index := slices.IndexFunc(r.members, func(other *Member) bool { return other.ID() == agent.ID() })
	if index >= 0 {
		r.members[index] = m
	} else {
		r.members = append(r.members, m)
	}
	return m
}

// change runs edit under the lock, and announces that.
func (r *Roster) change(edit func()) {
	r.mu.Lock()
	edit()
	r.mu.Unlock()
	r.config.Bus.Announce(bus.Event{Kind: bus.AgentsChanged})
}

// Members lists the Agents.
func (r *Roster) Members() []*Member {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.members)
}

func (r *Roster) find(id string) (*Member, bool) {
	for _, m := range r.Members() {
		if strings.EqualFold(m.ID(), strings.TrimSpace(id)) {
			return m, true
		}
	}
	return nil, false
}

// Member finds an Agent by its id, in any case.
func (r *Roster) Member(id string) (*Member, error) {
	if m, found := r.find(id); found {
		return m, nil
	}
	var known []string
	for _, m := range r.Members() {
		known = append(known, m.ID())
	}
	return nil, i18n.Errorf("There is no Agent “%s”. The Agents are: %s", id, strings.Join(known, ", "))
}

// Agents describes the Agents without running any.
func (r *Roster) Agents() []Info {
	var infos []Info
	for _, m := range r.Members() {
		infos = append(infos, m.Info())
	}
	return infos
}

// Agent describes one Agent without running it.
func (r *Roster) Agent(id string) (Info, error) {
	m, err := r.Member(id)
	if err != nil {
		return Info{}, err
	}
	return m.Info(), nil
}

// DefaultAgent is the id of the Agent for a new Bot: the one that the person has chosen in Omarchy, or else the
// first that is ready, or else the first that is installed.
func (r *Roster) DefaultAgent() string {
	if m, found := r.find(chosenInOmarchy()); found {
		return m.ID()
	}
	known := r.Agents()
	best := slices.IndexFunc(known, func(agent Info) bool { return agent.Readiness == agents.Ready })
	if best < 0 {
		best = slices.IndexFunc(known, func(agent Info) bool { return agent.Readiness != agents.NotInstalled })
	}
	return known[max(best, 0)].ID
}

// chosenInOmarchy is empty where Omarchy has no default agent.
func chosenInOmarchy() string {
	chosen, err := os.ReadFile(filepath.Join(xdg.Own().Config, "omarchy", "defaults", "agent"))
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(plain.OneLine(string(chosen))), "-agent")
}

// InTerminal prepares a command such as a sign-in for one run in the person's terminal. It then finds the same Node.js,
// configuration folder and proxy as the Agent does in a Turn.
func (r *Roster) InTerminal(command []string) ([]string, error) { return r.config.InTerminal(command) }

// firstBotOn finds a Bot that runs on an Agent, or has it as its stand-in.
func firstBotOn(bots []store.BotSummary, agent string) (store.BotSummary, bool) {
	for _, bot := range bots {
		if bot.Agent == agent || bot.StandIn.Agent == agent {
			return bot, true
		}
	}
	return store.BotSummary{}, false
}
