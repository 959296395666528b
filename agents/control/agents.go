package control

import (
	"strings"

	"omacrew/agents"
	"omacrew/agents/control/client"
	"omacrew/agents/roster"
	"omacrew/resources/i18n"
)

func (s *Server) handleAgents() {
	reading(s, client.ListAgents, func(c *call, ref client.AgentRef) ([]client.Agent, error) {
		if ref.Agent == "" {
			return each(s.Roster.ProbeAgents(c), s.wireAgent), nil
		}
		info, err := s.Roster.Agent(ref.Agent)
		if err != nil {
			return nil, err
		}
		s.Roster.ProbeAgents(c, info.ID)
		agent, err := s.agent(info.ID, nil)
		return []client.Agent{agent}, err
	})
	granting(s, client.AddAgent, func(c *call, agent client.NewAgent) (client.Agent, error) {
		info, err := s.Roster.AddAgent(c, c.actor, agent.Name, agent.Command)
		return s.agent(info.ID, err)
	})
	tightening(s, client.RemoveAgent, func(_ *call, ref client.AgentRef) (client.None, error) {
		return client.None{}, s.Roster.RemoveAgent(ref.Agent)
	})
	tightening(s, client.InstallAgent, func(c *call, ref client.AgentRef) (client.Agent, error) {
		return s.agent(ref.Agent, s.Roster.InstallAgent(c, ref.Agent))
	})
	tightening(s, client.UpdateAgent, func(c *call, ref client.AgentRef) (client.Agent, error) {
		return s.agent(ref.Agent, s.Roster.UpdateAgent(c, ref.Agent))
	})
	tightening(s, client.CancelInstall, func(_ *call, ref client.AgentRef) (client.None, error) {
		return client.None{}, s.Roster.CancelInstall(ref.Agent)
	})
	granting(s, client.SetAgentPath, func(c *call, path client.AgentPath) (client.Agent, error) {
		return s.agent(path.Agent, s.Roster.SetAgentPath(c, c.actor, path.Agent, path.Path))
	})
	granting(s, client.SetEndpoint, func(c *call, e client.Endpoint) (client.Agent, error) {
		return s.agent(e.Agent, s.setEndpoint(c, e))
	})
	granting(s, client.BeginAgentSignIn, func(c *call, signIn client.AgentSignIn) ([]string, error) {
		return s.Roster.BeginSignIn(c.actor, signIn.Agent, signIn.Name)
	})
	granting(s, client.FinishAgentSignIn, func(c *call, signIn client.AgentSignIn) (client.Agent, error) {
		info, err := s.Roster.FinishSignIn(c, c.actor, signIn.Agent, signIn.Name)
		return s.agent(info.ID, err)
	})
	tightening(s, client.RemoveAgentSignIn, func(c *call, signIn client.AgentSignIn) (client.Agent, error) {
		info, err := s.Roster.RemoveSignIn(c, signIn.Agent, signIn.Name)
		return s.agent(info.ID, err)
	})
}

// agent describes one after a change, unless that failed.
func (s *Server) agent(id string, err error) (client.Agent, error) {
	if err != nil {
		return client.Agent{}, err
	}
	info, err := s.Roster.Agent(id)
	return s.wireAgent(info), err
}

func (s *Server) wireAgent(info roster.Info) client.Agent {
	agent := client.Agent{
		ID:        info.ID,
		Name:      info.Name,
		Ready:     info.Readiness == agents.Ready,
		State:     string(info.Readiness),
		Problem:   problemOf(info),
		Version:   info.Version,
		Tested:    info.Tested,
		Program:   info.Program,
		Command:   info.Command,
		Endpoint:  info.Endpoint.URL,
		Default:   info.ID == s.Roster.DefaultAgent(),
		Unasked:   info.Capabilities.Unasked,
		Selectors: each(info.Selectors, wireSelector),
	}
	agent.Update, agent.SignIns = info.Update, append([]string{}, info.SignIns...)
	agent.EndpointModels = wireEndpointModels(info.Endpoint)
	agent.Abilities = each(info.Abilities(), func(ability roster.Ability) string { return ability.ID })
	return agent
}

func problemOf(info roster.Info) string {
	remedy := info.HowToGet
	if info.Installable {
		remedy = i18n.Sprintf("Run: omacrewctl agent install %s", info.ID)
	}
	signIn := info.HowToSignIn
	command := strings.Join(info.SignIn, " ")
	if info.TakesSignIns {
		command = "omacrewctl agent sign-in " + info.ID
	}
	if len(info.SignIn) > 0 {
		signIn = i18n.Sprintf("Sign in with: %s", command)
	}
	switch info.Readiness {
	case agents.NotInstalled:
		return i18n.Sprintf("%s is not installed. %s", info.Name, remedy)
	case agents.NoAdapter:
		return i18n.Sprintf("%s needs its ACP adapter. %s", info.Name, remedy)
	case agents.SignedOut:
		return i18n.Sprintf("%s is signed out. %s", info.Name, signIn)
	case agents.NoModel:
		if !info.TakesEndpoint {
			return i18n.Sprintf("%s has no model. %s", info.Name, signIn)
		}
		return i18n.Sprintf("%s has no model. Sign in with /login in %s, or run: omacrewctl agent endpoint %s URL",
			info.Name, command, info.ID)
	case agents.Broken:
		return i18n.Sprintf("%s does not run: %s", info.Name, info.Details)
	case agents.Ready:
	}
	return ""
}

// diagnosisOf is what the doctor says about an Agent.
func diagnosisOf(agent client.Agent) string {
	findings := []string{strings.TrimSpace(agent.Version + " " + agent.Problem)}
	for _, model := range agent.EndpointModels {
		if model.Default && model.TooSmall {
			warning := i18n.Sprintf("A context window of %d tokens is too small for a Bot.", model.Window)
			findings = append(findings, warning)
		}
	}
	if agent.Update != "" {
		offer := i18n.Sprintf("To update to %s, run: omacrewctl agent update %s", agent.Update, agent.ID)
		findings = append(findings, offer)
	}
	return strings.Join(findings, " · ")
}

func wireSelector(selector agents.Selector) client.Selector {
	return client.Selector{
		Kind: string(selector.Kind), Current: selector.Current,
		Choices: each(selector.Choices, func(choice agents.Choice) client.Choice { return client.Choice(choice) }),
	}
}
