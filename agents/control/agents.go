package control

import (
	"strings"

	"omacrew/agents"
	"omacrew/agents/control/client"
	"omacrew/agents/crew"
	"omacrew/resources/i18n"
)

func (s *Server) handleAgents() {
	handle(s, client.ListAgents, func(c *call, _ client.None) ([]client.Agent, error) {
		return each(s.Crew.ProbeAgents(c), wireAgent), nil
	})
	handle(s, client.InstallAgent, func(c *call, ref client.AgentRef) (client.Agent, error) {
		err := s.Crew.InstallAgent(c, ref.Agent)
		return s.agent(ref.Agent), err
	})
	handle(s, client.SetEndpoint, func(c *call, e client.Endpoint) (client.Agent, error) {
		err := s.Crew.SetEndpoint(c, e.Agent, agents.Endpoint{URL: e.URL, Model: e.Model, Key: e.Key, TextOnly: e.TextOnly})
		return s.agent(e.Agent), err
	})
}

func (s *Server) agent(id string) client.Agent {
	for _, info := range s.Crew.Agents() {
		if strings.EqualFold(info.ID, strings.TrimSpace(id)) {
			return wireAgent(info)
		}
	}
	return client.Agent{}
}

func wireAgent(info crew.AgentInfo) client.Agent {
	agent := client.Agent{
		ID: info.ID, Name: info.Name, Ready: info.Readiness == agents.Ready, State: string(info.Readiness),
		Version: info.Version, Endpoint: info.Endpoint.URL,
	}
	switch info.Readiness {
	case agents.NotInstalled:
		agent.Problem = i18n.Sprintf("%s is not installed. Run: omacrewctl agent install %s", info.Name, info.ID)
	case agents.NoAdapter, agents.SignedOut:
	case agents.NoModel:
		agent.Problem = i18n.Sprintf("%s has no model. Sign in with /login in %s, or run: omacrewctl agent endpoint %s URL",
			info.Name, strings.Join(info.SignIn, " "), info.ID)
	case agents.Broken:
		agent.Problem = i18n.Sprintf("%s does not run: %s", info.Name, info.Details)
	case agents.Ready:
	}
	return agent
}
