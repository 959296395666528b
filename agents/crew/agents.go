package crew

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"omacrew/agents"
	"omacrew/resources/i18n"
)

// AgentInfo describes an Agent as it was last probed.
type AgentInfo struct {
	ID, Name string
	// Status is the zero value until the first probe has finished.
	agents.Status
	Capabilities agents.Capabilities
	// Installable and TakesEndpoint say whether [Crew.InstallAgent] and [Crew.SetEndpoint] apply.
	Installable, TakesEndpoint bool
	// Endpoint is the one in use, without its key.
	Endpoint agents.Endpoint
}

type probes struct {
	statuses sync.Map // Agent id → agents.Status
	// setUps counts changes to how Agents are set up, since a running process does not see them.
	setUps     atomic.Int64
	installing sync.Mutex
}

func (c *Crew) agent(id string) (agents.Agent, error) {
	var known []string
	for _, agent := range c.config.Agents {
		if strings.EqualFold(agent.ID(), strings.TrimSpace(id)) {
			return agent, nil
		}
		known = append(known, agent.ID())
	}
	return nil, i18n.Errorf("There is no Agent “%s”. The Agents are: %s", id, strings.Join(known, ", "))
}

// Agents lists the Agents without running any.
func (c *Crew) Agents() []AgentInfo {
	var infos []AgentInfo
	for _, agent := range c.config.Agents {
		info := AgentInfo{ID: agent.ID(), Name: agent.Name(), Capabilities: agent.Capabilities()}
		if status, ok := c.probes.statuses.Load(agent.ID()); ok {
			info.Status = status.(agents.Status)
		}
		_, info.Installable = agent.(agents.Installer)
		if user, ok := agent.(agents.EndpointUser); ok {
			info.TakesEndpoint = true
			info.Endpoint, _ = user.Endpoint() // the probe reports one that cannot be read
			info.Endpoint.Key = ""
		}
		infos = append(infos, info)
	}
	return infos
}

// ProbeAgents finds out afresh which Agents are ready, and lists them.
func (c *Crew) ProbeAgents(ctx context.Context) []AgentInfo {
	var probing sync.WaitGroup
	for _, agent := range c.config.Agents {
		probing.Go(func() { c.probe(ctx, agent) })
	}
	probing.Wait()
	return c.Agents()
}

func (c *Crew) probe(ctx context.Context, agent agents.Agent) {
	setUps := c.probes.setUps.Load()
	if status := agent.Probe(ctx); ctx.Err() == nil && setUps == c.probes.setUps.Load() {
		c.probes.statuses.Store(agent.ID(), status)
		c.Announce(Change{Kind: AgentsChanged})
	}
}

func (c *Crew) setUpChanged(ctx context.Context, agent agents.Agent) {
	c.probes.setUps.Add(1)
	c.probe(ctx, agent)
}

// Commands lists the commands and Skills that a Bot's Agent has in a folder.
func (c *Crew) Commands(ctx context.Context, nameOrID, folder string) ([]agents.Command, error) {
	bot, err := c.FindBot(nameOrID)
	if err != nil {
		return nil, err
	}
	agent, err := c.agent(bot.Agent)
	lister, ok := agent.(agents.CommandLister)
	if !ok {
		return nil, err
	}
	folder = cmp.Or(folder, c.DefaultFolder(bot))
	if err := c.ensureFolder(folder); err != nil {
		return nil, err
	}
	return lister.Commands(ctx, folder)
}

// InstallAgent installs an Agent into Omacrew's own folder.
func (c *Crew) InstallAgent(ctx context.Context, id string) error {
	agent, err := c.agent(id)
	if err != nil {
		return err
	}
	installer, ok := agent.(agents.Installer)
	if !ok {
		return i18n.Errorf("Omacrew cannot install %s.", agent.Name())
	}
	c.probes.installing.Lock()
	defer c.probes.installing.Unlock()
	if err := installer.Install(ctx); err != nil {
		return err
	}
	c.setUpChanged(ctx, agent)
	return nil
}

// SetEndpoint checks an Endpoint and makes it the Agent's default model from the next Turn. The zero value
// removes it.
func (c *Crew) SetEndpoint(ctx context.Context, id string, endpoint agents.Endpoint) error {
	agent, err := c.agent(id)
	if err != nil {
		return err
	}
	user, ok := agent.(agents.EndpointUser)
	if !ok {
		return i18n.Errorf("%s cannot use an endpoint.", agent.Name())
	}
	if endpoint != (agents.Endpoint{}) {
		if endpoint, err = endpoint.Resolve(ctx); err != nil {
			return err
		}
	}
	if err := user.SetEndpoint(endpoint); err != nil {
		return err
	}
	c.setUpChanged(ctx, agent)
	return nil
}
